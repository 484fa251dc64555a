from dataclasses import replace

import numpy as np
import pytest

from engine.data import derived, edits, filtering, matching
from engine.data.table import Column, Kind, Role
from engine.errors import UserError


@pytest.fixture
def lab(table_of):
    return table_of({"UCS (MPa)": [100, 60, 90], "BTS (MPa)": [10, 5, 0], "Rock": ["Granite", "Tuff", ""]})


def test_columns_match_by_meaning_in_any_order_and_unit(lab, table_of):
    new = table_of(
        {"rock": ["TUFF ", "Basalt"], "bts (kPa)": [8000, 4000], "Compressive strength (GPa)": [0.08, 0.1]}
    )
    ucs, bts, rock, bi = matching.match(new, edits.add_derived(lab, "BI", "ucs / bts").columns)
    np.testing.assert_allclose([ucs.values, bts.values, bi.values], [[80, 100], [8, 4], [10, 25]])
    assert (rock.levels, rock.values.tolist()) == (("Granite", "Tuff", "Basalt"), [1, 2])


def test_a_derived_input_is_recomputed_in_its_own_units_without_its_ingredients_being_wanted(lab, table_of):
    wanted = edits.add_derived(lab, "Root", "sqrt(UCS)").column("Root")
    assert matching.match(table_of({"σc (kPa)": [49_000]}), [wanted])[0].values == pytest.approx([7])


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"BTS (MPa)": [1]}, r'no column for "UCS \(MPa\)"'),
        ({"UCS (kN)": [1]}, "kN.*MPa"),
        ({"UCS (MPa)": ["12", "hard"]}, 'row 3 has "hard"'),
    ],
)
def test_what_cannot_be_matched_is_named(lab, table_of, columns, message):
    with pytest.raises(UserError, match=message):
        matching.match(table_of(columns), lab.columns[:1])


def test_thrust_per_cutter_is_not_total_thrust(table_of):
    with pytest.raises(UserError):
        matching.match(table_of({"Thrust per cutter (kN)": [200]}), table_of({"Thrust (kN)": [9000]}).columns)


def test_weathering_grades_match_across_spellings_and_keep_their_order(table_of):
    table = table_of({"WZ": ["Fresh", "Moderately weathered"]})
    table = table.with_column(replace(table.columns[0], ordered=True))
    assert matching.match(table_of({"Weathering": ["W3", "W1"]}), table.columns)[0].values.tolist() == [1, 0]
    assert matching.match(table_of({"WZ": [3, 1]}), table.columns)[0].values.tolist() == [1, 0]
    edited = edits.set_cell(table, "WZ", 0, "Slightly weathered").columns[0]
    assert edited.levels == ("Fresh", "Slightly weathered", "Moderately weathered")
    assert edited.values.tolist() == [1, 2]


def test_a_correction_is_recorded_and_reaches_derived_columns(lab):
    table = edits.add_derived(edits.add_derived(lab, "BI", "UCS / BTS"), "Twice", "2 * BI")
    assert table.history[0] == "Added BI = [UCS (MPa)] / [BTS (MPa)], blank in 1 row."
    table = edits.set_cell(table, "BTS", 2, "4,5")
    assert table.column("Twice").values.tolist() == [20, 24, 40]
    assert table.history[-1] == 'Changed BTS (MPa) in row 4 from "0" to "4.5".'
    assert lab.column("BTS").values[2] == 0


@pytest.mark.parametrize("text", ["hard", "1,234", "inf", "nan", "1e999", "1.2.3"])
def test_a_cell_that_is_not_plainly_a_number_is_refused(lab, text):
    with pytest.raises(UserError):
        edits.set_cell(lab, "UCS", 0, text)


