"""What Rockcast's own estimators have in common."""

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from engine.arrays import Matrix, Vector
from engine.predictors.base import Predictor


class Regressor(RegressorMixin, BaseEstimator):
    """`fit` starts with `_training`, and sets `predictor_`, from which it then predicts."""

    predictor_: Predictor

    def predictor(self) -> Predictor:
        return self.predictor_

    def predict(self, X: Matrix) -> Vector:
        x = self._inputs(X)
        return self.predictor().predict(x)

    def _training(self, X: Matrix, y: Vector) -> tuple[Matrix, Vector]:
        x, y = validate_data(self, X, y, dtype=np.float64, order="C", y_numeric=True)
        return x, np.ascontiguousarray(y, dtype=np.float64)

    def _inputs(self, X: Matrix) -> Matrix:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, order="C", reset=False)
