import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.data import edits, screening
from engine.data.importing import import_table
from engine.data.screening import Topic, with_target
from engine.data.table import Role
from engine.errors import UserError


def inputs(table):
    return {c.name for c in table.columns if c.is_input}


def drive(seed=0, n=300):
    random = np.random.default_rng(seed)
    a, b, c = (
        random.uniform(40, 200, n).round(1),
        random.uniform(4, 9, n).round(1),
        random.uniform(1, 3, n).round(2),
    )
    y = (60 * b**0.6 / a**0.5 * random.lognormal(0, 0.15, n)).round(2)
    return {"a": a, "b": b, "c": c, "y": y}


LEAKS = {
    "copy": lambda a, b, c, y: y,
    "other unit": lambda a, b, c, y: (y * 16.667).round(),
    "rescaled": lambda a, b, c, y: 100 - 1.7 * y,
    "logarithm": lambda a, b, c, y: np.log(y).round(3),
    "second reading": lambda a, b, c, y: y + np.random.default_rng(1).normal(0, 0.3, len(y)),
    "ratio": lambda a, b, c, y: y / b,
    "rounded ratio": lambda a, b, c, y: (y / b).round(1),
    "product": lambda a, b, c, y: (y * c).round(2),
    "three factors": lambda a, b, c, y: (a * b / y).round(2),
    "four factors": lambda a, b, c, y: 0.3 * a * b / (y * c**2),
    "sum": lambda a, b, c, y: y + b + c,
    "difference": lambda a, b, c, y: a - y,
    "weighted sum": lambda a, b, c, y: 0.37 * y + 1.9 * b,
    "ratio of sums": lambda a, b, c, y: (a - y) / (a + y),
    "product and sum": lambda a, b, c, y: (y + 3 * b) / c,
    "classes": lambda a, b, c, y: np.array(["low", "mid", "high"])[np.digitize(y, [14, 20])],
    "mostly blank": lambda a, b, c, y: np.where(a < 90, y / b, np.nan),
    "some typing errors": lambda a, b, c, y: y / b * np.where(np.arange(len(y)) % 20, 1, 10),
}


@pytest.mark.parametrize("first", [False, True])
@pytest.mark.parametrize("kind", LEAKS)
def test_the_derived_column_goes_and_the_measurements_stay(table_of, kind, first):
    columns = drive()
    leak = {"leak": LEAKS[kind](**columns)}
    table = with_target(table_of(leak | columns if first else columns | leak), "y")
    assert inputs(table) == {"a", "b", "c"}
    assert "gives away y" in table.column("leak").reason


def test_a_stopped_machine_neither_hides_nor_makes_a_give_away(table_of):
    columns = drive(n=2000)
    columns["leak"] = columns["y"] / columns["b"]
    idle = {name: np.where(np.arange(2000) % 10, 0, values) for name, values in columns.items()}
    assert inputs(with_target(table_of(idle), "y")) == {"a", "b", "c"}


HONEST = {
    "strong line": lambda a, b, c, e: 22 * b * (1 + 0.03 * e),
    "tight power law": lambda a, b, c, e: 1.3 * a**0.85 * (1 + 0.03 * e),
    "tight plane": lambda a, b, c, e: 0.03 * a + 2 * b - 3 * c + 0.05 * e,
    "tight product": lambda a, b, c, e: b * c / a * (1 + 0.03 * e),
    "one ruling input": lambda a, b, c, e: a + 2 * np.sin(b) + 0.5 * e,
    "clean plane": lambda a, b, c, e: 3 * a + 2 * c + 0.1 * e,
    "clean power law": lambda a, b, c, e: (2 * a**0.6 * b**-0.8).round(3),
    "clean root": lambda a, b, c, e: 2 * a**0.5 * b * (1 + 0.002 * e),
    "one clean cause": lambda a, b, c, e: 1.3 * a**0.85 * (1 + 0.005 * e),
    "planted formula": lambda a, b, c, e: 0.02 * a * c + np.sin(b),
    "planted steps": lambda a, b, c, e: 10 * np.round(c) + 0.3 * e,
}


@pytest.mark.parametrize("kind", HONEST)
def test_honest_strong_inputs_stay(table_of, kind):
    a, b, c, _ = drive().values()
    y = HONEST[kind](a, b, c, np.random.default_rng(5).normal(size=len(a)))
    columns = {"a": a, "b": b, "c": c.round() if "steps" in kind else c, "y": y}
    assert inputs(with_target(table_of(columns), "y")) == {"a", "b", "c"}


