from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.data.import_settings import ImportSettings
from engine.data.importing import import_table
from engine.errors import UserError
from engine.tunnel import alignment, sheets, statements, typed
from engine.tunnel.drive import ErrorModel
from engine.tunnel.geology import geology
from engine.tunnel.profile import read_profile
from engine.tunnel.ranges import Range, parse_percent, parse_range, parse_share
from tests.tunnel.drives import run, table


def hours(found):
    return found.shown.schedule.boring_hours[1]


@pytest.mark.parametrize(
    "columns",
    [
        {"Chainage": [0, 300, 900], "UCS": [50, 150, 100]},
        {"Chainage": [5900, 5600, 5000], "UCS": [50, 150, 100]},
        {"From": [0, 300], "To": [300, 900], "UCS": [50, 150]},
        {"From": [5900, 5600], "To": [5600, 5000], "UCS": [50, 150]},
        {"From": [5600, 5000], "To": [5900, 5600], "UCS": [50, 150]},
    ],
)
def test_a_profile_has_ends_or_stations_and_may_descend(exact, columns):
    found = run(exact, table(**columns))
    assert hours(found) == pytest.approx(100 + 600)
    assert found.shown.schedule.days_to(np.array([300]))[1] == pytest.approx(200 / 24)


def test_chainage_and_inputs_are_converted(exact, tmp_path):
    (tmp_path / "ahead.csv").write_text("From (km),To (km),UCS (kPa)\n1.0,1.3,50000\n1.3,1.9,150000\n")
    assert hours(run(exact, import_table(tmp_path / "ahead.csv"))) == pytest.approx(700)


def test_a_profile_with_measured_rates_says_how_the_forecast_did(exact):
    ahead = table(From=[0, 600], To=[600, 900], UCS=[100, 100], PR=[1.5, float("nan")])
    assert statements.against_the_log(run(exact, ahead)) == (
        "At the measured rates the logged part took 400 hours where 300 were expected. "
        "The forecast was 25.0% too quick."
    )


def test_rows_at_one_chainage_share_their_stretch(exact):
    found = run(exact, table(Chainage=[0, 0, 600], UCS=[50, 150, 100]))
    assert hours(found) == pytest.approx(300 / 3 + 300 / 1)
    assert [words for words in statements.warnings(found) if "utilisation" not in words] == []


def test_an_overlap_is_named_and_bored_once(exact):
    found = run(exact, table(From=[0, 400], To=[600, 1000], UCS=[100, 150]))
    assert hours(found) == pytest.approx(400 / 2 + (100 / 2 + 100 / 1) + 400)
    assert "overlap at 400 to 600 m (200 m)" in statements.warnings(found)[0]


def test_a_gap_is_named_and_never_filled_from_one_row(exact):
    chainage = [0, 10, 20, 30, 1900, 1910, 1920]
    soft, hard = (table(Chainage=chainage, UCS=[100, 100, 100, ucs, 100, 100, 100]) for ucs in (50, 150))
    found = run(exact, soft)
    assert "30 to 1,900 m (1,870 m)" in statements.warnings(found)[0]
    assert hours(run(exact, soft, leave_out_gaps=True)) == pytest.approx(50 / 2 + 10 / 3)
    assert hours(run(exact, hard)) - hours(found) == pytest.approx(10 / 1 - 10 / 3)
    assert hours(found) == pytest.approx(1860 * np.mean(1 / exact.samples.y) + 50 / 2 + 10 / 3, 0.02)
    assert np.ptp(found.shown.schedule.boring_hours) > 0.05 * hours(found)


def test_rows_without_a_chainage_or_values_are_named(exact):
    profile = table(From=[0, np.nan, 100, 200], To=[100, 50, 200, 300], UCS=[100, 100, np.nan, 100])
    found = run(exact, profile, leave_out_gaps=True)
    assert hours(found) == pytest.approx(100)
    said = " ".join(statements.warnings(found))
    assert "chainage: row 3" in said and "no values in row 4" in said and "100 to 200 m" in said


def test_ground_outside_the_log_is_marked_with_its_share(exact):
    found = run(exact, table(From=[0, 750], To=[750, 1000], UCS=[100, 260]))
    assert found.shown.stretches.outside_share == 0.25
    assert "above the highest seen" in found.shown.stretches.reasons[1]
    # The equation gives −1.2 m/h there.
    assert hours(found) == pytest.approx(375 + 250 / (exact.samples.y.min() / 2))
    assert "impossibly low" in statements.warnings(found)[1]


@pytest.mark.parametrize(
    "columns",
    [
        {"UCS_min": [80], "UCS": [100], "UCS_max": [120]},
        {"Min_UCS": [80], "UCS_likely": [100], "Max_UCS": [120]},
        {"UCS_min": [80], "UCS_max": [120]},
        {"UCS": ["80-120"]},
        {"UCS": ["80 / 100 / 120"]},
    ],
)
def test_ranges_may_be_written_in_several_ways(exact, columns):
    profile = read_profile(table(From=[0], To=[10], **columns), exact.samples)
    assert (profile.low[0, 0], profile.inputs[0].values[0], profile.high[0, 0]) == (80, 100, 120)


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"UCS": [100, 100]}, 'needs columns "From" and "To"'),
        ({"Ring": [1, 2], "UCS": [100, 100]}, 'needs columns "From" and "To"'),
        ({"Chainage": [5, 5], "UCS": [100, 100]}, "no length"),
        ({"From": [0], "To": [0], "UCS": [100]}, "no length"),
        ({"From": [0], "To": [10], "RQD": [100]}, "UCS"),
        ({"From": [0], "To": [10], "UCS": ["hard"]}, "row 2"),
        ({"From": [0], "To": [1e9], "UCS": [100]}, "km long"),
        ({"From": [0], "To": [10], "UCS_min": [120], "UCS": [100], "UCS_max": [130]}, "row 2"),
    ],
)
def test_a_profile_that_cannot_be_used_says_why(exact, columns, words):
    with pytest.raises(UserError, match=words):
        run(exact, table(**columns))


