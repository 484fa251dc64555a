import csv
import datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook
from python_calamine import CalamineWorkbook

from engine.errors import UserError
from engine.export.workbook import tab_names, write_csv, write_workbook
from engine.sheet import Field, Sheet

TYPED = ["=1+1", "#N/A", "@SUM(A1)", "-2+3", "-2.5", "Kumtaşı 花岗岩"]
SHEET = Sheet(
    "Rock: a/b",
    (
        Field("=A1", TYPED),
        Field("UCS (MPa)", np.array([1234.5678, 0.012345, np.nan, np.inf, -1.0, 0.0])),
        Field("Day", [datetime.date(2024, 3, day) for day in range(1, 7)]),
    ),
    "=caption",
    emphasised=(1,),
)


def test_a_workbook_keeps_text_as_typed_and_numbers_as_numbers(tmp_path):
    write_workbook([SHEET], tmp_path / "a.xlsx")
    tab = load_workbook(tmp_path / "a.xlsx")["Rock a b"]
    assert [cell.value for cell in tab["A"]] == ["=A1", *TYPED, None, "=caption"]
    assert {cell.data_type for cell in tab["A"] if cell.value} == {"s"}
    assert [cell.value for cell in tab["B"][1:7]] == [1234.5678, 0.012345, None, None, -1, 0]
    assert (tab["B2"].number_format, tab["B3"].number_format) == ("#,##0", "0.0000")
    assert (tab["A2"].font.bold, tab["A3"].font.bold, tab.freeze_panes) == (False, True, "A2")
    other_reader = (
        CalamineWorkbook.from_path(tmp_path / "a.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert other_reader[1] == ["=1+1", 1234.5678, datetime.date(2024, 3, 1)]


def test_a_csv_file_disarms_formulas_alone(tmp_path):
    write_csv(SHEET, tmp_path / "a.csv")
    rows = list(csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert [row[0] for row in rows] == ["'=A1", "'=1+1", "#N/A", "'@SUM(A1)", "'-2+3", *TYPED[4:]]
    assert [row[1] for row in rows[1:]] == ["1234.5678", "0.012345", "", "", "-1.0", "0.0"]


def test_a_missing_folder_is_one_sentence(tmp_path):
    with pytest.raises(UserError, match="folder does not exist"):
        write_workbook([SHEET], tmp_path / "gone" / "a.xlsx")


@settings(max_examples=60, derandomize=True)
@given(st.lists(st.text(max_size=40) | st.sampled_from(["History", "x" * 40, "X" * 41]), max_size=12))
def test_tab_names_are_ones_that_excel_takes(titles):
    names = tab_names(titles)
    assert len({name.casefold() for name in names} - {"history"}) == len(titles)
    assert all(0 < len(name) <= 31 and not set(name) & set("\\/*?:[]") for name in names)


def test_a_tab_keeps_its_apostrophe_and_ends_on_a_whole_word():
    titles = ["Zorlu's ranking", "Stretches that cost the most time"]
    assert tab_names(titles) == ["Zorlu’s ranking", "Stretches that cost the most"]
