"""Works out in the background what a view needs and the study lacks."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QObject

from engine.explain.drop_one import duration
from engine.explain.kept import Explanations, Method, Question
from engine.explain.overview import explain
from engine.explain.shapley import Contributions, contributions
from engine.progress import Progress
from engine.project.project import Study
from engine.result import Result
from engine.workers import Task
from gui.exhibits.exhibit import Exhibit
from gui.jobs import Runner
from gui.session import Session


class Answers(QObject):
    """Each view is given as its exhibit or, until that can be made, as a message."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        # Refits can take minutes, so they carry on while other views are looked at.
        self.runner, self.refits = Runner(self), Runner(self)
        self.offered: Callable[[], None] | None = None  # the job that waits for the user's word
        self._tried: object = None  # the last request, which is not repeated unasked if it was stopped
        self._why: dict[tuple[Result, str, int], Contributions] = {}

    def forget(self) -> None:
        self.runner.cancel()
        self.refits.cancel()
        self._tried, self._why = None, {}

    def to(
        self, study: Study, questions: Sequence[Question], exhibit: Callable[[list[Any]], Exhibit]
    ) -> Exhibit | str:
        result, kept = study.result, study.explanations
        if not (missing := kept.missing(questions)):
            return exhibit([kept.answers[question] for question in questions])
        work = partial(explain, result, Explanations(), missing, self._session.pool)
        keep = partial(self._session.keep_explanations, result)
        if missing[0].method is not Method.DROP_ONE:
            return self._request((result, missing), work, keep)
        if self.refits.busy:
            return "Refitting. You can look at other views meanwhile."
        self.offered = partial(self.refits.start, work, keep)
        model, inputs = result.model(missing[0].model), len(result.samples.inputs)
        folds = min(result.recipe.validation.folds, len(model.fold_scores))
        time = duration(model.seconds, inputs, folds, self._session.pool.size)
        return f"This refits {model.name} without each input, which takes {time}."

    def why(
        self, result: Result, key: str, sample: int, exhibit: Callable[[Contributions], Exhibit]
    ) -> Exhibit | str:
        """One sample's contributions, which the study does not keep."""
        which, samples = (result, key, sample), result.samples
        if which in self._why:
            return exhibit(self._why[which])
        task = Task(
            contributions, (key, result.model(key).predictor, samples, samples.x[sample]), "Explaining"
        )
        return self._request(
            which, partial(self._session.pool.call, task), partial(self._why.__setitem__, which)
        )

    def _request(self, what: object, work: Callable[[Progress], Any], done: Callable[[Any], object]) -> str:
        """A job in hand is left to end: stopping it would restart its worker, which takes longer."""

        def finish(value: Any) -> None:
            self._tried = None
            done(value)

        if not self.runner.busy:
            if self._tried == what:
                self.offered = partial(self.runner.start, work, finish)
                return "This was stopped before it was ready."
            self._tried = what
            self.runner.start(work, finish)
        return "Working it out…"
