"""Accumulated local effects (Apley and Zhu 2020).

Each sample is moved only a small step along one input, so the model is never asked about strong rock
with the tensile strength of weak rock, as partial dependence would ask it.
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Indices, Matrix, Vector, spread_rows
from engine.explain.dependence import ONE_WAY_POINTS, grid
from engine.models import catalog
from engine.predictors.base import Predictor
from engine.samples import Samples

BINS = 20
_ROWS_PER_BIN = 10


@dataclass(frozen=True, eq=False)
class LocalEffect:
    model: str
    inputs: tuple[int, ...]  # one place in the samples' inputs
    grid: Vector
    values: Vector  # in the target's unit, and zero on average over the samples


def local_effect(key: str, predictor: Predictor, samples: Samples, index: int) -> LocalEffect:
    column = samples.inputs[index]
    x = samples.x[~np.isnan(column.values)]
    # Two predictions a row, where a dependence curve takes fifty.
    x = x[spread_rows(len(x), catalog.entry(key).explain_rows * 10)]
    if len(np.unique(x[:, index])) < 2:
        return LocalEffect(key, (index,), grid(column, 2)[:1], np.zeros(1))
    if not column.has_levels:
        return LocalEffect(key, (index,), *_of_number(predictor, x, index))
    levels = np.intersect1d(grid(column, ONE_WAY_POINTS), x[:, index])
    x = x[np.isin(x[:, index], levels)]
    place = np.searchsorted(levels, x[:, index])
    order = np.arange(len(levels)) if column.ordered else _by_resemblance(np.delete(x, index, 1), place)
    rank = order.argsort()
    return LocalEffect(
        key, (index,), levels, _of_levels(predictor, x, index, levels[order], rank[place])[rank]
    )


def _change(predictor: Predictor, x: Matrix, index: int, start: Vector, end: Vector) -> Vector:
    moved = np.vstack([x, x])
    moved[:, index] = np.concatenate([start, end])
    before, after = predictor.predict(moved).reshape(2, -1)
    return after - before


def _of_number(predictor: Predictor, x: Matrix, index: int) -> tuple[Vector, Vector]:
    bins = int(np.clip(len(x) // _ROWS_PER_BIN, 4, BINS))
    # Edges are measured values, so no bin is empty.
    edges = np.unique(np.quantile(x[:, index], np.linspace(0, 1, bins + 1), method="inverted_cdf"))
    bin_of = np.maximum(np.searchsorted(edges, x[:, index]), 1) - 1
    change = _change(predictor, x, index, edges[bin_of], edges[bin_of + 1])
    effect = np.concatenate([[0], np.cumsum(np.bincount(bin_of, change) / np.bincount(bin_of))])
    return edges, effect - np.interp(x[:, index], edges, effect).mean()


def _of_levels(predictor: Predictor, x: Matrix, index: int, levels: Vector, place: Indices) -> Vector:
    """Each step between neighbouring levels is judged on the samples of both."""
    up, down = np.flatnonzero(place < len(levels) - 1), np.flatnonzero(place > 0)
    step = np.concatenate([place[up], place[down] - 1])
    change = _change(predictor, x[np.concatenate([up, down])], index, levels[step], levels[step + 1])
    effect = np.concatenate([[0], np.cumsum(np.bincount(step, change) / np.bincount(step))])
    return effect - effect[place].mean()


def _by_resemblance(others: Matrix, place: Indices) -> Indices:
    """An order for levels that have none: along the direction in which their other inputs differ most."""
    others = others[:, (~np.isnan(others)).any(axis=0)]
    if not others.size:
        return np.arange(place.max() + 1)
    spread = np.nanstd(others, axis=0)
    scaled = np.nan_to_num((others - np.nanmean(others, axis=0)) / np.where(spread > 0, spread, 1))
    means = np.array([scaled[place == level].mean(axis=0) for level in range(place.max() + 1)])
    return np.linalg.svd(means - means.mean(axis=0), full_matrices=False)[0][:, 0].argsort(kind="stable")
