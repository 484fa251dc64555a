"""Permutation importance on held-out rows: the rise in RMSE when one input is shuffled.

Each row is predicted by the fold's model that never saw it. Its shuffled value comes from the whole
table, since within one stretch or borehole an input that matters may hardly vary.
"""

from collections.abc import Callable, Sequence

import numpy as np

from engine.arrays import Indices, Matrix, Vector
from engine.samples import Samples

SHUFFLES = 10
# Each shuffle takes the next so many rows of a long table, so that together they cover ten times as many.
_ROWS_PER_SHUFFLE = 250


def shuffled_errors(
    predict: Callable[[Matrix], Vector], samples: Samples, scored: Indices, most_rows: int, seed: int
) -> Matrix:
    """One fold's part of the mean squared error: a row per input and one for none; a column per shuffle."""
    total, width = samples.x.shape
    size = min(total, most_rows, _ROWS_PER_SHUFFLE)
    generator = np.random.default_rng(seed)
    rows = np.resize(generator.permutation(total), SHUFFLES * size)
    donors = np.concatenate([generator.choice(total, size, replace=False) for _ in range(SHUFFLES)])
    own = np.flatnonzero(np.isin(rows, scored))
    if not len(own):
        return np.zeros((width + 1, SHUFFLES))
    rows, donors, shuffle = rows[own], donors[own], own // size
    x = np.tile(samples.x[rows], (width, 1, 1))
    for j in range(width):
        x[j, :, j] = samples.x[donors, j]
    distinct, place = np.unique(rows, return_inverse=True)
    predicted = predict(np.concatenate([*x, samples.x[distinct]]))
    predicted = np.vstack(
        [predicted[: -len(distinct)].reshape(width, -1), predicted[-len(distinct) :][place]]
    )
    return (
        np.array([np.bincount(shuffle, squares, SHUFFLES) for squares in (predicted - samples.y[rows]) ** 2])
        / size
    )


def pooled(folds: Sequence[Matrix]) -> Matrix:
    """Inputs × shuffles, in the target's unit."""
    errors = np.sqrt(np.sum(folds, axis=0))
    return errors[:-1] - errors[-1]