@pytest.mark.parametrize("rows", [40, 300])
@pytest.mark.parametrize("kind", ["clean plane", "clean power law", "tight plane", "planted formula"])
def test_a_law_of_correlated_inputs_is_no_give_away(table_of, kind, rows):
    random = np.random.default_rng(2)
    a = random.uniform(40, 200, rows).round(1)
    b, c = (3 + a / 32 + random.normal(0, 0.7, rows)).round(1), (a / 80 + random.uniform(1, 2, rows)).round(2)
    columns = {"a": a, "b": b, "c": c, "y": HONEST[kind](a, b, c, random.normal(size=rows))}
    assert inputs(with_target(table_of(columns), "y")) == {"a", "b", "c"}


def test_the_only_input_stays_unless_it_is_the_target(table_of):
    x = drive()["a"]
    assert inputs(with_target(table_of({"x": x, "y": 2 * x + 5}), "y")) == {"x"}
    assert not inputs(with_target(table_of({"x": x, "y": x}), "y"))


@pytest.mark.parametrize("rows", [30, 60])
@pytest.mark.parametrize("kind", ["ratio", "rounded ratio", "product and sum", "classes", "second reading"])
def test_give_aways_are_found_in_a_small_table(table_of, kind, rows):
    columns = drive(n=rows)
    assert inputs(with_target(table_of(columns | {"leak": LEAKS[kind](**columns)}), "y")) == {"a", "b", "c"}


def test_a_name_can_say_that_a_column_is_made_from_the_target(table_of):
    names = ["UCS", "Predicted UCS", "E/UCS", "UCS class", "Grout UCS", "Void ratio"]
    columns = dict(zip(names, np.random.default_rng(0).uniform(1, 9, (6, 30)), strict=True))
    assert inputs(with_target(table_of(columns), "UCS")) == {"Grout UCS", "Void ratio"}


def test_numbers_that_name_rows_are_no_inputs_though_they_have_gaps(table_of):
    random = np.random.default_rng(0)
    gappy = np.cumsum(random.integers(2, 30, 30))
    columns = {"Lfd. Nr.": gappy, "Test #": gappy, "Numune No": gappy, "Logged": 45_300 + gappy / 4}
    columns |= {"No. of cycles": gappy, "Joint set no": random.integers(1, 5, 30), "Load": gappy}
    assert inputs(screening.screen(table_of(columns))) == {"No. of cycles", "Joint set no", "Load"}


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(2, 60), st.integers(1, 30), st.sampled_from([0, 0.3, 0.9]), st.integers(0, 99))
def test_chance_makes_no_give_away_in_a_small_wide_table(table_of, rows, width, blank, seed):
    random = np.random.default_rng(seed)
    x = np.where(random.random((width + 1, rows)) < blank, np.nan, random.lognormal(size=(width + 1, rows)))
    table = with_target(table_of({f"x{i}": values for i, values in enumerate(x)}), "x0")
    assert not [f for f in screening.findings(table) if f.topic is Topic.GIVE_AWAY]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.sampled_from([1, 7, 20, 150]), st.lists(st.integers(0, 9), min_size=2, max_size=7), st.integers(0, 99)
)
def test_screening_survives_degenerate_columns_and_changes_no_value(table_of, rows, kinds, seed):
    random = np.random.default_rng(seed)
    base = random.normal(size=rows)
    shapes = [base, -base, base * 1e-30, np.exp(9 * base), base.round(), base > 1.5, base + 5e9]
    shapes += [np.where(base > 0, np.nan, base), np.where(base > 2, 1e30, 0), random.standard_cauchy(rows)]
    table = table_of({f"x{i}": shapes[kind] * 1.0 for i, kind in enumerate(kinds)})
    screened = with_target(screening.screen(table), "x0")
    for column in table.columns:
        assert screened.column(column.name).values is column.values


def test_a_calculated_target_loses_its_ingredients(table_of):
    a, b, c, _ = drive().values()
    table = table_of({"UCS (MPa)": a, "BTS (MPa)": b, "Is50 (MPa)": c})
    assert inputs(with_target(edits.add_derived(table, "BI", "UCS / BTS"), "BI")) == {"Is50"}
    typed = table_of({"UCS (MPa)": a, "BTS (MPa)": b, "Is50 (MPa)": c, "BI": (a / b).round(1)})
    assert inputs(with_target(typed, "BI")) == {"Is50"}
    assert inputs(with_target(typed, "UCS")) == {"BTS", "Is50"}


