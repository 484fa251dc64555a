"""The blend's weights: none negative, summing to one, and wary of luck in the out-of-fold errors."""

import numpy as np
from scipy import optimize

from engine.arrays import Indices, Matrix, Vector
from engine.recipe import Scheme
from engine.validation.layout import Layout

_RESAMPLES = 40
_STRETCHES = 20
_LARGE_MISS = 3  # medians; beyond this a row's loss grows in proportion, not as the square
_SMALLEST = 0.02  # a lighter member is not worth its time and size
_EVENNESS = 0.15  # the pull towards equal weights at 100 independent rows; it fades as their root grows


def blend_weights(errors: Matrix, layout: Layout, seed: int) -> Vector:
    """`errors` is rows × members. Averages the best weights over Bayesian bootstrap resamples."""
    misses = np.sqrt((errors**2).mean(axis=1))
    if not misses.any():
        return np.eye(errors.shape[1])[0]
    # A few rows that every member misses would otherwise decide the weights.
    large = _LARGE_MISS * np.median(misses[misses > 0])
    errors = errors / np.sqrt(large * np.maximum(misses, large))[:, None]
    generator, batches = np.random.default_rng(seed), _batches(layout)
    found = []
    for _ in range(_RESAMPLES):
        counts = generator.exponential(size=batches.max() + 1)[batches]
        products = (errors.T * counts) @ errors
        pull = _EVENNESS * np.sqrt(100 / len(errors)) * np.diag(products).min()
        found.append(_best(products + pull * np.eye(len(products))))
    weights = np.mean(found, axis=0)
    weights[weights < _SMALLEST] = 0
    return weights / weights.sum()


def _batches(layout: Layout) -> Indices:
    """Rows whose errors go together are resampled together."""
    _, unit = np.unique(layout.units, return_inverse=True)
    return unit * _STRETCHES // (unit.max() + 1) if layout.scheme is Scheme.BLOCKED else unit


def _best(products: Matrix) -> Vector:
    """Minimises wᵀ·products·w. Asking the sum to be near one changes only the length of the solution."""
    members = len(products)
    root = np.linalg.cholesky(products / products.max() + 1e-12 * np.eye(members)).T
    weights, _ = optimize.nnls(np.vstack([root, np.ones(members)]), np.eye(members + 1)[-1], maxiter=1000)
    return weights / weights.sum()
