"""Tells the main cause of a target from an echo of it, by what the other columns explain."""

from __future__ import annotations

import numpy as np

from engine.arrays import Matrix, Vector
from engine.data.statistics import ranks
from engine.data.table import Column


def is_cause(own: Column, target: Column, columns: list[Column], same_size: bool = False) -> bool:
    """Whether a column that follows the target closely is its main cause, and not an echo of it.

    An echo departs from the target by mere noise, and stands beside the inputs that do explain the target.
    """
    rows = ~np.isnan(own.values)
    x, y = own.values[rows], target.values[rows]
    others = [c.values[rows] for c in columns if c is not own]
    scales = [(x, y), (np.log(x), np.log(y))] if (x > 0).all() and (y > 0).all() else [(x, y)]
    rests = [(u - np.polynomial.Polynomial.fit(v, u, 3)(v)) / np.std(u) for u, v in scales]
    rest = min(rests, key=lambda errors: np.median(np.abs(errors)))
    if np.std(rest) > 1e-6 and _explained(rest, others, _curve(y), deviations=4):
        return True
    return not same_size and not _explained(y, others, np.ones((len(y), 1)), deviations=1.5)


def _curve(values: Vector) -> Matrix:
    """The terms of a cubic in the ranks, which no wild value can sway."""
    return np.vander(np.nan_to_num(ranks(values) / len(values), nan=0.5) - 0.5, 4, increasing=True)


def _explained(values: Vector, others: list[Vector], given: Matrix, deviations: float) -> bool:
    """Whether a curve in one of `others`, or a plane in all, adds to `given` so far beyond chance."""
    curves = [_curve(other)[:, 1:] for other in others]
    planes = [np.column_stack([curve[:, 0] for curve in curves])] if 1 < len(curves) < len(values) / 3 else []
    order = ranks(values)

    def unexplained(design: Matrix) -> float:
        return float(np.sum((order - design @ np.linalg.lstsq(design, order)[0]) ** 2)) + 1e-9

    before = unexplained(given)
    for terms in (*planes, *curves):
        count, left = terms.shape[1], unexplained(np.column_stack([given, terms])) / before
        # Bartlett's statistic, against a bound on the tail of χ².
        statistic = -(len(values) - given.shape[1] - count / 2 - 1) * np.log(left)
        if left < 0.9 and statistic > count + deviations * np.sqrt(2 * count) + deviations**2 / 2:
            return True
    return False
