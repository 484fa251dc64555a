"""CART, CHAID and Cubist, against their libraries and planted structure."""

import re
from dataclasses import replace

import cubist
import numpy as np
import pytest
from scipy import stats
from sklearn.tree import DecisionTreeRegressor

from engine.models.cart import CART
from engine.models.chaid import CHAID, groupings
from engine.models.context import Context
from engine.models.cubist_rules import Cubist, Standardised
from engine.predictors.rules import CorrectedRules, Rules
from engine.recipe import Scheme
from engine.validation.layout import Layout


def context(rows, *nominal):
    names = tuple(f"x{j}" for j in range(len(nominal)))
    return Context(names, nominal, Layout(Scheme.BLOCKED, np.arange(rows)).folds)


def piecewise(rows, seed=0):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 10, (rows, 4)).astype(np.float32).astype(float)
    y = np.where(x[:, 0] > 4, 2 * x[:, 1], 20 - x[:, 2]) + np.sin(x[:, 3]) + random.normal(0, 0.5, rows)
    return x, y


def test_unpruned_cart_is_the_librarys_tree():
    (x, y), (new, _) = piecewise(400), piecewise(300, 1)
    library = DecisionTreeRegressor(max_depth=4, min_samples_leaf=20).fit(x, y)
    ours = CART(depth=4, child_percent=5, least_gain=0, prune=False).fit(x, y)
    assert ours.predict(new) == pytest.approx(library.predict(new))
    assert ours.details()["rows"].tolist() == library.tree_.n_node_samples.tolist()


def test_pruning_errors_are_those_of_refitting_at_each_penalty():
    x, y = piecewise(200)
    y = (y - y.mean()) / y.std()
    x = x.argsort(axis=0).argsort(axis=0).astype(float)
    told = context(200, *[False] * 4)
    details = CART(depth=3, child_percent=5, least_gain=0).fit(x, y, told).details()

    def library(rows, penalty=0.0):
        tree = DecisionTreeRegressor(max_depth=3, min_samples_leaf=len(rows) // 20, ccp_alpha=penalty)
        return tree.fit(x[rows], y[rows])

    everything = np.arange(200)
    steps = library(everything).cost_complexity_pruning_path(x, y).ccp_alphas
    for place, penalty in enumerate([2, *np.sqrt(steps[1:] * steps[:-1])[::-1]]):
        predicted = np.concatenate([library(a, penalty).predict(x[b]) for a, b in told.folds(5)])
        assert details["pruning_errors"][place] == pytest.approx(
            np.std(np.r_[predicted - y, y - predicted]), 1e-4
        )
        assert details["leaves"][place] == library(everything, penalty).get_n_leaves()


def test_pruning_leaves_a_planted_step_and_no_more():
    random = np.random.default_rng(0)
    x = random.uniform(0, 10, (300, 3)) + 5e6
    tree = CART().fit(x, 5.0 * (x[:, 1] > 5e6 + 3.3) + random.normal(size=300)).predictor()
    assert tree.feature.tolist() == [1, -1, -1]
    assert tree.number[0] == pytest.approx(5e6 + 3.3, abs=0.05)


def test_chaid_finds_planted_groups_of_levels():
    random = np.random.default_rng(1)
    rock, noise = random.integers(6, size=600), random.normal(size=600)
    y = np.array([1.0, 5, 9, 1, 5, 1])[rock] + random.normal(size=600)
    x = np.column_stack([noise, rock])
    model = CHAID(depth=1, merge_alpha=0.01).fit(x, y, context(600, False, True))
    tree = model.predictor()
    groups = {frozenset(tree.high[tree.child == child] - 0.5) for child in tree.child}
    assert tree.feature[0] == 1
    assert groups == {frozenset({0, 3, 5}), frozenset({1, 4}), frozenset({2})}
    assert model.predict([[0, 6]]) == pytest.approx(y.mean())  # a level that it never saw


def test_chaid_splits_a_number_three_ways_with_kass_adjusted_p():
    random = np.random.default_rng(2)
    x = np.repeat(np.arange(10.0), 30)
    y = 1.0 * ((x > 2) & (x < 7)) + random.normal(0, 0.6, 300)
    model = CHAID(depth=1, merge_alpha=0.005).fit(x[:, None], y)
    assert model.predictor().high == pytest.approx([2.5, 6.5, np.inf], abs=1e-4)
    anova = stats.f_oneway(y[x < 3], y[(x > 2) & (x < 7)], y[x > 6])
    assert model.details()["p_values"][0] == pytest.approx(36 * anova.pvalue, rel=1e-3, abs=0)


def test_bonferroni_multipliers():
    assert [groupings(5, 2, True), groupings(6, 3, True), groupings(5, 3, False)] == [15, 90, 6]


def test_chaid_rarely_splits_noise_and_keeps_children_large_enough():
    random = np.random.default_rng(0)
    splits = [
        len(CHAID().fit(random.random((200, 1)), random.random(200)).predictor().child) for _ in range(40)
    ]
    assert np.count_nonzero(splits) <= 4
    assert CHAID(child_percent=10).fit(*piecewise(400)).details()["rows"].min() >= 40


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
@pytest.mark.parametrize(("committees", "neighbours"), [(1, 0), (10, 0), (1, 1), (5, 3), (10, 9)])
def test_cubist_predicts_as_the_library_does(committees, neighbours):
    (x, y), (new, _) = piecewise(200), piecewise(100, 1)
    x, new, y = x * 1e-3 + 1e5, np.vstack([x, new, new * 1.3 - 1]) * 1e-3 + 1e5, y * 1e-3
    frame = Standardised(x, y)
    library = cubist.Cubist(100, n_committees=committees, neighbors=neighbours or None, random_state=0)
    library.fit(frame.x, frame.y)
    ours = Cubist(committees, neighbours).fit(x, y).predictor()
    if neighbours:
        # The library draws its reach at random too.
        reach = float(re.search(r'maxd="(.*?)"', library.model_)[1])
        assert ours.reach == pytest.approx(reach, abs=0.11)
        ours = replace(ours, reach=reach)
    expected = library.predict(np.round((new - frame.centre) / frame.scale, 5)) * frame.unit + frame.origin
    assert ours.predict(new) == pytest.approx(expected, abs=1e-4 * y.std())


def test_cubist_rules_are_in_the_users_units():
    x = np.random.default_rng(0).uniform(0, 200, (400, 2))
    rules = Cubist(1, 0).fit(x, np.where(x[:, 0] > 80, 0.002 * x[:, 1], 1 - 0.001 * x[:, 1])).predictor()
    assert rules.feature.tolist() == [0, 0]
    assert rules.cut == pytest.approx(80, abs=1)
    assert sorted(rules.coefficients[:, 1]) == pytest.approx([-0.001, 0.002], rel=0.02)


def test_neighbours_are_used_only_where_the_studys_folds_show_a_gain():
    random = np.random.default_rng(0)
    x = np.repeat(random.normal(size=(40, 3)), 5, axis=0) + random.normal(0, 0.01, (200, 3))
    y = x[:, 0] + np.repeat(random.normal(size=40), 5)
    groups = Layout(Scheme.GROUPED, np.arange(200) // 5)
    shuffled = Cubist(1, most_rules=1).fit(x, y)
    grouped = Cubist(1, most_rules=1).fit(x, y, Context(("a", "b", "c"), (False,) * 3, groups.folds))
    assert isinstance(shuffled.predictor(), CorrectedRules)
    assert isinstance(grouped.predictor(), Rules)
