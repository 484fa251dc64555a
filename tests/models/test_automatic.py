from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize
from sklearn.datasets import make_friedman1
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.metrics import r2_score, root_mean_squared_error

from engine.models.automatic import Automatic
from engine.models.blend import member, weights
from engine.models.catalog.members import MemberKey, detail_name
from engine.predictors.blend import consensus
from engine.recipe import Scheme
from engine.validation.layout import Layout


def power_law(count, seed=0, noise=0.1):
    random = np.random.default_rng(seed)
    x = np.exp(random.normal(3, 0.6, (count, 4)))
    return x, x[:, 0] ** 0.8 / x[:, 1] ** 0.5 * np.exp(random.normal(0, noise, count))


@pytest.fixture(scope="module")
def fitted():
    return Automatic().fit(*power_law(100))


def test_a_power_law_is_found(fitted):
    x, truth = power_law(500, 1, noise=0)
    assert np.median(np.abs(fitted.predict(x) / truth - 1)) < 0.04  # a single sample is off by 0.07
    shares = {key: fitted.details()[detail_name(key)][0] for key in MemberKey}
    assert sum(shares.values()) == pytest.approx(1)
    assert shares[MemberKey.POWER_LAW] > shares[MemberKey.EXTRA_TREES]


def test_it_beats_extra_trees_on_friedmans_function():
    x, y = make_friedman1(700, 8, noise=1, random_state=0)
    own, trees = (
        m.fit(x[:200], y[:200]).predict(x[200:]) for m in (Automatic(), ExtraTreesRegressor(random_state=0))
    )
    assert root_mean_squared_error(y[200:], own) < 0.7 * root_mean_squared_error(y[200:], trees)


def test_a_refit_is_identical_and_other_units_change_nothing(fitted):
    x, y = power_law(100)
    np.testing.assert_array_equal(Automatic().fit(x, y).predict(x), fitted.predict(x))
    np.testing.assert_allclose(
        Automatic().fit(x * 1000, y / 1000).predict(x * 1000) * 1000, fitted.predict(x), rtol=0.01
    )


def test_wild_inputs_give_a_positive_prediction_of_the_measured_order(fitted):
    _, y = power_law(100)
    predicted = fitted.predict(np.random.default_rng(0).choice([-1e300, -5, 0, 1e-9, 1e6, 1e300], (200, 4)))
    assert predicted.min() > 0 and predicted.max() < 2 * y.max()


def test_a_clear_trend_is_followed_beyond_the_samples():
    random = np.random.default_rng(0)
    x = random.uniform(10, 20, (80, 2))
    fitted = Automatic().fit(x, 5 + 3 * x[:, 0] + random.normal(0, 0.2, 80))
    assert fitted.predict([[24, 15], [6, 15]]) == pytest.approx([77, 23], abs=1)


def test_a_shuffled_target_gives_no_skill_and_does_no_harm():
    x, y = power_law(1100)
    y = np.random.default_rng(0).permutation(y)
    assert -0.1 < r2_score(y[100:], Automatic().fit(x[:100], y[:100]).predict(x[100:])) < 0.01


def test_a_long_log_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(member, "MOST_SAMPLED_ROWS", 150)
    fitted, (x, truth) = Automatic().fit(*power_law(600)), power_law(200, 1, noise=0)
    assert "all 600 rows" in fitted.remarks()[-1] and "samples of 150" in fitted.remarks()[-1]
    assert r2_score(truth, fitted.predict(x)) > 0.95


def test_logarithms_sit_out_where_the_target_reaches_zero():
    x, y = power_law(40)
    fitted = Automatic().fit(x, np.maximum(y - 2, 0))
    assert fitted.remarks() == [
        "Log Gaussian process and Power law sat out: the target is not always above zero."
    ]
    assert fitted.predict(power_law(500, 1)[0]).min() >= 0


@settings(max_examples=8)
@given(
    st.integers(0, 999),
    st.integers(1, 40),
    st.tuples(*[st.integers(-1, 1)] * 3),
    st.sampled_from([-50, 0, 5e6]),
)
def test_any_directions_are_obeyed_on_any_small_table(seed, count, directions, shift):
    random = np.random.default_rng(seed)
    x = random.normal(size=(count, 3)).round(1) * [1, 1e3, 1e-3] + shift
    predictor = Automatic(directions).fit(x, random.normal(size=count) + shift).predictor()
    predictor.check(3)
    for column, direction in enumerate(directions):
        sweep = np.repeat(x[:1], 60, axis=0)
        sweep[:, column] += np.linspace(-8, 8, 60) * x[:, column].std()
        assert (direction * np.diff(predictor.predict(sweep)) >= -1e-14 * (1 + abs(shift))).all()


def test_weights_are_those_of_a_general_solver():
    errors = np.random.default_rng(0).normal(size=(50, 4)) @ np.triu(np.ones((4, 4))) * [1, 0.7, 0.5, 2]
    products = errors.T @ errors / 50
    expected = optimize.minimize(
        lambda w: w @ products @ w,
        np.full(4, 0.25),
        bounds=[(0, 1)] * 4,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        tol=1e-12,
    )
    np.testing.assert_allclose(weights._best(products), expected.x, atol=1e-5)


def test_independent_members_are_weighted_by_their_precision():
    errors = np.random.default_rng(0).normal(size=(5000, 3)) * [1, 2, 30]
    found = weights.blend_weights(errors, Layout(Scheme.RANDOM, np.arange(5000)), 0)
    np.testing.assert_allclose(found, [0.8, 0.2, 0], atol=0.03)


def test_a_runaway_member_is_held_near_the_median():
    votes = np.array([[1.0, 2, 3], [1, 2, 900]])
    np.testing.assert_allclose(consensus(votes, np.array([0.3, 0.5, 0.2]), 2), [1.9, 2.1])


def test_a_damaged_blend_is_refused(fitted):
    blend = fitted.predictor()
    pipeline = blend.members[0]
    held = pipeline.core
    cores = [
        replace(held, reach=0 * held.reach),
        replace(held, low=held.low[1:]),
        replace(held, floor=np.nan),
        replace(held, core=replace(held.core, most_swell=1e9)),
    ]
    damaged = [replace(blend, members=(replace(pipeline, core=core), *blend.members[1:])) for core in cores]
    damaged += [replace(blend, members=(), weights=np.empty(0)), replace(blend, weights=-blend.weights)]
    for predictor in [*damaged, replace(blend, dissent=np.nan)]:
        with pytest.raises(ValueError, match="invalid"):
            predictor.check(4)
