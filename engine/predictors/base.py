"""What every fitted model is once the library that fitted it has been left behind."""

from __future__ import annotations

import itertools
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.arrays import Indices, Matrix, Vector

_BATCH_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Axis:
    """One input swept along a grid: at point g, the matrix's `columns` hold `values[g]`."""

    columns: Indices
    values: Matrix


class Predictor(ABC):
    """A frozen dataclass of numbers, strings, arrays and other predictors.

    Its fields are the file format. A project file is not trusted, so `check` runs before a loaded
    predictor is used, and must reject anything that could make `predict` crash, hang or read out of bounds.
    """

    kind: ClassVar[str]  # its name in a project file

    @abstractmethod
    def predict(self, x: Matrix) -> Vector: ...

    @abstractmethod
    def check(self, width: int) -> None:
        """Raise ValueError unless the arrays fit each other and a matrix of `width` columns."""

    def dependence(self, x: Matrix, axes: Sequence[Axis]) -> Matrix:
        """The mean prediction over the rows of `x` at each point of the axes' grid (partial dependence)."""
        return self.sweep(x, axes).mean(axis=-1)

    def sweep(self, x: Matrix, axes: Sequence[Axis]) -> Matrix:
        """Every row's prediction at each grid point: one dimension per axis, and the rows last."""
        shape = [len(axis.values) for axis in axes]
        points = np.array(list(itertools.product(*map(range, shape))))
        step = max(1, _BATCH_CELLS // x.size)
        parts = []
        for start in range(0, len(points), step):
            batch = points[start : start + step]
            grid = np.repeat(x[None], len(batch), axis=0)
            for index, axis in enumerate(axes):
                grid[:, :, axis.columns] = axis.values[batch[:, index], None]
            parts.append(self.predict(grid.reshape(-1, x.shape[1])))
        return np.concatenate(parts).reshape(*shape, len(x))


def require(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(f"invalid {what}")


def require_array(array: np.ndarray, kinds: str, *shape: int | None, finite: bool = True) -> None:
    """`array` has one of NumPy's dtype `kinds` ("f", "i", "b") and this shape; None is any length."""
    require(array.dtype.kind in kinds and array.ndim == len(shape), "array type")
    require(all(want in (None, have) for want, have in zip(shape, array.shape, strict=True)), "array shape")
    require(not finite or np.isfinite(array).all(), "array values")


def require_indices(array: np.ndarray, length: int | None, low: int, high: int) -> None:
    """`array` holds `length` whole numbers from `low` to below `high`."""
    require_array(array, "i", length, finite=False)
    require(not array.size or (low <= array.min() and array.max() < high), "index")
