"""The learning curve: would more tests help?"""

from dataclasses import dataclass

import numpy as np

from engine import wording
from engine.arrays import Vector
from engine.progress import Progress, silent
from engine.result import Result
from engine.validation.fits import Fit
from engine.validation.metrics import rmse
from engine.workers import Pool

_SHARES = (0.2, 0.35, 0.5, 0.7)
_FEWEST_ROWS = 5
_SMALL_TABLE = 500  # below this many rows, one draw of a subset is too much a matter of luck


@dataclass(frozen=True, eq=False)
class LearningCurve:
    model: str
    rows: Vector  # trained on, per fold
    errors: Vector  # cross-validated RMSE

    @property
    def verdict(self) -> str:
        if len(self.rows) < 3 or not self.errors.all():
            return "There are too few rows, or too little error, to tell whether more would help."
        slope = np.polyfit(np.log2(self.rows[-3:]), np.log(self.errors[-3:]), 1)[0]
        gain = 1 - np.exp(slope)
        if gain < -0.03:
            return (
                "The error does not fall as rows are added, so more tests of the same kind will help little."
            )
        if gain < 0.03:
            return (
                "The error has levelled off: more tests of the same kind will help little; other inputs may."
            )
        return (
            f"The error is still falling, by about {gain:.0%} each time the rows are doubled: more tests than "
            f"the {wording.number(self.rows[-1], 1)} that each fold trains on should help."
        )


def learning_curve(result: Result, key: str, pool: Pool, progress: Progress = silent) -> LearningCurve:
    """Refits the model in the study's folds on random shares of their training rows."""
    samples, folds = result.samples, result.folds
    sizes = np.array([len(train) for train, _ in folds])
    shares = [share for share in _SHARES if share * sizes.min() >= _FEWEST_ROWS]
    generator = np.random.default_rng(result.recipe.seed)
    draws = [(generator.permutation(a), b) for a, b in folds * (2 if len(samples) < _SMALL_TABLE else 1)]
    fits = [
        Fit(samples, result.layout, np.sort(train[: round(share * len(train))]), scored)
        for share in shares
        for train, scored in draws
    ]
    done = pool.map([fit.task(result.choice(key), result.recipe) for fit in fits], progress)
    measured = np.concatenate([samples.y[scored] for _, scored in draws])
    errors = [
        rmse(measured, np.concatenate([fit.predicted for fit in done[start : start + len(draws)]]))
        for start in range(0, len(fits), len(draws))
    ]
    errors.append(result.model(key).cv_rmse)
    return LearningCurve(key, sizes.mean() * np.array([*shares, 1]), np.array(errors))
