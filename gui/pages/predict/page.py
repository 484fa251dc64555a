"""The Predict screen: one imagined case, or a batch of rows, by the model fitted to all samples."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTabWidget

from engine.prediction.batch import unmeasured
from engine.prediction.estimates import LEVEL
from engine.result import Result
from gui.pages.page import Page
from gui.pages.predict.batch import BatchPanel
from gui.pages.predict.calculator import CalculatorExport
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
        self.calculator = button("Excel calculator…", self._export_calculator, tip=tip)
        for widget in (label("Model", "muted", wrap=False), self.model, self.level, self.calculator):
            self.header.addWidget(widget)
        self.export = CalculatorExport(session, self)
        self.export.chosen.connect(self._choose)
        self.bar = JobBar(self.export.runner)
        self.what_if, self.rows, self.tabs = WhatIf(session), BatchPanel(session), QTabWidget()
        for panel, title in ((self.what_if, "What if"), (self.rows, "Many rows")):
            panel.setContentsMargins(0, 8, 0, 0)
            self.tabs.addTab(panel, title)
        self.body.addWidget(self.bar)
        self.body.addWidget(self.tabs, 1)
        for signal in (self.model.activated, self.level.activated, self.tabs.currentChanged):
            signal.connect(self.refresh)
        session.opened.connect(self._forget)

    def refresh(self) -> None:
        study, table = self.session.study, self.session.table
        assert study is not None and table is not None
        if study.result is not self._result:
            self.export.runner.cancel()
            self._result, best = study.result, study.result.model()
            ranked = sorted(study.result.fitted, key=lambda m: (m is not best, m.cv_rmse))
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

    def _export_calculator(self) -> None:
        assert self._result is not None
        model, case = self._result.model(self.model.value), self.what_if.case_of(self._result)
        self.export.start(self._result, model, case, self.level.value)

    def _choose(self, key: str) -> None:
        self.model.pick(key)
        self.invalidate()

    def _forget(self) -> None:
        self.export.runner.cancel()
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentWidget(self.what_if)
