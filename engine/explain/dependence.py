"""Partial dependence: the mean prediction as one or two inputs are swept and the rest stay as measured."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Mask, Matrix, Vector, commonest, spread_rows
from engine.data.table import Column
from engine.models import catalog
from engine.predictors.base import Axis, Predictor
from engine.samples import Samples

ONE_WAY_POINTS = 50
TWO_WAY_POINTS = 30
_NEAR = 0.1  # as a share of each axis; the default of "too.far" in R's mgcv
_MOST_SUPPORT_ROWS = 5000


@dataclass(frozen=True, eq=False)
class Dependence:
    model: str
    inputs: tuple[int, ...]  # one or two, as places in the samples' inputs
    grids: tuple[Vector, ...]
    values: Matrix  # one dimension per input
    rows: int  # averaged over


def grid(column: Column, points: int) -> Vector:
    """As scikit-learn's: the distinct values where they are few, else even steps from the 5th to the 95th
    percentile. A category gives its commonest levels."""
    known = column.known
    distinct = np.unique(known)
    if column.has_levels or len(distinct) < points:
        return np.sort(commonest(known, points)) if len(known) else np.zeros(1)
    # Cunnane's plotting positions.
    positions = (np.arange(1, len(known) + 1) - 0.4) / (len(known) + 0.2)
    low, high = np.interp([0.05, 0.95], positions, np.sort(known))
    return np.linspace(low, high, points) if high > low else np.linspace(distinct[0], distinct[-1], points)


def dependence(key: str, predictor: Predictor, samples: Samples, inputs: Sequence[int]) -> Dependence:
    points = ONE_WAY_POINTS if len(inputs) == 1 else TWO_WAY_POINTS
    grids = tuple(grid(samples.inputs[i], points) for i in inputs)
    x = samples.x[spread_rows(len(samples), catalog.entry(key).explain_rows)]
    axes = [Axis(np.array([i]), values[:, None]) for i, values in zip(inputs, grids, strict=True)]
    return Dependence(key, tuple(inputs), grids, predictor.dependence(x, axes), len(x))


def deciles(column: Column) -> Vector:
    """Of a seeded sample, where the log is long."""
    known = column.known
    known = known[spread_rows(len(known), _MOST_SUPPORT_ROWS)]
    return np.quantile(known, np.arange(1, 10) / 10) if len(known) and not column.has_levels else np.empty(0)


def supported(found: Dependence, samples: Samples) -> Mask:
    """The points of a two-way grid that have a sample nearby. Elsewhere the model is guessing."""
    rows = spread_rows(len(samples), _MOST_SUPPORT_ROWS)
    squares = []
    for index, points in zip(found.inputs, found.grids, strict=True):
        column = samples.inputs[index]
        gap = np.abs(points[:, None] - column.values[rows])
        # A category's level counts only for itself.
        reach = 0.5 if column.has_levels else _NEAR * np.ptp(points) or 1.0
        squares.append((gap / reach) ** 2)
    return np.array([(first + squares[1] <= 1).any(axis=1) for first in squares[0]])
