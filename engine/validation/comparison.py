"""How sure a cross-validated score is, and whether two models can be told apart.

Errors within a stretch or a group move together, so the evidence is counted in blocks, not rows.
"""

from functools import lru_cache

import numpy as np

from engine.arrays import Indices, Vector
from engine.recipe import Scheme
from engine.result import ModelResult, Part, Result
from engine.validation.layout import Layout

_STRETCHES = 15


def rmse_uncertainty(result: Result, model: ModelResult) -> float:
    """The standard error of the cross-validated RMSE."""
    squares = _squared_errors(result, model)
    return _standard_error(squares, _blocks(result.layout))[0] / max(2 * np.sqrt(squares.mean()), 1e-300)


def clearly_better(result: Result, one: ModelResult, other: ModelResult) -> bool:
    """Whether `one`'s squared errors are smaller on the same rows, by a one-sided t test at 5%."""
    gain = _squared_errors(result, other) - _squared_errors(result, one)
    error, freedom = _standard_error(gain, _blocks(result.layout))
    # Student's 95th percentile, within 2% from two degrees of freedom up.
    return bool(gain.mean() > (1.645 + 1.524 / freedom + 2.05 / freedom**2) * error)


def level_with_best(result: Result) -> set[str]:
    """The lowest error, the highest that cannot be told from it, and every model between them."""
    ranked = sorted(result.fitted, key=lambda model: model.cv_rmse)
    if not ranked:
        return set()
    # One wild fold makes any difference look uncertain, so the error must also be near the best one.
    ceiling = ranked[0].cv_rmse + 3 * rmse_uncertainty(result, ranked[0])
    while ranked[-1].cv_rmse > ceiling or clearly_better(result, ranked[0], ranked[-1]):
        ranked.pop()
    return {model.key for model in ranked}


def _squared_errors(result: Result, model: ModelResult) -> Vector:
    return (model.predictions[Part.CV] - result.samples.y) ** 2


@lru_cache(maxsize=1)
def _blocks(layout: Layout) -> Indices:
    units = layout.units
    if layout.scheme is Scheme.BLOCKED:
        units = units * _STRETCHES // (units.max() + 1)
    return np.unique(units, return_inverse=True)[1]


def _standard_error(values: Vector, blocks: Indices) -> tuple[float, int]:
    """Of the mean, robust to any correlation within a block; and its degrees of freedom."""
    sums = np.bincount(blocks, values - values.mean())
    freedom = max(len(sums) - 1, 1)
    return float(np.sqrt((sums**2).sum() * len(sums) / freedom) / len(values)), freedom
