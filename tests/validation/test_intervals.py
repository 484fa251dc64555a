from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from engine.recipe import Scheme
from engine.validation.intervals import calibrate

NOISES = {
    "even": lambda x, predicted: 2 + 0 * predicted,
    "grows with the prediction": lambda x, predicted: 0.1 * predicted,
    "grows with an input": lambda x, predicted: np.exp(2 * x[:, 1]),
}


def rows(noise, count=3000, seed=0):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 1, (count, 3))
    predicted = 30 + 170 * x[:, 0]
    return x, predicted + random.normal(size=count) * NOISES[noise](x, predicted), predicted


def calibrated(noise="even", count=3000):
    return calibrate(*rows(noise, count), np.arange(count) % 5)


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("level", [0.5, 0.9])
def test_half_widths_are_those_of_the_true_noise(noise, level):
    x, _, predicted = rows(noise, seed=1)
    lower, upper = calibrated(noise).bounds(x, predicted, level)
    ratio = (upper - lower) / 2 / (stats.norm.ppf(0.5 + level / 2) * NOISES[noise](x, predicted))
    assert np.median(ratio) == pytest.approx(1, abs=0.06)
    assert np.quantile(ratio, [0.1, 0.9]) == pytest.approx([1, 1], abs=0.15)


def test_the_reported_coverage_and_width_are_those_of_new_rows():
    intervals, (x, measured, predicted) = (
        calibrated("grows with an input"),
        rows("grows with an input", seed=1),
    )
    lower, upper = intervals.bounds(x, predicted)
    assert intervals.coverage == pytest.approx(np.mean((lower <= measured) & (measured <= upper)), abs=0.02)
    assert intervals.width == pytest.approx(np.mean(upper - lower), rel=0.04)


def test_new_groups_are_covered_though_each_has_an_error_of_its_own():
    random, covered = np.random.default_rng(0), {Scheme.RANDOM: [], Scheme.GROUPED: []}
    group, x, predicted = np.arange(100) // 20, random.uniform(size=(100, 2)), np.full(100, 50.0)
    for _ in range(80):
        measured = predicted + random.normal(size=5)[group] + random.normal(size=100)
        for scheme, shares in covered.items():
            lower, upper = calibrate(x, measured, predicted, group, scheme).bounds(x, predicted)
            shares.append(np.diff(stats.norm.cdf([lower, upper], 50, np.sqrt(2)), axis=0).mean())
    assert np.mean(covered[Scheme.RANDOM]) < 0.9 < np.mean(covered[Scheme.GROUPED]) < 0.94


def test_the_multiple_is_the_conformal_rank_and_keeps_growing_past_the_last():
    intervals = replace(calibrated(count=19), scores=np.arange(1.0, 20))
    assert [intervals.multiple(level) for level in (0.5, 0.9, 0.95)] == [10, 18, 19]
    assert 19 < intervals.multiple(0.96) < intervals.multiple(0.99)


def test_an_input_one_range_outside_doubles_the_width():
    intervals = calibrated()
    x = np.array([[0.5, 0.5, 0.5], [0.5, 0.5, 2], [0.5, 0.5, np.nan]])
    widths = np.diff(intervals.bounds(x, np.full(3, 100.0)), axis=0)[0]
    assert widths / widths[0] == pytest.approx([1, 2, 1], abs=0.01)


@given(
    st.integers(0, 999),
    st.integers(2, 60),
    st.sampled_from(list(Scheme)[1:]),
    st.sampled_from([0, 1e-6, 1, 1e6]),
    st.sampled_from([-5, 0, 5e6]),
    st.floats(0.01, 0.999),
)
def test_bounds_are_finite_and_hold_the_prediction(seed, count, scheme, error, shift, level):
    random = np.random.default_rng(seed)
    x = np.column_stack([random.normal(size=count), np.ones(count), np.full(count, np.nan)])
    measured = random.integers(0, 4, count) + float(shift)
    intervals = calibrate(x, measured, measured + error * x[:, 0], np.arange(count) % 3, scheme)
    new = np.array([[1e300, -1e300, 0], [np.nan] * 3, [0, 1, 0], [0, 1, 0]])
    predicted = np.array([1e30, 0, 0.1, -3])
    lower, upper = intervals.bounds(new, predicted, level)
    assert np.isfinite([lower, upper]).all()
    shown = predicted if measured.min() < 0 else np.maximum(predicted, 0)
    assert (lower <= shown).all() and (shown <= upper).all()
    assert measured.min() < 0 or (lower >= 0).all()


@pytest.mark.parametrize(
    "damage",
    [
        {"scores": np.empty(0)},
        {"scores": np.array([2.0, 1])},
        {"scores": np.array([np.nan])},
        {"margin": -1.0},
    ],
)
def test_damaged_intervals_are_refused(damage):
    with pytest.raises(ValueError, match="invalid"):
        replace(calibrated(count=20), **damage)


def test_a_damaged_spread_is_refused():
    intervals = calibrated(count=20)
    for damage in ({"low": np.zeros(2)}, {"least": intervals.spread.origin}, {"power": np.inf}):
        with pytest.raises(ValueError, match="invalid"):
            replace(intervals.spread, **damage)
    with pytest.raises(ValueError, match="invalid"):
        intervals.check(4)