def test_typed_cells_go_to_a_profile_and_back(exact):
    cells = [["0", "250", "80 / 100 / 140", "III"], ["250", "400", "150", ""]]
    profile = read_profile(typed.table_of(typed.columns_to_type(exact.samples, None), cells), exact.samples)
    assert typed.cells_of(profile, typed.columns_to_type(exact.samples, profile)) == cells
    with pytest.raises(UserError, match='Row 1, UCS: "lots"'):
        typed.table_of(typed.columns_to_type(exact.samples, None), [["0", "1", "lots", ""]])


def test_shares_are_fractions_or_percentages():
    assert (
        parse_share("0.35")
        == parse_share("35")
        == parse_share("35%")
        == parse_percent("0,35")
        == Range.exactly(0.35)
    )
    assert parse_share("30-40") == parse_percent("30/35/40 %") == Range(0.3, 0.35, 0.4)
    assert (parse_share("1").likely, parse_percent("1").likely) == (1, 0.01)
    assert parse_range("-10 - -4") == Range(-10, -7, -4)
    with pytest.raises(UserError, match="from least"):
        parse_range("40/30")


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(1, 12)), min_size=1, max_size=8))
def test_rows_share_out_exactly_the_ground_that_they_cover(rows):
    starts, lengths = np.array(rows, float).T
    along = alignment.between(starts, starts + lengths)
    metres = [[i for i, (start, length) in enumerate(rows) if start <= m < start + length] for m in range(42)]
    assert along.shares == pytest.approx(
        [sum(1 / len(own) for own in metres if i in own) for i in range(len(rows))]
    )
    for middle, row in zip(along.chainage(along.edges[:-1] + 0.5), along.leading_rows(), strict=True):
        assert row in (metres[int(middle)] or [-1])


def test_yinsongs_gap_is_found_and_queens_has_none(shared, exact):
    yinsong = import_table(shared / "data/tbm-yinsong-cycles/d10_eigStable.csv")
    log = yinsong.with_column(replace(yinsong.column("RPM"), name="UCS", unit="", header=""))
    along = read_profile(log, exact.samples).along
    assert along.direction == -1 and along.named(along.gap_ends).startswith("62,466 to 60,596 m (1,870 m)")
    queens = import_table(shared / "data/tbm-queens-yagiz/TBM_Performance.xlsx")
    along = read_profile(queens, exact.samples).along
    assert (along.length, along.gaps.any()) == (7654 - 269, False)


def test_a_comma_in_a_range_is_never_guessed_to_mark_decimals(exact, tmp_path):
    (path := tmp_path / "ahead.csv").write_text("From;To;UCS (kPa)\n0;600;80,000-120,000\n600;900;95,500\n")

    def ucs(mark):
        ahead = import_table(path, settings=ImportSettings(keep_ranges=True, decimal_mark=mark))
        return read_profile(ahead, exact.samples).inputs[0].values

    assert ucs(".") == pytest.approx([100, 95.5])
    assert ucs(",") == pytest.approx([0.1, 0.0955])
    with pytest.raises(UserError, match='UCS in the profile: "80,000" could be 80000 or 80;'):
        ucs("")
    assert parse_range("2,5-3,5") == Range(2.5, 3, 3.5)


@pytest.mark.parametrize(("rate", "verdict"), [(1.9, "held"), (1.5, "missed")])
def test_a_backtest_says_whether_its_band_held_and_is_dated(exact, rate, verdict):
    found = run(exact, table(From=[0], To=[600], UCS=[100], PR=[rate]), ErrorModel(shared=0.1))
    assert statements.against_the_log(found).endswith(f"hours) {verdict}.")
    assert found.shown.measured.days[1] == pytest.approx(600 / rate / 0.5 / 24)


def test_the_input_that_is_outside_the_log_is_named(exact):
    found = run(exact, table(From=[0, 700, 900], To=[700, 900, 1000], UCS=[100, 170, 20]))
    assert statements.outside(found).startswith(
        "30% of the length is outside what the model has seen, above all in UCS: down to 20 MPa and up to 170 MPa"
    )
    assert [field.values[0] for field in sheets.unseen(found).fields[:2]] == ["UCS", pytest.approx(30)]
    assert list(sheets.by_stretch(found).fields[-1].values) == ["", "UCS", "UCS"]


def test_a_rock_keeps_its_colour_where_the_profile_lacks_others(exact):
    rocks = table(From=[0, 1, 2], To=[1, 2, 3], UCS=[100] * 3, Rock=["Gneiss", "Granite", "Schist"])
    assert geology(run(exact, rocks.take(np.array([1, 2]))), "Rock").series == (1, 2)
