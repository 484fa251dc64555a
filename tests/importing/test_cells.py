from datetime import date, datetime, time, timedelta

import pytest

from engine.data.import_settings import Censored, ColumnSettings
from engine.data.table import Kind, Role
from engine.errors import UserError


@pytest.fixture
def column(read):
    """The table with these cells under `header`, beside a column that proves no decimal mark."""

    def column(header, *cells, workbook=False, **settings):
        rows = [[header, "Load"], *([cell, 7 * n * n + 3] for n, cell in enumerate(cells))]
        return read(rows if workbook else "\n".join(f"{a}\t{b}" for a, b in rows), **settings)

    return column


def texts(table):
    return [table.columns[0].text(value) for value in table.columns[0].values]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,5", "2,435", "3"], ["1.5", "2.435", "3"]),
        (["1,234.5", "2,435", "3"], ["1234.5", "2435", "3"]),
        (["1.234,5", "2.435", "3"], ["1234.5", "2435", "3"]),
        (["1 234,5", "2\xa0435", "1'000"], ["1234.5", "2435", "1000"]),
        (["1,234,567", "12,34,567", "2,435"], ["1234567", "1234567", "2435"]),
        (["0,125", "2,435"], ["0.125", "2.435"]),
        (["2.435", "1.906"], ["2.435", "1.906"]),
        (["987", "1,204", "850"], ["987", "1204", "850"]),
        (["1.5", "2,5"], ["1.5", "2.5"]),
        (["−1.5", "(2.5)", "3.5-", "+4", "１２"], ["-1.5", "-2.5", "-3.5", "4", "12"]),
        (["1,5E-3", "2e2", "3 x 10^2"], ["0.0015", "200", "300"]),
        (["'12", " 13 ", "14*", "~15", "16 ± 2"], ["12", "13", "14", "15", "16"]),
        (["12+300", "K12+345.5", "0+005", "DK1+000,25"], ["12300", "12345.5", "5", "1000.25"]),
        (["12+34.5", "13+00"], ["1234.5", "1300"]),
    ],
)
def test_numbers_as_they_are_typed(cells, values, column):
    table = column("x", *cells)
    assert (table.columns[0].kind, texts(table)) == (Kind.NUMBER, values)


@pytest.mark.parametrize(
    "mark",
    [
        "n/a",
        "NT",
        "-",
        "not tested",
        "N.D.",
        "None",
        "***",
        "#DIV/0!",
        "inf",
        "1e999",
        "9.9E37",
        "-9999",
        "broke",
    ],
)
def test_a_mark_leaves_a_blank_and_its_address(mark, column, notes):
    table = column("x", "1.5", "2.5", mark, "3.5")
    assert texts(table) == ["1.5", "2.5", "", "3.5"]
    assert '"x", A4:' in notes(table)


def test_an_ambiguous_column_asks_and_takes_the_answer(column):
    with pytest.raises(UserError, match=r'"5,865" \(A2\) could be 5865 or 5.865.*--decimal-mark comma'):
        column("Vp", "5,865", "4,900")
    assert texts(column("Vp", "5,865", "4,900", decimal_mark=".")) == ["5865", "4900"]
    assert texts(column("Vp", "5,865", "4,900", columns=(ColumnSettings("Vp", decimal_mark=","),))) == [
        "5.865",
        "4.9",
    ]


def test_one_answer_holds_for_the_whole_of_a_long_column(column, notes):
    cells = [f"{n:,}" for n in range(1001, 1601)]
    table = column("x", *cells, decimal_mark=".")
    assert table.columns[0].values.tolist() == list(range(1001, 1601))
    assert "A2:A601: the comma was read as grouping" in notes(table)
    assert column("x", *cells, decimal_mark=",").columns[0].values[-1] == 1.6


def test_the_other_columns_settle_a_doubt_only_when_they_agree(read):
    assert texts(read("Vp;n\n5.865;0,28\n4.900;0,21\n")) == ["5865", "4900"]
    assert texts(read("Vp;n\n5,865;0,28\n4,900;0,21\n")) == ["5.865", "4.9"]
    for doubtful in ("Vp;n;e\n5,865;0,28;1.5\n4,900;0,21;1.6\n", "Vp;n\n5.865;1\n4.900;2\n"):
        with pytest.raises(UserError, match="could be"):
            read(doubtful)


def test_stored_numbers_show_the_size_of_those_typed_as_text(column, notes):
    assert texts(column("x", 8.1, 7.2, "9,375", workbook=True))[2] == "9.375"
    table = column("x", 8100, 7200, "9,375", workbook=True)
    assert texts(table)[2] == "9375"
    assert "A4: stored as text" in notes(table)


@pytest.mark.parametrize(
    ("censored", "values"),
    [(Censored.LIMIT, ["0.1", "250"]), (Censored.HALF, ["0.05", "250"]), (Censored.BLANK, ["", ""])],
)
def test_results_beyond_a_limit(censored, values, column, notes):
    table = column("x", "<0.1", "> 250", "3", censored=censored)
    assert texts(table) == [*values, "3"]
    assert "beyond a limit" in notes(table)


