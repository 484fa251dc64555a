from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, DotProduct, Matern

from engine.models.blend import process
from engine.models.blend.evidence import LEAST_NOISE, Evidence, Settings, Style
from engine.models.blend.member import Lesson
from engine.models.blend.warping import Warping
from engine.models.gaussian_process import GaussianProcess
from engine.predictors.kernels import Kernel
from engine.recipe import Scheme
from engine.validation.layout import Layout

SETTINGS = Settings(
    powers=np.array([0.2, 1.0, -0.3]),
    input_rates=np.log([0.5, 1.0, 0.2]),
    layer_rates=np.log([1.0, 2.0]),
    own_rates=np.zeros(6),
    sizes=np.log([0.7, 0.1]),
    variances=np.log([0.6, 0.2, 0.05]),
    swells=np.zeros(2),
)


def rows(count=60, seed=0, noise=0.2):
    random = np.random.default_rng(seed)
    x = random.uniform(1, 10, (count, 3))
    return x, 10 + np.log(x[:, 0]) + np.sin(x[:, 1]) + random.normal(0, noise, count)


def reference(features, y):
    """scikit-learn's Gaussian process with SETTINGS."""
    rates = np.array([0.5, 1.0, 0.2])
    kernel = 0.7 * Matern(5**0.5 / rates, nu=2.5) + 0.1 * Matern(0.5 / rates, nu=0.5)
    kernel += 0.2 * DotProduct(0.0, "fixed") + ConstantKernel()
    return GaussianProcessRegressor(kernel, alpha=0.05 + LEAST_NOISE, optimizer=None).fit(features, y)


def test_the_warping_is_box_cox_and_its_encoding_repeats_it():
    x, _ = rows()
    warping = Warping(x)
    expected = stats.zscore([stats.boxcox(c, p) for c, p in zip(x.T, SETTINGS.powers, strict=True)], axis=1).T
    np.testing.assert_allclose(warping.features(SETTINGS.powers), expected, atol=1e-9)
    np.testing.assert_allclose(warping.encoding(SETTINGS.powers).apply(x), expected, atol=1e-9)


def test_the_likelihood_is_scikit_learns():
    x, y = rows()
    evidence = Evidence(Style(), Warping(x), stats.zscore(y), 0 * y, x[:, :0], np.ones(3, bool))
    cost, _ = evidence.cost(SETTINGS, [np.arange(60)])
    fitted = reference(Warping(x).features(SETTINGS.powers), stats.zscore(y))
    assert -cost - 30 * np.log(2 * np.pi) == pytest.approx(fitted.log_marginal_likelihood_value_)


@pytest.mark.parametrize("first", [Kernel.MATERN_32, Kernel.MATERN_52])
def test_the_gradient_is_that_of_finite_differences(first):
    x, y = rows()
    places, free = 1.0 * (np.arange(60)[:, None] % 4 == np.arange(4)), np.array([True, True, False])
    style = Style((first, Kernel.EXPONENTIAL))
    evidence = Evidence(style, Warping(x), stats.zscore(y), stats.zscore(x[:, 0]), places, free)
    settings, blocks = replace(SETTINGS, swells=np.array([0.4, -0.2])), np.split(np.arange(60), 2)
    expected = optimize.approx_fprime(
        settings.flat(), lambda at: evidence.cost(settings.like(at), blocks)[0], 1e-6
    )
    np.testing.assert_allclose(evidence.cost(settings, blocks)[1], expected, rtol=1e-3, atol=1e-3)


def test_predictions_and_closed_form_folds_are_scikit_learns_refits(monkeypatch):
    monkeypatch.setattr(Evidence, "best", lambda *_: SETTINGS)
    x, y = rows()
    layout = Layout(Scheme.BLOCKED, np.arange(60), gap=3)
    lesson = Lesson(x, y, layout, layout.folds(5), np.zeros(3, int), 0)
    member, warping = process.fit_process(lesson, Style()), Warping(x)
    features, scaled, new = warping.features(SETTINGS.powers), stats.zscore(y), (x[1:] + x[:-1]) / 2
    expected = reference(features, scaled).predict(warping.encoding(SETTINGS.powers).apply(new))
    np.testing.assert_allclose(member.predictor.predict(new), y.mean() + y.std() * expected, rtol=1e-6)
    for train, scored in lesson.folds:
        expected = reference(features[train], scaled[train]).predict(features[scored])
        np.testing.assert_allclose(member.held_out[scored], y.mean() + y.std() * expected, rtol=1e-6)


def test_it_finds_the_curve_and_gives_the_bending_input_the_shortest_length():
    fitted, (x, truth) = GaussianProcess().fit(*rows(200)), rows(300, 1, noise=0)
    assert np.std(fitted.predict(x) - truth) < 0.09
    assert fitted.details()["lengths"].argmin() == 1


def test_discounting_outliers_undoes_most_of_their_harm():
    (x, y), (new, truth) = rows(150), rows(300, 1, noise=0)
    y[:4] += 8
    plain, robust = (GaussianProcess(robust=r).fit(x, y).predict(new) - truth for r in (False, True))
    assert np.mean(robust**2) < 0.6 * np.mean(plain**2)


def test_what_a_borehole_shares_is_not_credited_to_an_input_that_names_it():
    random, hole = np.random.default_rng(0), np.arange(240) // 20
    x = np.column_stack([random.uniform(1, 2, 240), random.uniform(1, 2, 12)[hole]])
    y = 10 + x[:, 0] + random.normal(0, 0.5, 12)[hole] + random.normal(0, 0.1, 240)
    layout = Layout(Scheme.GROUPED, hole)
    lesson = Lesson(x, y, layout, layout.folds(5), np.zeros(2, int), 0)
    sweep = np.column_stack([np.full(50, 1.5), np.linspace(1, 2, 50)])
    plain, placed = (
        process.fit_process(lesson, Style(places=p)).predictor.predict(sweep) for p in (False, True)
    )
    assert placed.std() < 0.5 * plain.std()
