"""Small studies and profiles whose forecasts can be worked out by hand."""

from dataclasses import replace
from datetime import date

import numpy as np

from engine import study
from engine.data import vocabulary
from engine.data.table import Column, Kind, Role, Table
from engine.recipe import ModelChoice, Recipe, Validation
from engine.tunnel.calendar import Calendar
from engine.tunnel.drive import Drive, ErrorModel, ModelErrors, Scenario, Utilisation
from engine.tunnel.forecast import forecast
from engine.tunnel.ranges import Range

MONDAY = date(2027, 3, 1)
HALF = Utilisation(Range.exactly(0.5))
NO_ERROR = ErrorModel()


def table(**columns):
    """Underscores in a name are spaces; a list of strings is a category."""
    made = []
    for key, values in columns.items():
        name = key.replace("_", " ")
        if isinstance(values[0], str):
            levels, codes = np.unique(values, return_inverse=True)
            made.append(Column(name, codes.astype(float), Kind.CATEGORY, levels=tuple(levels.tolist())))
        else:
            made.append(Column(name, np.array(values, float), quantity=vocabulary.recognise(name)))
    return Table.of(*made)


def exact_log(name="PR", unit="m/h", scale=1.0, thrust=False):
    """A log in which the rate is exactly `scale` × (4 − UCS / 50), plus thrust / 1000 if it has one."""
    random = np.random.default_rng(0)
    ucs = random.uniform(40, 160, 48)
    force = 2 * ucs + random.normal(0, 5, 48)
    rate = scale * (4 - ucs / 50 + thrust * force / 1000)
    return Table.of(
        Column("Chainage", -1000 + 10.0 * np.arange(48), unit="m", role=Role.CHAINAGE, quantity="chainage"),
        Column("UCS", ucs, unit="MPa", quantity="ucs"),
        *[Column("Thrust", force, unit="kN", role=Role.MACHINE, quantity="thrust")] * thrust,
        Column(name, rate, unit=unit, role=Role.TARGET, quantity=vocabulary.recognise(name, unit)),
    )


def trained(log, pool):
    inputs = tuple(column.name for column in log.columns if column.is_input)
    recipe = Recipe(
        log.columns[-1].name, inputs, (ModelChoice("linear"),), Validation(chainage="Chainage", folds=2)
    )
    return study.run(log, recipe, pool=pool, explain=False)


def retargeted(result, name, unit):
    target = replace(result.samples.target, name=name, unit=unit, quantity=vocabulary.recognise(name, unit))
    return replace(result, samples=replace(result.samples, target=target))


def run(result, profile, errors=NO_ERROR, drive=None, **scenario):
    """A forecast with given errors; by default at 50% utilisation, round the clock from MONDAY."""
    settings = {"utilisation": HALF, "calendar": Calendar(MONDAY)} | scenario
    known = {"linear": ModelErrors(errors, errors)}
    plan = Drive(
        profile, scenarios=(Scenario(**settings),), errors=known, runs=4000 if errors.local else 1000
    )
    return forecast(result, replace(plan, **drive or {}))
