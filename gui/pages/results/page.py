"""The headline, the key figures, and the gallery of scores and plots. It also shows training as it runs."""

from dataclasses import replace

from PySide6.QtCore import QModelIndex, QTimer

from engine import summary
from engine.project.project import Study
from engine.recipe import Scheme
from engine.result import Result
from engine.validation.learning import learning_curve
from gui.exhibits import compared
from gui.exhibits.exhibit import Exhibit
from gui.exhibits.predicted import Predicted
from gui.jobs import Runner
from gui.pages.page import Page
from gui.pages.results.progress import ModelProgress
from gui.pages.results.topics import Topics
from gui.session import Session
from gui.widgets.basics import Banner, button, card, clear, column, label, row, tooltip
from gui.widgets.exhibit_view import ExhibitView
from gui.widgets.gallery import Gallery
from gui.widgets.job_bar import JobBar

_SCORES = (
    "RMSE is the typical size of an error. R² is 1 for a perfect model, and 0 or less for a useless one."
)
_WHILE_TRAINING = (
    "Each model is fitted several times, and tested on the rows that it was not shown.\n"
    "Its scores appear here when it is done. You can use the other screens meanwhile."
)


class ResultsPage(Page):
    needs_study = True

    def __init__(self, session: Session) -> None:
        super().__init__(session, "")
        self._shown: Result | None = None
        self._drawn_for: tuple[bool, Study | None] = (False, None)
        self.training_bar, self.progress = JobBar(session.training), ModelProgress()
        self.warnings, self._figures = Banner(), row(spacing=8)
        self.gallery = Gallery(session)
        self.glance = ExhibitView(session)
        self._glance_due = QTimer(self, singleShot=True, interval=20)
        self._glance_due.timeout.connect(self._draw_glance)
        self.gallery.cards.addWidget(self.glance, 1)
        self.gallery.chosen.connect(self._fill_spare_room)
        self.gallery.contents.itemClicked.connect(self._resume)
        self.topics = Topics(self.gallery)
        self.topics.model.currentIndexChanged.connect(self._offer)
        self.gallery.view.table.clicked.connect(self._pick_model)
        self._learning = Runner(self)
        self._learning_for: tuple[Result, str] | None = None
        tip = "The order of the rows was taken for the order along the ground. If it is not, train again like this."
        self.use_random = button("Rows in no order? Use random folds", self._use_random_folds, "link", tip)
        self.to_report = button("Report…", lambda: session.page_requested.emit("report"))
        self.header.addWidget(self.use_random)
        self.header.addWidget(self.to_report)
        self.body.addLayout(column(self.progress, self._figures, self.warnings))
        self.body.addWidget(self.gallery, 1)
        self.body.addWidget(JobBar(self._learning))
        # Above the rest, so that a failure shows even when there is no study.
        self.frame.insertWidget(0, self.training_bar)
        session.training.busy_changed.connect(self.invalidate)
        session.training_advanced.connect(self.invalidate)
        session.training.busy_changed.connect(self._learning.cancel)
        session.opened.connect(self._learning.cancel)
        session.opened.connect(lambda: self.training_bar.fail(""))

    @property
    def ready(self) -> bool:
        return super().ready or self.session.training.busy

    @property
    def stale(self) -> bool:
        return not self.session.training.busy and super().stale

    def refresh(self) -> None:
        session, busy = self.session, self.session.training.busy
        result = session.live if busy else session.study.result if session.study else None
        self.progress.setVisible(busy and len(session.shares) > 1)
        self.progress.show_shares(session.shares if busy else {})
        self.to_report.setVisible(not busy)
        self.gallery.contents.setVisible(not busy)
        automatic = result is not None and result.recipe.validation.scheme is Scheme.AUTO
        by_order = (
            result is not None and result.layout.scheme is Scheme.BLOCKED and result.samples.chainage is None
        )
        self.use_random.setVisible(automatic and by_order and not busy)
        if result is None or not result.models:
            self._shown = None
            self._summarise(None)
            self.gallery.offer(())
            self.gallery.view.show_message(_WHILE_TRAINING)
        elif result is not self._shown or (busy, session.study) != self._drawn_for:
            self._drawn_for = busy, session.study
            if result is not self._shown:
                self._learning.cancel()
                self._shown = None  # adopting moves the model box, which would redraw the old result
                self.topics.adopt(result)
            self._shown = result
            self._summarise(result)
            self._offer()

    def _summarise(self, result: Result | None) -> None:
        complete = result is not None and result.complete
        clear(self._figures)
        self.heading.setText(summary.headline(result) if result and complete else "Training…")
        warnings = (
            summary.warnings(result) if result and complete else summary.failures(result) if result else []
        )
        self.warnings.say(" ".join(warnings[:3]) + (" …" if len(warnings) > 3 else ""))
        self.warnings.setToolTip(tooltip("\n".join(warnings)))
        for name, value, meaning in summary.figures(result) if result and complete else ():
            texts = label(name, "muted"), label(value, "section")
            tile = card(*texts)
            tile.layout().setSpacing(1)  # type: ignore[union-attr]
            tile.setToolTip(tooltip(f"{meaning}\n\n{_SCORES}" if "RMSE" in value else meaning))
            self._figures.addWidget(tile, max(len(name), len(value)) + 4)

    def _offer(self) -> None:
        if (result := self._shown) is None:
            return
        if self.session.training.busy:
            self.gallery.offer([self.topics.scores(result)])
        else:
            self.gallery.offer(self.topics.all(result, self._learning_curve))

    def _fill_spare_room(self, topic: str) -> None:
        """A short table of scores leaves room to see the recommended model's predictions too."""
        result, view = self._shown, self.gallery.view
        spare = topic == "Scores" and not self.session.training.busy and result and len(result.fitted) <= 3
        self.glance.setVisible(bool(spare))
        caption = max(view.caption.heightForWidth(self.width() - 260), 0)
        view.setMaximumHeight(100 + caption + 26 * len(view.table.sheet) if spare else 100_000)
        self.glance.show_message("")
        self._glance_due.start()  # in a turn of its own, since on a long log both together stall the window

    def _draw_glance(self) -> None:
        if (result := self._shown) and not self.glance.isHidden():
            shown, along = Predicted(result, result.model(), self.topics.part.value), result.layout.scheme
            self.glance.show_exhibit(shown.series() if along is Scheme.BLOCKED else shown.parity())

    def _pick_model(self, cell: QModelIndex) -> None:
        """A click on a model's row makes it the one that the other topics show."""
        table = self.gallery.view.table
        if table.sheet.models:
            self.topics.model.pick(table.sheet.models[table.rows.order[cell.row()]])
            table.setCurrentIndex(table.rows.index(cell.row(), cell.column()))

    def _resume(self) -> None:
        """A click on a topic whose job was cancelled starts it again."""
        if self.gallery.view.exhibit is None:
            self.gallery.redraw()

    def _learning_curve(self) -> Exhibit | str:
        study, key = self.session.study, self.topics.model.value
        assert study is not None
        result, pool = study.result, self.session.pool
        if study.learning and study.learning.model == key:
            return compared.learning(result, study.learning)
        if not (self._learning.busy and self._learning_for == (result, key)):
            self._learning_for = result, key
            self._learning.start(
                lambda progress: learning_curve(result, key, pool, progress),
                lambda curve: self.session.update_study(result, learning=curve),
            )
        return "The model is refitted on smaller and smaller shares of the rows.\nIf you cancel, click the topic again."

    def _use_random_folds(self) -> None:
        if self._shown:
            recipe = self._shown.recipe
            self.session.train(replace(recipe, validation=replace(recipe.validation, scheme=Scheme.RANDOM)))
