"""One imagined case: a value for each of a study's inputs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Matrix, Vector, commonest
from engine.data import expression, matching, units
from engine.data.table import Column, Table
from engine.errors import UserError
from engine.prediction.estimates import LEVEL, Estimates, estimate
from engine.result import ModelResult
from engine.samples import Samples
from engine.validation.novelty import Novelty


@dataclass(frozen=True)
class Operand:
    """An input as a formula wants it: offset + factor × its value."""

    place: int
    factor: float
    offset: float


class Cases:
    """Predicts imagined cases. An input that is calculated from other inputs follows them."""

    def __init__(self, samples: Samples) -> None:
        self.samples, self.novelty = samples, Novelty(samples)
        self.calculated: dict[int, tuple[expression.Expression, dict[str, Operand]]] = {}
        for place, column in enumerate(samples.inputs):
            if column.formula:
                formula = expression.parse(column.formula)
                if operands := _operands(samples.inputs, formula.names):
                    self.calculated[place] = formula, operands

    def typical(self) -> Vector:
        """The measured row nearest the medians: the medians themselves may be a rock that does not exist."""
        middle = np.array([_middle(column) for column in self.samples.inputs])
        near = self.samples.x[self.novelty.similar(middle, 20)]
        row = near[np.isnan(near).sum(axis=1).argmin()]
        return self.completed(np.where(np.isnan(row), middle, row)[None])[0]

    def completed(self, x: Matrix) -> Matrix:
        x = x.copy()
        for place, (formula, operands) in self.calculated.items():
            x[:, place] = formula.evaluate(
                {n: o.offset + o.factor * x[:, o.place] for n, o in operands.items()}
            )
        return x

    def estimate(self, model: ModelResult, x: Matrix, level: float = LEVEL) -> Estimates:
        columns = [
            replace(c, values=v) for c, v in zip(self.samples.inputs, self.completed(x).T, strict=True)
        ]
        return estimate(model, self.novelty, columns, level)


def seen_range(column: Column) -> tuple[float, float]:
    known = column.known
    return (float(known.min()), float(known.max())) if len(known) else (np.nan, np.nan)


def _middle(column: Column) -> float:
    known = column.known
    if not len(known):
        return np.nan
    return float(commonest(known, 1)[0] if column.has_levels else np.median(known))


def _operands(inputs: Sequence[Column], labels: Sequence[str]) -> dict[str, Operand]:
    """Empty unless every one of them is a measured input."""
    places = {c.name: place for place, c in enumerate(inputs) if not c.formula and not c.has_levels}
    table, operands = Table.of(*inputs), {}
    for label in labels:
        wanted = matching.operand(table, label)
        if wanted.name not in places:
            return {}
        unit, ends = inputs[places[wanted.name]].unit, np.array([0.0, 1.0])
        try:
            zero, one = units.convert(ends, unit, wanted.unit) if unit and wanted.unit else ends
        except UserError:
            return {}
        operands[label] = Operand(places[wanted.name], float(one - zero), float(zero))
    return operands
