"""The Predict screen: one imagined case, or a batch of rows, by the model fitted to all samples."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QTabWidget

from engine import summary, wording
from engine.export.calculator.choice import Calculator, calculator_for, rows_held
from engine.prediction.batch import unmeasured
from engine.prediction.estimates import LEVEL
from engine.progress import Progress
from engine.result import ModelResult, Part, Result
from gui.dialogs import files
from gui.dialogs.question import ask
from gui.jobs import Runner
from gui.pages.page import Page
from gui.pages.predict.batch import BatchPanel
from gui.pages.predict.what_if import WhatIf
from gui.session import Session
from gui.widgets.basics import Choice, button, label
from gui.widgets.job_bar import JobBar

_LEVELS = (0.5, 0.8, LEVEL, 0.95)


class PredictPage(Page):
    needs_study = True

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Predict")
        self._result: Result | None = None
        self.model = Choice(tip="Each model has been refitted to all the rows.")
        self.model.setMinimumContentsLength(24)
        self.level = Choice(
            ((f"{level:.0%} interval", level) for level in _LEVELS),
            "How often the measured value should lie inside the interval.",
        )
        self.level.pick(LEVEL)
        tip = "The model as live Excel formulas, for colleagues without Rockcast."
        self.calculator = button("Excel calculator…", self._find_calculator, tip=tip)
        for widget in (label("Model", "muted", wrap=False), self.model, self.level, self.calculator):
            self.header.addWidget(widget)
        self.runner = Runner(self)
        self.bar = JobBar(self.runner)
        self.what_if, self.rows, self.tabs = WhatIf(session), BatchPanel(session), QTabWidget()
        for panel, title in ((self.what_if, "What if"), (self.rows, "Many rows")):
            panel.setContentsMargins(0, 8, 0, 0)
            self.tabs.addTab(panel, title)
        self.body.addWidget(self.bar)
        self.body.addWidget(self.tabs, 1)
        for signal in (self.model.activated, self.level.activated, self.tabs.currentChanged):
            signal.connect(self.refresh)
        session.opened.connect(self.runner.cancel)

    def refresh(self) -> None:
        study, table = self.session.study, self.session.table
        assert study is not None and table is not None
        if study.result is not self._result:
            self.runner.cancel()
            self._result, best = study.result, study.result.model()
            ranked = sorted(study.result.fitted, key=lambda m: (m is not best, m.scores[Part.CV]["rmse"]))
            self.model.offer((m.name + " (recommended)" * (m is best), m.key) for m in ranked)
            self.model.pick(best.key)
        self.bar.fail("")
        blank = int(unmeasured(table, study.result).sum())
        self.tabs.setTabText(1, f"Many rows ({blank:,} unmeasured)" if blank else "Many rows")
        model = study.result.model(self.model.value)
        if self.tabs.currentWidget() is self.rows:
            self.rows.show_model(study, model, self.level.value)
        else:
            self.what_if.show_model(study.result, model, self.level.value)

    def _find_calculator(self) -> None:
        assert self._result is not None
        result, model = self._result, self._result.model(self.model.value)

        table, pool = self.session.table, self.session.pool
        assert table is not None
        self.runner.start(
            lambda progress: calculator_for(result, model, table, pool, progress),
            # Later, so that the progress bar has gone when the dialogs open.
            lambda found: QTimer.singleShot(0, self, partial(self._write_calculator, result, model, found)),
        )

    def _write_calculator(self, result: Result, wanted: ModelResult, found: Calculator) -> None:
        model, level = found.model, self.level.value
        caveats = _caveats(wanted, found)
        if caveats and ask(self, "\n\n".join(caveats), f"Use {model.name}", "Cancel") == "Cancel":
            return
        name = f"{wording.subject(result.samples.target.name)} calculator"
        if not (path := files.ask_where_to_save(self, name, files.WORKBOOK)):
            return
        case = self.what_if.case_of(result)

        def work(progress: Progress) -> None:
            from engine.export.calculator.book import write_calculator

            write_calculator(found.result, model.key, path, case, level)

        self.runner.start(work, lambda _: self.session.announced.emit(f"Saved {path.name}"))


def _caveats(wanted: ModelResult, found: Calculator) -> list[str]:
    """What to know before handing the workbook to someone."""
    result, model, caveats = found.result, found.model, []
    if found.refusal:
        own, other = (
            wording.quantity(m.scores[Part.CV]["rmse"], result.samples.target.unit) for m in (model, wanted)
        )
        caveats.append(
            f"{found.refusal} {model.name}, fitted to the same rows, is the best that can. Its typical error "
            f"(RMSE) {summary.where_it_holds(result)} is {own}, against {other} for {wanted.name}. "
            "The workbook's predictions and intervals will be its own."
        )
    if not summary.beats_the_mean(result, model):
        caveats.append(f"{model.name} predicts no better than the mean does.")
    if rows := rows_held(model):
        caveats.append(
            f"{model.name} corrects its rules by similar samples, so the workbook will hold "
            f"{wording.count(rows, 'row')} of your data. To share none, train it with Neighbours set to 0."
        )
    return caveats
