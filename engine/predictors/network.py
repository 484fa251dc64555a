"""A feed-forward network with tanh units and a linear output."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.arrays import Matrix, Vector
from engine.predictors.base import Predictor, require, require_array

_ROWS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class Network(Predictor):
    """Layer i turns its inputs h into h @ weights[i] + biases[i]; every layer but the last then takes tanh.

    The first layer's inputs are the columns of x. The last layer has one unit: the prediction.
    """

    kind: ClassVar[str] = "network"
    weights: tuple[Matrix, ...]  # one matrix a layer: its inputs × its units
    biases: tuple[Vector, ...]

    @property
    def topology(self) -> tuple[int, ...]:
        """The number of units in each hidden layer."""
        return tuple(len(bias) for bias in self.biases[:-1])

    def predict(self, x: Matrix) -> Vector:
        output = np.empty(len(x))
        for start in range(0, len(x), _ROWS_AT_ONCE):
            signal = x[start : start + _ROWS_AT_ONCE]
            for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
                signal = np.tanh(signal @ weights + biases)
            output[start : start + _ROWS_AT_ONCE] = signal @ self.weights[-1][:, 0] + self.biases[-1][0]
        return output

    def check(self, width: int) -> None:
        require(len(self.weights) == len(self.biases) > 1, "network")
        for weights, biases in zip(self.weights, self.biases, strict=True):
            require_array(weights, "f", width, None)
            width = weights.shape[1]
            require(width, "layer")
            require_array(biases, "f", width)
        require(width == 1, "output layer")
