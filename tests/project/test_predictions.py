import csv
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from engine import study
from engine.cli.dispatch import dispatch
from engine.data.table import Column, Kind, Table
from engine.errors import Cancelled, UserError
from engine.prediction import sheets
from engine.prediction.batch import predict_table, unmeasured
from engine.prediction.case import Cases
from engine.prediction.envelope import Envelope, envelope
from engine.prediction.estimates import Estimates
from engine.project import file
from engine.recipe import ModelChoice, Recipe
from engine.samples import matrix
from main import COMMANDS
from tests.project import make_version_1
from tests.project.simulated import INPUTS, drive_log

AHEAD = drive_log(15, seed=2)
X = matrix([AHEAD.column(name) for name in INPUTS])


def only(*names):
    return Table.of(*map(AHEAD.column, names))


@given(
    order=st.permutations(range(4)),
    stress=st.sampled_from([("GPa", 1e-3), ("kPa", 1e3), ("psi", 145.03773773), ("N/mm2", 1)]),
    key=st.sampled_from(["linear", "cart", "knn"]),
)
def test_shuffled_columns_and_other_units_give_the_same_predictions(project, order, stress, key):
    result, (unit, factor) = project.study.result, stress
    ucs, bts, vp, rock = only("UCS", "BTS", "Vp", "Rock").columns
    columns = (
        replace(ucs, name="Compressive strength", unit=unit, values=ucs.values * factor),
        replace(bts, name="bts"),
        replace(vp, unit="km/s", values=vp.values / 1000),
        replace(rock, levels=rock.levels[::-1], values=2 - rock.values),
    )
    batch = predict_table(result, Table.of(*(columns[i] for i in order)), key)
    np.testing.assert_allclose(batch.estimates.predicted, result.model(key).predict(X), rtol=1e-8)
    assert '"Vp" was converted from km/s to m/s.' in batch.remarks
    assert any('"BI" was calculated' in remark for remark in batch.remarks)


def test_a_converted_value_on_a_split_falls_on_the_same_side_in_every_model():
    """Trees and rules cut at measured values, where a conversion's last digit would decide."""
    project = file.load(make_version_1.FOLDER / "project.rockcast")
    result, table = project.study.result, project.table
    converted = [
        replace(table.column(name), unit=unit, values=table.column(name).values / 1000)
        for name, unit in (("Vp", "km/s"), ("BTS", "GPa"), ("UCS", "GPa"))
    ]
    for model in result.fitted:
        batch = predict_table(result, Table.of(table.column("Rock"), *converted), model.key)
        np.testing.assert_allclose(
            batch.estimates.predicted, model.predict(result.samples.x), 1e-9, 0, True, model.key
        )


def test_a_missing_column_or_a_wrong_unit_is_named(result):
    with pytest.raises(UserError, match="Vp"):
        predict_table(result, only("UCS", "BTS", "Rock"))
    with pytest.raises(UserError, match=r"UCS.*kN"):
        predict_table(result, AHEAD.with_column(replace(AHEAD.column("UCS"), unit="kN")))


def test_the_measured_target_never_stands_in_for_a_missing_input(result):
    inputs = [replace(c, quantity="penetration-rate") if c.name == "Vp" else c for c in result.samples.inputs]
    result = replace(result, samples=replace(result.samples, inputs=tuple(inputs)))
    with pytest.raises(UserError, match='no column for "Vp'):
        predict_table(result, only("UCS", "BTS", "Rock", "PR"))


