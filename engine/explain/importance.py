"""Permutation importance on held-out rows: the rise in RMSE when one input is shuffled.

Each row is predicted by the fold's model that never saw it. Its shuffled value comes from the whole
table, since within one stretch or borehole an input that matters may hardly vary.
"""

from collections.abc import Callable, Sequence

import numpy as np

from engine.arrays import Indices, Matrix, Vector, spread_rows
from engine.samples import Samples

SHUFFLES = 10


def shuffled_errors(
    predict: Callable[[Matrix], Vector], samples: Samples, scored: Indices, most_rows: int, seed: int
) -> Matrix:
    """One fold's summed squared errors: a row per input, and a last one for no shuffle; a column per shuffle."""
    width = len(samples.inputs)
    # A wide table needs many more predictions per row, so it gives fewer rows.
    most_rows = max(most_rows * 8 // max(width, 8), min(most_rows, 200))
    rows = np.intersect1d(scored, spread_rows(len(samples), most_rows, seed))
    sums = np.zeros((width + 1, SHUFFLES))
    if len(rows):
        generator = np.random.default_rng(seed)
        donors = np.stack([generator.permutation(len(samples))[rows] for _ in range(SHUFFLES)])
        x = np.tile(samples.x[rows], (width * SHUFFLES + 1, 1, 1))
        for j in range(width):
            x[j * SHUFFLES : (j + 1) * SHUFFLES, :, j] = samples.x[donors, j]
        squares = ((predict(x.reshape(-1, width)).reshape(len(x), -1) - samples.y[rows]) ** 2).sum(axis=1)
        sums[:-1], sums[-1] = squares[:-1].reshape(width, SHUFFLES), squares[-1]
    return sums / min(len(samples), most_rows)


def pooled(folds: Sequence[Matrix]) -> Matrix:
    """Inputs × shuffles, in the target's unit."""
    errors = np.sqrt(np.sum(folds, axis=0))
    return errors[:-1] - errors[-1]
