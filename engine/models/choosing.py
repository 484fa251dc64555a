"""Chooses among an estimator's own candidates (k, µ, a topology) by cross-validation."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Fold, Indices, Matrix, Vector, spread_rows
from engine.models.context import Context
from engine.recipe import Scheme
from engine.validation.layout import Layout


def inner_folds(context: Context | None, rows: int, count: int) -> list[Fold]:
    """The study's own folds, or random ones for an estimator that is used outside a study."""
    if rows < 2:
        return [(np.arange(rows), np.arange(rows))]  # every candidate predicts a lone row alike
    return (context or Layout(Scheme.RANDOM, np.arange(rows))).folds(count)


def held_out_errors(
    predict: Callable[[Indices, Indices], Matrix], y: Vector, folds: list[Fold], most_scored: int
) -> Vector:
    """Each candidate's RMSE, pooled over the folds. `predict(train, scored)` gives rows × candidates."""
    errors = []
    for train, scored in folds:
        scored = scored[spread_rows(len(scored), max(1, most_scored * len(scored) // len(y)))]
        errors.append(predict(train, scored) - y[scored, None])
    return np.sqrt(np.mean(np.vstack(errors) ** 2, axis=0))


def lowest(errors: Vector) -> int:
    """The first candidate that is best but for rounding, which a change of unit would alter."""
    return int(np.argmax(errors <= errors.min() * (1 + 1e-7)))
