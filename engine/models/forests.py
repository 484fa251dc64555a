"""scikit-learn's tree ensembles, and their flat form."""

import inspect
from typing import Any

import numpy as np
from sklearn import ensemble
from sklearn.tree import DecisionTreeRegressor, ExtraTreeRegressor

from engine.arrays import Matrix, Vector
from engine.predictors.trees import Tree, Trees

# An ensemble inspects its tree's constructor five times for every tree, which is a tenth of a small
# forest's fit. `inspect` takes a stored signature as it stands.
for _tree in (DecisionTreeRegressor, ExtraTreeRegressor):
    _tree.__init__.__signature__ = inspect.signature(_tree.__init__)


def flat_tree(estimator: Any) -> Tree:
    """One fitted scikit-learn regression tree."""
    tree = estimator.tree_
    return Tree(tree.feature, tree.threshold, tree.children_left, tree.children_right, tree.value[:, 0, 0])


class _Averaged:
    estimators_: list[Any]

    def predictor(self) -> Trees:
        return Trees.join([flat_tree(tree) for tree in self.estimators_], scale=1 / len(self.estimators_))


class RandomForest(_Averaged, ensemble.RandomForestRegressor):
    """Breiman (2001)."""


class ExtraTrees(_Averaged, ensemble.ExtraTreesRegressor):
    """Geurts, Ernst and Wehenkel (2006)."""


class BaggedTrees(RandomForest):
    """Breiman (1996): a forest whose every split may use any input, with its out-of-bag curve."""

    def fit(self, X: Matrix, y: Vector, sample_weight: Vector | None = None) -> "BaggedTrees":
        super().fit(X, y, sample_weight)
        x, y = np.asarray(X, dtype=np.float32), np.ravel(y).astype(np.float64)
        sums, votes, curve = np.zeros(len(y)), np.zeros(len(y)), []
        for tree, drawn in zip(self.estimators_, self.estimators_samples_, strict=True):
            left_out = np.bincount(drawn, minlength=len(y)) == 0
            sums += left_out * tree.predict(x, check_input=False)
            votes += left_out
            voted = votes > 0
            errors = sums[voted] / votes[voted] - y[voted]
            curve.append(np.sqrt(np.mean(errors**2)) if voted.any() else np.nan)
        self.out_of_bag_rmse_ = np.array(curve)
        return self

    def details(self) -> dict[str, Vector]:
        """The RMSE of the first 1, 2, … trees on rows that they left out, on the scale of the fit."""
        return {"out_of_bag_rmse": self.out_of_bag_rmse_}


class AdaBoost(ensemble.AdaBoostRegressor):
    """AdaBoost.R2 (Drucker 1997)."""

    def predictor(self) -> Trees:
        weights = self.estimator_weights_[: len(self.estimators_)]
        # Boosting that stops at its first tree leaves that tree without a weight.
        return Trees.join(
            [flat_tree(tree) for tree in self.estimators_], weights=weights + (not weights.any())
        )


class GradientBoosting(ensemble.GradientBoostingRegressor):
    """Friedman (2001)."""

    def predictor(self) -> Trees:
        trees = [flat_tree(tree) for tree in self.estimators_[:, 0]]
        return Trees.join(trees, scale=self.learning_rate, base=self.init_.constant_.item())
