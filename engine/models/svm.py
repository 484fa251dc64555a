"""Support vector regression with a Gaussian (RBF) kernel, solved by libsvm."""

from __future__ import annotations

import numpy as np
from sklearn.svm import SVR

from engine.arrays import Matrix, Vector
from engine.models.estimator import Regressor
from engine.predictors.kernels import KernelSum


class SupportVectors(Regressor):
    """ε-insensitive regression with the kernel exp(−γ‖x − x′‖²).

    Without `gamma`, γ is 1 / (the sum of the inputs' variances). That is scikit-learn's "scale" on
    standardised inputs, but neither a constant column nor an input's origin changes it.
    """

    def __init__(self, C: float = 1.0, epsilon: float = 0.1, gamma: float | None = None) -> None:
        self.C = C
        self.epsilon = epsilon
        self.gamma = gamma

    def fit(self, X: Matrix, y: Vector) -> SupportVectors:
        X, y = self._training(X, y)
        self.gamma_ = self.gamma or 1 / (float(X.var(axis=0)[np.ptp(X, axis=0) > 0].sum()) or 1.0)
        middle = X.mean(axis=0)  # libsvm loses digits far from the origin
        machine = SVR(C=self.C, epsilon=self.epsilon, gamma=self.gamma_).fit(X - middle, y)
        self.predictor_ = KernelSum(
            X[machine.support_],
            machine.dual_coef_[0].copy(),
            np.full(X.shape[1], (2 * self.gamma_) ** -0.5),
            float(machine.intercept_[0]),
        )
        return self
