"""The Explain screen: why the models predict what they do. Each view is computed when first asked for."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox

from engine import wording
from engine.explain.kept import Explanations, Method, Question
from engine.explain.overview import explain, ranked_inputs
from engine.explain.shapley import Contributions, contributions
from engine.progress import Progress
from engine.project.project import Study
from engine.result import Result
from engine.workers import Task
from gui.exhibits import effects, explanations
from gui.exhibits.exhibit import Exhibit
from gui.jobs import Runner
from gui.pages.page import Page
from gui.session import Session
from gui.widgets.basics import Choice, button, label, tooltip
from gui.widgets.gallery import Gallery, Topic
from gui.widgets.job_bar import JobBar

_NO_IMPORTANCE = "This study was trained without measuring importance. Train it again to see it."


def keep_explanations(session: Session, result: Result, found: Explanations) -> None:
    """Adds to what the study of `result` holds by now, which may be more than when the job began."""
    for study in session.project.studies if session.project else ():
        if study.result is result and study.explanations.missing(found.answers):
            session.update_study(result, explanations=study.explanations.with_answers(found.answers))


class ExplainPage(Page):
    needs_study = True

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Explain")
        self.model = Choice(tip="The model to explain.")
        self.input = Choice(tip="One input, or the most important side by side.")
        self.across, self.up = Choice(tip="The input along the plot."), Choice(tip="The input up the plot.")
        self.row = QSpinBox(prefix="Row ")
        self.row.setKeyboardTracking(False)
        self.row.setToolTip(
            tooltip("The sample's row in its sheet. Selecting a sample in any plot sets it too.")
        )
        self.compute = button("Compute", self._insist, "primary")
        self.gallery = Gallery(session)
        # Refits can take minutes, so they carry on while other views are looked at.
        self.runner, self.refits = Runner(self), Runner(self)
        self._study: Study | None = None
        self._tried: object = None  # the last request, which is not repeated unasked if it was stopped
        self._start: Callable[[], None] | None = None
        self._sample = 0
        self._why: dict[tuple[str, int], Contributions] = {}
        self.model.setMinimumContentsLength(26)
        self.input.setMinimumContentsLength(18)
        self.header.addWidget(label("Model", "muted", wrap=False))
        self.header.addWidget(self.model)
        self.gallery.view.controls.addWidget(self.compute)
        self.body.addWidget(self.gallery, 1)
        for runner in (self.runner, self.refits):
            self.body.addWidget(JobBar(runner))
            runner.busy_changed.connect(self._job_ended)
        self.model.activated.connect(self._change_model)
        for choice in (self.input, self.across, self.up):
            choice.activated.connect(self.gallery.redraw)
        self.row.valueChanged.connect(self._change_row)
        session.selection_changed.connect(self._follow_selection)

    @property
    def result(self) -> Result:
        assert self._study is not None
        return self._study.result

    def refresh(self) -> None:
        before, self._study = self._study, self.session.study
        if before is not None and before.result is self.result:
            if before is not self._study and self.gallery.view.exhibit is None:
                self.gallery.redraw()
            return
        self._why, self._sample = {}, 0
        with QSignalBlocker(self.row):
            self.row.setRange(int(self.result.samples.rows.min()), int(self.result.samples.rows.max()))
            self.row.setValue(int(self.result.samples.rows[0]))
        best = self.result.model()
        self.model.offer((m.name + " (recommended)" * (m is best), m.key) for m in self.result.fitted)
        self.model.pick(best.key)
        self._offer_inputs()
        self.input.pick(None)
        self._take_selection()
        self.gallery.offer(self._topics())

    def _topics(self) -> list[Topic | str]:
        several, one, two = len(self.result.fitted) > 1, (self.input,), (self.across, self.up)
        drop = "Refits the model without each input in turn, on the same folds."
        topics: list[Topic | str | bool] = [
            "Which inputs matter",
            Topic(
                "Importance",
                self._importance,
                tip="How much the held-out error rises when an input is shuffled.",
            ),
            several
            and Topic(
                "Importance, all models", partial(self._importance, True), tip="Whether the models agree."
            ),
            Topic("Drop one: table", partial(self._drop_one, explanations.drop_one_sheet), tip=drop),
            Topic("Drop one: spider", partial(self._drop_one, explanations.drop_one_spider), tip=drop),
            "How they act",
            Topic(
                "Partial dependence", self._dependence, one, "The average prediction as one input is changed."
            ),
            several
            and Topic("Dependence, all models", self._all_dependence, one, "Whether the models agree."),
            Topic(
                "Local effects",
                partial(self._along_inputs, Method.LOCAL_EFFECT, effects.local_effects),
                one,
                "Accumulated local effects: like partial dependence, but fair to inputs that move together.",
            ),
            Topic(
                "Lek's profiles",
                partial(self._along_inputs, Method.LEK, effects.lek),
                one,
                "One input is changed while the others are held at their minimum, quartiles and maximum.",
            ),
        ]
        if len(self.result.samples.inputs) > 1:
            topics += [
                Topic(
                    "Two inputs: contours",
                    self._pair,
                    two,
                    "The average prediction as two inputs are changed.",
                ),
                Topic(
                    "Two inputs: surface",
                    partial(self._pair, True),
                    two,
                    "The same in relief. Drag to turn it.",
                ),
            ]
        topics += [
            "Single predictions",
            Topic(
                "Why this prediction",
                self._one_sample,
                (self.row,),
                "What each input adds to one prediction.",
            ),
            Topic("All contributions", self._all_samples, tip="Shapley contributions over many samples."),
        ]
        return [
            replace(topic, make=partial(self._view, topic.make)) if isinstance(topic, Topic) else topic
            for topic in topics
            if not isinstance(topic, bool)
        ]

    def _view(self, make: Callable[[], Exhibit | str]) -> Exhibit | str:
        self._start = None
        made = make()
        self.compute.setVisible(self._start is not None)
        return made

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
        samples, model, known = self.result.samples, self.result.model(self.model.value), self._why
        which = model.key, self._sample
        if which in known:
            measured = wording.quantity(samples.y[self._sample], samples.target.unit)
            title = (
                f"Why {model.name} predicts this for {samples.describe(self._sample)} (measured {measured})"
            )
            return explanations.why(samples, known[which], title)
        task = Task(
            contributions, (model.key, model.predictor, samples, samples.x[self._sample]), "Explaining"
        )
        return self._request(which, partial(self.session.pool.call, task), partial(known.__setitem__, which))

    def _questions(self, method: Method, key: str) -> list[Question]:
        ranked = ranked_inputs(self.result, self.model.value)[: effects.MOST_PANELS]
        return [
            Question(method, key, (i,)) for i in (ranked if self.input.value is None else [self.input.value])
        ]

    def _answered(
        self, questions: Sequence[Question], exhibit: Callable[[list[Any]], Exhibit]
    ) -> Exhibit | str:
        assert self._study is not None
        result, kept = self._study.result, self._study.explanations
        if not (missing := kept.missing(questions)):
            return exhibit([kept.answers[question] for question in questions])
        work = partial(explain, result, Explanations(), missing, self.session.pool)
        keep = partial(keep_explanations, self.session, result)
        if missing[0].method is not Method.DROP_ONE:
            return self._request(missing, work, keep)
        if self.refits.busy:
            return "Refitting. You can look at other views meanwhile."
        self._start = partial(self.refits.start, work, keep)
        fits = len(result.samples.inputs) * len(result.folds)
        return f"This takes {fits:,} refits of {result.model(missing[0].model).name}. Press Compute to start."

    def _request(self, what: object, work: Callable[[Progress], Any], done: Callable[[Any], object]) -> str:
        """A job in hand is left to end: stopping it would restart its worker, which takes longer."""

        def finish(value: Any) -> None:
            self._tried = None
            done(value)

        if not self.runner.busy:
            if self._tried == (self.result, what):
                self._start = partial(self.runner.start, work, finish)
                return "This was stopped before it was ready. Press Compute to start again."
            self._tried = self.result, what
            self.runner.start(work, finish)
        return "Working it out…"

    def _insist(self) -> None:
        if self._start:
            self._start()
            self.gallery.redraw()

    def _job_ended(self, busy: bool) -> None:
        if not busy and self._study is self.session.study and self.gallery.view.exhibit is None:
            self.gallery.redraw()

    def _offer_inputs(self) -> None:
        inputs = self.result.samples.inputs
        options = [(inputs[i].name, i) for i in ranked_inputs(self.result, self.model.value)]
        everything = "All inputs" if len(inputs) <= effects.MOST_PANELS else "Most important inputs"
        self.input.offer([(everything, None), *options])
        for place, choice in enumerate((self.across, self.up)):
            choice.offer(options)
            choice.setCurrentIndex(min(place, len(options) - 1))

    def _change_model(self) -> None:
        self._offer_inputs()
        self.gallery.redraw()

    def _change_row(self, row: int) -> None:
        self._sample = int(np.abs(self.result.samples.rows - row).argmin())
        self.gallery.redraw()

    def _take_selection(self) -> bool:
        chosen = np.flatnonzero(np.isin(self.result.samples.positions, self.session.selection))
        if len(chosen) == 1:
            self._sample = int(chosen[0])
            with QSignalBlocker(self.row):
                self.row.setValue(int(self.result.samples.rows[self._sample]))
        return len(chosen) == 1

    def _follow_selection(self) -> None:
        if (
            self._study
            and self._take_selection()
            and self.gallery.topic
            and self.row in self.gallery.topic.controls
        ):
            self.gallery.redraw()