def test_no_row_is_dropped_and_each_doubtful_one_says_why(result):
    nan = np.nan
    table = Table.of(
        Column("UCS", np.array([120, nan, 900, 120, 120]), unit="MPa"),
        Column("BTS", np.array([10, nan, 10, 10, 10]), unit="MPa"),
        Column("Vp", np.array([4200, nan, 4200, nan, 4200]), unit="m/s"),
        Column("Rock", np.array([0, nan, 0, 0, 1]), Kind.CATEGORY, levels=("gneiss", "chalk")),
    )
    found = predict_table(result, table, "linear").estimates
    assert (
        np.isnan([found.predicted, found.lower, found.upper]).tolist()
        == [[False, True, False, False, False]] * 3
    )
    assert found.outside.tolist() == [False, True, True, True, True]
    for note, words in zip(
        found.notes[1:], ("every input is blank", "UCS 900", "Vp is blank", "chalk"), strict=True
    ):
        assert words in note


def test_only_rows_that_the_model_never_saw_are_scored(project, result):
    pairs = zip(project.table.columns, AHEAD.columns, strict=True)
    both = Table.of(*(replace(old, values=np.append(old.values, new.values)) for old, new in pairs))
    both = both.with_column(replace(both.column("PR"), unit="mm/min", values=both.column("PR").values / 0.06))
    batch = predict_table(result, both, "linear")
    measured, predicted = AHEAD.column("PR").values, result.model("linear").predict(X)
    assert batch.scored.tolist() == [False] * 60 + [True] * 15
    assert batch.scores["rmse"] == pytest.approx(metrics.root_mean_squared_error(measured, predicted))
    assert batch.scores["r2"] == pytest.approx(metrics.r2_score(measured, predicted))
    assert "15 new measured rows" in batch.summary and "60 rows" in batch.summary


def test_the_tables_own_blank_rows_keep_their_numbers(project, result):
    rate = project.table.column("PR")
    table = project.table.with_column(
        replace(rate, values=np.where(np.arange(60) % 20 == 7, np.nan, rate.values))
    )
    batch = predict_table(result, table.take(unmeasured(table, result)))
    assert sheets.batch_sheet(batch).fields[0].values.tolist() == [9, 29, 49]
    assert batch.scores is None


def test_a_calculated_input_follows_the_others(result):
    cases = Cases(result.samples)
    assert cases.completed(np.array([[150.0, 10, 4000, 0, 99]]))[0, 4] == 15
    assert cases.estimate(result.model(), cases.typical()[None]).notes == ("",)
    assert envelope(cases, result.model(), cases.typical()) is None


def test_the_envelope_of_a_frictional_material_has_its_angle(pool):
    generator = np.random.default_rng(0)
    normal = generator.uniform(100, 2000, 40)
    table = Table.of(
        Column("D50", generator.uniform(5, 50, 40), unit="mm"),
        Column("σn", normal, unit="kPa", quantity="normal-stress"),
        Column(
            "τ",
            normal / 1000 * np.tan(np.radians(40)) + generator.normal(0, 1e-4, 40),
            unit="MPa",
            quantity="shear-strength",
        ),
    )
    result = study.run(table, Recipe("τ", ("D50", "σn"), (ModelChoice("linear"),)), pool=pool)
    found = envelope(Cases(result.samples), result.model(), np.array([20.0, 2500]))
    angle, lower, upper = found.angles
    np.testing.assert_allclose(angle, 40, atol=0.05)
    assert (lower < angle).all() and (angle < upper).all()
    assert found.stress.values[found.typed] == 2500
    assert found.strength.outside[found.typed]


@pytest.mark.parametrize(
    ("strengths", "where"),
    [
        ([0, 1.2, 2.2, 3.1, 4, 4.8], ""),
        ([0, 0, 1, 3, 4, 5], "below 3.0 MPa: the strength collapses"),
        ([0.2, 1, 2, 1.5, 4, 5], "from 2.0 to 4.0 MPa: the strength falls"),
        ([0.2, 1, 2, 3, 4, 3], "above 4.0 MPa: the strength falls"),
    ],
)
def test_an_envelope_says_where_it_fails(strengths, where):
    stress, strength = Column("σn", np.arange(6.0), unit="MPa"), np.array(strengths, float)
    warning = Envelope(stress, None, stress, Estimates(strength, strength, strength, (), 0.9), None).warning
    assert where in warning and bool(warning) == bool(where)


