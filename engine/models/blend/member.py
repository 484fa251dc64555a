"""What every member of the blend is given, and what it hands back."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from engine.arrays import Fold, Indices, Matrix, Vector, spread_rows
from engine.models.context import Context
from engine.predictors.base import Predictor
from engine.predictors.encoding import Encoding, Pipeline, TargetScale
from engine.predictors.tempered import Tempered
from engine.recipe import Scheme
from engine.validation.layout import Layout

MOST_SAMPLED_ROWS = 8000
_FOLDS = 5
_LEAST_REACH, _MOST_REACH = 0.2, 3.0  # beyond what was measured, in its ranges
_MOST_LIFT = 1.15


@dataclass(frozen=True, eq=False)
class Lesson:
    """Complete, unscaled training rows."""

    x: Matrix
    y: Vector
    layout: Layout
    folds: list[Fold]
    directions: Indices  # −1, 0 or +1 for each column
    seed: int

    @classmethod
    def of(
        cls, x: Matrix, y: Vector, context: Context | None, directions: tuple[int, ...] | None, seed: int
    ) -> Lesson:
        rows = np.arange(len(y))
        layout = (context and context.layout) or Layout(Scheme.RANDOM, rows, seed=seed)
        folds = layout.folds(_FOLDS) if len(y) > 1 else [(rows, rows)]
        return cls(x, y, layout, folds, np.array(directions or [0] * x.shape[1]), seed)

    @cached_property
    def sampled(self) -> Indices:
        """The rows on which members are compared. Most members also learn from these alone."""
        return spread_rows(len(self.y), MOST_SAMPLED_ROWS, self.seed)

    @cached_property
    def sample(self) -> Lesson:
        rows = self.sampled
        folds = [(np.flatnonzero(np.isin(rows, a)), np.flatnonzero(np.isin(rows, b))) for a, b in self.folds]
        usable = [(train if len(train) else scored, scored) for train, scored in folds if len(scored)]
        return Lesson(self.x[rows], self.y[rows], self.layout.take(rows), usable, self.directions, self.seed)

    def limits(self, reach: float) -> Vector:
        """Of any prediction: so many measured ranges beyond them, and a positive quantity stays so."""
        low, high = self.y.min(), self.y.max()
        margin = reach * (high - low)
        # Just above zero, so that undoing the scaling cannot round it below.
        return np.array(
            [max(low - margin, low / 10, 1e-12 * high) if low >= 0 else low - margin, high + margin]
        )


@dataclass(frozen=True, eq=False)
class Member:
    predictor: Predictor
    held_out: Vector  # its out-of-fold prediction of each sampled row
    details: dict[str, Vector] = field(default_factory=dict)


def tempered(
    lesson: Lesson, encoding: Encoding, core: Predictor, target: TargetScale, held_out: Vector
) -> Member:
    """A model fitted to encoded inputs and a scaled target, made safe to use on any row."""
    y = lesson.sample.y
    predicted = np.clip(target.restore(held_out), *lesson.limits(_LEAST_REACH))
    if target.log:
        # The antilogarithm of a mean is a median, which lies below the mean.
        lift = float(np.clip(y.mean() / predicted.mean(), 1, _MOST_LIFT))
        predicted, target = (
            predicted * lift,
            TargetScale(target.centre + float(np.log(lift)), target.scale, True),
        )
    # The more exactly a law holds, the farther it is followed.
    unexplained = np.sqrt(np.mean((predicted - y) ** 2)) / (y.std() or 1.0)
    reach = float(np.clip(0.05 / max(unexplained, 1e-9), _LEAST_REACH, _MOST_REACH))
    low, high = np.sort(encoding.apply(np.array([lesson.x.min(axis=0), lesson.x.max(axis=0)])), axis=0)
    floor, ceiling = target.apply(lesson.limits(reach)).tolist()
    held = Tempered(core, low, high, reach * np.maximum(high - low, 1e-9), floor, ceiling)
    return Member(Pipeline(encoding, held, target), predicted)
