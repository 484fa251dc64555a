"""Names for the kinds of array that pass between modules, and a few steps on them that many share."""

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]

# The rows to fit on, and the rows to score.
Fold = tuple[Indices, Indices]


def spread_rows(count: int, most: int, seed: int = 0) -> Indices:
    """All of `count` rows, or a seeded sample of `most` of them, in order."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(seed).choice(count, most, replace=False))


def commonest(values: Vector, most: int) -> Vector:
    """Up to `most` distinct values, the commonest first, and of equally common ones the lowest."""
    distinct, counts = np.unique(values, return_counts=True)
    return distinct[np.argsort(-counts, kind="stable")[:most]]


def numbered(keys: np.ndarray) -> tuple[Indices, Indices]:
    """A number for each row's key, from 0 in order of first appearance; and where each first appears."""
    _, first, codes = np.unique(keys, return_index=True, return_inverse=True)
    return first.argsort().argsort()[codes], np.sort(first)


def direction_of(chainage: Vector) -> int:
    """−1 only where the rows clearly descend: rows in no order are taken as ascending."""
    steps = np.diff(chainage)
    return -1 if np.sum(steps < 0) > 3 * np.sum(steps > 0) else 1
