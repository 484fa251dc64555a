"""What the Explain screen's gallery offers, and the options of each topic."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox

from engine import wording
from engine.arrays import Indices
from engine.explain.kept import Method, Question
from engine.explain.overview import ranked_inputs
from engine.project.project import Study
from engine.result import Result
from gui.exhibits import effects, explanations
from gui.exhibits.exhibit import Exhibit
from gui.pages.explain.answers import Answers
from gui.widgets.basics import Choice, tooltip
from gui.widgets.gallery import Gallery, Topic

_NO_IMPORTANCE = "This study was trained without measuring importance. Train it again to see it."

# The topics' tooltips.
_IMPORTANCE = "How much the held-out error rises when an input is shuffled."
_AGREEMENT = "Whether the models agree."
_DROP_ONE = "Refits the model without each input in turn, on the same folds."
_DEPENDENCE = "The average prediction as one input is changed."
_LOCAL = "Accumulated local effects: like partial dependence, but fair to inputs that move together."
_LEK = "One input is changed while the others are held at their minimum, quartiles and maximum."
_CONTOURS = "The average prediction as two inputs are changed."
_SURFACE = "The same in relief. Drag to turn it."
_WHY = "What each input adds to one prediction."
_CONTRIBUTIONS = "Shapley contributions over many samples."


class Topics:
    study: Study  # the page keeps it up to date

    def __init__(self, gallery: Gallery, answers: Answers) -> None:
        self._gallery, self._answers = gallery, answers
        self.model = Choice(tip="The model to explain.")
        self.input = Choice(tip="One input, or the most important side by side.")
        self.across, self.up = Choice(tip="The input along the plot."), Choice(tip="The input up the plot.")
        self.row = QSpinBox(prefix="Row ")
        self.row.setKeyboardTracking(False)
        self.row.setToolTip(
            tooltip("The sample's row in its sheet. Selecting a sample in any plot sets it too.")
        )
        self._sample = 0
        self.model.setMinimumContentsLength(26)
        self.input.setMinimumContentsLength(18)
        self.model.activated.connect(self._offer_inputs)
        for choice in (self.model, self.input, self.across, self.up):
            choice.activated.connect(gallery.redraw)
        self.row.valueChanged.connect(self._change_row)

    @property
    def result(self) -> Result:
        return self.study.result

    def adopt(self) -> None:
        """Fits the options to a result that was not on show before."""
        rows, best = self.result.samples.rows, self.result.model()
        self._sample = 0
        with QSignalBlocker(self.row):
            self.row.setRange(int(rows.min()), int(rows.max()))
            self.row.setValue(int(rows[0]))
        self.model.offer((m.name + " (recommended)" * (m is best), m.key) for m in self.result.fitted)
        self.model.pick(best.key)
        self._offer_inputs()
        self.input.pick(None)

    def point_at(self, selection: Indices) -> bool:
        """Takes the selected sample for the one to explain, if there is just one."""
        chosen = np.flatnonzero(np.isin(self.result.samples.positions, selection))
        if len(chosen) == 1:
            self._sample = int(chosen[0])
            with QSignalBlocker(self.row):
                self.row.setValue(int(self.result.samples.rows[self._sample]))
        return len(chosen) == 1

    def all(self) -> list[Topic | str]:
        one, two = (self.input,), (self.across, self.up)
        several, pairs = len(self.result.fitted) > 1, len(self.result.samples.inputs) > 1
        local = partial(self._along_inputs, Method.LOCAL_EFFECT, effects.local_effects)
        lek = partial(self._along_inputs, Method.LEK, effects.lek)
        topics: list[Topic | str | Literal[False]] = [
            "Which inputs matter",
            Topic("Importance", self._importance, tip=_IMPORTANCE),
            several and Topic("Importance, all models", partial(self._importance, True), tip=_AGREEMENT),
            Topic("Drop one: table", partial(self._drop_one, explanations.drop_one_sheet), tip=_DROP_ONE),
            Topic("Drop one: spider", partial(self._drop_one, explanations.drop_one_spider), tip=_DROP_ONE),
            "How they act",
            Topic("Partial dependence", self._dependence, one, _DEPENDENCE),
            several and Topic("Dependence, all models", self._all_dependence, one, _AGREEMENT),
            Topic("Local effects", local, one, _LOCAL),
            Topic("Lek's profiles", lek, one, _LEK),
            pairs and Topic("Two inputs: contours", self._pair, two, _CONTOURS),
            pairs and Topic("Two inputs: surface", partial(self._pair, True), two, _SURFACE),
            "Single predictions",
            Topic("Why this prediction", self._one_sample, (self.row,), _WHY),
            Topic("All contributions", self._all_samples, tip=_CONTRIBUTIONS),
        ]
        return [topic for topic in topics if topic]

    def _importance(self, of_all: bool = False) -> Exhibit | str:
        if self.result.model(self.model.value).importance is None:
            return _NO_IMPORTANCE
        return (
            explanations.importance_of_all(self.result)
            if of_all
            else explanations.importance(self.result, self.model.value)
        )

    def _drop_one(self, exhibit: Callable[..., Exhibit]) -> Exhibit | str:
        return self._answered(
            [Question(Method.DROP_ONE, self.model.value)], lambda found: exhibit(self.result, *found)
        )

    def _dependence(self) -> Exhibit | str:
        mean = self._questions(Method.DEPENDENCE, self.model.value)
        return self._answered(
            mean + self._questions(Method.INDIVIDUAL, self.model.value),
            lambda found: effects.dependence(self.result, found[: len(mean)], found[len(mean) :]),
        )

    def _all_dependence(self) -> Exhibit | str:
        asked = [q for model in self.result.fitted for q in self._questions(Method.DEPENDENCE, model.key)]
        return self._answered(asked, partial(effects.dependence, self.result))

    def _along_inputs(self, method: Method, exhibit: Callable[..., Exhibit]) -> Exhibit | str:
        return self._answered(self._questions(method, self.model.value), partial(exhibit, self.result))

    def _pair(self, as_surface: bool = False) -> Exhibit | str:
        if self.across.value == self.up.value:
            return "Choose two different inputs."
        asked = Question(Method.DEPENDENCE, self.model.value, (self.across.value, self.up.value))
        return self._answered([asked], lambda found: effects.pair(self.result, found[0], as_surface))

    def _all_samples(self) -> Exhibit | str:
        asked = Question(Method.SHAPLEY, self.model.value)
        return self._answered([asked], lambda found: explanations.all_contributions(self.result, *found))

    def _one_sample(self) -> Exhibit | str:
        samples, model = self.result.samples, self.result.model(self.model.value)
        measured = wording.quantity(samples.y[self._sample], samples.target.unit)
        title = f"Why {model.name} predicts this for {samples.describe(self._sample)} (measured {measured})"
        return self._answers.why(
            self.result, model.key, self._sample, partial(explanations.why, samples, title=title)
        )

    def _questions(self, method: Method, key: str) -> list[Question]:
        ranked = ranked_inputs(self.result, self.model.value)[: effects.MOST_PANELS]
        return [
            Question(method, key, (i,)) for i in (ranked if self.input.value is None else [self.input.value])
        ]

    def _answered(
        self, questions: Sequence[Question], exhibit: Callable[[list[Any]], Exhibit]
    ) -> Exhibit | str:
        return self._answers.to(self.study, questions, exhibit)

    def _offer_inputs(self) -> None:
        inputs = self.result.samples.inputs
        options = [(inputs[i].name, i) for i in ranked_inputs(self.result, self.model.value)]
        everything = "All inputs" if len(inputs) <= effects.MOST_PANELS else "Most important inputs"
        self.input.offer([(everything, None), *options])
        for place, choice in enumerate((self.across, self.up)):
            choice.offer(options)
            choice.setCurrentIndex(min(place, len(options) - 1))

    def _change_row(self, row: int) -> None:
        self._sample = int(np.abs(self.result.samples.rows - row).argmin())
        self._gallery.redraw()
