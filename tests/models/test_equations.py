"""Linear regression, trend lines and the user's formula."""

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn import linear_model

from engine.errors import UserError
from engine.models.context import Context
from engine.models.formula import UserFormula
from engine.models.linear import LinearRegression
from engine.models.trend import BestTrend
from engine.recipe import Scheme
from engine.validation.layout import Layout

X = np.random.default_rng(0).uniform(20, 200, (80, 3))
NOISE = np.random.default_rng(1).normal(size=80)


def named(*names, nominal=None):
    return Context(names, nominal or (False,) * len(names), Layout(Scheme.RANDOM, np.arange(80)).folds)


def test_yagiz_2008(shared):
    ucs, _, psi, dpw, alpha, rop = np.loadtxt(shared / "data/tables/queens.csv", delimiter=",", skiprows=1).T
    x = np.column_stack([psi, ucs, np.log10(alpha), dpw])
    published = [1.0925, 0.0287, -0.0033, 0.4381, -0.2191]
    model = LinearRegression().fit(x, rop)
    assert [model.predictor().intercept, *model.predictor().coefficients] == pytest.approx(
        published, abs=5e-5
    )
    assert np.corrcoef(model.predict(x), rop)[0, 1] == pytest.approx(0.814, abs=5e-4)
    formula = UserFormula("ROP = a + b*x1 + c*x2 + d*log(x3) + e*x4")
    formula.fit(np.column_stack([psi, ucs, alpha, dpw]), rop)
    assert list(formula.predictor().constants.values()) == pytest.approx(published, abs=5e-5)


def test_standard_errors_are_scipys():
    y = 3 + 0.004 * X[:, 0] + NOISE
    details, line = LinearRegression().fit(X[:, :1], y).details(), stats.linregress(X[:, 0], y)
    assert np.sqrt(details["covariance"][[0, 3]]) == pytest.approx([line.intercept_stderr, line.stderr])
    assert details["p_values"][1] == pytest.approx(line.pvalue)
    _, covariance = optimize.curve_fit(lambda x, a, *b: a + x @ b, X, y, np.ones(4))
    assert LinearRegression().fit(X, y).details()["covariance"] == pytest.approx(covariance.ravel(), rel=1e-3)


def test_the_commonest_level_and_a_determined_input_get_no_coefficient():
    levels = np.eye(3)[np.repeat([0, 1, 2], [20, 40, 20])]
    x = np.column_stack([levels, X[:, :2], X[:, 0] + X[:, 1]])
    y = levels @ [1, 5, 7] + X[:, 0] + NOISE / 100
    model = LinearRegression().fit(x, y, named(*"abcde", "total", nominal=(True,) * 3 + (False,) * 3))
    assert model.predictor().coefficients == pytest.approx([-4, 0, 2, 1, 0, 0], abs=0.01)
    assert model.predict(x) == pytest.approx(linear_model.LinearRegression().fit(x, y).predict(x))
    assert model.remarks() == ["What the other inputs determine has no coefficient: total."]


def test_too_few_rows_are_said_to_be_too_few():
    model = LinearRegression().fit(X[:3], NOISE[:3])
    assert model.predict(X[:3]) == pytest.approx(NOISE[:3])
    assert "3 rows cannot settle 4 coefficients" in model.remarks()[0]


@pytest.mark.parametrize(
    ("form", "curve"),
    [
        ("linear", lambda x: 5 - 0.02 * x),
        ("exponential", lambda x: 3 * np.exp(-0.02 * x)),
        ("logarithmic", lambda x: 9 - 1.5 * np.log(x)),
        ("polynomial", lambda x: 1 + (x - 90) ** 2),
        ("power", lambda x: 40 * x**-0.7),
    ],
)
def test_trend_finds_the_input_and_the_form(form, curve):
    line = BestTrend().fit(X, curve(X[:, 1])).predictor()
    assert (line.feature, line.trend.form) == (1, form)
    assert line.predict(np.full((1, 3), 250.0)) == pytest.approx(curve(250.0))


def test_trend_takes_the_users_choice_or_says_why_not():
    line = BestTrend("ucs", "linear").fit(X, X[:, 0], named("RMR", "BTS", "UCS")).predictor()
    assert line.predict(X) == pytest.approx(np.polyval(np.polyfit(X[:, 2], X[:, 0], 1), X[:, 2]))
    with pytest.raises(UserError, match='no input "RQD"'):
        BestTrend("RQD").fit(X, NOISE)
    with pytest.raises(UserError, match="above zero"):
        BestTrend(form="power").fit(X, NOISE)


@pytest.mark.parametrize("unit", [1, 1e3, 1e-3])
@pytest.mark.parametrize(
    ("text", "curve", "truth"),
    [
        ("a * x1^b * x2^c", lambda x, a, b, c: a * x[:, 0] ** b * x[:, 1] ** c, [30, -0.6, 0.3]),
        ("a * exp(b * x1) + c", lambda x, a, b, c: a * np.exp(b * x[:, 0]) + c, [8, -0.02, 2]),
        ("a * x1 / (b + x1)", lambda x, a, b: a * x[:, 0] / (b + x[:, 0]), [10, 60]),
    ],
)
def test_formula_reaches_scipys_fit_without_its_starting_values(text, curve, truth, unit):
    y = curve(X, *truth) + NOISE / 20
    best, covariance = optimize.curve_fit(curve, X, y, truth)
    model = UserFormula(text).fit(X * unit, y / unit)
    assert model.predict(X * unit) * unit == pytest.approx(curve(X, *best), rel=1e-4)
    if unit == 1:
        assert model.details()["standard_errors"] == pytest.approx(np.sqrt(np.diag(covariance)), rel=1e-2)


def test_fixed_formula_is_not_fitted_and_says_where_it_has_no_value():
    model = UserFormula("2 * sqrt([total thrust] - 50)").fit(X, NOISE, named("UCS", "Total thrust", "n"))
    assert model.predict([[0, 59, 0], [0, 0, 0]]) == pytest.approx([6, NOISE.mean()])
    assert f"no value for {(X[:, 1] < 50).sum()} of 80 rows" in model.remarks()[0]


def test_names_are_inputs_then_levels_then_constants():
    x = np.column_stack([X[:, :2], NOISE > 0])
    model = UserFormula("slope * n + a * [Rock = tuff] + [Rock = chalk]", "slope = 1")
    model.fit(x, 3 * x[:, 1] - 2 * x[:, 2], named("UCS", "n", "Rock = tuff"))
    assert model.predictor().constants == pytest.approx({"slope": 3, "a": -2, "Rock = chalk": 0})
    assert "Rock = chalk" in model.remarks()[0]


@pytest.mark.parametrize(
    ("text", "starts", "message"),
    [
        ("", "", "is empty"),
        ("a * UCSS", "", '"UCSS", which is neither'),
        ("a * x1", "b = 2", "not a constant"),
        ("a * x1", "a: 2", "written like"),
        ("ln(-x1) * a", "", "no value for any row"),
        ("a * (x1", "", "ends too soon"),
    ],
)
def test_a_faulty_formula_is_refused_in_one_sentence(text, starts, message):
    with pytest.raises(UserError, match=message):
        UserFormula(text, starts).fit(X, NOISE)
