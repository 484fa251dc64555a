import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from engine.data import expression, statistics, trends
from engine.data.trends import Form

RANDOM = np.random.default_rng(0)
X = RANDOM.uniform(1, 9, 80)
Y = 2 * X**0.7 * RANDOM.lognormal(0, 0.1, 80)


def test_summary_agrees_with_pandas():
    series = pd.Series(np.append(Y, np.nan))
    found = statistics.summarise(series.to_numpy())
    assert (found.count, found.missing) == (80, 1)
    assert [found.sd, found.skewness, found.kurtosis, found.lower_quartile] == pytest.approx(
        [series.std(), series.skew(), series.kurt(), series.quantile(0.25)]
    )


def test_too_few_values_leave_figures_undefined():
    assert np.isnan(statistics.summarise(np.array([np.nan])).mean)
    constant = statistics.summarise(np.full(7, 0.1))
    assert constant.sd == 0
    assert np.isnan(constant.skewness)


def test_correlations_use_the_rows_that_each_pair_has():
    frame = pd.DataFrame(
        {"x": X + 5e6, "y": Y, "z": np.where(X > 7, np.nan, RANDOM.normal(size=80)), "c": 1.0}
    )
    np.testing.assert_allclose(statistics.correlations(list(frame.to_numpy().T)), frame.corr(), atol=1e-8)
    by_rank = statistics.correlations([X.round(), Y], by_rank=True)[0, 1]
    assert by_rank == pytest.approx(stats.spearmanr(X.round(), Y).statistic)


def test_normal_scores_are_bloms():
    orders = np.arange(1.0, 11)
    np.testing.assert_allclose(statistics.normal_scores(orders, 10), stats.norm.ppf((orders - 3 / 8) / 10.25))


@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.lists(st.floats(-1e9, 1e9, width=32), min_size=1, max_size=40))
def test_bins_hold_every_value(values):
    edges = statistics.bin_edges(np.array(values))
    assert np.histogram(values, edges)[0].sum() == len(values)
    assert len(edges) < 110


def test_a_setting_read_in_tenths_gets_one_bin_for_each():
    speeds = np.repeat([1.0, 1.1, 1.2, 1.3, 1.4, 1.6], 200)
    assert np.histogram(speeds, statistics.bin_edges(speeds))[0].tolist() == [200] * 5 + [0, 200]


@pytest.mark.parametrize("form", Form)
def test_trend_lines_agree_with_polyfit(form):
    u, v = np.log(X) if form.log_x else X, np.log(Y) if form.log_y else Y
    expected = np.polyval(np.polyfit(u, v, 2 if form is Form.POLYNOMIAL else 1), u)
    expected = np.exp(expected) if form.log_y else expected
    trend = trends.fit(form, X, Y)
    np.testing.assert_allclose(trend.predict(X), expected)
    assert trend.r2 == pytest.approx(1 - ((Y - expected) ** 2).sum() / ((Y - Y.mean()) ** 2).sum())


@pytest.mark.parametrize("shift", [0, 70_000, 5_000_000])
@pytest.mark.parametrize("form", Form)
def test_the_printed_equation_gives_the_line(form, shift):
    trend = trends.fit(form, X + shift, Y)
    printed = expression.parse(trend.equation().removeprefix("y = ").replace(",", ""))
    np.testing.assert_allclose(printed.evaluate({"x": X + shift}), trend.predict(X + shift), rtol=0.02)


def test_logarithmic_forms_are_not_offered_for_zero_or_less():
    assert [t.form for t in trends.fit_all(X - 5, Y)] == [Form.LINEAR, Form.EXPONENTIAL, Form.POLYNOMIAL]
    assert trends.fit_all(np.ones(80), Y) == []
