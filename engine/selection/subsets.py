"""Best subsets: which inputs make the best linear regression of each size."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Indices, Matrix
from engine.data.table import Table
from engine.errors import UserError
from engine.progress import Progress, silent
from engine.recipe import Recipe
from engine.selection.rows import Rows, choice_rows
from engine.workers import Task

MOST_EXHAUSTIVE = 15  # inputs, and 40 features, up to which every subset is tried
_MOST_EXHAUSTIVE_FEATURES = 40
BEAM = 30  # past that, each size grows from this many best subsets of the size before
_SHOWN = 3  # of each size
_MOST_ROWS = 50_000
_SPENT = 1e-10  # a column with less than this share of its variance left adds nothing


@dataclass(frozen=True)
class Criteria:
    mse: float
    r2: float
    adjusted_r2: float
    cp: float  # NaN where the model of all inputs leaves no error to compare with
    aic: float
    pc: float

    @classmethod
    def of(cls, sse: float, sst: float, rows: int, slopes: int, full_mse: float) -> Criteria:
        """Mallows's Cp, Akaike's AIC and Amemiya's PC as the brittleness paper computes them."""
        terms, unexplained = slopes + 1, sse / sst
        return cls(
            sse / (rows - terms),
            1 - unexplained,
            1 - unexplained * (rows - 1) / (rows - terms),
            sse / full_mse - rows + 2 * terms,
            rows * math.log(sse / rows) + 2 * terms,
            unexplained * (rows + slopes) / (rows - slopes),
        )


@dataclass(frozen=True)
class Subset:
    inputs: tuple[str, ...]
    criteria: Criteria


@dataclass(frozen=True)
class BestSubsets:
    subsets: tuple[Subset, ...]  # by size, the best of each size first
    exhaustive: bool
    unit: str  # of the target
    basis: str

    @property
    def best(self) -> Subset:
        return min(self.subsets, key=lambda subset: subset.criteria.aic)


def task(table: Table, recipe: Recipe, training_only: bool = True) -> Task:
    return Task(_carry_out, (table, recipe, training_only), "Comparing subsets", reports=True)


def _carry_out(table: Table, recipe: Recipe, training_only: bool, progress: Progress) -> BestSubsets:
    return best_subsets(choice_rows(table, recipe, training_only, _MOST_ROWS), progress)


def best_subsets(rows: Rows, progress: Progress = silent) -> BestSubsets:
    """A category enters with all its levels. A subset has at most one slope for every two rows."""
    count, inputs = len(rows.y), len(rows.names)
    data = np.column_stack([rows.features, rows.y])
    data = np.where(np.ptp(data, axis=0) > 0, data - data.mean(axis=0), 0)
    norms = np.linalg.norm(data, axis=0)
    data /= np.where(norms > 0, norms, 1)
    correlation, sst, target = data.T @ data, float(norms[-1] ** 2), len(norms) - 1
    columns = [np.flatnonzero(rows.owner == j) for j in range(inputs)]
    with_target = [np.ix_(*[np.append(own, target)] * 2) for own in columns]
    left, rank = _regress_out(correlation, np.arange(target))
    sound = count > rank + 1 and left[-1, -1] > _SPENT
    full_mse = sst * left[-1, -1] / (count - rank - 1) if sound else math.nan
    exhaustive = inputs <= MOST_EXHAUSTIVE and target <= _MOST_EXHAUSTIVE_FEATURES

    found: list[Subset] = []
    # For each subset: what it leaves of the correlations, and its number of slopes.
    beam: dict[tuple[int, ...], tuple[Matrix, int]] = {(): (correlation, 0)}
    for size in range(inputs):
        progress(size / inputs, "Comparing subsets")
        grown = {}
        for subset, (left, slopes) in beam.items():
            for j in range(inputs):
                if j in subset or (larger := tuple(sorted((*subset, j)))) in grown:
                    continue
                rest, added = _regress_out(left[with_target[j]], np.arange(len(columns[j])))
                if added and slopes + added <= count // 2:
                    sse = sst * max(float(rest[-1, -1]), _SPENT)
                    grown[larger] = Criteria.of(sse, sst, count, slopes + added, full_mse), subset, j
        # Rounded, so that of two equivalent subsets the same one leads in any unit.
        ranked = sorted(grown, key=lambda subset: (round(grown[subset][0].aic, 6), subset))
        found += [Subset(tuple(rows.names[j] for j in s), grown[s][0]) for s in ranked[:_SHOWN]]
        parents, beam = beam, {}
        for larger in ranked if exhaustive else ranked[:BEAM]:
            _, subset, j = grown[larger]
            left, added = _regress_out(parents[subset][0], columns[j])
            beam[larger] = left, parents[subset][1] + added
    if not found:
        raise UserError(f"No input varies in a way that {count:,} rows can fit a line to.")
    return BestSubsets(tuple(found), exhaustive, rows.unit, rows.basis)


def _regress_out(products: Matrix, columns: Indices) -> tuple[Matrix, int]:
    """The cross-products of the residuals on these columns, and how many of them were independent."""
    rank = 0
    for j in columns.tolist():
        if products[j, j] > _SPENT:
            products = products - products[:, j, None] * (products[j] / products[j, j])
            rank += 1
    return products, rank
