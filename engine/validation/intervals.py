"""Conformal prediction intervals from out-of-fold errors."""

from __future__ import annotations

from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from engine.arrays import Indices, Matrix, Vector
from engine.predictors.base import require, require_array
from engine.recipe import Scheme
from engine.validation.blanks import BlankErrors
from engine.validation.spread import Spread, fit_spread

_MOST_SCORES = 2000
_BATCHES = 40  # of neighbouring rows, whose errors go together on new ground


@dataclass(frozen=True, eq=False)
class Intervals:
    """The prediction ± `multiple(level)` × its row's spread, widened for blank inputs."""

    scores: Vector  # out-of-fold errors over their spreads, ascending; of a long log, evenly spaced ones
    spread: Spread
    margin: float  # widens for new ground, of which the log holds only a few stretches or groups
    positive: bool  # every measured value was at least zero
    coverage: float  # of the 90% interval, each fold judged by an interval made from the others
    width: float  # its mean width
    blanks: BlankErrors | None = None

    def __post_init__(self) -> None:
        require_array(self.scores, "f", None)
        require(len(self.scores) and self.scores[0] >= 0 and (np.diff(self.scores) >= 0).all(), "errors")
        require(
            1 <= self.margin < np.inf and 0 <= self.coverage <= 1 and 0 <= self.width < np.inf, "intervals"
        )

    def check(self, width: int) -> None:
        require(len(self.spread.slopes) == width, "intervals")
        require(self.blanks is None or len(self.blanks.each) == width, "intervals")

    def multiple(self, level: float) -> float:
        """The ⌈(n + 1)·level⌉-th of n scores. Past the last, an exponential tail is assumed."""
        count = len(self.scores)
        rank = max(int(np.ceil((count + 1) * level - 1e-9)), 1)
        if rank <= count:
            return self.margin * float(self.scores[rank - 1])
        beyond = -np.log((count + 1) * max(1 - level, 1e-9))
        return self.margin * float(self.scores[-1] + beyond * self.scores.mean())

    def half_widths(self, x: Matrix, predicted: Vector, level: float = 0.9) -> Vector:
        half = self.multiple(level) * self.spread.of(x, predicted)
        return np.hypot(half, normal_multiple(level) * self.blanks.of(x)) if self.blanks else half

    def bounds(self, x: Matrix, predicted: Vector, level: float = 0.9) -> tuple[Vector, Vector]:
        half = self.half_widths(x, predicted, level)
        centre = self.floored(predicted)
        return self.floored(centre - half), centre + half

    def floored(self, values: Vector) -> Vector:
        """A quantity that was never measured below zero is never reported below it."""
        return np.maximum(values, 0) if self.positive else values


def normal_multiple(level: float) -> float:
    return NormalDist().inv_cdf(0.5 + level / 2)


def calibrate(
    x: Matrix, measured: Vector, predicted: Vector, fold_of: Indices, scheme: Scheme = Scheme.RANDOM
) -> Intervals:
    """`predicted` holds the out-of-fold predictions of the rows of `x`."""
    positive = bool(measured.min() >= 0)

    def made(rows: Indices) -> Intervals:
        own = x[rows], measured[rows], predicted[rows], fold_of[rows]
        return _uncounted(*own, scheme is not Scheme.RANDOM, positive)

    whole = made(np.arange(len(x)))
    lower, upper = np.empty((2, len(x)))
    for fold in np.unique(fold_of):
        rows = fold_of == fold
        others = whole if rows.all() else made(np.flatnonzero(~rows))
        lower[rows], upper[rows] = others.bounds(x[rows], predicted[rows])
    coverage = float(np.mean((lower <= measured) & (measured <= upper)))
    return replace(whole, coverage=coverage, width=float(np.mean(upper - lower)))


def _uncounted(
    x: Matrix, measured: Vector, predicted: Vector, fold_of: Indices, new_ground: bool, positive: bool
) -> Intervals:
    """Intervals whose coverage is yet to be counted."""
    batches = np.arange(len(x))
    if new_ground:
        batches = np.argsort(fold_of, kind="stable").argsort() * _BATCHES // len(x)
    spread = fit_spread(x, measured, predicted, batches)
    scores = np.abs(measured - predicted) / spread.of(x, predicted)
    ascending = np.sort(scores)
    if len(scores) > _MOST_SCORES:
        ascending = np.quantile(ascending, np.arange(1, _MOST_SCORES + 1) / (_MOST_SCORES + 1))
    margin = 1.0
    if new_ground and scores.any():
        _, fold, counts = np.unique(fold_of, return_inverse=True, return_counts=True)
        by_fold = np.bincount(fold, scores) / counts / scores.mean()
        margin += float(np.sqrt(np.average((by_fold - 1) ** 2, weights=counts) / max(len(counts) - 1, 1)))
    return Intervals(ascending, spread, margin, positive, 0.0, 0.0)
