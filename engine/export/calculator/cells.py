"""Writes cells so that the user's words stay words, and only Rockcast's own formulas are live."""

from collections.abc import Sequence
from typing import Any

from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Alignment, Font, PatternFill

from engine.export.calculator.steps import CASE
from engine.export.literal import filled

# The cases stand side by side from this column on, in the same columns of every sheet.
FIRST_CASE_COLUMN = 5


def text(sheet: Any, row: int, column: int, words: str) -> Any:
    return filled(sheet.cell(row, column), words or None)


def across(sheet: Any, row: int, formula: str, cases: Sequence[str]) -> list[Any]:
    """The formula in each case's column; `cases` are the columns' letters."""
    columns = enumerate(cases, FIRST_CASE_COLUMN)
    return [sheet.cell(row, column, "=" + formula.replace(CASE, letter)) for column, letter in columns]


def heading(sheet: Any, row: int, names: Sequence[str], cases: Sequence[str]) -> None:
    titles = [*names, *[""] * (FIRST_CASE_COLUMN - 1 - len(names))]
    for column, title in enumerate([*titles, *(f"Case {n + 1}" for n in range(len(cases)))], 1):
        cell = text(sheet, row, column, title)
        cell.font = Font(name="Calibri", bold=True, color="FFFFFF")
        cell.fill = PatternFill("solid", fgColor="17466B")
        cell.alignment = Alignment("right" if column > 2 else "left")


def amber_when(sheet: Any, row: int, condition: str, cases: Sequence[str]) -> None:
    rule = FormulaRule([condition.replace(CASE, cases[0])], fill=PatternFill("solid", bgColor="FFD9A0"))
    sheet.conditional_formatting.add(f"{cases[0]}{row}:{cases[-1]}{row}", rule)
