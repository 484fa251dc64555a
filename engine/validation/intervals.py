"""Conformal prediction intervals from out-of-fold errors."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Indices, Matrix, Vector
from engine.recipe import Scheme


@dataclass(frozen=True, eq=False)
class Intervals:
    errors: Vector  # sizes of the out-of-fold errors, ascending
    positive: bool  # every measured value was at least zero
    coverage: float  # of the 90% interval, each fold judged by the others' errors
    width: float  # its mean width

    def bounds(self, x: Matrix, predicted: Vector, level: float = 0.9) -> tuple[Vector, Vector]:
        half = _quantile(self.errors, level)
        return np.maximum(predicted - half, 0 if self.positive else -np.inf), predicted + half


def calibrate(
    x: Matrix, measured: Vector, predicted: Vector, fold_of: Indices, scheme: Scheme = Scheme.RANDOM
) -> Intervals:
    """`predicted` holds the out-of-fold predictions of the rows of `x`."""
    errors = np.abs(measured - predicted)
    halves = np.array([_quantile(np.sort(errors[fold_of != f]), 0.9) for f in range(fold_of.max() + 1)])
    covered = errors <= halves[fold_of]
    return Intervals(np.sort(errors), bool(measured.min() >= 0), covered.mean(), 2 * halves[fold_of].mean())


def _quantile(ascending: Vector, level: float) -> float:
    return float(ascending[min(int(np.ceil((len(ascending) + 1) * level)), len(ascending)) - 1])