def test_changing_the_target_restores_inputs_and_an_overruling_lasts(table_of):
    columns = drive()
    table = with_target(table_of(columns | {"leak": columns["y"] / columns["b"]}), "y")
    assert inputs(with_target(table, "a")) == {"b", "c", "y", "leak"}
    overruled = edits.set_role(table, "leak", Role.GROUND)
    assert inputs(with_target(overruled, "y")) == {"a", "b", "c", "leak"}
    assert "gives away y" in overruled.history[-1]


def test_a_target_of_words_is_refused(table_of):
    with pytest.raises(UserError, match="must be a number"):
        with_target(table_of({"Rock": ["a", "b"]}), "Rock")


def test_constants_and_serial_numbers_are_set_aside(table_of):
    count = np.arange(1.0, 41)
    columns = {"n": count, "shuffled": np.random.default_rng(0).permutation(count), "RMR": count + 30}
    columns |= {"Cover (m)": count, "same": np.ones(40), "none": np.full(40, np.nan), "grade": count % 4}
    assert inputs(screening.screen(table_of(columns))) == {"RMR", "Cover", "grade"}


def test_outliers_and_duplicates_are_flagged_and_kept(table_of):
    table = screening.screen(table_of({"No": range(9), "x": [5, 6, 7, 8, 6.5, 7.5, 5.5, 6, 40]}))
    found = {f.topic: f.positions.tolist() for f in screening.findings(table)}
    assert found == {Topic.SERIAL: [], Topic.DUPLICATES: [7], Topic.OUTLIERS: [8]}
    assert not table.excluded.any()
    assert screening.screen(table).notes == table.notes
    assert "row 10" in table.notes[-1].message


def test_one_material_at_several_loads_becomes_a_group(table_of):
    random = np.random.default_rng(0)
    columns = {name: np.repeat(random.uniform(1, 50, 12), 4) for name in ("D10 (mm)", "D60 (mm)", "Hardness")}
    load = np.tile([0.1, 0.4, 1.0, 3.0], 12)
    columns |= {
        "Normal stress (MPa)": load,
        "Shear strength (MPa)": load**0.9 * random.lognormal(0, 0.03, 48),
    }
    table = with_target(table_of(columns), "Shear strength")
    assert table.with_role(Role.GROUP)[0].values.tolist() == np.repeat(range(12), 4).tolist()
    assert "Normal stress" in inputs(table)
    assert any("differ only in Normal stress" in note.message for note in table.notes)
    declined = edits.set_role(table, "Material", Role.IGNORE)
    assert not with_target(declined, "Shear strength").with_role(Role.GROUP)


def test_a_designed_grid_is_not_taken_for_materials(table_of):
    grid = np.indices((6, 6, 3, 3)).reshape(4, -1) * 2.5
    columns = dict(zip("abcd", grid, strict=True)) | {"y": np.random.default_rng(0).normal(size=324)}
    assert not with_target(table_of(columns), "y").with_role(Role.GROUP)


@pytest.mark.parametrize("file", ["TBM data.xlsx", "TBM data.csv"])
def test_guangzhou_keeps_its_five_measured_inputs(shared, file):
    table = with_target(import_table(shared / "data/tbm-epb-guangzhou-yan" / file), "AR")
    assert {c.name for c in table.columns if "gives away" in c.reason} == {"PR", "SE", "FPI", "TPI"}
    assert len(inputs(table)) == 5
    assert "CRS" in inputs(table)


def test_yinsong_keeps_thrust_torque_and_speed(shared):
    table = with_target(import_table(shared / "data/tbm-yinsong-cycles/d10_eigStable.csv"), "Pr")
    assert inputs(table) >= {"Total F", "Total T", "RPM"}
    assert not inputs(table) & {"p", "Fpi", "Tpi", "V-m", "V0-m", "V/N-m", "P*V/N", "workP", "dz", "Fpi-min"}


def test_the_blast_number_is_not_an_input(shared):
    table = import_table(shared / "data/blast-flyrock/Dataset.csv")
    assert [c.is_input for c in table.columns] == [False, *[True] * 6, False]


@pytest.mark.parametrize("name", ["ucs224", "guangzhou", "queens", "concrete", "tvz", "soilcc", "flyrock"])
def test_clean_tables_lose_nothing(shared, name):
    table = import_table(shared / f"data/tables/{name}.csv")
    last = [c for c in table.columns if not screening.is_material(c)][-1]
    assert not [c.name for c in with_target(table, last.name).columns if "gives away" in c.reason]
