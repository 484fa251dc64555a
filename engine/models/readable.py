"""What the models that are read as rules or an equation have in common."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from engine.arrays import Matrix, Vector
from engine.models.context import Context
from engine.predictors.base import Predictor
from engine.recipe import Scheme
from engine.validation.layout import Layout


class ReadableRegressor(RegressorMixin, BaseEstimator):
    """Scales within, and keeps its fit in the units it was given, as the predictor that it predicts with."""

    def fit(self, X: ArrayLike, y: ArrayLike, context: Context | None = None) -> Self:
        """Without a `context` the columns are numbers called x1, x2, … and folds are random."""
        x, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=2)
        if context is None:
            names = tuple(f"x{j + 1}" for j in range(x.shape[1]))
            context = Context(names, (False,) * len(names), Layout(Scheme.RANDOM, np.arange(len(x))).folds)
        self.details_: dict[str, Vector] = {}
        self.remarks_: list[str] = []
        self.predictor_ = self._learn(x, target.astype(np.float64), context)
        return self

    def _learn(self, x: Matrix, y: Vector, context: Context) -> Predictor:
        raise NotImplementedError

    def predict(self, X: ArrayLike) -> Vector:
        check_is_fitted(self)
        return self.predictor_.predict(validate_data(self, X, dtype=np.float64, reset=False))

    def predictor(self) -> Predictor:
        return self.predictor_

    def details(self) -> dict[str, Vector]:
        return self.details_

    def remarks(self) -> list[str]:
        return self.remarks_


def varying(x: Matrix) -> np.ndarray:
    """The columns that differ by more than rounding error."""
    return np.flatnonzero(np.ptp(x, axis=0) > 1e-13 * np.abs(x).max(axis=0))
