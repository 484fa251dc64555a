"""The Predict screen: one imagined case, or a batch of rows, by the model fitted to all samples."""

from PySide6.QtWidgets import QTabWidget

from engine import wording
from engine.export.calculator.choice import calculator_for
from engine.prediction.estimates import LEVEL
from engine.progress import Progress
from engine.result import ModelResult, Part, Result
from gui.dialogs.question import ask
from gui.jobs import Runner
from gui.pages.page import Page
from gui.predict.batch import BatchPanel
from gui.predict.what_if import WhatIf
from gui.session import Session
from gui.widgets.basics import Choice, button, label
from gui.widgets.exhibit_view import ask_where_to_save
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

    def refresh(self) -> None:
        study = self.session.study
        assert study is not None
        if study.result is not self._result:
            self._result, best = study.result, study.result.model()
            ranked = sorted(study.result.fitted, key=lambda m: (m is not best, m.scores[Part.CV]["rmse"]))
            self.model.offer((m.name + " (recommended)" * (m is best), m.key) for m in ranked)
            self.model.pick(best.key)
        self.bar.fail("")
        model = study.result.model(self.model.value)
        if self.tabs.currentWidget() is self.rows:
            self.rows.show_model(study, model, self.level.value)
        else:
            self.what_if.show_model(study.result, model, self.level.value)

    def _find_calculator(self) -> None:
        assert self._result is not None
        result, model = self._result, self._result.model(self.model.value)

        self.runner.start(
            lambda _: calculator_for(result, model), lambda found: self._write_calculator(result, *found)
        )

    def _write_calculator(self, result: Result, refusal: str, model: ModelResult) -> None:
        target, level = result.samples.target, self.level.value
        if refusal:
            own, other = (
                wording.quantity(m.scores[Part.CV]["rmse"], target.unit)
                for m in (model, result.model(self.model.value))
            )
            text = f"{refusal}\n\n{model.name} is the best model here that can: its RMSE is {own}, against {other}."
            if ask(self, text, f"Use {model.name}", "Cancel") == "Cancel":
                return
        if not (path := ask_where_to_save(self, f"{target.name} calculator", {".xlsx": "Excel workbook"})):
            return
        case = self.what_if.case_of(result)

        def work(progress: Progress) -> None:
            from engine.export.calculator.book import write_calculator

            write_calculator(result, model.key, path, case, level)

        self.runner.start(work, lambda _: self.session.announced.emit(f"Saved {path.name}"))
