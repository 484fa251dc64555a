"""The Monte Carlo against closed forms, and small versions of benchmarks/forecast.py."""

from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal, stats

from benchmarks import forecast as benchmark
from engine import study
from engine.recipe import ModelChoice, Recipe, Tuning, Validation
from engine.tunnel import residuals
from engine.tunnel.calendar import Calendar
from engine.tunnel.drive import Drive, ErrorModel, Face, Scenario, Utilisation
from engine.tunnel.forecast import forecast, with_errors
from engine.tunnel.log import Log, log_of
from engine.tunnel.ranges import Range
from engine.tunnel.simulation import Uncertainty
from tests.tunnel.drives import HALF, MONDAY, exact_log, run, table, trained

PLAIN = table(From=[0], To=[2400], UCS=[100])  # 1,200 hours of boring, 100 days
ERRORS = ErrorModel(1.02, 0.2, 80.0, 0.05)
LEVELS = np.array([0.1, 0.5, 0.9])


def log_with(rates, spacing=10.0):
    rows = np.arange(len(rates))
    return Log(rows, rows, np.full(len(rates), spacing), rates, True, 0)


def flat_forecasts(log, rate):
    return [np.full(len(log.rates) - len(before), rate) for before, _ in residuals.walk(log)]


def test_a_range_of_utilisation_is_triangular(exact):
    found = run(exact, PLAIN, utilisation=Utilisation(Range(0.2, 0.35, 0.4)))
    shares = stats.triang(0.75, 0.2, 0.2).ppf(1 - LEVELS)
    assert found.shown.schedule.days == pytest.approx(1200 / shares / 24, 0.002)
    assert list(found.shown.spreads) == [Uncertainty.UTILISATION]


def test_a_range_of_ground_on_a_short_stretch_is_triangular(exact):
    found = run(exact, table(From=[0], To=[5], UCS=["50/100/160"]), drive={"runs": 10_000})
    ucs = stats.triang(5 / 11, 50, 110).ppf(LEVELS)
    assert found.shown.schedule.boring_hours == pytest.approx(5 / (4 - ucs / 50), 0.02)


def test_persistent_errors_have_the_spread_of_a_fine_simulation(exact):
    found = run(exact, PLAIN, ErrorModel(1.0, 0.2, 150.0, 0.0))
    keep, sigma = np.exp(-4 / 150), np.sqrt(np.log1p(0.2**2))
    noise = np.random.default_rng(0).standard_normal((4000, 900))
    errors = signal.lfilter([np.sqrt(1 - keep**2)], [1, -keep], noise)[:, 300:]
    totals = 1200 * np.exp(sigma * errors - sigma**2 / 2).mean(axis=1)
    assert found.shown.schedule.boring_hours == pytest.approx(np.quantile(totals, LEVELS), 0.008)


def test_the_shared_error_does_not_cancel_on_a_long_drive(exact):
    found = run(exact, table(From=[0], To=[100_000], UCS=[100]), ErrorModel(1.0, 0.2, 10.0, 0.05))
    assert found.shown.schedule.boring_hours == pytest.approx(
        50_000 * np.exp(0.05 * stats.t(6).ppf(LEVELS)), 0.006
    )
    assert next(iter(found.shown.spreads)) is Uncertainty.SHARED


@settings(max_examples=8)
@given(st.sets(st.floats(1, 2399).map(lambda cut: round(cut, 2)), min_size=1, max_size=60))
def test_cutting_the_profile_finer_changes_nothing(exact, cuts):
    def days(cuts):
        edges = np.array(sorted({0, 700, 2400, *cuts}))
        ucs = ["60/90/100" if start < 700 else "100/120/160" for start in edges[:-1]]
        return run(
            exact, table(From=edges[:-1], To=edges[1:], UCS=ucs), ERRORS, {"runs": 300}
        ).shown.schedule.days

    assert days(cuts) == pytest.approx(days([]), 1e-9)


def test_the_seed_alone_decides_the_draws(exact):
    first, again, other = (
        run(exact, PLAIN, ERRORS, {"seed": s}).shown.schedule.days.tolist() for s in (1, 1, 2)
    )
    assert first == again != other


def test_the_estimate_recovers_the_scatter_its_persistence_and_the_bias_of_the_reciprocal():
    keep, sigma = np.exp(-10 / 100), 0.25
    errors = signal.lfilter(
        [np.sqrt(1 - keep**2)], [1, -keep], np.random.default_rng(0).standard_normal(40_000)
    )
    log = log_with(2 * np.exp(sigma * errors))
    found = residuals.estimate(log, flat_forecasts(log, log.rates.mean()))
    assert (found.local, found.persistence) == pytest.approx((sigma, 100), 0.15)
    assert found.allowance == pytest.approx(np.exp(sigma**2), 0.01)
    assert found.floored and found.shared == pytest.approx(sigma / 4, 0.05)
    # A model of the logarithm aims lower, so it needs half the allowance.
    geometric = residuals.estimate(log, flat_forecasts(log, 2), geometric=True)
    assert geometric.allowance == pytest.approx(np.exp(sigma**2 / 2), 0.01)


