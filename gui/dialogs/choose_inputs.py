"""Choosing inputs by best subsets or Boruta."""

from functools import partial

from PySide6.QtCore import QItemSelectionModel
from PySide6.QtWidgets import QAbstractItemView, QDialog, QWidget

from engine import wording
from engine.recipe import Recipe
from engine.selection import boruta, subsets
from engine.selection.sheets import relevance_sheet, subset_sheet
from gui.jobs import Runner
from gui.session import Session
from gui.widgets.basics import STRETCH, Banner, Choice, button, column, label, row
from gui.widgets.exhibit_view import ExhibitView
from gui.widgets.job_bar import JobBar

Findings = subsets.BestSubsets | boruta.Relevance
_TASKS = {"Best subsets": subsets.task, "Boruta": boruta.task}


class ChooseInputsDialog(QDialog):
    """Weighs the recipe's inputs. Once accepted, `inputs` holds the ones to keep."""

    def __init__(self, session: Session, recipe: Recipe, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Choose inputs")
        self.inputs = recipe.inputs
        self._session, self._recipe = session, recipe
        self._found: dict[tuple[str, bool], Findings] = {}
        self._offered: tuple[str, ...] = ()
        self.runner = Runner(self)
        self.method = Choice(
            ((name, name) for name in _TASKS),
            "Best subsets compares straight-line fits. Boruta uses a random forest, so it sees curves too.",
        )
        self.rows = Choice(
            (("Training part", True), ("All rows", False)),
            "A choice made on the rows that later score the model flatters that score slightly.",
        )
        self.view, self.basis, self.proposal = ExhibitView(session), Banner("info"), label()
        self.bar = JobBar(self.runner)
        self.apply = button("Use these inputs", self.accept, "primary")
        self.apply.setDefault(True)
        self.view.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.view.table.selectionModel().currentRowChanged.connect(self._picked)
        options = row(
            label("Method", "muted"), self.method, label("Choose on", "muted", wrap=False), self.rows, STRETCH
        )
        footer = row(self.proposal, button("Close", self.reject), self.apply)
        footer.setStretch(0, 1)
        layout = column(options, self.bar, self.view, self.basis, footer, spacing=10)
        layout.setContentsMargins(16, 14, 16, 14)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.resize(1040, 620)
        for choice in (self.method, self.rows):
            choice.activated.connect(self._start)
        self.runner.busy_changed.connect(self._say_if_stopped)
        self._start()

    def accept(self) -> None:
        self.inputs = self._offered or self.inputs
        super().accept()

    def done(self, result: int) -> None:
        self.runner.cancel()
        super().done(result)

    @property
    def _key(self) -> tuple[str, bool]:
        return self.method.value, self.rows.value

    def _start(self) -> None:
        self.runner.cancel()
        self.bar.fail("")
        if self._key in self._found:
            self._show(self._found[self._key])
            return
        self._offer((), "")
        self.basis.say("")
        self.view.show_message(f"Weighing {wording.count(len(self._recipe.inputs), 'input')}…")
        assert self._session.table is not None
        task = _TASKS[self.method.value](self._session.table, self._recipe, self.rows.value)
        self.runner.start(partial(self._session.pool.call, task), self._show)

    def _say_if_stopped(self, busy: bool) -> None:
        if not busy and self._key not in self._found:
            self.view.show_message("There is no result. Choose a method above to start again.")

    def _show(self, found: Findings) -> None:
        self._found[self._key] = found
        self.basis.say(found.basis)
        if isinstance(found, boruta.Relevance):
            self.view.show_exhibit(relevance_sheet(found))
            self._offer(found.kept, "No input did better than chance, so there is no choice to apply.")
            return
        self.view.show_exhibit(subset_sheet(found))
        table, flags = self.view.table, QItemSelectionModel.SelectionFlag
        best = table.rows.index(table.rows.order.tolist().index(found.subsets.index(found.best)), 0)
        table.selectionModel().setCurrentIndex(best, flags.ClearAndSelect | flags.Rows)
        table.scrollTo(best)

    def _picked(self) -> None:
        found, table = self._found.get(self._key), self.view.table
        if isinstance(found, subsets.BestSubsets) and table.currentIndex().isValid():
            self._offer(found.subsets[table.rows.order[table.currentIndex().row()]].inputs, "")

    def _offer(self, inputs: tuple[str, ...], otherwise: str) -> None:
        self._offered = inputs
        self.apply.setEnabled(bool(inputs))
        kept = f"Keep {len(inputs)} of {len(self._recipe.inputs)}: {wording.listing(inputs, 12)}."
        self.proposal.setText(kept if inputs else otherwise)
