"""The error that a blank input adds, where the rows that sized an interval seldom had it blank."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Matrix, Vector, spread_rows
from engine.predictors.base import require, require_array

_MOST_ROWS = 100
_USUAL = 0.1  # an input that is blank in this share of the samples is already in their errors


@dataclass(frozen=True, eq=False)
class BlankErrors:
    """Root mean squares of how far the prediction moves when inputs are blanked."""

    each: Vector
    most: float  # for any number of blanks

    def __post_init__(self) -> None:
        require_array(self.each, "f", None)
        require((self.each >= 0).all() and 0 <= self.most < np.inf, "errors of blanks")

    def of(self, x: Matrix) -> Vector:
        """They are summed, since inputs that go together pull a prediction the same way."""
        return np.minimum(np.isnan(x) @ self.each, self.most)


def blank_errors(predict: Callable[[Matrix], Vector], x: Matrix, most_rows: int) -> BlankErrors:
    some, width = x[spread_rows(len(x), min(most_rows, _MOST_ROWS))], x.shape[1]
    blanked = np.vstack([np.eye(width, dtype=bool), np.ones(width, bool), np.zeros(width, bool)])
    predicted = predict(np.where(blanked[:, None], np.nan, some).reshape(-1, width)).reshape(width + 2, -1)
    moves = np.nan_to_num(np.sqrt(np.mean((predicted[:-1] - predicted[-1]) ** 2, axis=1)))
    unusual = np.maximum(1 - np.isnan(x).mean(axis=0) / _USUAL, 0)
    return BlankErrors(moves[:-1] * unusual, float(moves.max()))
