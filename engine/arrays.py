"""Names for the kinds of array that pass between modules."""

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