def test_drift_widens_the_band_and_does_not_move_it():
    log = log_with(2 * np.exp(0.03 * np.random.default_rng(0).standard_normal(400)))
    found = residuals.estimate(log, flat_forecasts(log, 2.2))
    assert (found.shared, found.allowance) == pytest.approx((np.log(1.1), 1), abs=0.005)
    assert not found.floored


def test_one_collapsed_zone_is_a_local_error_not_a_shared_one():
    rates = 2 * np.exp(0.1 * np.random.default_rng(0).standard_normal(3000))
    rates[2000:2015] = 0.15
    log = log_with(rates)
    found = residuals.estimate(log, flat_forecasts(log, 2))
    assert found.local > 0.9 and found.scatter == pytest.approx(0.1, 0.1) and found.shared < 0.1


def test_a_refit_sees_only_the_drive_before_it(pool):
    log = exact_log()
    # Bored downwards, and a fifth slower in the last eighth: no refit can know.
    log = log.with_column(replace(log.column("Chainage"), values=-log.column("Chainage").values))
    log = log.with_column(
        replace(log.column("PR"), values=log.column("PR").values * np.r_[[1] * 42, [0.8] * 6])
    )
    result = trained(log, pool)
    assert log_of(result.samples).order.tolist() == list(range(48))
    errors = with_errors(result, Drive(PLAIN, scenarios=(Scenario(utilisation=HALF),)), pool).errors["linear"]
    ratios = np.r_[[1] * 24, [1.25] * 6]
    assert errors.settings_known.local == pytest.approx(ratios.std() / ratios.mean())


def test_a_drive_that_lacks_machine_settings_carries_the_error_of_assuming_them(pool):
    result = trained(exact_log(thrust=True), pool)
    planned = table(From=[0], To=[2400], UCS=[100], Thrust=[200])
    drive = with_errors(result, Drive(planned, scenarios=(Scenario(utilisation=HALF),), runs=200), pool)
    assert forecast(result, drive).shown.errors.local < 1e-6
    assert forecast(result, replace(drive, profile=PLAIN)).shown.errors.local > 1e-3


def test_slow_progress_slows_the_rest_as_bayes_says(exact):
    errors, as_built = ErrorModel(1.0, 0.0, 1.0, 0.1), (Face(MONDAY + timedelta(59), 1200),)
    found, blind = (
        run(
            exact, PLAIN, errors, {"as_built": as_built, "learn_from_progress": learn, "runs": 10_000}
        ).shown.latest
        for learn in (True, False)
    )
    prior, noise = 0.1**2 * stats.t(6).var(), 0.05**2 + (5 / 60) ** 2
    assert blind.days[1] == pytest.approx(60 + 50, 0.002)
    assert found.days[1] - 60 == pytest.approx(50 * 1.2 ** (prior / (prior + noise)), 0.01)
    widths = [np.ptp(np.log(schedule.days - 60)) for schedule in (found, blind)]
    assert widths[0] / widths[1] == pytest.approx(np.sqrt(noise / (prior + noise)), 0.02)


def test_longer_days_from_now_on_do_not_make_the_past_look_slow(exact):
    plans = tuple(Scenario(utilisation=HALF, calendar=Calendar(MONDAY, hours)) for hours in (12, 24))
    drive = {"as_built": (Face(MONDAY + timedelta(99), 1200),), "scenarios": plans}
    short, long = run(exact, PLAIN, ErrorModel(1.0, 0.0, 1.0, 0.1), drive).outlooks
    assert (short.latest.days[1], long.latest.days[1]) == pytest.approx((200, 150), 0.003)


def test_the_band_holds_about_eight_simulated_drives_in_ten(pool):
    ratios = benchmark.coverage(100, pool, seed=7)
    assert 0.70 <= benchmark.held(ratios) <= 0.90  # 80%, give or take 2.5 standard errors
    assert np.median(ratios[:, 1]) == pytest.approx(1, abs=0.025)


def test_on_queens_a_line_is_within_five_percent_and_beats_the_average_rate(shared, pool):
    for _, (p10, p50, p90), average in benchmark.backtests(benchmark.queens(log_alpha=True), "linear", pool):
        assert p10 < 1 < p90 and abs(p50 - 1) < 0.05
        assert 0.13 < 1 - average < 0.17


def test_memory_does_not_grow_with_runs_times_stretches(pool):
    result, drive = benchmark.long_drive("linear", pool)
    # 10,000 runs × 2,000 stretches would take 160 MB for each array.
    assert benchmark.cost(result, drive)[1] < 150


def test_a_tuned_model_is_tuned_again_on_the_drive_before_each_refit():
    # UCS explains the rate only in the last two thirds, so the whole log would choose the deep tree.
    ucs = np.random.default_rng(0).uniform(50, 150, 180)
    rates = np.where(np.arange(180) < 60, 1 + (ucs > 100), ucs / 50) + np.resize([0.3, -0.3], 180) * (
        np.arange(180) < 60
    )
    log = table(Chainage=np.arange(180.0), UCS=ucs, PR=rates)
    choice = ModelChoice("cart", {"prune": False}, Tuning(grid={"depth": (1, 8)}))
    result = study.prepare(log, Recipe("PR", ("UCS",), (choice,), Validation(chainage="Chainage")))
    predicted, _ = residuals.refit(choice, result.samples, result.layout, result.recipe, 60)
    assert np.unique(predicted) == pytest.approx([1, 2], abs=0.1)
