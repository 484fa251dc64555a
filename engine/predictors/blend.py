"""A weighted sum of other predictors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.arrays import Matrix, Vector
from engine.predictors.base import Axis, Predictor, require, require_array


@dataclass(frozen=True, eq=False)
class Blend(Predictor):
    kind: ClassVar[str] = "blend"
    members: tuple[Predictor, ...]
    weights: Vector

    def predict(self, x: Matrix) -> Vector:
        return self._sum([member.predict(x) for member in self.members])

    def dependence(self, x: Matrix, axes: Sequence[Axis]) -> Matrix:
        return self._sum([member.dependence(x, axes) for member in self.members])

    def check(self, width: int) -> None:
        require(self.members, "blend")
        require_array(self.weights, "f", len(self.members))
        for member in self.members:
            member.check(width)

    def _sum(self, parts: Sequence[Matrix]) -> Matrix:
        return np.sum([weight * part for weight, part in zip(self.weights, parts, strict=True)], axis=0)
