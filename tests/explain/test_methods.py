"""Explanations against shap, scikit-learn and functions whose effects are known."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import spearmanr
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.inspection import partial_dependence

from engine.data.table import Column, Kind, Role
from engine.explain import curves, sentences, shapley
from engine.explain.correlated import (
    correlated_pairs,
    marks_position,
    shared_credit,
    stand_ins,
    which_to_trust,
)
from engine.explain.dependence import dependence, supported
from engine.explain.drop_one import DropOne, duration
from engine.explain.effects import local_effect
from engine.predictors.base import Predictor
from engine.samples import Samples

KEY = "gbm"  # sets only how many rows an explanation averages over


@dataclass(frozen=True)
class Planted(Predictor):
    function: object

    def predict(self, x):
        return self.function(x)

    def check(self, width):
        pass


def samples_of(x, y, **changes):
    inputs = tuple(replace(Column(f"x{i}", v), **changes.get(f"x{i}", {})) for i, v in enumerate(x.T))
    return Samples(inputs, Column("PR", y, unit="m/h"), np.arange(len(y)), np.arange(len(y)) + 2)


def tangled(x):
    return x[:, 0] * x[:, 1] * x[:, 2] + np.sin(3 * x[:, 3]) * x[:, 0] + np.maximum(x[:, 1], x[:, 4])


def additive(x):
    return 2 * x[:, 0] + x[:, 1] ** 2 - np.sin(x[:, 2])


X = np.random.default_rng(3).uniform(0, 2, (60, 5))
SAMPLES = samples_of(X, tangled(X))


@pytest.fixture(scope="module")
def boosted():
    return GradientBoostingRegressor(random_state=0).fit(X, tangled(X))


def test_shapley_values_are_those_of_shaps_exact_explainer():
    # shap 0.51.0: shap.explainers.Exact(tangled, shap.maskers.Independent(X))(X[:2])
    expected = [
        [-0.57046669, -0.8286993, 0.32067676, -0.15968278, -0.51244381],
        [0.03722285, -0.19004103, -0.56893701, -0.84495941, -0.33161447],
    ]
    for row, values in zip(X, expected, strict=False):
        found = shapley.contributions(KEY, Planted(tangled), SAMPLES, row)
        assert found.exact
        assert found.values[0] == pytest.approx(values, abs=1e-7)
        assert found.base == pytest.approx(2.29529267)


def test_shapley_values_are_those_of_tree_shap(boosted):
    # shap 0.51.0: shap.TreeExplainer(boosted, X, feature_perturbation="interventional").shap_values(X[:1])
    found = shapley.contributions(KEY, Planted(boosted.predict), SAMPLES, X[0])
    assert found.values[0] == pytest.approx([-0.526572, -0.731483, 0.272299, -0.431136, -0.341113], abs=1e-5)


def test_estimated_shapley_values_lie_close_to_the_exact_ones():
    exact, _, _ = shapley.shapley_values(Planted(tangled), X[:20], X, 10**6)
    estimated, _, is_exact = shapley.shapley_values(Planted(tangled), X[:20], X, 600)
    assert not is_exact
    assert np.abs(estimated - exact).max() < 0.05 * np.abs(exact).max()


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(1, 30), st.integers(2, 150), st.integers(0, 99))
def test_contributions_add_up_to_the_prediction_at_any_width(width, rows, seed):
    generator = np.random.default_rng(seed)
    x, weights = generator.normal(size=(rows, width)), generator.normal(size=width)
    x[generator.random(x.shape) < 0.1] = np.nan
    model = Planted(lambda x: np.tanh(np.nan_to_num(x) @ weights))
    samples = samples_of(x, generator.normal(size=rows))
    assert shapley.contributions(KEY, model, samples, x[0]).predictions == pytest.approx(model.predict(x[:1]))
    found = shapley.summary(KEY, model, samples)
    assert found.predictions == pytest.approx(model.predict(x[found.samples]))
    assert sentences.all_predictions(samples, found).endswith(".")


def test_every_method_recovers_a_planted_additive_function():
    samples, model = samples_of(X, additive(X)), Planted(additive)
    terms = [lambda v: 2 * v, lambda v: v**2, lambda v: -np.sin(v), lambda v: 0 * v, lambda v: 0 * v]
    summary = shapley.summary(KEY, model, samples)
    for index, term in enumerate(terms):
        partial = dependence(KEY, model, samples, [index])
        assert np.ptp(partial.values - term(partial.grids[0])) < 1e-12
        for method in (local_effect, curves.individual_curves, curves.lek_profile):
            found = method(KEY, model, samples, index)
            assert np.ptp(found.values - term(found.grid), axis=-1).max() < 1e-12
        assert np.ptp(summary.values[:, index] - term(X[:, index])) < 1e-12
    effect = local_effect(KEY, model, samples, 0)
    assert effect.values == pytest.approx(2 * (effect.grid - X[:, 0].mean()))


def test_individual_curves_are_scikit_learns(boosted):
    found = curves.individual_curves(KEY, Planted(boosted.predict), SAMPLES, 1)
    expected = partial_dependence(boosted, X, [1], kind="individual", grid_resolution=50, method="brute")
    assert found.grid == pytest.approx(expected["grid_values"][0])
    assert found.values == pytest.approx(expected["individual"][0][found.samples])


def test_leks_profile_holds_the_other_inputs_at_their_quartiles():
    found = curves.lek_profile(KEY, Planted(lambda x: x[:, 0] * x[:, 1]), SAMPLES, 0)
    assert (found.grid[0], found.grid[-1]) == (X[:, 0].min(), X[:, 0].max())
    assert found.values == pytest.approx(np.outer(np.percentile(X[:, 1], [0, 25, 50, 75, 100]), found.grid))


@pytest.fixture(scope="module")
def twins():
    generator = np.random.default_rng(0)
    first = generator.uniform(0, 1, 1000)
    x = np.column_stack([first, first + generator.normal(0, 0.01, 1000), generator.uniform(0, 1, 1000)])
    return samples_of(x, x.sum(axis=1))


def test_local_effects_are_not_misled_by_combinations_that_never_occur(twins):
    wild = Planted(lambda x: x[:, 0] + x[:, 1] + 50 * (np.abs(x[:, 0] - x[:, 1]) > 0.2))
    effect, partial = local_effect(KEY, wild, twins, 0), dependence(KEY, wild, twins, [0])
    assert np.ptp(effect.values - effect.grid) < 1e-9
    assert np.ptp(partial.values - partial.grids[0]) > 5


def test_a_two_way_grid_is_supported_only_near_samples(twins):
    near = supported(dependence(KEY, Planted(additive), twins, [0, 1]), twins)
    assert near.diagonal().all()
    assert not np.triu(near, 6).any()
    assert supported(dependence(KEY, Planted(additive), twins, [0, 2]), twins).all()


def test_correlated_inputs_are_named(twins):
    assert correlated_pairs(twins) == [(0, 1, pytest.approx(spearmanr(*twins.x.T[:2]).statistic))]
    assert "x0 with x1" in shared_credit(twins)
    assert shared_credit(SAMPLES) == ""


@pytest.mark.parametrize("ordered", [False, True])
def test_local_effects_of_a_category_are_its_planted_steps(ordered):
    steps, x = np.array([0.0, 3.0, -1.0, 0.5]), X.copy()
    x[:, 0] = np.arange(60) % 4
    model = Planted(lambda x: steps[x[:, 0].astype(int)] + x[:, 1])
    rock = {"kind": Kind.CATEGORY, "levels": ("gneiss", "schist", "granite", "dyke"), "ordered": ordered}
    samples = samples_of(x, model.predict(x), x0=rock)
    effect = local_effect(KEY, model, samples, 0)
    assert effect.values == pytest.approx(steps - steps.mean())
    told = sentences.curve(samples, 0, effect.grid, effect.values)
    assert told == "Predicted PR is 4.00 m/h higher where x0 is schist than where it is granite."


def test_sentences_tell_the_shape_of_a_curve():
    samples = samples_of(X, tangled(X), x0={"name": "UCS", "unit": "MPa"}, x1={"role": Role.MACHINE})

    def told(*values):
        return sentences.curve(samples, 0, np.array([50.0, 100.0, 150.0]), np.array(values))

    assert told(3, 2.5, 1) == "Predicted PR falls by 2.00 m/h as UCS goes from 50 MPa to 150 MPa."
    assert told(1, 3, 1.5).startswith("Predicted PR is highest near UCS = 100 MPa and lowest near 50 MPa")
    assert "highest near UCS = 100 MPa" in told(0, 0.7, 0.545)
    assert told(2, 2, 2) == "Predicted PR hardly changes with UCS."
    assert sentences.not_causal(samples.inputs).startswith("x1 is a machine input")
    assert sentences.not_causal(samples.inputs[:1]) == ""


def test_a_peak_in_the_contributions_is_no_trend():
    def told(function):
        samples = samples_of(X, function(X))
        return sentences.all_predictions(samples, shapley.summary(KEY, Planted(function), samples))

    assert "high values raise" in told(lambda x: x[:, 0])
    assert "high values" not in told(lambda x: np.minimum(4 * x[:, 0], 3.75 - x[:, 0]))


def test_a_tie_is_called_a_tie():
    def dropped(*errors):
        return sentences.drop_one(SAMPLES, DropOne(KEY, {"rmse": 10.0}, tuple({"rmse": e} for e in errors)))

    assert dropped(11.01, 11.03, 10.3, 9.9, 10.05) == (
        "x1 and x0 tie: without any one of them the cross-validated RMSE rises from 10.0 to about 11.0 m/h. "
        "It is no worse without x3."
    )
    assert dropped(12, 11, 10.3, 10.2, 10.1).startswith("Without x0 the cross-validated RMSE rises most")
    assert dropped(10.02, 10, 10, 10, 10).startswith("No single input")

    def shuffled(*means):
        return sentences.importance(SAMPLES, "GBM", np.add.outer(means, [-0.01, 0.01]))

    assert shuffled(0.066, 0.067, 0.01, 0, 0).startswith("GBM leans about equally on x1 and x0:")
    assert shuffled(4.1, 1.8, 0, 0, 0).startswith("GBM leans most on x0")


def test_the_reader_is_told_which_view_to_trust():
    x = X.copy()
    x[:, 1] = x[:, 0] ** 2
    twins = samples_of(x, tangled(x))
    assert which_to_trust(twins, [1, 2]).startswith("x1 moves with other inputs")
    assert which_to_trust(twins, [2]) == "Where the local effects differ, trust those."
    assert stand_ins(twins).startswith("x0 and x1 move") and not stand_ins(SAMPLES)
    along = replace(SAMPLES, chainage=Column("Ring", np.exp(X[:, 2])))
    assert "x2 changes steadily with Ring" in marks_position(along, 2) and not marks_position(along, 0)


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(0.01, "a few seconds"), (2, "about 20 seconds"), (7, "about a minute"), (60, "about 10 minutes")],
)
def test_the_time_of_25_refits_in_five_folds_on_two_cores(seconds, words):
    assert duration(seconds, inputs=5, folds=5, workers=2) == words
