"""Shapley contributions: how much each input moves a prediction away from the average one.

An input that is "absent" takes its value from a background sample of the study's own rows (the
interventional form; Lundberg and Lee 2017). Only predictions are needed, so it serves every model.
"""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Indices, Mask, Matrix, Vector, spread_rows
from engine.explain.dependence import TWO_WAY_POINTS
from engine.models import catalog
from engine.predictors.base import Predictor
from engine.samples import Samples

BACKGROUND_ROWS = 100
SUMMARY_ROWS = 120
_FEWEST_BACKGROUND_ROWS = 8
# Predictions spent on one explanation.
_ONE_ROW_BUDGET = 2**8 * BACKGROUND_ROWS  # exact up to eight inputs
_SUMMARY_BUDGET = 60_000


@dataclass(frozen=True, eq=False)
class Contributions:
    """For each row, `base` plus its contributions is its prediction."""

    model: str
    x: Matrix  # the rows explained
    values: Matrix  # rows × inputs, in the target's unit
    base: float  # the mean prediction over the background rows
    exact: bool  # False: the split between the inputs is estimated, though the sum is still exact
    samples: Indices | None = None  # which of the study's samples the rows are

    @property
    def predictions(self) -> Vector:
        return self.base + self.values.sum(axis=1)


def contributions(key: str, predictor: Predictor, samples: Samples, row: Vector) -> Contributions:
    """Why the model predicts what it does for one row of inputs, measured or imagined."""
    background = samples.x[spread_rows(len(samples), BACKGROUND_ROWS)]
    x = np.reshape(row, (1, -1))
    return Contributions(key, x, *shapley_values(predictor, x, background, _ONE_ROW_BUDGET))


def summary(key: str, predictor: Predictor, samples: Samples) -> Contributions:
    """The contributions of a spread of the study's samples."""
    rows = spread_rows(len(samples), SUMMARY_ROWS, seed=1)
    # A model slow to predict spends no more than on a two-way dependence.
    budget = min(_SUMMARY_BUDGET, TWO_WAY_POINTS**2 * catalog.entry(key).explain_rows) // len(rows)
    size = np.clip(budget // (2 * len(samples.inputs)), _FEWEST_BACKGROUND_ROWS, BACKGROUND_ROWS)
    x, background = samples.x[rows], samples.x[spread_rows(len(samples), int(size))]
    return Contributions(key, x, *shapley_values(predictor, x, background, budget), samples=rows)


def shapley_values(
    predictor: Predictor, x: Matrix, background: Matrix, budget: int
) -> tuple[Matrix, float, bool]:
    """The values, their base, and whether every coalition fitted into `budget` predictions a row."""
    width = x.shape[1]
    reference = predictor.predict(background)
    if exact := width <= 2 or 2**width * len(background) <= budget:
        values = [_enumerated(predictor, row, background) for row in x]
    else:
        generator = np.random.default_rng(0)
        repeats = max(1, budget // (2 * width * len(background)))
        values = [
            _sampled(predictor, row, prediction, background, reference, repeats, generator)
            for row, prediction in zip(x, predictor.predict(x), strict=True)
        ]
    return np.array(values), float(reference.mean()), exact


def _mixed(predictor: Predictor, present: Mask, row: Vector, others: Matrix) -> Matrix:
    """Predictions with the `present` inputs from `row` and the rest from `others`."""
    mixed = np.where(present, row, others)
    return predictor.predict(mixed.reshape(-1, len(row))).reshape(mixed.shape[:-1])


def _enumerated(predictor: Predictor, row: Vector, background: Matrix) -> Vector:
    width = len(row)
    present = (np.arange(2**width)[:, None] >> np.arange(width)) & 1 == 1
    worth = _mixed(predictor, present[:, None], row, background).mean(axis=1)
    weight = np.array([1 / (width * math.comb(width - 1, size)) for size in range(width)])
    values = np.empty(width)
    for j in range(width):
        without = np.flatnonzero(~present[:, j])
        values[j] = weight[present[without].sum(axis=1)] @ (worth[without + 2**j] - worth[without])
    return values


def _sampled(
    predictor: Predictor,
    row: Vector,
    prediction: float,
    background: Matrix,
    reference: Vector,
    repeats: int,
    generator: np.random.Generator,
) -> Vector:
    """Walks from each background row to `row`, one input at a time, in a random order and its reverse.

    Such a pair is already exact where no more than two inputs interact (Mitchell et al. 2022).
    """
    width = len(row)
    turn = generator.random((repeats * len(background), width)).argsort(axis=1)
    turn = np.vstack([turn, width - 1 - turn])
    starts = np.tile(np.arange(len(background)), 2 * repeats)
    present = turn[:, None, :] < np.arange(1, width)[:, None]
    between = _mixed(predictor, present, row, background[starts, None])
    end = np.full(len(starts), prediction)
    steps = np.diff(np.column_stack([reference[starts], between, end]), axis=1)
    return np.take_along_axis(steps, turn, axis=1).mean(axis=0)
