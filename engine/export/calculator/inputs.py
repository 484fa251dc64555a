"""The calculator's input cells, with their units, ranges and checks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from openpyxl.styles import Alignment, Border, PatternFill, Protection, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from engine.arrays import Matrix, Vector
from engine.data.table import Column, Kind
from engine.export.calculator.cells import FIRST_CASE_COLUMN, across, amber_when, heading, text
from engine.export.calculator.steps import CASE, Steps, weighted
from engine.prediction.case import Cases, seen_range

FIRST_INPUT_ROW = 11
_EXCEL_1970 = 25569  # Excel's number for the first of January 1970
_EDGE = Side("thin", color="B8C2CC")


def write_inputs(book: Any, cases: Cases, x: Matrix, letters: Sequence[str], steps: Steps) -> list[str]:
    """Adds a step for each input: its number, its level's index, "" if blank, or "?" if it is unreadable.

    Returns, for each input, the formula that is true when it lies outside what was seen, for use on any sheet.
    """
    front, outside = book["Calculator"], []
    heading(front, FIRST_INPUT_ROW - 1, ["Input", "Unit", "Lowest seen", "Highest seen"], letters)
    for place, column in enumerate(cases.samples.inputs):
        row = FIRST_INPUT_ROW + place
        text(front, row, 1, column.name + " (calculated)" * (place in cases.calculated))
        text(front, row, 2, column.unit)
        value, unseen, validation = (_category if column.has_levels else _number)(book, row, column)
        steps.add(column.label, value)
        outside.append(unseen.format(sheet="Calculator!"))
        amber_when(front, row, unseen.format(sheet=""), letters)
        if place in cases.calculated:
            across(front, row, _calculation(cases, place), letters)
            continue
        validation.allow_blank = validation.showErrorMessage = True
        validation.add(f"{letters[0]}{row}:{letters[-1]}{row}")
        front.add_data_validation(validation)
        _write_entries(front, row, column, np.append(x[:, place], [np.nan] * (len(letters) - len(x))))
    return outside


def _number(book: Any, row: int, column: Column) -> tuple[str, str, Any]:
    own, typed = f"{{sheet}}{CASE}{row}", f"Calculator!{CASE}{row}"
    for position, bound in enumerate(seen_range(column), 3):
        _write_number(book["Calculator"], row, position, column, bound)
    shift = f"-{_EXCEL_1970}" * (column.kind is Kind.DATE)
    return (
        f'IF(ISNUMBER({typed}),{typed}{shift},IF({typed}="","","?"))',
        f"AND(ISNUMBER({own}),OR({own}<{{sheet}}$C{row},{own}>{{sheet}}$D{row}))",
        DataValidation("decimal", "-1E+300", "1E+300", error="Type a number."),
    )


def _category(book: Any, row: int, column: Column) -> tuple[str, str, Any]:
    """The levels are listed on a sheet of their own, those seen first, each beside its index."""
    if "Lists" not in book:
        book.create_sheet("Lists").protection.sheet = True
    lists, position = book["Lists"], 1 + (book["Lists"].max_column if book["Lists"].max_row > 1 else 0)
    seen = np.unique(column.known).astype(int).tolist()
    codes = list(dict.fromkeys([*seen, *range(len(column.levels))]))
    text(lists, 1, position, column.name)
    text(lists, 1, position + 1, "Index")
    for line, code in enumerate(codes or [0], 2):
        text(lists, line, position, column.levels[code] if codes else "")
        lists.cell(line, position + 1, code)
    lists.column_dimensions[get_column_letter(position)].width = 24

    def area(position: int, length: int) -> str:
        letter = get_column_letter(position)
        return f"Lists!${letter}$2:${letter}${max(length, 1) + 1}"

    own, offered = f"{CASE}{row}", area(position, len(seen))
    # EXACT, because MATCH would read * and ? in a name as wildcards.
    hits = f"EXACT({area(position, len(codes))},Calculator!{own})"
    index = f"IF(SUMPRODUCT({hits}*1)=0,{len(codes)},SUMPRODUCT({hits}*{area(position + 1, len(codes))}))"
    return (
        f'IF(Calculator!{own}="","",{index})',
        f'AND({{sheet}}{own}<>"",SUMPRODUCT(EXACT({offered},{{sheet}}{own})*1)=0)',
        DataValidation("list", offered, error="Choose one from the list."),
    )


def _calculation(cases: Cases, place: int) -> str:
    formula, operands = cases.calculated[place]
    cells = {name: f"{CASE}{FIRST_INPUT_ROW + operand.place}" for name, operand in operands.items()}
    terms = {
        name: cells[name]
        if (o.offset, o.factor) == (0, 1)
        else f"({weighted(o.offset, [o.factor], [cells[name]])})"
        for name, o in operands.items()
    }
    return f'IF(COUNT({",".join(cells.values())})={len(cells)},IFERROR({formula.excel(terms)},""),"")'


def _write_entries(front: Any, row: int, column: Column, values: Vector) -> None:
    for position, value in enumerate(values, FIRST_CASE_COLUMN):
        if column.has_levels:
            cell = text(front, row, position, column.text(value))
            cell.number_format, cell.alignment = "@", Alignment("right", shrink_to_fit=True)
        else:
            cell = _write_number(front, row, position, column, value)
        cell.fill, cell.border = PatternFill("solid", fgColor="EAF3FB"), Border(_EDGE, _EDGE, _EDGE, _EDGE)
        cell.protection = Protection(locked=False)


def _write_number(sheet: Any, row: int, position: int, column: Column, value: float) -> Any:
    date = column.kind is Kind.DATE
    cell = sheet.cell(row, position, None if np.isnan(value) else float(value) + _EXCEL_1970 * date)
    cell.number_format = "yyyy-mm-dd" if date else "General"
    return cell
