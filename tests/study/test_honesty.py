"""What a study says of itself is what it then does."""

from dataclasses import replace

import numpy as np
import pytest

from engine import study, summary
from engine.data.table import Column, Role, Table
from engine.errors import UserError
from engine.recipe import Validation
from tests.simulated import recipe_for, rock_table


def fitted(pool, table, key="linear", **more):
    return study.run(table, recipe_for(table, key, **more), pool=pool)


def line(noise, rows=1500):
    """y = 10a + 2b. b varies too little to set the size of any error."""
    random = np.random.default_rng(0)
    a, b = random.uniform(1, 11, rows), random.normal(0, 1, rows)
    y = 10 * a + 2 * b + noise(a) * random.normal(size=rows)
    return Table.of(Column("a", a), Column("b", b), Column("y", y, unit="MPa", role=Role.TARGET))


def test_the_headline_gives_one_margin_a_share_or_a_range_as_the_errors_are(pool):
    def margin(noise):
        result = fitted(pool, line(noise))
        assert summary.margin(result, result.model()) in summary.headline(result)
        return summary.margin(result, result.model()).replace("±", "").split()

    size, unit = margin(lambda a: 2)
    assert (float(size), unit) == (pytest.approx(1.645 * 2, rel=0.06), "MPa")
    share, *words = margin(lambda a: a)
    assert (float(share[:-1]), words) == (pytest.approx(16.45, rel=0.1), ["of", "the", "prediction"])
    low, _, high, unit = margin(lambda a: 12 / a)
    assert (float(low), float(high)) == pytest.approx((1.645 * 1.2, 1.645 * 6), rel=0.2)


@pytest.mark.parametrize("blank", [[0], [1], [0, 1]])
def test_an_interval_still_holds_for_rows_with_blank_inputs(pool, blank):
    table = line(lambda a: 1)
    model = fitted(pool, table.take(np.arange(500))).model()
    x, y = np.column_stack([c.values[500:] for c in table.columns[:2]]), table.columns[2].values[500:]
    x[:, blank] = np.nan
    lower, upper = model.intervals.bounds(x, model.predict(x))
    assert 0.85 < np.mean((lower <= y) & (y <= upper)) < 0.99


def test_an_input_that_was_often_blank_does_not_widen_the_interval_twice(pool):
    table = line(lambda a: 1)
    table.columns[1].values[::3] = np.nan
    assert fitted(pool, table).model().intervals.blanks.each[1] == 0


def test_a_validation_file_is_not_scored_on_rows_that_were_trained_on():
    table = rock_table(60)
    first, overlapping = table.take(np.arange(40)), table.take(np.arange(30, 60))
    result = study.prepare(first, recipe_for(table, "linear", validation=Validation(other_table=overlapping)))
    assert result.validation_set.y.tolist() == table.column("PR").values[40:].tolist()
    assert any("10 rows not used" in note for note in result.notes)
    with pytest.raises(UserError, match="tests nothing"):
        study.prepare(table, recipe_for(table, "linear", validation=Validation(other_table=first)))


def test_it_warns_of_negative_predictions_and_of_machine_inputs_that_do_harm(pool):
    random = np.random.default_rng(0)
    stress = random.uniform(0, 1, 40)
    readings = [Column(f"Gauge {n}", random.normal(size=40), role=Role.MACHINE) for n in range(15)]
    table = Table.of(Column("Stress", stress), *readings, Column("y", stress**3, role=Role.TARGET))
    said = " ".join(summary.warnings(fitted(pool, table)))
    assert "predicts below zero" in said and "ground inputs alone do better" in said
    assert "known only after boring" in said
    useful = table.with_column(replace(readings[0], values=stress**3 + random.normal(0, 0.01, 40)))
    assert "ground inputs alone" not in " ".join(summary.warnings(fitted(pool, useful)))