def test_dates_chainages_and_blanks_can_be_typed(lab):
    table = lab.with_column(Column("Day", np.zeros(3), Kind.DATE, role=Role.IGNORE))
    assert edits.set_cell(table, "Day", 0, "1970-01-03 12:00").column("Day").values[0] == 2.5
    assert edits.set_cell(table, "UCS", 0, "12+345.5").column("UCS").values[0] == 12345.5
    assert edits.set_cell(table, "UCS", 0, "500 kPa").column("UCS").values[0] == pytest.approx(0.5)
    with pytest.raises(UserError, match="cannot be an input"):
        edits.set_role(table, "Day", Role.GROUND)
    assert edits.set_cell(table, "UCS", 0, " ").column("UCS").missing == 1


def test_converting_keeps_derived_values_and_relabelling_keeps_numbers(lab):
    table = edits.add_derived(lab, "BI", "UCS / BTS")
    converted = edits.set_cell(edits.convert_unit(table, "UCS", "kPa"), "BTS", 2, "9")
    np.testing.assert_allclose(converted.column("UCS").values, [1e5, 6e4, 9e4])
    np.testing.assert_allclose(converted.column("BI").values, [10, 12, 10])
    relabelled = edits.set_unit(table, "UCS", "kPa")
    assert (relabelled.column("UCS").values[0], relabelled.column("BI").values[0]) == (100, 10)
    with pytest.raises(UserError, match="different things"):
        edits.convert_unit(table, "UCS", "m")


def test_exclusions_are_recorded_and_cannot_empty_the_table(lab):
    table = edits.set_excluded(lab, np.array([0, 1]), why="as outliers")
    assert table.history == ("Excluded 2 rows as outliers: 2–3.",)
    assert edits.set_excluded(table, np.array([1]), False).excluded.tolist() == [True, False, False]
    with pytest.raises(UserError, match="every row"):
        edits.set_excluded(table, np.array([2]))


def test_the_usual_indices_are_offered_and_right(table_of):
    table = table_of(
        {"UCS (MPa)": [100], "BTS (kPa)": [8000], "D10 (mm)": [2], "D30 (mm)": [6], "D60 (cm)": [1.2]}
        | {"Thrust per cutter (kN)": [200], "PR (m/h)": [2.4], "RPM": [8]}
    )
    values = {
        o.name: derived.define(table, o.name, o.formula, o.unit).values[0] for o in derived.offers(table)
    }
    assert values == pytest.approx({"BI": 12.5, "Cu": 6, "Cc": 1.5, "FPI": 40})
    fpi = derived.offers(table)[-1]
    table = edits.add_derived(edits.set_role(table, "PR", Role.TARGET), fpi.name, fpi.formula)
    assert "formula uses PR" in table.column("FPI").reason


def test_an_index_is_offered_in_the_right_unit_or_not_at_all(table_of):
    table = table_of(
        {"Thrust (kN)": [200], "PR (cm/h)": [240], "RPM": [8], "UCS (psi)": [1000], "BTS (ksf)": [14.4]}
    )
    values = {o.name: derived.define(table, o.name, o.formula).values[0] for o in derived.offers(table)}
    # 240 cm/h is 40 mm/min, or 5 mm/rev; 14.4 ksf is 100 psi.
    assert values == pytest.approx({"BI": 10, "FPI": 40})
    assert derived.offers(table_of({"Thrust (kN)": [200], "PR (m/shift)": [9], "RPM": [8]})) == []


@pytest.mark.parametrize(
    ("name", "formula"), [("", "UCS"), ("ucs", "BTS"), ("x", "Rock * 2"), ("x", "3"), ("x", "RMR")]
)
def test_bad_derived_columns_are_refused(lab, name, formula):
    with pytest.raises(UserError):
        edits.add_derived(lab, name, formula)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("", [0, 1, 2]),
        ("GRAN", [0]),
        ("90", [2]),
        ("ucs >= 90 and bts<10", [2]),
        ("Rock = tuff", [1]),
        ("Rock <> tuff", [0]),
        ("Rock = blank", [2]),
        ("Rock = slate", []),
    ],
)
def test_the_filter_finds_words_and_conditions(lab, text, rows):
    assert np.flatnonzero(filtering.rows_matching(lab, text)).tolist() == rows
