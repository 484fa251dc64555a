"""The mean of a fitted Gaussian process."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.arrays import Matrix, Vector
from engine.predictors.base import Predictor, require

LOUDEST = 5.0  # of the logarithm of the amplitude, in a file


@dataclass(frozen=True, eq=False)
class Process(Predictor):
    """trend + amplitude × the sum of the layers, where ln amplitude is `swell`, held within ± `most_swell`."""

    kind: ClassVar[str] = "process"
    trend: Predictor
    layers: tuple[Predictor, ...]
    swell: Predictor
    most_swell: float

    def predict(self, x: Matrix) -> Vector:
        amplitude = np.exp(np.clip(self.swell.predict(x), -self.most_swell, self.most_swell))
        return self.trend.predict(x) + amplitude * sum(layer.predict(x) for layer in self.layers)

    def check(self, width: int) -> None:
        require(0 <= self.most_swell <= LOUDEST, "amplitude")
        for part in (self.trend, *self.layers, self.swell):
            part.check(width)
