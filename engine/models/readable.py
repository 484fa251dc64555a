"""What the models that are read as rules or an equation have in common."""

import math
from typing import Self

import numpy as np

from engine.arrays import Matrix, Vector
from engine.models.context import Context
from engine.models.estimator import Regressor
from engine.predictors.base import Predictor
from engine.recipe import Scheme
from engine.validation.layout import Layout


class ReadableRegressor(Regressor):
    """Scales within, and keeps its fit in the units it was given, as the predictor that it predicts with."""

    def fit(self, X: Matrix, y: Vector, context: Context | None = None) -> Self:
        """Without a `context` the columns are numbers called x1, x2, … and folds are random."""
        x, y = self._training(X, y)
        if len(y) < 2:
            raise ValueError("1 sample is too few to learn from")
        if context is None:
            names = tuple(f"x{j + 1}" for j in range(x.shape[1]))
            context = Context(names, (False,) * len(names), Layout(Scheme.RANDOM, np.arange(len(x))).folds)
        self.details_: dict[str, Vector] = {}
        self.remarks_: list[str] = []
        self.predictor_ = self._learn(x, y, context)
        return self

    def _learn(self, x: Matrix, y: Vector, context: Context) -> Predictor:
        raise NotImplementedError

    def details(self) -> dict[str, Vector]:
        return self.details_

    def remarks(self) -> list[str]:
        return self.remarks_


def varying(x: Matrix) -> np.ndarray:
    """The columns that differ by more than rounding error."""
    return np.flatnonzero(np.ptp(x, axis=0) > 1e-13 * np.abs(x).max(axis=0))


def standardised(y: Vector) -> Vector:
    """Rounded, so that a change of unit gives the same digits and so breaks ties in the same way."""
    return np.round((y - y.mean()) / (y.std() or 1.0), 6)


def least_rows(percent: float, rows: int) -> int:
    return max(1, math.ceil(percent * rows / 100 - 1e-9))


def between(low: float, high: float) -> float:
    """A cut from `low` to below `high`: just past the middle, so that a value there goes left in any unit."""
    cut = low + (high - low) * (0.5 + 1e-6)
    return float(cut if cut < high else low)


def find_input(name: str, names: tuple[str, ...]) -> int | None:
    """The column that the user means: spelt exactly, or else the only one in any case."""
    if name in names:
        return names.index(name)
    found = [j for j, known in enumerate(names) if known.casefold().split() == name.casefold().split()]
    return found[0] if len(found) == 1 else None


def limits(low: float, high: float, extrapolation: float) -> tuple[float, float]:
    """The range widened by a share of itself, but never across zero."""
    wider = low - extrapolation * (high - low), high + extrapolation * (high - low)
    return float(max(wider[0], 0) if low >= 0 else wider[0]), float(
        min(wider[1], 0) if high <= 0 else wider[1]
    )
