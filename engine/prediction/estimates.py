"""A model's predictions for some rows, each with its interval and what to beware of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine import wording
from engine.arrays import Mask, Vector
from engine.data.table import Column
from engine.errors import UserError
from engine.progress import Progress, silent
from engine.result import ModelResult
from engine.samples import matrix
from engine.validation.novelty import Novelty

LEVEL = 0.9
_ROWS_AT_ONCE = 8192


@dataclass(frozen=True, eq=False)
class Estimates:
    """One entry per row. A row that cannot be predicted has NaN, and its note says why."""

    predicted: Vector
    lower: Vector
    upper: Vector
    notes: tuple[str, ...]  # empty for a row inside what the model has seen
    level: float

    @cached_property
    def outside(self) -> Mask:
        return np.array([bool(note) for note in self.notes], dtype=bool)

    def told(self, row: int, unit: str) -> str:
        """A row's prediction, with its interval in brackets."""
        ends = f"{wording.number(self.lower[row])} to {wording.number(self.upper[row])}"
        return f"{wording.quantity(self.predicted[row], unit)} ({ends})"


def estimate(
    model: ModelResult,
    novelty: Novelty,
    columns: Sequence[Column],
    level: float = LEVEL,
    progress: Progress = silent,
) -> Estimates:
    """`columns` match the model's inputs. A blank cell is filled as it was in training, and noted."""
    if not 0 < level < 1:
        raise UserError(f"The level of the interval must lie between 0 and 1, such as 0.9, not {level:g}.")
    size = len(columns[0].values)
    numbers = np.full((3, size), np.nan)
    notes: list[str] = []
    for start in range(0, size, _ROWS_AT_ONCE):
        progress(start / size, "Predicting")
        rows = np.arange(start, min(start + _ROWS_AT_ONCE, size))
        part = [column.take(rows) for column in columns]
        x = matrix(part)
        with np.errstate(all="ignore"):  # wild inputs may overflow; such a row is refused below
            predicted = model.predict(x)
            assert model.intervals is not None
            numbers[:, rows] = (
                model.intervals.floored(predicted),
                *model.intervals.bounds(x, predicted, level),
            )
            reasons = novelty.reasons(part)
        for row in np.flatnonzero(numbers[0, rows] > predicted):
            raised = f"The model gives {wording.number(predicted[row])}, which is shown as zero"
            reasons[row] = "; ".join(filter(None, (raised, reasons[row])))
        empty = np.isnan(x).sum(axis=1) == len(columns)
        for row in np.flatnonzero(empty | ~np.isfinite(predicted)):
            cause = "every input is blank" if empty[row] else "the model has no value for these inputs"
            reasons[row] = f"Not predicted: {cause}" + (
                "" if empty[row] or not reasons[row] else f"; {reasons[row]}"
            )
            numbers[:, start + row] = np.nan
        notes += reasons
    return Estimates(numbers[0], numbers[1], numbers[2], tuple(notes), level)
