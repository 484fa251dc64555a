from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.ensemble import RandomForestRegressor
from sklearn.inspection import partial_dependence

from engine.explain.dependence import dependence
from engine.models import catalog
from engine.models.forests import BaggedTrees, ExtraTrees
from engine.predictors.base import Axis, Predictor
from tests.simulated import fit_here, rock_table


class Library(RegressorMixin, BaseEstimator):
    """The library's own predict behind the encoding, as scikit-learn's inspection takes it."""

    def __init__(self, fitted):
        self.fitted = fitted

    def fit(self, x, y):
        self.n_features_in_ = x.shape[1]
        return self

    def predict(self, x):
        return self.fitted.predict(x)


@pytest.mark.parametrize("key", catalog.SETS["trees"])
def test_partial_dependence_matches_scikit_learns_brute(key):
    fewer = {"iterations": 60} if key == "catboost" else {"n_estimators": 12}
    fitted, samples = fit_here(rock_table(untidy=True), key, settings=fewer)
    library = Library(fitted).fit(samples.x, samples.y)
    for inputs in ([0], [1], [3], [1, 3], [3, 0]):
        ours = dependence(key, fitted.predictor(), samples, inputs)
        grids = dict(zip(inputs, ours.grids, strict=True))
        theirs = partial_dependence(library, samples.x, inputs, method="brute", custom_values=grids)
        np.testing.assert_allclose(ours.values, theirs["average"][0], rtol=2e-6)


def test_the_grid_is_scikit_learns():
    fitted, samples = fit_here(rock_table(), "lightgbm")
    theirs = partial_dependence(Library(fitted).fit(samples.x, samples.y), samples.x, [0], grid_resolution=50)
    ours = dependence("lightgbm", fitted.predictor(), samples, [0])
    np.testing.assert_allclose(ours.grids[0], theirs["grid_values"][0])


def test_dependence_on_many_rows_and_a_very_deep_tree():
    x = np.random.default_rng(0).uniform(0, 100, (2500, 2))
    trees = RandomForestRegressor(2, random_state=0)
    trees.fit(x, 8.0 ** np.floor(x[:, 0]) * (1 + x[:, 1]))
    forest = ExtraTrees()
    forest.estimators_ = trees.estimators_
    predictor, axes = forest.predictor(), [Axis(np.array([0]), np.linspace(0, 100, 64)[:, None])]
    assert trees.estimators_[0].get_depth() > 64
    np.testing.assert_allclose(predictor.dependence(x, axes), Predictor.dependence(predictor, x, axes))


def test_the_out_of_bag_curve_ends_at_scikit_learns_figure():
    _, samples = fit_here(rock_table(), "linear")
    ours = BaggedTrees(40, random_state=1).fit(samples.x, samples.y)
    theirs = RandomForestRegressor(40, random_state=1, oob_score=True).fit(samples.x, samples.y)
    assert ours.out_of_bag_rmse_[-1] == pytest.approx(
        np.sqrt(np.mean((theirs.oob_prediction_ - samples.y) ** 2))
    )


@pytest.mark.parametrize(("field", "value"), [("left", 0), ("left", -1), ("right", 10**6), ("feature", 3)])
def test_a_tree_that_would_loop_or_read_out_of_bounds_is_refused(field, value):
    trees = fit_here(rock_table(), "lightgbm")[0].predictor().core
    damaged = getattr(trees, field).copy()
    damaged[0] = value
    with pytest.raises(ValueError, match="invalid"):
        replace(trees, **{field: damaged}).check(3)
