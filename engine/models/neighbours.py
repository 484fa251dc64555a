"""Lazy learners: k nearest neighbours, K* and locally weighted linear regression."""

from __future__ import annotations

import numpy as np

from engine.arrays import Indices, Matrix, Vector
from engine.errors import UserError
from engine.models.choosing import held_out_errors, inner_folds, lowest
from engine.models.context import Context
from engine.models.estimator import Regressor
from engine.predictors.kstar import Transformations
from engine.predictors.neighbours import MOST_LINE_INPUTS, LocalLines, Neighbours

_FOLDS = 5
# From nearly one plane to nearly the nearest sample. The brittleness paper prints both 0.4 and 4.
MUS = (0.1, 0.4, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0)


class NearestNeighbours(Regressor):
    """The mean of the k nearest samples, with the k of least cross-validated error in a range."""

    def __init__(self, smallest_k: int = 1, largest_k: int = 30, weighted: bool = False) -> None:
        self.smallest_k = smallest_k
        self.largest_k = largest_k
        self.weighted = weighted

    def fit(self, X: Matrix, y: Vector, context: Context | None = None) -> NearestNeighbours:
        X, y = self._training(X, y)
        if self.smallest_k > self.largest_k:
            raise UserError(f"The smallest k ({self.smallest_k}) is above the largest ({self.largest_k}).")
        folds = inner_folds(context, len(y), _FOLDS)
        most = min(self.largest_k, *(len(train) for train, _ in folds))
        self.ks_ = np.arange(self.smallest_k, most + 1)

        def predict(train: Indices, scored: Indices) -> Matrix:
            return Neighbours.of(X[train], y[train], most, self.weighted).by_k(X[scored])[:, self.ks_ - 1]

        self.errors_ = held_out_errors(predict, y, folds, 4000)
        self.k_ = int(self.ks_[lowest(self.errors_)]) if len(self.ks_) else min(self.smallest_k, len(y))
        self.predictor_ = Neighbours.of(X, y, self.k_, self.weighted)
        return self

    def details(self) -> dict[str, Vector]:
        return {"k": self.ks_.astype(np.float64), "k_error": self.errors_}

    def remarks(self) -> tuple[str, ...]:
        return (f"There are only {self.k_} rows, so k is {self.k_}.",) * (self.k_ < self.smallest_k)


class KStar(Regressor):
    """Cleary and Trigg's (1995) entropic learner, with a global `blend` in per cent as in Weka."""

    def __init__(self, blend: float = 20) -> None:
        self.blend = blend

    def fit(self, X: Matrix, y: Vector, context: Context | None = None) -> KStar:
        X, y = self._training(X, y)
        nominal = np.array(context.nominal) if context else np.zeros(X.shape[1], bool)
        self.predictor_ = Transformations(X.copy(), y.copy(), nominal, self.blend / 100)
        return self


class LocallyWeighted(Regressor):
    """Locally weighted linear regression (Atkeson et al., 1997). Cross-validation chooses an open `mu`."""

    def __init__(self, mu: float | None = None, ridge: float = 0.01) -> None:
        self.mu = mu
        self.ridge = ridge

    def fit(self, X: Matrix, y: Vector, context: Context | None = None) -> LocallyWeighted:
        X, y = self._training(X, y)
        if X.shape[1] > MOST_LINE_INPUTS:
            raise UserError(
                f"LWLR takes at most {MOST_LINE_INPUTS} inputs, counting each level of a category as one, "
                f"but there are {X.shape[1]}."
            )

        def predict(train: Indices, scored: Indices) -> Matrix:
            return LocalLines.of(X[train], y[train], 0.0, self.ridge).by_mu(X[scored], MUS)

        self.errors_ = np.empty(0)
        if self.mu is None:
            # A scored row costs samples × inputs², so a wide table scores fewer of them.
            most_scored = int(np.clip(2e9 / (len(y) * (X.shape[1] + 2) ** 2), 50, 1500))
            self.errors_ = held_out_errors(predict, y, inner_folds(context, len(y), _FOLDS), most_scored)
        self.mu_ = MUS[lowest(self.errors_)] if self.mu is None else float(self.mu)
        self.predictor_ = LocalLines.of(X, y, self.mu_, float(self.ridge))
        return self

    def details(self) -> dict[str, Vector]:
        return {"mu": np.array(MUS), "mu_error": self.errors_} if self.mu is None else {}
