"""One case, typed or slid, with its prediction, the reasons for it, and the samples most like it."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QTabBar, QWidget

from engine import summary, wording
from engine.arrays import Matrix, Vector
from engine.errors import UserError
from engine.explain.overview import ranked_inputs
from engine.explain.shapley import contributions
from engine.prediction.case import Cases
from engine.prediction.envelope import envelope, normal_stress
from engine.prediction.estimates import Estimates
from engine.prediction.sheets import similar_sheet
from engine.progress import Progress
from engine.result import ModelResult, Result
from gui.exhibits.exhibit import Figure
from gui.exhibits.explanations import why
from gui.exhibits.predictions import envelope_figure
from gui.jobs import Runner
from gui.pages.predict.fields import Field
from gui.session import Session
from gui.widgets.basics import (
    STRETCH,
    Banner,
    button,
    card,
    clear,
    column,
    holder,
    label,
    row,
    scrolled,
    set_look,
    tooltip,
)
from gui.widgets.exhibit_view import ExhibitView
from gui.widgets.job_bar import JobBar

_SIMILAR = 4
_SETTLE_MILLISECONDS = 120  # the exhibits wait for the slider to rest; the number does not


@dataclass(frozen=True, eq=False)
class Answer:
    row: Vector
    estimates: Estimates


class WhatIf(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.fields: list[Field] = []
        self.answer: Answer | None = None
        self._result: Result | None = None
        self._cases: Cases | None = None
        self._asked: tuple[ModelResult, float] | None = None
        # A model's first prediction may have to load compiled code, so none is made on this thread.
        self._preparing, self._predicting, self._drawing = Runner(self), Runner(self), Runner(self)
        self._searching = Runner(self)
        self._outdated = False
        self._predicting.busy_changed.connect(self._catch_up)
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MILLISECONDS)
        self._settle.timeout.connect(self._draw)

        self._list = column(spacing=9)
        self._list.setContentsMargins(0, 0, 4, 0)
        reset = button("Reset", self._reset, "link", "Back to a typical measured sample.")
        self._count, self.inputs = label(look="section", wrap=False), scrolled(holder(self._list))
        self._order = label("most important first", "muted", wrap=False)
        inputs = card(row(self._count, self._order, STRETCH, reset), self.inputs)
        self.name, self.prediction = label(look="muted", wrap=False), label(look="title", wrap=False)
        self.interval = label(tip="How often the measured value should lie in this range.", wrap=False)
        self.warning = label(look="info")
        self.warning.setFixedHeight(66)  # so that no slider moves from under the pointer when it changes
        answer = card(column(self.name, self.prediction, self.interval, spacing=0), self.warning)
        both = column(answer, inputs)
        both.setStretch(1, 1)
        side = holder(both)
        side.setFixedWidth(390)
        self.figure, self.similar = ExhibitView(session), ExhibitView(session)
        self.similar.setFixedHeight(26 * _SIMILAR + 92)
        self.views = QTabBar(drawBase=False)
        self.views.addTab("Envelope")
        self.views.addTab("Why")
        self.views.currentChanged.connect(self._draw)
        self.figure.controls.addWidget(self.views)
        self.unreal = Banner()
        answers = column(self.unreal, self.figure, self.similar, JobBar(self._drawing, quiet=600))
        answers.setStretch(1, 1)
        layout = row(side, answers)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_model(self, result: Result, model: ModelResult, level: float) -> None:
        if (model, level) == self._asked:
            return
        self._asked = model, level
        before, self._result = self._result, result
        if before is not None and before.samples is result.samples:
            self._predict()
            return
        self._cases = None
        self._predicting.cancel()
        self._blank("")

        def prepare(progress: Progress) -> tuple[Cases, Vector]:
            cases = Cases(result.samples)
            return cases, cases.typical()

        self._preparing.start(prepare, self._build)

    def case_of(self, result: Result) -> Matrix | None:
        """The case on show, if it belongs to this result."""
        return (
            self.answer.row[None]
            if self.answer and self._cases and self._cases.samples is result.samples
            else None
        )

    def _build(self, prepared: tuple[Cases, Vector]) -> None:
        assert self._result is not None
        self._cases, self._typical = prepared
        samples = self._cases.samples
        clear(self._list)
        self.fields = [
            Field(own, place in self._cases.calculated) for place, own in enumerate(samples.inputs)
        ]
        best = self._result.model()
        for place in ranked_inputs(self._result, best.key):
            self.fields[place].changed.connect(self._predict)
            self._list.addWidget(self.fields[place])
        self._list.addStretch(1)
        self.inputs.verticalScrollBar().setValue(0)
        self._count.setText(wording.count(len(self.fields), "input"))
        self._order.setVisible(best.importance is not None and len(self.fields) > 1)
        self.name.setText(f"Predicted {wording.subject(samples.target.name)}"[:48])
        self.views.setVisible(normal_stress(samples) is not None)
        self.views.setCurrentIndex(1 if normal_stress(samples) is None else 0)
        self._reset()

    def _reset(self) -> None:
        if self._cases:
            for field, value in zip(self.fields, self._typical.tolist(), strict=True):
                field.show_value(value)
            self._predict()

    def _predict(self) -> None:
        self._outdated = True
        self._catch_up()

    def _catch_up(self) -> None:
        """One prediction at a time, always of the latest values: a slow model skips some, and never queues."""
        if not self._outdated or self._predicting.busy or self._cases is None or self._asked is None:
            return
        self._outdated = False
        cases, (model, level) = self._cases, self._asked
        try:
            x = cases.completed(np.array([[field.value for field in self.fields]]))
        except UserError as error:
            self._blank(str(error))
            return
        for place in cases.calculated:
            self.fields[place].show_value(float(x[0, place]))

        self._predicting.start(lambda _: Answer(x[0], cases.estimate(model, x, level)), self._show)

    def _show(self, answer: Answer) -> None:
        assert self._result is not None and self._asked is not None
        found, unit = answer.estimates, self._result.samples.target.unit
        if np.isnan(found.predicted[0]):
            self._blank(f"{found.notes[0]}.")
            return
        self.answer = answer
        self.prediction.setText(wording.quantity(found.predicted[0], unit))
        ends = f"{wording.number(found.lower[0])} to {wording.quantity(found.upper[0], unit)}"
        self.interval.setText(f"{found.level:.0%} interval: {ends}")
        doubts = [f"{found.notes[0]}. The interval may not hold here."] if found.notes[0] else []
        if not summary.beats_the_mean(self._result, self._asked[0]):
            doubts.insert(0, "This model predicts no better than the mean does.")
        where = summary.where_it_holds(self._result)
        inside = f"Inside what the model has seen. The interval comes from its errors {where}."
        self._say(" ".join(doubts) or inside, "warning" if doubts else "info")
        self._settle.start()

    def _blank(self, reason: str) -> None:
        self.answer = None
        self._drawing.cancel()
        self._searching.cancel()
        self.prediction.setText(wording.UNDEFINED)
        self.interval.setText(" ")
        self._say(reason or "Getting the model ready…", "error" if reason else "info")
        for view in (self.figure, self.similar):
            view.show_message("")
        self.unreal.say("")

    def _say(self, text: str, look: str) -> None:
        set_look(self.warning, look)
        self.warning.setText(text if len(text) < 140 else f"{text[:135]}…")
        self.warning.setToolTip(tooltip(text))

    def _draw(self) -> None:
        if self.answer is None or self._cases is None or self._asked is None:
            return
        if self._drawing.busy or self._searching.busy:
            self._settle.start()
            return
        cases, own, (model, level) = self._cases, self.answer.row, self._asked
        wants_envelope = self.views.currentIndex() == 0

        def work(progress: Progress) -> tuple[Figure, str]:
            assert model.predictor is not None
            if wants_envelope and (found := envelope(cases, model, own, level)):
                return envelope_figure(found, model.key), found.warning
            with np.errstate(all="ignore"):
                return why(cases.samples, contributions(model.key, model.predictor, cases.samples, own)), ""

        self._searching.start(
            lambda _: similar_sheet(cases.samples, cases.novelty.similar(own, _SIMILAR)),
            self.similar.show_exhibit,
        )
        self._drawing.start(work, self._show_figure)

    def _show_figure(self, drawn: tuple[Figure, str]) -> None:
        figure, warning = drawn
        self.unreal.say(warning)
        self.figure.show_exhibit(figure)
