"""A straight-line equation in several inputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.arrays import Matrix, Vector
from engine.predictors.base import Axis, Predictor, require, require_array


@dataclass(frozen=True, eq=False)
class Linear(Predictor):
    """intercept + Σ coefficients[j] · x[j]"""

    kind: ClassVar[str] = "linear"
    intercept: float
    coefficients: Vector

    def predict(self, x: Matrix) -> Vector:
        return self.intercept + x @ self.coefficients

    def dependence(self, x: Matrix, axes: Sequence[Axis]) -> Matrix:
        return super().dependence(x.mean(axis=0, keepdims=True), axes)

    def check(self, width: int) -> None:
        require(np.isfinite(self.intercept), "intercept")
        require_array(self.coefficients, "f", width)
