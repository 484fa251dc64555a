"""KNN, K*, LWLR and the SVM against independent implementations."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import arff
from scipy.optimize import brentq
from sklearn.gaussian_process.kernels import RBF, Matern
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVR

from engine.errors import UserError
from engine.models.context import Context
from engine.models.neighbours import KStar, LocallyWeighted, NearestNeighbours
from engine.models.svm import SupportVectors
from engine.predictors.base import Axis, Predictor
from engine.predictors.kernels import Kernel, KernelSum
from engine.predictors.neighbours import Neighbours
from engine.recipe import Scheme
from engine.validation.layout import Layout

# Weka 3.6.14, for each blend B: weka.classifiers.lazy.KStar -B B -t weka/train.arff -T weka/new.arff -p 0
WEKA = {
    5: [133.967, 122.229, 138.858, 152.07, 126.896, 149.605, 152.82, 131.613, 107.24, 120.441],
    20: [133.051, 124.03, 140.104, 141.925, 128.486, 148.464, 155.929, 141.603, 111.107, 122.155],
    30: [132.077, 125.457, 141.595, 137.167, 129.96, 148.763, 156.544, 144.597, 114.234, 124.048],
    70: [132.744, 129.968, 144.405, 134.489, 134.646, 146.161, 150.78, 144.628, 125.472, 130.958],
}


def curved(rows, width=3, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, width))
    return x, np.sin(2 * x[:, 0]) + x[:, 1] ** 2 + random.normal(0, 0.1, rows)


def read(name):
    data, meta = arff.loadarff(Path(__file__).parent / "weka" / f"{name}.arff")
    rock = [meta["rock"][1].index(level.decode()) for level in data["rock"]]
    return np.column_stack([data["Vp"], data["Rn"], rock]), data["UCS"]


@pytest.mark.parametrize("blend", WEKA)
def test_kstar_agrees_with_weka(blend):
    context = Context(("Vp", "Rn", "rock"), (False, False, True), None)
    predicted = KStar(blend).fit(*read("train"), context=context).predict(read("new")[0])
    # Weka stops its search within 0.01 of the wanted number of samples.
    assert predicted == pytest.approx(WEKA[blend], rel=1e-3)


@given(st.integers(0, 10_000), st.integers(5, 90))
def test_kstar_table_gives_the_rates_that_a_root_finder_does(seed, blend):
    random = np.random.default_rng(seed)
    x, y, new = random.lognormal(0, 2, 40).round(2), random.normal(size=40), random.uniform(-1, 9)
    distances = np.abs(x - new) - np.abs(x - new).min()
    nearest = (distances < 1e-9).sum()

    def miss(log_rate):
        p = np.exp(-np.exp(log_rate) * distances)
        return p.sum() ** 2 / (p @ p) - nearest - blend / 100 * (40 - nearest)

    expected = np.average(y, weights=np.exp(-np.exp(brentq(miss, -20, 20)) * distances))
    model = KStar(blend).fit(x[:, None], y)
    alone, among_many = model.predict([[new]])[0], model.predict(np.r_[new, x + 0.003][:, None])[0]
    assert alone == pytest.approx(expected, abs=2e-3)
    assert among_many == pytest.approx(alone, abs=1e-8)


def test_kstar_at_full_blend_is_the_mean():
    x, y = curved(30)
    assert KStar(100).fit(x, y).predict(x + 0.1) == pytest.approx(y.mean())


@pytest.mark.parametrize("weighted", [False, True])
def test_knn_and_its_choice_of_k_match_scikit_learn(weighted):
    (x, y), (new, _) = curved(400), curved(300, seed=1)
    layout = Layout(Scheme.BLOCKED, np.arange(400))
    model = NearestNeighbours(2, 9, weighted).fit(x, y, Context((), (), layout.folds))
    peers = [KNeighborsRegressor(k, weights="distance" if weighted else "uniform") for k in range(2, 10)]
    errors = [np.sqrt(np.mean((cross_val_predict(p, x, y, cv=layout.folds(5)) - y) ** 2)) for p in peers]
    assert model.details()["k_error"] == pytest.approx(errors)
    best, asked = peers[np.argmin(errors)].fit(x, y), np.vstack([new, x[:5]])
    assert model.predict(asked) == pytest.approx(best.predict(asked), abs=1e-8)


@given(st.integers(0, 10_000), st.integers(1, 25))
def test_tied_neighbours_share_their_places(seed, k):
    random = np.random.default_rng(seed)
    x, y, new = random.integers(4, size=(25, 2)), random.normal(size=25), random.integers(-1, 5, size=(6, 2))
    expected = []
    for squares in ((new[:, None] - x) ** 2).sum(axis=2):
        reach = np.sort(squares)[k - 1]
        inside = squares < reach
        expected.append((y[inside].sum() + (k - inside.sum()) * y[squares == reach].mean()) / k)
    assert Neighbours.of(x * 0.1 + 7, y, k).predict(new * 0.1 + 7) == pytest.approx(expected)


def test_knn_says_when_k_cannot_be_had():
    x, y = curved(4)
    assert NearestNeighbours(9, 9).fit(x, y).remarks() == ("There are only 4 rows, so k is 4.",)
    with pytest.raises(UserError, match="smallest k"):
        NearestNeighbours(5, 3).fit(x, y)


@pytest.mark.parametrize("rows", [2, 20])
@pytest.mark.parametrize("mu", [0, 0.4, 4, 100])
def test_lwlr_is_a_weighted_ridge_regression_at_each_row(mu, rows):
    (x, y), (new, _) = curved(80), curved(rows, seed=1)
    scaler, expected = MinMaxScaler().fit(x), []
    for at in scaler.transform(new):
        weights = np.exp(-mu * ((scaler.transform(x) - at) ** 2).sum(axis=1))
        expected.append(Ridge(0.01).fit(scaler.transform(x), y, weights / weights.max()).predict([at])[0])
    assert LocallyWeighted(mu).fit(x, y).predict(new) == pytest.approx(expected)


def test_lwlr_narrows_its_kernel_only_for_a_curve():
    x, y = curved(200)
    plane = x.sum(axis=1) + np.random.default_rng(1).normal(size=200)
    assert LocallyWeighted().fit(x, plane).mu_ <= 4 < 16 <= LocallyWeighted().fit(x, y).mu_


def test_svm_equals_libsvm():
    (x, y), (new, _) = curved(150), curved(900, seed=1)
    expected = SVR(C=10, gamma=0.1).fit(x - x.mean(axis=0), y).predict(new - x.mean(axis=0))
    assert SupportVectors(C=10, gamma=0.1).fit(x, y).predict(new) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("kernel", "nu"), list(zip(Kernel, (None, 0.5, 1.5, 2.5), strict=True)))
def test_kernel_sums_and_their_dependence(kernel, nu):
    (centres, weights), (x, _) = curved(40, 4), curved(25, 4, seed=1)
    lengths, slopes = np.array([0.5, 1, 2, 3]), np.array([1.0, -2, 0, 3])
    model = KernelSum(centres, weights, lengths, 7.0, kernel, slopes)
    peer = Matern(lengths, nu=nu) if nu else RBF(lengths)
    assert model.predict(x) == pytest.approx(7 + x @ slopes + peer(x, centres) @ weights)
    axes = [Axis(np.array([3]), x[:5, :1]), Axis(np.array([0, 1]), x[:3, 2:])]
    for swept in (axes, axes[:1], [axes[0], Axis(np.arange(3), x[:2, :3])]):
        assert model.dependence(x, swept) == pytest.approx(Predictor.dependence(model, x, swept))
