"""Predictors that keep their samples: nearest neighbours, and locally weighted linear regression."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.arrays import Indices, Matrix, Vector
from engine.predictors.base import Predictor, require, require_array, require_indices
from engine.predictors.kernels import FAINTEST, FARTHEST, squared_distances

MOST_NEIGHBOURS = 200
MOST_LINE_INPUTS = 500  # every prediction solves that many equations
_ROWS_AT_ONCE = 4096
_MOST_CELLS = 8_000_000


@dataclass(frozen=True, eq=False)
class Neighbours(Predictor):
    """The mean target of the k nearest samples by Euclidean distance.

    Samples at the same distance share their places equally, so the order of the rows has no effect.
    """

    kind: ClassVar[str] = "neighbours"
    points: Matrix  # distinct
    counts: Indices  # of the samples at each point
    targets: Vector  # and their mean
    k: int
    weighted: bool = False  # by 1 / distance

    @classmethod
    def of(cls, x: Matrix, y: Vector, k: int, weighted: bool = False) -> Neighbours:
        points, point, counts = np.unique(x, axis=0, return_inverse=True, return_counts=True)
        return cls(points, counts, np.bincount(point, y) / counts, min(k, len(y)), weighted)

    def predict(self, x: Matrix) -> Vector:
        starts = range(0, max(len(x), 1), _ROWS_AT_ONCE)
        return np.concatenate([self.by_k(x[s : s + _ROWS_AT_ONCE])[:, -1].copy() for s in starts])

    def by_k(self, x: Matrix) -> Matrix:
        """Each row's prediction from 1, 2, … k neighbours."""
        rounding = 1e-12 * (float(self.points.var(axis=0).sum()) or 1.0)
        means = np.empty((len(x), self.k))
        for rows, squares in squared_distances(x, self.points):
            near, targets = self._nearest(squares, rounding)
            # A sample at no distance outweighs all others.
            weights = np.where(near > rounding, near, 1e-12 * rounding) ** (-0.5 if self.weighted else 0)
            means[rows] = np.cumsum(weights * targets, axis=1) / np.cumsum(weights, axis=1)
        return means

    def check(self, width: int) -> None:
        require_array(self.points, "f", None, width)
        require((np.abs(self.points) < FARTHEST).all(), "points")
        require_indices(self.counts, len(self.points), 1, 2**31)
        require_array(self.targets, "f", len(self.points))
        require(1 <= self.k <= min(self.counts.sum(), MOST_NEIGHBOURS), "number of neighbours")

    def _nearest(self, squares: Matrix, rounding: float) -> tuple[Matrix, Matrix]:
        """The squared distance and target of each row's k places; ties hold their mean target."""
        last = min(self.k, len(self.points)) - 1
        reach = np.partition(squares, last, axis=1)[:, last]
        found = np.flatnonzero(squares <= _with_ties(reach, rounding)[:, None])
        row, near = found // len(self.points), squares.ravel()[found]
        order = np.lexsort((near, row))
        point, near = found[order] % len(self.points), near[order]
        new_row = np.diff(row, prepend=-1) > 0
        ties = np.flatnonzero(new_row | (near > _with_ties(np.roll(near, 1), rounding)))
        sizes = np.add.reduceat(self.counts[point], ties)
        targets = np.add.reduceat(self.counts[point] * self.targets[point], ties) / sizes
        ends = np.cumsum(sizes)
        places = (ends - sizes)[new_row[ties], None] + np.arange(self.k)
        tie = np.searchsorted(ends, places, side="right")
        return near[ties][tie], targets[tie]


def _with_ties(squares: Vector, rounding: float) -> Vector:
    """The largest squared distance that differs from these by rounding alone."""
    return squares + 1e-7 * np.abs(squares) + rounding


@dataclass(frozen=True, eq=False)
class LocalLines(Predictor):
    """For each row, a least-squares plane through the samples weighted by exp(−µ·distance²).

    Distances are between inputs scaled 0–1. The nearest sample has weight 1, and `ridge` times the sum of
    the squared slopes is added to the weighted error, so that a plane exists however few samples are near.
    """

    kind: ClassVar[str] = "local-lines"
    points: Matrix  # scaled: (x − low) / span
    targets: Vector
    low: Vector
    span: Vector
    mu: float
    ridge: float

    @classmethod
    def of(cls, x: Matrix, y: Vector, mu: float, ridge: float) -> LocalLines:
        low, span = x.min(axis=0), np.ptp(x, axis=0)
        span[span == 0] = 1.0
        return cls((x - low) / span, y.astype(np.float64), low, span, mu, ridge)

    def predict(self, x: Matrix) -> Vector:
        return self.by_mu(x, [self.mu])[:, 0]

    def by_mu(self, x: Matrix, mus: Sequence[float]) -> Matrix:
        """Each row's prediction under each µ."""
        x = np.clip((x - self.low) / self.span, -1e6, 1e6)
        middle, level = self.points.mean(axis=0), self.targets.mean()
        terms = np.column_stack([np.ones(len(self.points)), self.points - middle, self.targets - level])
        size = terms.shape[1]
        penalty = np.diag(np.r_[0.0, np.full(size - 2, self.ridge)])
        # With every product of two terms at hand, one matrix product gives all rows' normal equations.
        # That pays only for many rows, and takes too much memory for a wide table.
        first, second = np.triu_indices(size)
        tabled = len(x) * len(mus) > 8 and len(terms) * len(first) <= _MOST_CELLS
        products = terms[:, first] * terms[:, second] if tabled else None
        product_of = np.empty((size, size), np.int64)
        product_of[first, second] = product_of[second, first] = np.arange(len(first))
        output = np.empty((len(x), len(mus)))
        step = max(1, min(64, _MOST_CELLS // size**2))
        for start in range(0, len(x), step):
            rows = x[start : start + step]
            squares = np.vstack([block for _, block in squared_distances(rows, self.points)])
            squares -= squares.min(axis=1, keepdims=True)
            for index, mu in enumerate(mus):
                weights = np.exp(np.maximum(-mu * squares, -FAINTEST))
                if products is None:
                    moments = np.array([(part := terms * w[:, None]).T @ part for w in np.sqrt(weights)])
                else:
                    moments = (weights @ products)[:, product_of]
                planes = np.linalg.solve(moments[:, :-1, :-1] + penalty, moments[:, :-1, -1:])[..., 0]
                rise = (planes[:, 1:] * (rows - middle)).sum(axis=1)
                output[start : start + step, index] = level + planes[:, 0] + rise
        return output

    def check(self, width: int) -> None:
        require_array(self.points, "f", None, width)
        require(len(self.points) and width <= MOST_LINE_INPUTS, "size")
        require(((self.points >= 0) & (self.points <= 1)).all(), "points")
        require_array(self.targets, "f", len(self.points))
        require_array(self.low, "f", width)
        require_array(self.span, "f", width)
        require((self.span > 0).all() and 0 <= self.mu <= 1e6 and 1e-8 <= self.ridge <= 1e6, "local lines")
