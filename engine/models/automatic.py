"""The automatic blend."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin

from engine.arrays import Matrix, Vector, spread_rows
from engine.models.context import Context
from engine.models.fitting import build
from engine.models.preprocessing import fit_encoding, fit_target_scale
from engine.predictors.blend import Blend
from engine.predictors.encoding import Pipeline
from engine.recipe import Scaling


class Automatic(RegressorMixin, BaseEstimator):
    def __init__(self, directions: tuple[int, ...] = (), random_state: int = 0) -> None:
        self.directions = directions
        self.random_state = random_state

    def fit(self, X: Matrix, y: Vector, context: Context | None = None) -> Self:
        rows = spread_rows(len(y), 1500, self.random_state)
        encoding, target = fit_encoding(X[rows], None, Scaling.BOX_COX), fit_target_scale(y, standardise=True)
        if any(self.directions):
            estimator = build("lightgbm", {}, self.random_state).set_params(
                monotone_constraints=self.directions
            )
        else:
            estimator = build("gaussian-process", {}, self.random_state)
        estimator.fit(encoding.apply(X[rows]), target.apply(y[rows]))
        self.blend_ = Blend((Pipeline(encoding, estimator.predictor(), target),), np.ones(1))
        return self

    def predict(self, X: Matrix) -> Vector:
        return self.blend_.predict(X)

    def predictor(self) -> Blend:
        return self.blend_
