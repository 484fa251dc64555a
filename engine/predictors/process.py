"""The mean of a fitted Gaussian process."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.arrays import Matrix, Vector
from engine.predictors.base import Predictor, require, require_array

_CELLS_AT_ONCE = 32_768  # stays in the processor's cache
_FARTHEST = 1e6  # lengths; the kernel is zero long before, and squares cannot overflow


def distances(a: Matrix, b: Matrix) -> Matrix:
    """Euclidean, from each row of `a` to each row of `b`."""
    left = np.column_stack([-2 * a, (a * a).sum(axis=1), np.ones(len(a))])
    right = np.column_stack([b, np.ones(len(b)), (b * b).sum(axis=1)])
    squares = left @ right.T
    return np.sqrt(np.abs(squares, out=squares), out=squares)


def matern(a: Matrix, b: Matrix) -> Matrix:
    """Matérn's 3/2 kernel, (1 + r)·exp(−r), between rows that are already divided by their lengths."""
    r = distances(a, b)
    decay = np.negative(r)
    np.exp(decay, out=decay)
    r += 1
    r *= decay
    return r


@dataclass(frozen=True, eq=False)
class Process(Predictor):
    """intercept + slopes·x + Σ weightᵢ · matern(x × rates, centreᵢ)."""

    kind: ClassVar[str] = "process"
    intercept: float
    slopes: Vector
    rates: Vector  # one over each input's length; zero where it acts through its slope alone
    centres: Matrix
    weights: Vector

    def predict(self, x: Matrix) -> Vector:
        predicted = self.intercept + x @ self.slopes
        scaled = np.clip(x * self.rates, -_FARTHEST, _FARTHEST)
        step = max(64, _CELLS_AT_ONCE // max(len(self.centres), 1))
        for start in range(0, len(x), step):
            predicted[start : start + step] += (
                matern(scaled[start : start + step], self.centres) @ self.weights
            )
        return predicted

    def check(self, width: int) -> None:
        require(np.isfinite(self.intercept), "intercept")
        require_array(self.slopes, "f", width)
        require_array(self.rates, "f", width)
        require_array(self.centres, "f", None, width)
        require_array(self.weights, "f", len(self.centres))
