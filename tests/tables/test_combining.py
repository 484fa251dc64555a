import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.data import combining, edits, screening
from engine.data.table import Role
from engine.errors import UserError

NAN = np.nan


def cells(table, name):
    column = table.column(name)
    return [column.text(value) for value in column.values]


def test_next_weeks_log_is_appended_by_name_unit_and_level(table_of):
    log = table_of(
        {"UCS (MPa)": [100, 60], "BTS (MPa)": [5, 5], "Rock": ["Granite", "Tuff"], "RMR": [50, 60]}
    )
    log = edits.add_derived(screening.screen(log), "BI", "UCS / BTS")
    week = table_of({"Rock": ["tuff", "Basalt"], "UCS (kPa)": [6e4, 8e4], "BTS (MPa)": [5, 8], "CAI": [1, 2]})
    combined = combining.append(log, week)
    assert cells(combined.table, "Rock") == ["Granite", "Tuff", "Tuff", "Basalt"]
    assert cells(combined.table, "BI") == ["20", "12", "12", "10"]
    assert cells(combined.table, "CAI") == ["", "", "1", "2"]
    assert combined.table.rows.tolist() == [2, 3, 4, 5]
    assert combined.table.column("BTS").is_input  # no longer constant
    assert "Blank in the new rows: RMR" in combined.table.history[-1]
    skipping = combining.append(log, week, skip_repeats=True)
    assert len(skipping.table) == len(log) + 1
    assert "not added again: 1 row" in skipping.summary


@settings(max_examples=30, derandomize=True, deadline=None)
@given(
    st.lists(st.integers(0, 8), min_size=1, max_size=30),
    st.lists(st.integers(0, 8), max_size=20),
    st.booleans(),
)
def test_a_join_agrees_with_pandas(table_of, keys, other_keys, average):
    random = np.random.default_rng(0)
    other_keys = [keys[0], *other_keys]
    left = pd.DataFrame({"Ring": keys, "a": random.normal(size=len(keys))})
    right = pd.DataFrame({"Ring": other_keys, "b": random.normal(size=len(other_keys))})
    combined = combining.join(
        table_of(left.to_dict("list")), table_of(right.to_dict("list")), "Ring", "Ring", average
    )
    left = left.groupby("Ring", sort=False).mean().reset_index() if average else left
    expected = left.merge(right.groupby("Ring").mean(), "left", "Ring")
    np.testing.assert_allclose(
        np.column_stack([c.values for c in combined.table.columns]), expected, atol=1e-12
    )
    assert f"{expected.b.count()} of {len(expected)} row" in combined.summary


def test_keys_match_as_text_or_numbers_and_blanks_never_match(table_of):
    log = table_of({"Panel": [7, 8, NAN, 7], "x": [1, 2, 3, 4]})
    geology = table_of(
        {"Panel": ["7", "7", "7", "", "8a"], "Rock": ["A", "B", "B", "C", "D"], "x": [1, 2, 6, 0, 0]}
    )
    combined = combining.join(log, geology, "Panel", "Panel")
    assert cells(combined.table, "Rock") == ["B", "", "", "B"]
    assert cells(combined.table, "x 2") == ["3", "", "", "3"]
    assert combined.table.column("Panel").role is Role.CHAINAGE
    assert "Not used: 2 of its 5 rows" in combined.summary


def test_tables_with_nothing_in_common_are_refused(table_of):
    one, other = table_of({"a": [1, 2]}), table_of({"b": [3, 4], "c": [5, 6]})
    with pytest.raises(UserError, match="none of this table's columns"):
        combining.append(one, other)
    with pytest.raises(UserError, match="check the keys"):
        combining.join(one, other, "a", "b")
    with pytest.raises(UserError, match="No row lies within"):
        combining.assign(one, other, "a", "b", reach=0.5)


def test_lab_results_go_to_the_stretch_around_them(table_of):
    log = table_of({"Chainage (m)": [0, 90, 140, 160, 260, 900]})
    lab = table_of({"Chainage (km)": [0.1, 0.1, 0.2], "BTS (MPa)": [6, 8, 9], "UCS (MPa)": [NAN, NAN, 80]})
    combined = combining.assign(log, lab, "Chainage", "Chainage")
    assert cells(combined.table, "BTS") == ["7", "7", "7", "9", "9", ""]
    assert cells(combined.table, "UCS") == ["", "", "80", "80", "80", ""]
    assert "within 100 m: 5 of 6 rows matched" in combined.summary


def test_stretches_apply_within_their_own_borehole(table_of):
    tests = table_of({"Hole": ["A", "A", "A", "B", "C"], "Depth (m)": [1, 2, 9, 1, 1]})
    cores = table_of(
        {"Hole": ["a", "a", "B"], "Top (m)": [0, 2, 0], "Base (m)": [2, 4, 3], "RQD": [40, 70, 90]}
    )
    combined = combining.assign(tests, cores, "Depth", "Top", other_end="Base", within=("Hole", "Hole"))
    assert cells(combined.table, "RQD") == ["40", "70", "", "90", ""]


def test_nearest_results_agree_with_pandas(table_of):
    random = np.random.default_rng(0)
    left = pd.DataFrame({"at": np.sort(random.uniform(-500, 500, 300))})
    right = pd.DataFrame({"at": np.sort(random.uniform(-500, 500, 25)), "v": random.normal(size=25)})
    combined = combining.assign(
        table_of(left.to_dict("list")), table_of(right.to_dict("list")), "at", "at", 15
    )
    expected = pd.merge_asof(left, right, on="at", direction="nearest", tolerance=15.0)
    np.testing.assert_allclose(combined.table.column("v").values, expected.v)
