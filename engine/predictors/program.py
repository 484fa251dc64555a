"""An evolved equation, as a list of steps."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import ClassVar

import numpy as np

from engine.arrays import Indices, Matrix, Vector
from engine.predictors.base import Predictor, require, require_array, require_indices

LIMIT = 1e6  # every step is held within ± this
SMALLEST_DIVISOR = 1e-6
SMALLEST_BASE = 1e-30
MOST_STEPS = 1024
_ROWS_AT_ONCE = 8192


class Operation(IntEnum):
    ADD = 0
    SUBTRACT = 1
    MULTIPLY = 2
    DIVIDE = 3  # 1 where |b| < SMALLEST_DIVISOR
    POWER = 4  # max(|a|, SMALLEST_BASE) ^ b
    ROOT = 5  # √|a|. This and those after it ignore b.
    SINE = 6
    COSINE = 7


_FUNCTIONS: tuple[Callable[[Vector, Vector], Vector], ...] = (
    np.add,
    np.subtract,
    np.multiply,
    lambda a, b: np.where(np.abs(b) < SMALLEST_DIVISOR, 1.0, a / b),
    lambda a, b: np.maximum(np.abs(a), SMALLEST_BASE) ** b,
    lambda a, _: np.sqrt(np.abs(a)),
    lambda a, _: np.sin(a),
    lambda a, _: np.cos(a),
)


def operate(operation: int, a: Vector, b: Vector) -> Vector:
    with np.errstate(all="ignore"):
        return np.minimum(np.maximum(_FUNCTIONS[operation](a, b), -LIMIT), LIMIT)


@dataclass(frozen=True, eq=False)
class Program(Predictor):
    """intercept + slope · (the last value), held between `lowest` and `highest`.

    The values are, in order: (x[features] − origin) / span; the constants; and one for each step s,
    operation[s] applied to the earlier values left[s] and right[s].

    An input is first held between `least` and `greatest`, its range in training: evolution is free to
    put a pole just beyond the last row, and often does.
    """

    kind: ClassVar[str] = "program"
    features: Indices
    least: Vector
    greatest: Vector
    origin: Vector
    span: Vector
    constants: Vector
    operation: Indices  # of Operation
    left: Indices
    right: Indices
    intercept: float
    slope: float
    lowest: float
    highest: float

    def predict(self, x: Matrix) -> Vector:
        output = np.empty(len(x))
        for start in range(0, len(x), _ROWS_AT_ONCE):
            rows = x[start : start + _ROWS_AT_ONCE, self.features]
            values = [
                *((np.clip(rows, self.least, self.greatest) - self.origin) / self.span).T,
                *self.constants,
            ]
            for operation, left, right in zip(self.operation, self.left, self.right, strict=True):
                values.append(operate(operation, values[left], values[right]))
            output[start : start + _ROWS_AT_ONCE] = values[-1]
        return np.clip(self.intercept + self.slope * output, self.lowest, self.highest)

    def check(self, width: int) -> None:
        require_indices(self.features, None, 0, width)
        for array in (self.least, self.greatest, self.origin, self.span):
            require_array(array, "f", len(self.features))
        require_array(self.constants, "f", None)
        require_indices(self.operation, None, 0, len(Operation))
        given, steps = len(self.features) + len(self.constants), len(self.operation)
        require(0 < given <= 2 * MOST_STEPS and steps <= MOST_STEPS and (self.span > 0).all(), "program")
        for operand in (self.left, self.right):
            require_indices(operand, steps, 0, given + steps)
            require((operand < given + np.arange(steps)).all(), "program")
        require(np.isfinite([self.intercept, self.slope, self.lowest, self.highest]).all(), "program")
