"""K* (Cleary and Trigg, 1995): samples weighted by the probability that a row turns into them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.arrays import Mask, Matrix, Vector
from engine.predictors.base import Predictor, require, require_array
from engine.predictors.kernels import FAINTEST, FARTHEST

_BLOCK_CELLS = 65_536


@dataclass(frozen=True, eq=False)
class Transformations(Predictor):
    """Σ Pᵢ·yᵢ / Σ Pᵢ, where Pᵢ is the product over inputs of exp(−rate × distance to sample i).

    Two levels of a category lie at distance 1. Each value of each input has its own rate, at which the
    effective number of samples, (ΣP)² / ΣP², is n₀ + blend × (N − n₀); n₀ of the N samples are nearest.
    """

    kind: ClassVar[str] = "kstar"
    points: Matrix
    targets: Vector
    nominal: Mask  # the input holds level codes
    blend: float  # above 0 (the nearest sample alone), up to 1 (all samples alike)

    def predict(self, x: Matrix) -> Vector:
        from engine.predictors import kstar_loops  # numba takes a moment to import

        columns = np.ascontiguousarray(self.points.T, dtype=np.float64)
        # Beyond the last sample every distance grows alike, which leaves the weights as they are.
        held = np.clip(x, columns.min(axis=1), columns.max(axis=1))
        x = np.ascontiguousarray(np.where(self.nominal, x, held), dtype=np.float64)
        rates = np.empty_like(x)
        for j, column in enumerate(columns):
            values, counts = np.unique(column, return_counts=True)
            asked, row = np.unique(x[:, j], return_inverse=True)
            if self.nominal[j]:
                place = np.minimum(np.searchsorted(values, asked), len(values) - 1)
                rates[:, j] = self._level_rates(counts[place] * (values[place] == asked))[row]
            else:
                rates[:, j] = kstar_loops.rates(values, counts.astype(np.float64), asked, self.blend)[row]
        farthest = np.where(self.nominal, 1.0, np.inf)
        output = np.empty(len(x))
        step = max(1, _BLOCK_CELLS // len(self.points))
        for start in range(0, len(x), step):
            rows = slice(start, start + step)
            logs = kstar_loops.log_weights(x[rows], rates[rows], columns, farthest)
            logs -= logs.max(axis=1, keepdims=True)
            weights = np.exp(np.maximum(logs, -FAINTEST, out=logs), out=logs)
            output[rows] = weights @ self.targets / weights.sum(axis=1)
        return output

    def check(self, width: int) -> None:
        require_array(self.points, "f", None, width)
        require(len(self.points) and (np.abs(self.points) < FARTHEST).all(), "points")
        require_array(self.targets, "f", len(self.points))
        require_array(self.nominal, "b", width)
        require(0 < self.blend <= 1, "blend")

    def _level_rates(self, same: np.ndarray) -> Vector:
        """With two distances, the condition is a quadratic in exp(−rate). An unseen level gets rate 0."""
        others, b = len(self.points) - same, self.blend
        root = np.sqrt(np.maximum(same**2 + (others * (1 - b) - same) * same * b, 0))
        return -np.log(np.divide(same * b, same + root, out=np.ones(len(same)), where=same > 0))
