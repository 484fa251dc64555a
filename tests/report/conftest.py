from dataclasses import replace

import numpy as np
import pytest

from engine import study
from engine.data.table import Column, Kind, Role, Source, Table
from engine.defaults import default_recipe
from engine.project.project import Project
from engine.project.report_settings import ReportSettings
from engine.recipe import ModelChoice


@pytest.fixture(scope="session")
def typed():
    """Text that Typst, Qt or Excel would each act on, and three scripts."""
    return ('#import "x"', "<b>", "$a_b$", "=1+1", "σc Kumtaşı 花岗岩")


@pytest.fixture(scope="session")
def awkward(pool, typed):
    """A simulated study with those names, a category, blanks, a machine input and an excluded row."""
    generator = np.random.default_rng(0)
    x = generator.uniform(1, 9, (4, 60))
    rock = generator.integers(0, 3, 60).astype(float)
    y = 20 + 2 * x[0] - x[1] + 0.5 * x[2] + 3 * rock + generator.normal(0, 0.5, 60)
    x[3, :5] = np.nan
    table = Table.of(
        Column(typed[0], x[0], unit="MPa"),
        Column(typed[1], x[1], role=Role.MACHINE),
        Column(typed[2], x[2]),
        Column(typed[3], x[3]),
        Column(typed[4], rock, Kind.CATEGORY, levels=("<i>gneiss</i>", "Şist", "砂岩")),
        Column("PR", y, unit="m/h", role=Role.TARGET),
        source=Source("log.xlsx", "Data", "ab12" * 16, simulated=True),
    )
    table = replace(table, excluded=table.rows == 7, history=("Excluded row 7: the core was broken.",))
    recipe = replace(default_recipe(table), models=(ModelChoice("linear"), ModelChoice("cart")))
    settings = ReportSettings(title=typed[1], author="İ. *Ğ*", notes=" -> ".join(typed))
    return Project(table, report=settings).with_new_study(study.run(table, recipe, pool=pool))
