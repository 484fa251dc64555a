"""A small simulated drive, and studies of it, for the tests of projects and predictions."""

from dataclasses import replace

import numpy as np

from engine import study
from engine.data import derived
from engine.data.table import Column, Kind, Note, Role, Source, Table
from engine.models import catalog, fitting
from engine.recipe import ModelChoice, Preprocessing, Recipe, Validation

INPUTS = ("UCS", "BTS", "Vp", "Rock", "BI")
FORMULA = {"formula": "a * UCS^b + c * ln(BTS)"}


def drive_log(size=60, seed=0, start=1000.0):
    generator = np.random.default_rng(seed)
    ucs = generator.uniform(40, 200, size).round(1)
    bts = (ucs / 14 + generator.uniform(0, 4, size)).round(2)
    vp = (3000 + 10 * ucs + generator.normal(0, 250, size)).round()
    rock = generator.integers(0, 3, size).astype(float)
    rate = 14 * ucs**-0.4 + 0.7 * (rock == 1) + 0.6 * (bts < 8) + generator.normal(0, 0.08, size)
    vp[3::17] = np.nan
    table = Table.of(
        Column("Chainage", start + 25.0 * np.arange(size), unit="m", role=Role.CHAINAGE, quantity="chainage"),
        Column("UCS", ucs, unit="MPa", quantity="ucs"),
        Column("BTS", bts, unit="MPa", quantity="bts"),
        Column("Vp", vp, unit="m/s"),
        Column("Rock", rock, Kind.CATEGORY, levels=("gneiss", "=1+1", "花岗岩*")),
        Column("Day", 20_000 + np.arange(size) / 2, Kind.DATE, role=Role.IGNORE),
        Column("PR", rate.round(3), unit="m/h", role=Role.TARGET, quantity="penetration-rate"),
        source=Source("log.xlsx", "Drive", simulated=True),
    )
    table = table.with_column(derived.define(table, "BI", "UCS / BTS"))
    return replace(table, notes=(Note("Vp is blank in a few rows.", "Vp"),), history=("Added BI.",))


def choice(key, **settings):
    return ModelChoice(key, (FORMULA if key == "formula" else {}) | settings)


def train(table, keys, pool, **options):
    models = tuple(key if isinstance(key, ModelChoice) else choice(key) for key in keys)
    recipe = Recipe("PR", INPUTS, models, Validation(chainage="Chainage", folds=3))
    return study.run(table, replace(recipe, **options), pool=pool)


def refitted(result, key, preprocessing=None, **settings):
    """The result's first model with another predictor: one fit, where a study would take several."""
    recipe = replace(result.recipe, preprocessing=preprocessing or Preprocessing())
    fitted = fitting.fit(key, choice(key, **settings).settings, result.samples, result.layout, recipe)
    return replace(result.models[0], key=catalog.entry(key).key, predictor=fitted.predictor())


def only_knn(result):
    """A study none of whose models can be a calculator."""
    recipe = replace(result.recipe, models=(result.choice("knn"),))
    return replace(result, recipe=recipe, models=(result.model("knn"),))
