"""The steps from the Excel calculator button to the workbook."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from engine import summary, wording
from engine.arrays import Matrix
from engine.export.calculator.choice import against, best_calculator, refusal, rows_held, with_stand_in
from engine.progress import Progress
from engine.result import ModelResult, Result
from gui.dialogs import files
from gui.dialogs.question import ask
from gui.jobs import Runner
from gui.session import Session


class CalculatorExport(QObject):
    chosen = Signal(str)  # the key of the model that the workbook will hold

    def __init__(self, session: Session, page: QWidget) -> None:
        super().__init__(page)
        self._session, self._page, self.runner = session, page, Runner(self)

    def start(self, result: Result, wanted: ModelResult, case: Matrix | None, level: float) -> None:
        self._wanted, self._case, self._level = wanted, case, level
        self._recommended = result.model()
        self._run(lambda _: _found(result, wanted), self._offer)

    def _run(self, work: Callable[[Progress], tuple[Any, ...]], then: Callable[..., None]) -> None:
        # Later, so that the progress bar has gone when a dialog opens.
        self.runner.start(work, lambda found: QTimer.singleShot(0, self, partial(then, *found)))

    def _offer(self, result: Result, reason: str, model: ModelResult | None) -> None:
        if model is None:
            self._offer_training(result, reason)
            return
        caveats = _caveats(result, model)
        if reason:
            promoted = model is result.recommended and model is not self._recommended
            caveats.insert(
                0,
                f"{reason} {model.name} is the best model that can.\n\n{against(result, model, self._wanted)}"
                + " It is now the study's recommended model." * promoted
                + f"\n\nThe workbook will give the numbers that this screen shows for {model.name}.",
            )
        if not caveats or ask(self._page, "\n\n".join(caveats), f"Use {model.name}", "Cancel") != "Cancel":
            self.chosen.emit(model.key)
            self._write(result, model)

    def _offer_training(self, result: Result, reason: str) -> None:
        table, pool, wanted = self._session.table, self._session.pool, self._wanted
        assert table is not None
        offer = (
            f"{reason} Rockcast can train a few simpler models that can, and add the best one to this study."
        )
        if ask(self._page, offer, "Train them", "Cancel") != "Cancel":
            self._run(
                lambda progress: _found(with_stand_in(result, table, pool, progress), wanted),
                partial(self._join, result),
            )

    def _join(self, old: Result, new: Result, reason: str, model: ModelResult) -> None:
        if self._session.project and self._session.study_of(old):
            self._session.update(self._session.project.with_result(old, new))
            self._offer(new, reason, model)

    def _write(self, result: Result, model: ModelResult) -> None:
        name, case, level = (
            f"{wording.subject(result.samples.target.name)} calculator",
            self._case,
            self._level,
        )
        if not (path := files.ask_where_to_save(self._page, name, files.WORKBOOK)):
            return

        def work(progress: Progress) -> None:
            from engine.export.calculator.book import write_calculator

            write_calculator(result, model.key, path, case, level, progress)

        self.runner.start(work, lambda _: self._session.announced.emit(f"Saved {path.name}"))


def _found(result: Result, wanted: ModelResult) -> tuple[Result, str, ModelResult | None]:
    """The result, why `wanted` cannot be its calculator if it cannot, and the model that can."""
    reason = refusal(result, wanted)
    return result, reason, best_calculator(result) if reason else wanted


def _caveats(result: Result, model: ModelResult) -> list[str]:
    """What to know before handing the workbook to someone."""
    caveats = []
    if not summary.beats_the_mean(result, model):
        caveats.append(f"{model.name} predicts no better than the mean does.")
    if rows := rows_held(model):
        caveats.append(
            f"{model.name} corrects its rules by similar samples, so the workbook will hold "
            f"{wording.count(rows, 'row')} of your data. To share none, train it with Neighbours set to 0."
        )
    return caveats
