"""Predictions along one input for single rows: measured samples, and Lek's typical ones."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Indices, Matrix, Vector, commonest, spread_rows
from engine.data.table import Column
from engine.explain.dependence import ONE_WAY_POINTS, grid
from engine.predictors.base import Axis, Predictor
from engine.samples import Samples

INDIVIDUAL_ROWS = 40
# Where the other inputs are held (Lek et al. 1996; Gevrey et al. 2003).
LEK_LEVELS = {"Minimum": 0.0, "Lower quartile": 0.25, "Median": 0.5, "Upper quartile": 0.75, "Maximum": 1.0}
_LEK_POINTS = 25


@dataclass(frozen=True, eq=False)
class Curves:
    model: str
    inputs: tuple[int, ...]  # one place in the samples' inputs
    grid: Vector
    values: Matrix  # curves × grid points
    samples: Indices | None = None  # whose curves these are; None for Lek's, which follow LEK_LEVELS


def individual_curves(key: str, predictor: Predictor, samples: Samples, index: int) -> Curves:
    """Individual conditional expectation: the curves whose mean is the partial dependence."""
    rows = spread_rows(len(samples), INDIVIDUAL_ROWS)
    points = grid(samples.inputs[index], ONE_WAY_POINTS)
    return Curves(key, (index,), points, _swept(predictor, samples.x[rows], index, points), rows)


def lek_profile(key: str, predictor: Predictor, samples: Samples, index: int) -> Curves:
    """One input across its whole range, with all the others at their minimum, quartiles and maximum."""
    column = samples.inputs[index]
    points = grid(column, _LEK_POINTS)
    if not column.has_levels and len(points) == _LEK_POINTS:
        points = np.linspace(np.nanmin(column.values), np.nanmax(column.values), _LEK_POINTS)
    held = np.column_stack([_held(other) for other in samples.inputs])
    return Curves(key, (index,), points, _swept(predictor, held, index, points))


def _swept(predictor: Predictor, x: Matrix, index: int, points: Vector) -> Matrix:
    return np.ascontiguousarray(predictor.sweep(x, [Axis(np.array([index]), points[:, None])]).T)


def _held(column: Column) -> Vector:
    known, shares = column.known, list(LEK_LEVELS.values())
    if not len(known):
        return np.full(len(shares), np.nan)
    if column.nominal:
        return np.full(len(shares), commonest(known, 1)[0])  # no quartiles: the commonest level
    return np.quantile(known, shares, method="nearest" if column.has_levels else "linear")
