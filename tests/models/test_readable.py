"""What holds for every model that is read as rules or an equation."""

from dataclasses import fields, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.utils.estimator_checks import check_estimator

from engine.data.table import Column, Kind, Table
from engine.models import fitting
from engine.recipe import Preprocessing, Recipe, Scaling, Scheme
from engine.samples import select
from engine.validation.layout import Layout

QUICK = {
    "cart": {},
    "chaid": {},
    "cubist": {"committees": 2},
    "linear": {},
    "trend": {},
    "formula": {"formula": "a * x1 + b"},
    "lgp": {"runs": 2, "generations": 10, "population": 100},
}
every_model = pytest.mark.parametrize("key", QUICK)


def fit(key, columns, y, preprocessing=None):
    table = Table.of(*columns, Column("y", y))
    recipe = Recipe("y", tuple(c.name for c in columns), (), preprocessing=preprocessing or Preprocessing())
    samples = select(table, recipe)
    return fitting.fit(key, QUICK[key], samples, Layout(Scheme.BLOCKED, np.arange(len(y))), recipe), samples


def awkward(rows, width=3):
    random = np.random.default_rng(rows)
    x, rock = random.uniform(1, 9, (width, rows)), random.integers(3, size=rows).astype(float)
    y = 20 + 3 * x[0] + 4 * (rock == 1) + random.normal(size=rows)
    x[1, ::4] = rock[::7] = np.nan
    return [
        *(Column(f"x{j + 1}", values) for j, values in enumerate(x)),
        Column("rock", rock, Kind.CATEGORY, levels=("granite", "schist", "gneiss", "unseen")),
        Column("constant", np.full(rows, 0.1)),
        Column("empty", np.full(rows, np.nan)),
    ], y


@every_model
def test_estimator_checks(key):
    exceptions = {}
    if key == "formula":
        exceptions = {"check_regressors_train": "a given formula need not suit the check's table"}
    results = check_estimator(
        fitting.build(key, QUICK[key], 0), expected_failed_checks=exceptions, on_fail=None, on_skip=None
    )
    assert len(results) > 40
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []


@every_model
@pytest.mark.parametrize(
    "steps",
    [
        Preprocessing(),
        Preprocessing(Scaling.BOX_COX, log_target=True),
        Preprocessing(Scaling.MIN_MAX, pca_share=0.99),
    ],
    ids=["plain", "box-cox", "pca"],
)
def test_learns_through_blanks_categories_and_preprocessing(key, steps):
    fitted, samples = fit(key, *awkward(200), steps)
    predictor = fitted.predictor()
    predictor.check(samples.x.shape[1])
    assert np.mean((predictor.predict(samples.x) - samples.y) ** 2) < 0.4 * samples.y.var()


@every_model
@pytest.mark.parametrize(("rows", "width"), [(3, 2), (10, 3), (10, 75), (120, 75)])
def test_predictions_are_finite_whatever_is_asked(key, rows, width):
    fitted, samples = fit(key, *awkward(rows, width))
    predictor, x = fitted.predictor(), samples.x
    predictor.check(x.shape[1])
    assert np.isfinite(predictor.predict(np.vstack([x, x * 0, x * 0 + 3, -x, x * 1e12, x * np.nan]))).all()
    assert predictor.predict(x[:0]).shape == (0,)


@every_model
def test_constant_inputs_give_the_mean(key):
    y = np.arange(12.0)
    fitted, samples = fit(key, [Column("x1", np.full(12, 0.1))], y)
    fitted.predictor().check(1)
    assert fitted.predict(samples.x) == pytest.approx(5.5, abs=1e-4)


@every_model
@settings(max_examples=5)
@given(seed=st.integers(0, 99), unit=st.sampled_from([1e3, 1e-3]), target_unit=st.sampled_from([1e3, 1e-3]))
def test_units_and_origins_change_nothing(key, seed, unit, target_unit):
    random = np.random.default_rng(seed)
    x = np.round(random.uniform(1, 9, (120, 3)), 2)
    y = 20 + x[:, 0] * x[:, 1] + random.normal(size=120)
    moved = x * [unit, 1, 1] + [0, 0 if key == "trend" else 5e6, 0]
    plain, other = (fitting.build(key, QUICK[key], 0) for _ in range(2))
    expected = plain.fit(x[:90], y[:90]).predict(x[90:])
    found = other.fit(moved[:90], y[:90] * target_unit).predict(moved[90:]) / target_unit
    assert found == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("key", ["chaid", "cubist", "linear", "lgp"])
def test_check_rejects_arrays_that_do_not_fit(key):
    core = fit(key, *awkward(200))[0].predictor().core
    core = getattr(core, "rules", core)
    width = 7 if key == "chaid" else 9
    width = core.coefficients.shape[-1] if hasattr(core, "coefficients") else width
    core.check(width)
    arrays = {f.name: getattr(core, f.name) for f in fields(core) if np.ndim(getattr(core, f.name))}
    for name, array in arrays.items():
        faults = [array[None], array.astype(str)]
        if array.size and array.dtype.kind != "b":
            faults.append(array + (10**6 if array.dtype.kind == "i" else np.nan))
        for fault in faults:
            with pytest.raises(ValueError, match="invalid"):
                replace(core, **{name: fault}).check(width)
