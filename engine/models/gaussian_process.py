"""A Gaussian process: a linear trend, plus a Matérn kernel with one length per input, plus noise."""

from typing import Self

import numpy as np
from scipy import linalg, optimize
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, RegressorMixin

from engine.arrays import Matrix, Vector, spread_rows
from engine.predictors.kernels import Kernel, KernelSum


class GaussianProcess(RegressorMixin, BaseEstimator):
    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, X: Matrix, y: Vector) -> Self:
        rows = spread_rows(len(y), 400, self.random_state)
        prior = np.r_[np.full(X.shape[1], -0.5 * np.log(X.shape[1])), -1, -3, -2]
        found = optimize.minimize(
            _cost, prior, (X[rows], y[rows], prior), "L-BFGS-B", True, bounds=[(-9, 4)] * len(prior), tol=1e-4
        )
        rates, (signal, trend, noise) = np.split(np.exp(found.x), [-3])
        covariance = (
            signal * Kernel.MATERN_32.of(cdist(X * rates, X * rates) ** 2 / 3)
            + trend * (X @ X.T)
            + noise * np.eye(len(y))
        )
        alpha = linalg.solve(covariance, y, assume_a="pos")
        self.process_ = KernelSum(X, signal * alpha, 3**0.5 / rates, 0.0, Kernel.MATERN_32, trend * alpha @ X)
        return self

    def predict(self, X: Matrix) -> Vector:
        return self.process_.predict(X)

    def predictor(self) -> KernelSum:
        return self.process_


def _cost(logs: Vector, x: Matrix, y: Vector, prior: Vector) -> tuple[float, Vector]:
    rates, (signal, trend, noise) = np.split(np.exp(logs), [-3])
    z = x * rates
    r = cdist(z, z)
    decay = signal * np.exp(-r)
    kernel = (1 + r) * decay
    factor = linalg.cho_factor(kernel + trend * (x @ x.T) + noise * np.eye(len(y)))
    inverse = linalg.cho_solve(factor, np.eye(len(y)))
    alpha = inverse @ y
    w = inverse - np.outer(alpha, alpha)
    m = w * decay
    by_rate = (z * (m @ z)).sum(axis=0) - m.sum(axis=0) @ z**2
    by_size = np.array([np.vdot(w, kernel), trend * np.vdot(x, w @ x), noise * np.trace(w)]) / 2
    cost = alpha @ y / 2 + np.log(np.diag(factor[0])).sum() + ((logs - prior) ** 2).sum() / 4
    return cost, np.r_[by_rate, by_size] + (logs - prior) / 2