def test_the_windows_workbook_has_the_answer_beside_the_name(result, tmp_path):
    names = Column("Core", np.arange(15.0), Kind.CATEGORY, levels=tuple(f"C{n}" for n in range(15)))
    batch = predict_table(result, only("UCS", "BTS", "Vp", "Rock").with_column(names), "linear", 0.8)
    sheets.save(batch, tmp_path / "out.xlsx")
    header, first, *_ = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert header[:5] == ("Row", "Core", "Predicted PR (m/h)", "Lower, 80% (m/h)", "Upper, 80% (m/h)")
    assert header[-4:] == ("UCS (MPa)", "BTS (MPa)", "Vp (m/s)", "Rock")
    assert first[1:3] == ("C0", pytest.approx(result.model("linear").predict(X)[0]))


def test_a_cancelled_csv_file_is_not_written(result, tmp_path):
    def cancel(share, message):
        raise Cancelled

    with pytest.raises(Cancelled):
        sheets.save(predict_table(result, AHEAD), tmp_path / "out.csv", cancel)
    assert not list(tmp_path.iterdir())


def predict(*arguments):
    return dispatch(["predict", *map(str, arguments)], COMMANDS, "")


@pytest.fixture
def rows(tmp_path):
    lines = [
        "Hole,rock,Vp (km/s),BTS (MPa),UCS (GPa),lower",
        "=cmd(),gneiss,4.2,10,0.12,a",
        "B2,gneiss,4.2,10,0.9,b",
    ]
    (tmp_path / "rows.csv").write_text("\n".join(lines), "utf-8")
    return tmp_path / "rows.csv"


def test_the_command_writes_the_inputs_columns_then_the_predictions(result, saved, rows, tmp_path):
    assert predict(saved, rows, "--out", tmp_path / "out.csv", "--model", "linear", "--level", 0.8) == 0
    header, first, second = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert header[:6] == ["Hole", "rock", "Vp (km/s)", "BTS (MPa)", "UCS (GPa)", "lower (input)"]
    assert header[6:] == ["prediction", "lower", "upper", "outside_range", "note"]
    x, model = np.array([[120, 10, 4200, 0, 12.0]]), result.model("linear")
    expected = np.ravel([model.predict(x), *model.intervals.bounds(x, model.predict(x), 0.8)])
    np.testing.assert_allclose(np.array(first[6:9], float), expected)
    assert (first[0], first[9], second[9]) == ("'=cmd()", "False", "True")

    assert predict(saved, rows, "--out", tmp_path / "out.xlsx") == 0
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=cmd()", "s")


def test_the_commands_output_lines_up_with_its_input(saved, rows, tmp_path):
    full = "gneiss,120,10,4200"
    lines = ["Hole,Rock,UCS,BTS,Vp", "A,,,,", f"B,{full}", ",,,,", f"C,{full}", f"C,{full}", "D,,,,"]
    rows.write_text("\n".join(lines))
    assert predict(saved, rows, "--out", tmp_path / "out.csv") == 0
    written = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [row["Hole"] for row in written] == ["A", "B", "", "C", "C", "D"]
    assert [row["note"].startswith("Not predicted") for row in written] == [1, 0, 1, 0, 0, 1]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--out", "out.txt"], ".csv or .xlsx"),
        (["--out", "rows.csv"], "overwrite"),
        (["--out", "nowhere/out.csv"], "folder does not exist"),
        (["--out", "out.csv", "--model", "svm"], "linear, cart, knn"),
        (["--out", "out.csv", "--level", "90"], "between 0 and 1"),
        (["--out", "out.csv", "--study", "other"], "PR study 1"),
    ],
)
def test_a_mistake_is_one_line_and_exit_code_2(saved, rows, options, words, capsys, monkeypatch):
    monkeypatch.chdir(rows.parent)
    assert predict(saved, rows, *options) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert words in line
    assert not (rows.parent / "out.csv").exists()
