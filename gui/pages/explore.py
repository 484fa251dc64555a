"""The Explore screen: statistics and plots of the table, before any model."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from engine.data.table import Kind, Role, Table
from engine.data.view import View
from gui.editor import Editor
from gui.exhibits import data
from gui.exhibits.exhibit import Exhibit
from gui.jobs import Runner
from gui.pages.page import Page
from gui.session import Session
from gui.widgets.basics import Choice, holder, label, row
from gui.widgets.column_ticks import ColumnTicks
from gui.widgets.gallery import Gallery, Topic
from gui.widgets.job_bar import JobBar
from gui.widgets.selection_bar import SelectionBar

_QUICK_CELLS = 50_000  # up to this many, an exhibit is worked out at once, without a flicker
_MOST_TICKED, _MOST_PAIRED, _MOST_STRIPS = 16, 6, 6

Maker = Callable[[], Exhibit] | str


class ExplorePage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Explore")
        self.editor, self.runner, self.gallery = Editor(session, self), Runner(self), Gallery(session)
        self.selection = SelectionBar(session, self.editor, "Click a point or Shift-drag to select rows")
        self.columns = ColumnTicks("The columns to plot.")
        self.across, self.deep, self.up = (Choice(tip="The column on this axis.") for _ in range(3))
        self.against = Choice(tip="The column to explain.")
        self.split = Choice(tip="Draw a box for each value of this column.")
        self.colour = Choice(tip="Give each value of this column its own colour.")
        self.along = Choice(tip="The chainage, depth or date to plot along.")
        self.method = Choice(
            [("Pearson", False), ("By rank", True)],
            "Pearson's r measures straight lines. Ranks also catch curves, and resist outliers.",
        )
        self.page = Choice(tip="More columns are ticked than fit at once.")
        self._options: dict[Choice, QWidget] = {}
        names = {
            "across": "x",
            "deep": "y",
            "up": "z",
            "against": "y",
            "split": "Split by",
            "colour": "Colour",
        }
        for key, name in (names | {"along": "Along", "method": "", "page": ""}).items():
            choice: Choice = getattr(self, key)
            choice.setMinimumContentsLength(9 if key in ("across", "deep", "up", "method", "page") else 14)
            choice.setAccessibleName(name or key)
            choice.activated.connect(self.gallery.redraw)
            self._options[choice] = holder(row(label(name, "muted", wrap=False), choice, spacing=4))
            self._options[choice].setParent(self)
            self._options[choice].hide()
        self._layout: list[tuple[str, Role]] = []
        self.columns.changed.connect(self.gallery.redraw)
        session.opened.connect(self._forget)
        self.gallery.chosen.connect(self._fit_header)
        self.header.addWidget(self.selection)
        self.header.addWidget(self.columns)
        self.body.addWidget(JobBar(self.editor.runner))
        self.body.addWidget(self.gallery, 1)
        self.bar = JobBar(self.runner)
        self.body.addWidget(self.bar)
        self.runner.busy_changed.connect(self._say_if_stopped)
        self.gallery.contents.itemClicked.connect(self._resume)

    def refresh(self) -> None:
        assert self.session.table is not None
        self.view = View(self.session.table)
        if (layout := [(c.name, c.role) for c in self.view.table.columns]) != self._layout:
            self._layout = layout
            self._offer_columns(self.view.table)

        def topic(name: str, tip: str, prepare: Callable[[], Maker], *choices: Choice) -> Topic:
            return Topic(name, partial(self._make, prepare), tuple(self._options[c] for c in choices), tip)

        panels, boxes, page = self._panels, self._boxes, self.page
        self.gallery.offer(
            [
                "ONE COLUMN",
                topic("Statistics", "Count, range, mean and spread of every column.", self._summary),
                topic("Categories", "How many rows each category has.", self._levels),
                topic("Histograms", "How often each value occurs.", partial(panels, data.histograms), page),
                topic("Box plots", "Quartiles and outliers.", partial(boxes, False), self.split, page),
                topic("Violins", "The shape of each distribution.", partial(boxes, True), self.split, page),
                topic(
                    "Normal probability",
                    "Whether values are normally distributed.",
                    partial(panels, data.normal_probability),
                    page,
                ),
                "RELATIONS",
                topic("Correlation", "How closely each pair moves together.", self._correlation, self.method),
                topic("Scatter matrix", "Every pair of columns.", self._scatter_matrix, self.colour, page),
                topic(
                    "Trend lines",
                    "Five lines through one pair.",
                    self._trend_lines,
                    self.against,
                    self.across,
                ),
                topic(
                    "Trend table", "The five lines for every ticked column.", self._trend_table, self.against
                ),
                topic(
                    "3-D scatter",
                    "Three columns at once.",
                    self._cloud,
                    self.across,
                    self.deep,
                    self.up,
                    self.colour,
                ),
                "ALONG THE DRIVE",
                topic(
                    "Strip log",
                    "Columns along the chainage or depth.",
                    self._strip_log,
                    self.along,
                    self.colour,
                    page,
                ),
            ]
        )

    def _forget(self) -> None:
        self._layout = []

    def _offer_columns(self, table: Table) -> None:
        """Choices start afresh, from the roles, whenever the columns or their roles change."""
        numbers = [c.name for c in table.columns if c.kind is Kind.NUMBER]
        leading, categories = self.view.leading(_MOST_TICKED), self.view.categories()
        plotted = [c.name for c in table.columns if c.kind in (Kind.NUMBER, Kind.CATEGORY)]
        self.columns.offer(plotted, leading)
        closest = [*self.view.leading(2), *self.view.leading(3), *numbers]
        first, second, third = [*dict.fromkeys(closest), None, None, None][:3]
        for choice, name in (
            (self.against, first),
            (self.up, first),
            (self.across, second),
            (self.deep, third),
        ):
            choice.offer((name, name) for name in numbers)
            choice.pick(name)
        for choice in (self.split, self.colour):
            choice.offer([("Nothing", None), *((name, name) for name in categories)])
            choice.pick(None)
        self.colour.pick(next((name for name in categories if table.column(name).has_levels), None))
        self.along.offer([("Row", None), *((c.name, c.name) for c in table.columns if not c.has_levels)])
        positions = (*table.with_role(Role.CHAINAGE), *(c for c in table.columns if c.quantity == "depth"))
        self.along.pick(positions[0].name if positions else None)

    def _make(self, prepare: Callable[[], Maker]) -> Exhibit | str:
        """`prepare` reads the choices, here; what it returns may then run on another thread."""
        self.runner.cancel()
        self.bar.fail("")
        make = prepare()
        if isinstance(make, str):
            return make
        if len(self.view.table) * len(self.view.table.columns) <= _QUICK_CELLS:
            return make()
        self.runner.start(lambda progress: make(), self.gallery.view.show_exhibit)
        return "Working…"

    def _fit_header(self, topic: str) -> None:
        self.columns.setVisible(topic not in ("Statistics", "Categories", "Trend lines", "3-D scatter"))
        self.selection.setVisible(topic not in ("Statistics", "Categories", "Correlation", "Trend table"))

    def _resume(self) -> None:
        if not self.runner.busy and self.gallery.view.exhibit is None:
            self.gallery.redraw()

    def _say_if_stopped(self, busy: bool) -> None:
        if not busy and self.gallery.view.exhibit is None:
            self.gallery.view.show_message(
                "This was stopped before it was ready. Click the topic to start again."
            )

    def _ticked(self, words: bool = False) -> list[str]:
        """The ticked columns that have values, the target first."""
        columns = sorted(map(self.view.column, self.columns.names), key=lambda c: c.role is not Role.TARGET)
        return [c.name for c in columns if (words or not c.has_levels) and c.missing < len(c.values)]

    def _paged(self, names: list[str], most: int, lead: int = 0) -> list[str]:
        """One screenful of `names`. The first `lead` of them are on every page."""
        kept, rest = names[:lead], names[lead:]
        pages = -(-len(rest) // (most - lead))
        size = -(-len(rest) // max(pages, 1))
        self.page.offer((f"Page {number + 1} of {pages}", number) for number in range(pages))
        self._options[self.page].setVisible(pages > 1)
        return kept + rest[size * (self.page.value or 0) :][:size]

    def _summary(self) -> Maker:
        names = [c.name for c in self.view.table.columns if c.kind is Kind.NUMBER]
        return partial(data.summary, self.view, names) if names else "This table has no columns of numbers."

    def _levels(self) -> Maker:
        names = self.view.categories()
        return partial(data.levels, self.view, names) if names else "This table has no categories."

    def _panels(self, exhibit: Callable[..., Exhibit]) -> Maker:
        names = self._paged(self._ticked(), data.MOST_PANELS)
        return partial(exhibit, self.view, names) if names else _tick(1)

    def _boxes(self, violin: bool) -> Maker:
        return self._panels(partial(data.boxes, split=self.split.value, violin=violin))

    def _correlation(self) -> Maker:
        names = self._ticked()
        if len(names) > 100:
            return "A matrix of more than 100 columns cannot be read. Untick some under Columns."
        return partial(data.correlation, self.view, names, self.method.value) if len(names) > 1 else _tick(2)

    def _scatter_matrix(self) -> Maker:
        names = self._paged(self._ticked(), _MOST_PAIRED, 1)
        return (
            partial(data.scatter_matrix, self.view, names, self.colour.value) if len(names) > 1 else _tick(2)
        )

    def _trend_lines(self) -> Maker:
        if self.across.value is None or self.across.value == self.against.value:
            return "Choose two different columns of numbers."
        return partial(data.trend_lines, self.view, self.across.value, self.against.value)

    def _trend_table(self) -> Maker:
        names = [name for name in self._ticked() if name != self.against.value]
        return partial(data.trend_table, self.view, names, self.against.value) if names else _tick(2)

    def _cloud(self) -> Maker:
        names = [self.across.value, self.deep.value, self.up.value]
        if self.across.count() < 3:
            return "This needs three columns of numbers."
        return partial(data.cloud, self.view, names, self.colour.value)

    def _strip_log(self) -> Maker:
        along = self.along.value
        names = self._paged([name for name in self._ticked(words=True) if name != along], _MOST_STRIPS, 1)
        if along and self.view.column(along).missing == len(self.view.positions):
            return f'"{along}" is blank. Choose another column to plot along.'
        return partial(data.strip_log, self.view, names, along, self.colour.value) if names else _tick(1)


def _tick(count: int) -> str:
    return f"Tick at least {'one column' if count == 1 else 'two columns'} of numbers under Columns."
