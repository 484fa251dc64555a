"""Simulated tables that tests share."""

import numpy as np

from engine.data.table import Column, Kind, Role, Table
from engine.models import fitting
from engine.recipe import ModelChoice, Recipe, Scheme
from engine.samples import select
from engine.validation.layout import Layout


def rock_table(rows=120, seed=0, untidy=False):
    """PR from UCS, RQD and a useless input. An untidy one has a rock type too, and blank cells."""
    random = np.random.default_rng(seed)
    ucs, rqd, noise = random.uniform(40, 200, rows), random.uniform(20, 100, rows), random.normal(size=rows)
    rock = random.integers(0, 3, rows).astype(float)
    rate = 5 - 0.012 * ucs - 0.015 * rqd + 0.4 * untidy * (rock == 1) + random.normal(0, 0.12, rows)
    columns = [Column("UCS", ucs, unit="MPa"), Column("RQD", rqd, unit="%"), Column("Noise", noise)]
    if untidy:
        rqd[random.random(rows) < 0.1] = np.nan
        rock[random.random(rows) < 0.1] = np.nan
        columns.append(Column("Rock", rock, Kind.CATEGORY, levels=("gneiss", "schist", "granite")))
    return Table.of(*columns, Column("PR", rate, unit="m/h", role=Role.TARGET))


def recipe_for(table, *keys, **more):
    inputs = tuple(column.name for column in table.columns if column.is_input)
    models = tuple(ModelChoice(key) if isinstance(key, str) else key for key in keys)
    return Recipe(table.with_role(Role.TARGET)[0].name, inputs, models, **more)


def fit_here(table, key, rows=None, settings=None, **more):
    """One fit in this process. Returns it with all the samples."""
    recipe = recipe_for(table, key, **more)
    samples = select(table, recipe)
    train = samples if rows is None else samples.take(rows)
    return fitting.fit(
        key, settings or {}, train, Layout(Scheme.RANDOM, np.arange(len(train))), recipe
    ), samples
