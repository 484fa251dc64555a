"""The open project, and all else that screens share. Screens never talk to each other."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from engine.arrays import Indices
from engine.workers import Pool
from gui import jobs

if TYPE_CHECKING:
    from engine.data.table import Table
    from engine.explain.kept import Explanations
    from engine.progress import Progress
    from engine.project.project import Project, Study
    from engine.recipe import Recipe
    from engine.result import Result

_UNDO_STEPS = 100
_COMPARED_AT_ONCE = 1_000_000  # cells


class Session(QObject):
    changed = Signal()  # `project` is a new value
    opened = Signal()  # it is another project altogether; `changed` follows
    saved_changed = Signal()  # `path` or `unsaved`
    selection_changed = Signal()
    page_requested = Signal(str)  # "models", "results", …
    announced = Signal(str)  # a passing message for the status bar
    training_advanced = Signal()  # `live` or `shares`
    _advanced = Signal(object, object, object)

    def __init__(self, parent: QObject | None = None, pool: Pool | None = None) -> None:
        super().__init__(parent)
        self.pool = pool or Pool(yielding=True)
        self._owns_pool = pool is None
        self.project: Project | None = None
        self.path: Path | None = None
        self._saved: Project | None = None
        self.selection: Indices = np.empty(0, np.int64)  # positions in the table
        self.undo = QUndoStack(self, undoLimit=_UNDO_STEPS)
        self.training = jobs.Runner(self)
        self.live: Result | None = None  # the study in training, with the models finished so far
        self.shares: dict[str, float] = {}  # how far each of its models is
        self._comparing = jobs.Runner(self)
        self._staleness: tuple[Result, Table, bool] | None = None
        self._advanced.connect(self._advance)

    @property
    def table(self) -> Table | None:
        return self.project.table if self.project else None

    @property
    def study(self) -> Study | None:
        return self.project.study if self.project else None

    @property
    def unsaved(self) -> bool:
        return self.project is not self._saved

    @property
    def can_undo_edit(self) -> bool:
        """Whether the last change was to the table."""
        return self.undo.canUndo() and isinstance(self.undo.command(self.undo.index() - 1), _TableEdit)

    @property
    def stale(self) -> bool:
        """Whether the data has changed since the study on show was trained.

        A large table is compared in the background, and `changed` then tells of a difference.
        """
        if self.study is None or self.table is None:
            return False
        result, table = self.study.result, self.table

        def found(stale: bool) -> None:
            self._staleness = result, table, stale
            if stale:
                self.changed.emit()

        if not self._staleness or self._staleness[:2] != (result, table):
            large = len(table) * len(result.samples.inputs) > _COMPARED_AT_ONCE
            self._staleness = result, table, not large and result.is_stale(table)
            if large:
                self._comparing.start(lambda progress: result.is_stale(table), found)
            else:
                self._comparing.cancel()
        return self._staleness[2]

    def open(self, project: Project | None, path: Path | None = None, *, unsaved: bool = False) -> None:
        """Replaces the project. Until it is changed there is nothing to lose, unless `unsaved` says so."""
        self.training.cancel()
        self.undo.clear()
        self.project, self.path, self._saved = project, path, None if unsaved else project
        self.select(np.empty(0, np.int64))
        self.warm()
        self.opened.emit()
        self.changed.emit()
        self.saved_changed.emit()
        self.page_requested.emit("results" if self.study else "models")

    def update(self, project: Project) -> None:
        resized = self.table is not None and len(self.table) != len(project.table)
        self.project = project
        if resized:
            self.select(np.empty(0, np.int64))
        self.changed.emit()
        self.saved_changed.emit()

    def study_of(self, result: Result) -> Study | None:
        """The study that holds `result` as it is by now, if the project still has it."""
        return next((s for s in self.project.studies if s.result is result), None) if self.project else None

    def update_study(self, result: Result, **changes: Any) -> None:
        """Changes fields of the study that holds `result`, if the project still has it."""
        if self.project and (study := self.study_of(result)):
            self.update(self.project.with_study(replace(study, **changes)))

    def keep_explanations(self, result: Result, found: Explanations) -> None:
        """Adds to what the study holds by now, which may be more than when the job began."""
        if (study := self.study_of(result)) and study.explanations.missing(found.answers):
            self.update_study(result, explanations=study.explanations.with_answers(found.answers))

    def show_study(self, index: int) -> None:
        if self.project and index != self.project.current:
            self.update(replace(self.project, current=index))

    def edit_table(self, table: Table, description: str) -> None:
        """Replaces the table, as one step that can be undone."""
        self.undo.push(_TableEdit(self, table, description))

    def mark_saved(self, project: Project, path: Path) -> None:
        """`project`, which may be older than the present one by now, is what `path` holds."""
        self._saved, self.path = project, path
        self.saved_changed.emit()

    def select(self, positions: Indices) -> None:
        self.selection = np.unique(positions).astype(np.int64)
        self.selection_changed.emit()

    def warm(self) -> None:
        """Starts the workers, which import the model libraries while the user is still reading."""
        self.pool.warm("engine.models.warm")

    def train(self, recipe: Recipe, then: Callable[[Result], object] | None = None) -> None:
        """Trains on the present table in the background, and adds the study to the project."""
        from engine import study, summary

        table, shares = self.table, {choice.key: 0.0 for choice in recipe.models}
        assert table is not None

        def work(progress: Progress) -> Result:
            result = study.run(
                table, recipe, progress, self.pool, watch=lambda *now: self._advanced.emit(shares, *now)
            )
            # Loads the compiled code here, so that the first what-if does not wait for it.
            for model in result.fitted:
                progress(1, "Finishing")
                model.predict(result.samples.x[:1])
            return result

        def done(result: Result) -> None:
            assert self.project is not None
            if result.recommended is None:
                self.training.failed.emit(" ".join(summary.failures(result)[:3]))
                return
            self.update(self.project.with_new_study(result))
            self.announced.emit("Training has finished.")
            if then:
                then(result)

        self.live, self.shares = None, shares
        self.training.start(work, done)
        self.page_requested.emit("results")

    def train_again(self, recipe: Recipe) -> None:
        """The new study takes over the drive of the one on show."""
        from engine.tunnel.carrying import carried_over

        drive = self.study.drive if self.study else None

        def trained(result: Result) -> None:
            if drive:
                self.update_study(result, drive=carried_over(drive, result))

        self.train(recipe, trained)

    def close(self) -> None:
        self.undo.blockSignals(True)  # it would signal once more while it is being destroyed
        self.training.cancel()
        if self._owns_pool:
            self.pool.close()
        jobs.stop_all()

    def _advance(self, run: dict[str, float], result: Result, shares: dict[str, float]) -> None:
        if run is self.shares and self.training.busy:
            self.live = result
            self.shares.update(shares)
            self.training_advanced.emit()


class _TableEdit(QUndoCommand):
    def __init__(self, session: Session, table: Table, description: str) -> None:
        super().__init__(description)
        self._session, self._other = session, table

    def redo(self) -> None:
        project = self._session.project
        assert project is not None
        table, self._other = self._other, project.table
        self._session.update(replace(project, table=table))

    def undo(self) -> None:
        self.redo()