def test_units_typed_in_cells_are_converted(column, notes):
    table = column("UCS", "12 MPa", "13.5MPa", "9500 kPa", "3 m")
    assert (table.columns[0].unit, texts(table)) == ("MPa", ["12", "13.5", "9.5", ""])
    assert "A4: typed in kPa, converted to MPa" in notes(table)
    assert column("RQD", "85%", "90 %").columns[0].label == "RQD (%)"


def test_cells_formatted_as_percentages_read_as_they_are_shown(read, shown):
    def as_percent(sheet):
        for cell in sheet["A"][1:]:
            cell.number_format = "0%"

    table = read([["RQD", "UCS"], [0.85, 10], [0.9, 30], [0.57, 25]], edit=as_percent)
    assert shown(table)["RQD (%)"] == ["85", "90", "57"]


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-03-04", "2024/03/15"],
        ["04.03.2024", "15.3.24"],
        ["04/03/2024", "15/03/2024"],
        ["03/04/2024", "03/15/2024"],
        ["4-Mar-24", "March 15, 2024"],
        ["2024年3月4日", "2024-03-15T00:00:00Z"],
        ["45355", "45366"],
        ["20240304", "20240315"],
        [date(2024, 3, 4), "15/03/2024"],
    ],
)
def test_dates(cells, column):
    table = column("Date", *cells, workbook=isinstance(cells[0], date))
    assert texts(table) == ["2024-03-04", "2024-03-15"]
    assert (table.columns[0].kind, table.columns[0].role) == (Kind.DATE, Role.IGNORE)


def test_dates_that_read_both_ways_ask(column):
    with pytest.raises(UserError, match=r"1 February 2024 or 2 January 2024.*--date-order mdy"):
        column("Date", "01/02/2024", "01/03/2024")
    assert (
        texts(column("Date", "01/02/2024 2:30 pm", "01/03/2024", date_order="mdy"))[0]
        == "2024-01-02 14:30:00"
    )
    assert texts(column("Date (dd/mm/yyyy)", "01/02/2024", "01/03/2024"))[0] == "2024-02-01"
    assert (
        texts(column("At", datetime(2024, 1, 2, 6, 15), datetime(2024, 1, 3), workbook=True))[0]
        == "2024-01-02 06:15:00"
    )


def test_durations_become_numbers_with_a_unit(column):
    stored = column("Downtime", time(1, 30), timedelta(hours=26, minutes=15), "0:45", workbook=True)
    assert (stored.columns[0].unit, texts(stored)) == ("h", ["1.5", "26.25", "0.75"])
    short = column("Test (mm:ss)", "12:30", "03:15")
    assert (short.columns[0].unit, texts(short)) == ("min", ["12.5", "3.25"])


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Sample", ["1.10", "1.1", "2"]),
        ("Code", ["007", "012", "100"]),
        ("ID", ["1E5", "2E5", "3"]),
        ("Sample", ["a", "A", "b"]),
    ],
)
def test_identifiers_stay_as_typed(header, cells, column):
    assert texts(column(header, *cells)) == cells


def test_a_bearing_with_a_leading_zero_is_a_number(column):
    assert texts(column("Dip direction (°)", "045", "120")) == ["45", "120"]


def test_categories_are_merged_by_case_and_spaces_and_none_is_one(column):
    table = column("Infill", "None", "Soft clay", "soft  clay ", "Soft clay", "n/a", "NONE")
    assert texts(table) == ["None", "Soft clay", "Soft clay", "Soft clay", "", "None"]


def test_classes_that_are_partly_numbers_stay_classes(column):
    cells = ["1", "2", "3a", "2", "1", "3b", "2", "1", "2", "2", "1", "1"]
    assert texts(column("Support", *cells)) == cells


def test_ranges_are_kept_for_a_forecast(column):
    cells = ["70", "80-120", "10/12/15", "95", "60"]
    assert texts(column("UCS", *cells, keep_ranges=True)) == cells
    assert texts(column("UCS", *cells)) == ["70", "100", "", "95", "60"]


def test_the_kind_can_be_overruled(column):
    table = column("Zone", "10", "2", "10", columns=(ColumnSettings("Zone", "category"),))
    assert (table.columns[0].kind, table.columns[0].levels) == (Kind.CATEGORY, ("2", "10"))


def test_only_merged_cells_are_filled_down(read, shown):
    rows = [["Borehole", "UCS"], ["BH1", 10], [None, 25], ["BH2", 31], [None, 47]]
    assert shown(read(rows, ["A2:A3"]))["Borehole"] == ["BH1", "BH1", "BH2", ""]


def test_errors_and_uncalculated_formulas_are_named(column, notes):
    table = column("x", 1.5, "#REF!", "=1+1", 2.5, workbook=True)
    assert texts(table) == ["1.5", "", "", "2.5"]
    assert "A3: an error" in notes(table) and "A4: a formula with no stored value" in notes(table)
