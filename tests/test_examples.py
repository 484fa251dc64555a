import runpy
import subprocess
import sys

import numpy as np
import pytest

from engine import examples
from engine.data.table import Role
from engine.errors import UserError

FOLDER = examples.EXAMPLES[0].path.parent


def test_the_script_reproduces_the_bundled_files(tmp_path):
    runpy.run_path(str(FOLDER / "simulate.py"))["write"](tmp_path)
    written = {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()}
    assert written == {path.name: path.read_text("utf-8") for path in FOLDER.glob("*.csv")}
    assert all("simulated" in name for name in written)


def test_listing_the_examples_imports_no_numpy():
    code = "import sys, engine.examples; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=FOLDER.parents[1]).returncode == 0


@pytest.mark.parametrize(
    ("key", "target", "ground", "machine", "chainage", "group"),
    [
        ("penetration", "PR", 5, 2, 1, 0),
        ("advance", "Advance rate", 5, 2, 1, 0),
        ("brittleness", "BI", 4, 0, 0, 0),
        ("rockfill", "Shear strength", 13, 0, 0, 1),
    ],
)
def test_an_example_opens_with_its_roles_and_says_simulated(key, target, ground, machine, chainage, group):
    table, example = examples.load(key).table, examples.example(key)
    assert [column.name for column in table.with_role(Role.TARGET)] == [target]
    counts = [len(table.with_role(role)) for role in (Role.GROUND, Role.MACHINE, Role.CHAINAGE, Role.GROUP)]
    assert counts == [ground, machine, chainage, group]
    assert all("simulated" in text for text in (example.title, example.description, table.source.label))
    assert examples.behind(table.source) is example


def test_the_advance_example_has_the_published_statistics_and_neighbours_resemble_each_other():
    table = examples.load("advance").table
    ucs, bts, rpm, rate = (table.column(name).values for name in ("UCS", "BTS", "RPM", "Advance rate"))
    assert (ucs.mean(), ucs.std(), rate.mean(), rate.std()) == pytest.approx((134.68, 44.3, 1.08, 0.57), 0.03)
    assert np.corrcoef([ucs, bts, rpm])[0, 1:] == pytest.approx([0.8, -0.76], abs=0.07)
    assert 0.6 < np.corrcoef(rate[1:], rate[:-1])[0, 1] < 0.95


def test_an_unknown_example_is_named():
    with pytest.raises(UserError, match='no example "granite"'):
        examples.load("granite")
