"""The networks, their training and the two population searches."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime, least_squares
from sklearn.neural_network import MLPRegressor

from engine.errors import UserError
from engine.models import searches, training
from engine.models.context import Context
from engine.models.networks import MarquardtNetwork, Perceptron, network_cost
from engine.recipe import Scheme
from engine.validation.layout import Layout

# Each with its usual box; every minimum is 0. The optimum is moved off the centre, which a search may favour.
FUNCTIONS = {
    "sphere": (lambda x: (x**2).sum(axis=1), 5.12),
    "rastrigin": (lambda x: (x**2 + 10 - 10 * np.cos(2 * np.pi * x)).sum(axis=1), 5.12),
    "ackley": (
        lambda x: abs(
            20
            + np.e
            - 20 * np.exp(-0.2 * (x**2).mean(axis=1) ** 0.5)
            - np.exp(np.cos(2 * np.pi * x).mean(axis=1))
        ),
        32.768,
    ),
}
SEARCHES = {
    "bees": lambda cost, size, bound, random: searches.bee_colony(cost, size, bound, 20, 400, random),
    "empires": lambda cost, size, bound, random: searches.imperialist_competition(
        cost, size, bound, 150, 10, 400, random
    ),
}


def ridge(rows, seed=0, noise=0.05):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 2))
    return x, np.tanh(2 * x[:, 0] + 2) - np.tanh(2 * x[:, 0] - 2) + 0.5 * x[:, 1] + random.normal(
        0, noise, rows
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize("search", SEARCHES)
def test_searches_reach_the_minima_of_standard_functions(search, function, seed):
    (cost, bound), optimum = FUNCTIONS[function], np.array([1.3, -2.1, 0.4, 3.0, -0.7])
    found = SEARCHES[search](lambda x: cost(x - optimum), 5, bound, np.random.default_rng(seed))
    assert found.curve[-1] < 1e-4
    assert found.position == pytest.approx(optimum, abs=1e-3)


@given(st.integers(0, 1000), st.integers(4, 30), st.integers(1, 29), st.booleans())
def test_a_search_stays_in_its_box_and_returns_the_best_that_it_saw(seed, count, empires, bees):
    seen, random = [], np.random.default_rng(seed)

    def cost(x):
        assert np.abs(x).max() <= 1
        seen.extend(values := np.abs(x - [2, 0.3]).sum(axis=1))
        return values

    if bees:
        found = searches.bee_colony(cost, 2, 1.0, count // 2, 25, random)
    else:
        found = searches.imperialist_competition(cost, 2, 1.0, count, min(empires, count - 1), 25, random)
    assert found.curve[-1] == min(seen) == cost(found.position[None])[0]
    assert len(found.curve) == 26 and (np.diff(found.curve) <= 0).all()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_predictor_computes_what_scikit_learn_does_with_the_same_weights():
    x, y = ridge(5000)
    peer = MLPRegressor(hidden_layer_sizes=(5, 4), activation="tanh", max_iter=1, random_state=0).fit(x, y)
    flat = np.concatenate([np.r_[w.ravel(), b] for w, b in zip(peer.coefs_, peer.intercepts_, strict=True)])
    assert training.network(flat, (2, 5, 4, 1)).predict(x) == pytest.approx(peer.predict(x))
    error = np.mean((peer.predict(x) - y) ** 2)
    assert network_cost((2, 5, 4, 1), x, y)(np.array([flat, flat * 0])) == pytest.approx(
        [error, np.mean(y**2)], rel=1e-4
    )


@pytest.mark.parametrize("sizes", [(2, 3, 1), (2, 1, 1, 1), (2, 5, 4, 1)])
def test_the_jacobian_matches_finite_differences(sizes):
    x, weights = ridge(7)[0], training.random_weights(sizes, np.random.default_rng(0))
    net = training.network(weights, sizes)
    expected = approx_fprime(weights, lambda w: training.network(w, sizes).predict(x))
    assert pytest.approx(expected, abs=1e-6) == training.jacobian(net, training._forward(net, x.T)).T


@pytest.mark.parametrize("descend", [training.levenberg_marquardt, training.quasi_newton])
def test_training_ends_where_minpack_can_do_little_more(descend):
    (x, y), sizes = ridge(150), (2, 4, 1)

    def residuals(weights):
        return np.r_[training.network(weights, sizes).predict(x) - y, 0.1**0.5 * weights]

    start = training.random_weights(sizes, np.random.default_rng(0))
    weights = descend(start, sizes, x, y, 0.1, 500, lambda _: False)
    assert (residuals(weights) ** 2).sum() < 1.02 * 2 * least_squares(residuals, weights, method="lm").cost


@pytest.mark.parametrize(
    "model", [Perceptron(), *(MarquardtNetwork(start=s) for s in ("random", "bees", "empires"))]
)
def test_a_network_learns_a_ridge_down_to_its_noise(model):
    new, truth = ridge(500, seed=1, noise=0)
    assert np.std(model.fit(*ridge(300)).predict(new) - truth) < 0.07


@pytest.mark.parametrize("start", ["bees", "empires"])
def test_training_starts_from_the_weights_that_the_search_found(start):
    x, y = ridge(100)
    model = MarquardtNetwork(start=start, steps=0, decay=0.0).fit(x, y)
    curve = model.details()["search_error"]
    assert np.sqrt(np.mean((model.predict(x) - y) ** 2)) == pytest.approx(curve[-1], rel=1e-3)
    assert curve[-1] < curve[0] and max(np.abs(w).max() for w in model.predictor().weights) <= 1


def test_topology_search_tries_the_twenty_of_the_paper():
    model = MarquardtNetwork(search_topology=True).fit(*ridge(120))
    details = model.details()
    errors = dict(
        zip(
            zip(details["first_layer"], details["second_layer"], strict=True),
            details["topology_error"],
            strict=True,
        )
    )
    assert set(errors) == {(a, b) for a in range(1, 6) for b in range(1, 5)}
    assert model.predictor().topology == min(errors, key=errors.get)
    assert model.predictor().topology[0] > 1  # one unit sees one direction, and the ridge needs two


def test_early_stopping_holds_out_the_last_stretch_and_keeps_its_best_weights():
    x, y = ridge(100, noise=0.6)
    context = Context((), (), Layout(Scheme.BLOCKED, np.arange(100)).folds)
    model = Perceptron(20, decay=0.0, hold_out=0.3).fit(x, y, context)
    held = model.details()["held_out_error"]
    assert np.sqrt(np.mean((model.predict(x[70:]) - y[70:]) ** 2)) == pytest.approx(held.min())
    assert len(held) == held.argmin() + 21


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"first_layer": 200, "second_layer": 200}, "at most 2,500"),
        ({"first_layer": 20, "second_layer": 20, "search_topology": True}, "at most 100"),
        ({"start": "empires", "countries": 5, "empires": 5, "decay": 1.0}, "more countries"),
    ],
)
def test_impossible_settings_are_refused(settings, words):
    with pytest.raises(UserError, match=words):
        MarquardtNetwork(**settings).fit(*ridge(20))
