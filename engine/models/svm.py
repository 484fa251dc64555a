"""Support vector regression with a Gaussian (RBF) kernel, solved by libsvm."""

from __future__ import annotations

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.svm import SVR
from sklearn.utils.validation import check_is_fitted, validate_data

from engine.arrays import Matrix, Vector
from engine.predictors.kernels import KernelSum


class SupportVectors(RegressorMixin, BaseEstimator):
    """ε-insensitive regression with the kernel exp(−γ‖x − x′‖²).

    Without `gamma`, γ is 1 / (the sum of the inputs' variances). That is scikit-learn's "scale" on
    standardised inputs, but neither a constant column nor an input's origin changes it.
    """

    def __init__(self, C: float = 1.0, epsilon: float = 0.1, gamma: float | None = None) -> None:
        self.C = C
        self.epsilon = epsilon
        self.gamma = gamma

    def fit(self, X: Matrix, y: Vector) -> SupportVectors:
        X, y = validate_data(self, X, y, y_numeric=True, dtype=np.float64)
        self.gamma_ = self.gamma or 1 / (float(X.var(axis=0)[np.ptp(X, axis=0) > 0].sum()) or 1.0)
        self.middle_ = X.mean(axis=0)  # libsvm loses digits far from the origin
        self.machine_ = SVR(C=self.C, epsilon=self.epsilon, gamma=self.gamma_).fit(X - self.middle_, y)
        return self

    def predict(self, X: Matrix) -> Vector:
        check_is_fitted(self)
        return self.predictor().predict(validate_data(self, X, reset=False, dtype=np.float64))

    def predictor(self) -> KernelSum:
        return KernelSum(
            self.machine_.support_vectors_ + self.middle_,
            self.machine_.dual_coef_[0].copy(),
            np.full(self.n_features_in_, (2 * self.gamma_) ** -0.5),
            float(self.machine_.intercept_[0]),
        )
