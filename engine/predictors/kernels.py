"""A weighted sum of kernels: the fitted form of a support vector machine or a Gaussian process."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

import numpy as np

from engine.arrays import Matrix, Vector
from engine.predictors.base import Axis, Predictor, require, require_array

_BLOCK_CELLS = 65_536  # a block of distances this size stays in the processor's cache
# Scaled inputs are held within this, so that the square of a wild value is still a number.
FARTHEST = 1e30
# exp() of less than minus this is a subnormal number or zero, which processors are slow to produce.
FAINTEST = 600.0


class Kernel(StrEnum):
    """Functions of r, the distance in length scales."""

    GAUSSIAN = "gaussian"  # exp(−r²/2)
    EXPONENTIAL = "exponential"  # exp(−r)
    MATERN_32 = "matern-3/2"  # (1 + √3·r)·exp(−√3·r)
    MATERN_52 = "matern-5/2"  # (1 + √5·r + 5r²/3)·exp(−√5·r)

    def of(self, squares: Matrix) -> Matrix:
        """The kernel at these squared distances, which it overwrites."""
        if self is Kernel.GAUSSIAN:
            squares *= -0.5
            return np.exp(np.maximum(squares, -FAINTEST, out=squares), out=squares)
        squares *= {Kernel.EXPONENTIAL: 1, Kernel.MATERN_32: 3, Kernel.MATERN_52: 5}[self]
        r = np.sqrt(np.clip(squares, 0, FAINTEST**2, out=squares), out=squares)
        values = np.exp(-r)
        if self is not Kernel.EXPONENTIAL:
            values *= 1 + (r if self is Kernel.MATERN_32 else r * (1 + r / 3))
        return values


def squared_distances(x: Matrix, centres: Matrix) -> Iterator[tuple[slice, Matrix]]:
    """Blocks of the rows of `x`, each with its squared distances (rows × centres) from one matrix product.

    Rounding may leave a zero distance slightly negative.
    """
    middle = centres.mean(axis=0) if len(centres) else 0.0  # far from the origin, the product loses digits
    centres = centres - middle
    right = np.vstack([-2 * centres.T, np.ones(len(centres)), (centres**2).sum(axis=1)])
    x = np.clip(x - middle, -FARTHEST, FARTHEST)
    left = np.column_stack([x, (x**2).sum(axis=1), np.ones(len(x))])
    step = max(16, _BLOCK_CELLS // max(len(centres), 1))
    for start in range(0, len(x), step):
        rows = slice(start, start + step)
        yield rows, left[rows] @ right


@dataclass(frozen=True, eq=False)
class KernelSum(Predictor):
    """base + x·slopes + Σᵢ weightsᵢ · kernel(‖(x − centresᵢ) / lengths‖)."""

    kind: ClassVar[str] = "kernel-sum"
    centres: Matrix  # in the units of x
    weights: Vector
    lengths: Vector  # one length scale per input
    base: float = 0.0
    kernel: Kernel = Kernel.GAUSSIAN
    slopes: Vector | None = None

    def predict(self, x: Matrix) -> Vector:
        total = self._plane(x)
        for rows, values in self._kernels(x, slice(None)):
            total[rows] += values @ self.weights
        return total

    def dependence(self, x: Matrix, axes: Sequence[Axis]) -> Matrix:
        """A Gaussian is a product over inputs, so the mean over rows is taken once for the whole grid."""
        if self.kernel is not Kernel.GAUSSIAN or len(axes) > 2:
            return super().dependence(x, axes)
        others = np.setdiff1d(np.arange(x.shape[1]), np.concatenate([axis.columns for axis in axes]))
        weights = self.weights * sum(v.sum(axis=0) for _, v in self._kernels(x[:, others], others)) / len(x)
        factors = [np.vstack([v for _, v in self._kernels(axis.values, axis.columns)]) for axis in axes]
        total = factors[0] @ weights if len(axes) == 1 else (factors[0] * weights) @ factors[1].T
        if self.slopes is not None:
            lines = [axis.values @ self.slopes[axis.columns] for axis in axes]
            total += x[:, others].mean(axis=0) @ self.slopes[others] + sum(np.ix_(*lines))
        return self.base + total

    def check(self, width: int) -> None:
        require_array(self.centres, "f", None, width)
        require_array(self.weights, "f", len(self.centres))
        require_array(self.lengths, "f", width)
        require((self.lengths > 0).all() and np.isfinite(self.base), "kernel sum")
        require(isinstance(self.kernel, Kernel), "kernel")
        if self.slopes is not None:
            require_array(self.slopes, "f", width)

    def _plane(self, x: Matrix) -> Vector:
        return np.full(len(x), self.base) if self.slopes is None else self.base + x @ self.slopes

    def _kernels(self, x: Matrix, columns: slice | np.ndarray) -> Iterator[tuple[slice, Matrix]]:
        """Blocks of kernel values, over these columns alone; `x` holds just those."""
        lengths = self.lengths[columns]
        for rows, squares in squared_distances(x / lengths, self.centres[:, columns] / lengths):
            yield rows, self.kernel.of(squares)
