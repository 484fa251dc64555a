"""Keeps a model from running away outside the ground that it has seen."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.arrays import Matrix, Vector
from engine.predictors.base import Predictor, require, require_array


@dataclass(frozen=True, eq=False)
class Tempered(Predictor):
    """Follows `core` from `low` to `high`. Beyond them an input levels off, at most `reach` farther out.

    Both that and the limits on the output keep the order of values, so a monotone core stays monotone.
    """

    kind: ClassVar[str] = "tempered"
    core: Predictor
    low: Vector
    high: Vector
    reach: Vector
    floor: float
    ceiling: float

    def predict(self, x: Matrix) -> Vector:
        inside = np.clip(x, self.low, self.high)
        with np.errstate(over="ignore"):
            inside += self.reach * np.tanh((x - inside) / self.reach)
        return np.clip(self.core.predict(inside), self.floor, self.ceiling)

    def check(self, width: int) -> None:
        for array in (self.low, self.high, self.reach):
            require_array(array, "f", width)
        require((self.low <= self.high).all() and (self.reach > 0).all(), "input range")
        require(-np.inf < self.floor <= self.ceiling < np.inf, "output range")
        self.core.check(width)
