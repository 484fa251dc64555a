"""What holds for the networks and for every model that predicts from similar samples."""

from dataclasses import fields, replace

import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from engine.data.table import Column, Kind, Table
from engine.models import fitting
from engine.models.catalog import neighbours, networks
from engine.recipe import Preprocessing, Recipe, Scaling, Scheme
from engine.samples import select
from engine.validation.layout import Layout

KEYS = [entry.key for entry in (*neighbours.ENTRIES, *networks.ENTRIES)]
every_model = pytest.mark.parametrize("key", KEYS)


def quick(key):
    return {"decay": 1.0, "steps": 15} if key == "mlp" or key.startswith("ann") else {}


def fit(key, rows, width, steps):
    random = np.random.default_rng(rows)
    x, rock = random.uniform(1, 9, (width, rows)), random.integers(3, size=rows).astype(float)
    y = 20 + 3 * x[0] + 4 * (rock == 1) + random.normal(size=rows)
    x[1, ::4] = rock[::7] = np.nan
    columns = [
        *(Column(f"x{j}", values) for j, values in enumerate(x)),
        Column("rock", rock, Kind.CATEGORY, levels=("granite", "schist", "gneiss", "unseen")),
        Column("constant", np.full(rows, 0.1)),
        Column("empty", np.full(rows, np.nan)),
    ]
    recipe = Recipe("y", tuple(c.name for c in columns), (), preprocessing=steps)
    samples = select(Table.of(*columns, Column("y", y)), recipe)
    settings = quick(key) if rows > 10 else {}
    return fitting.fit(key, settings, samples, Layout(Scheme.BLOCKED, np.arange(rows)), recipe), samples


@every_model
def test_estimator_checks_pass_with_no_exception(key):
    results = check_estimator(fitting.build(key, quick(key), 0), on_fail=None, on_skip=None)
    assert len(results) > 40
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []


@every_model
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("rows", "width", "steps"),
    [
        (2, 2, Preprocessing()),
        (10, 3, Preprocessing()),
        (30, 72, Preprocessing()),
        (60, 3, Preprocessing(Scaling.NONE)),
        (60, 3, Preprocessing(Scaling.BOX_COX, log_target=True, pca_share=0.9)),
    ],
)
def test_awkward_tables_give_finite_predictions(key, rows, width, steps):
    fitted, samples = fit(key, rows, width, steps)
    predictor, new = fitted.predictor(), np.repeat(samples.x[:1], 4, axis=0)
    new[0], new[1, width], new[2, 0], new[3, :2] = np.nan, 3, 1e100, -1e12
    predictor.check(width + 3)
    assert np.isfinite(predictor.predict(np.vstack([samples.x, new]))).all()
    assert predictor.predict(new[:2]) == pytest.approx(predictor.predict(np.vstack([new, samples.x]))[:2])


@pytest.mark.parametrize("key", ["knn", "kstar", "lwlr", "svm", "ann-lm"])
def test_check_rejects_damage_to_any_field(key):
    core = fit(key, 20, 2, Preprocessing())[0].predictor()
    width, core = core.encoding.width, core.core
    damaged = []
    for field in fields(core):
        value = getattr(core, field.name)
        if isinstance(value, np.ndarray):
            changes = [value[1:], value[..., None], value * np.nan]
        elif isinstance(value, tuple):
            changes = [(), value[1:], value[::-1], tuple(array * np.nan for array in value)]
        else:
            changes = {float: [np.nan, np.inf], int: [0, 10**9]}.get(type(value), [])
        damaged += [(replace(core, **{field.name: change}), width) for change in changes]
    assert len(damaged) >= 8
    for predictor, columns in [*damaged, (core, width + 1)]:
        with pytest.raises(ValueError, match="invalid"):
            predictor.check(columns)
