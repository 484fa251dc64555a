"""What the estimators share that fit straight into a predictor and choose settings by cross-validation."""

from collections.abc import Callable

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from engine.arrays import Fold, Indices, Matrix, Vector, spread_rows
from engine.models.context import Context
from engine.predictors.base import Predictor
from engine.recipe import Scheme
from engine.validation.layout import Layout


class StoredRegressor(RegressorMixin, BaseEstimator):
    """A regressor whose `fit` leaves its whole model in `predictor_`."""

    predictor_: Predictor

    def predict(self, X: Matrix) -> Vector:
        check_is_fitted(self)
        return self.predictor_.predict(validate_data(self, X, reset=False, dtype=np.float64))

    def predictor(self) -> Predictor:
        return self.predictor_

    def _validated(self, X: Matrix, y: Vector) -> tuple[Matrix, Vector]:
        X, y = validate_data(self, X, y, y_numeric=True, dtype=np.float64, ensure_min_samples=2)
        return X, y.astype(np.float64)


def inner_folds(context: Context | None, rows: int, count: int) -> list[Fold]:
    """The study's own folds, or random ones for an estimator that is used outside a study."""
    return (context or Layout(Scheme.RANDOM, np.arange(rows))).folds(count)


def held_out_errors(
    predict: Callable[[Indices, Indices], Matrix], y: Vector, folds: list[Fold], most_scored: int
) -> Vector:
    """Each candidate's RMSE, pooled over the folds. `predict(train, scored)` gives rows × candidates."""
    errors = []
    for train, scored in folds:
        scored = scored[spread_rows(len(scored), max(1, most_scored * len(scored) // len(y)))]
        errors.append(predict(train, scored) - y[scored, None])
    return np.sqrt(np.mean(np.vstack(errors) ** 2, axis=0))


def lowest(errors: Vector) -> int:
    """The first candidate that is best but for rounding, which a change of unit would alter."""
    return int(np.argmax(errors <= errors.min() * (1 + 1e-7)))
