"""Lays the calculator out: answers and inputs on the first sheet, and the workings on the second."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from openpyxl import Workbook
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from engine import summary, wording
from engine.arrays import Matrix
from engine.atomic import replacing
from engine.errors import UserError
from engine.export.calculator.answers import write_answers
from engine.export.calculator.cells import FIRST_CASE_COLUMN, across, amber_when, heading, text
from engine.export.calculator.choice import refusal, rows_held
from engine.export.calculator.inputs import FIRST_INPUT_ROW, write_inputs
from engine.export.calculator.steps import CASE, Steps
from engine.prediction.case import Cases
from engine.prediction.estimates import LEVEL
from engine.result import ModelResult, Part, Result

FEWEST_CASES = 4
PREDICTION_ROW, CHECK_ROW = 5, 8  # the interval's two ends lie between them


def write_calculator(
    result: Result, key: str, path: Path, x: Matrix | None = None, level: float = LEVEL
) -> None:
    """The rows of `x`, or else a typical sample, are typed in as the first cases."""
    model, cases = result.model(key), Cases(result.samples)
    if reason := refusal(result, model):
        raise UserError(reason)
    x = cases.typical()[None] if x is None else x
    letters = [get_column_letter(FIRST_CASE_COLUMN + n) for n in range(max(len(x), FEWEST_CASES))]
    book, steps = Workbook(), Steps(first_row=2)
    book.properties.creator = "Rockcast"
    front, back = book.active, book.create_sheet("Workings")
    front.title = "Calculator"

    outside = write_inputs(book, cases, x, letters, steps)
    cells = [f"{CASE}{steps.first_row + place}" for place in range(len(outside))]
    answers = [
        f"Workings!{cell}" for cell in write_answers(model, result.samples.inputs, cells, level, steps)
    ]
    given = f"Workings!{cells[0]}:{cells[-1]}"
    unreadable, empty = f'SUMPRODUCT(EXACT({given},"?")*1)>0', f"COUNT({given})=0"
    _write_results(front, result, [f'IF(OR({unreadable},{empty}),"",{a})' for a in answers], level, letters)
    _write_check(
        front,
        f'IF({unreadable},"Not a number",IF({empty},"",IF({"+".join(outside)}+0>0,"Outside range",'
        f'IF(COUNT({given})<{len(cells)},"Blank filled in","Inside range"))))',
        letters,
    )
    _write_notes(front, result, model, FIRST_INPUT_ROW + len(cells) + 1)

    heading(back, 1, ["Step"], letters)
    for row, (label, formula) in enumerate(steps.rows, steps.first_row):
        text(back, row, 1, label)
        across(back, row, formula, letters)
    _finish(front, back, letters)
    with replacing(path) as stream:
        book.save(stream)


def _write_results(
    front: Any, result: Result, formulas: Sequence[str], level: float, letters: Sequence[str]
) -> None:
    target = result.samples.target
    heading(front, PREDICTION_ROW - 1, ["Result", "Unit"], letters)
    decimals = len(wording.number(float(np.abs(target.values).mean())).partition(".")[2])
    labels = (
        f"Predicted {wording.subject(target.name)}",
        *(f"{end} end of the {level:.0%} interval" for end in ("Lower", "Upper")),
    )
    for row, (label, formula) in enumerate(zip(labels, formulas, strict=True), PREDICTION_ROW):
        font = Font(name="Calibri", size=11, bold=row == PREDICTION_ROW)
        text(front, row, 1, label).font = font
        text(front, row, 2, target.unit)
        for cell in across(front, row, formula, letters):
            cell.font, cell.number_format = font, f"0.{'0' * decimals}".rstrip(".")


def _write_check(front: Any, formula: str, letters: Sequence[str]) -> None:
    text(front, CHECK_ROW, 1, "Range check")
    for cell in across(front, CHECK_ROW, formula, letters):
        cell.alignment = Alignment("right")
    own = f"{CASE}{CHECK_ROW}"
    amber_when(front, CHECK_ROW, f'AND({own}<>"",{own}<>"Inside range")', letters)


def _write_notes(front: Any, result: Result, model: ModelResult, first_row: int) -> None:
    target, scores = result.samples.target, model.scores[Part.CV]
    text(front, 1, 1, f"{wording.subject(target.name)} calculator: {model.name}").font = Font(
        name="Calibri", size=15, bold=True
    )
    text(front, 2, 1, "Type into the blue cells. If Excel shows no results, choose Enable Editing.")
    notes = [
        f"Fitted by Rockcast to {len(result.samples):,} rows of {result.source.label or 'a table'}.",
        f"Cross-validated RMSE {wording.quantity(scores['rmse'], target.unit)} and R² {scores['r2']:z.2f}, "
        f"{summary.where_it_holds(result)}.",
        *["It is no better than the mean: do not rely on it."] * (not summary.beats_the_mean(result, model)),
        *["The Workings sheet holds the rows that the model was trained on."] * bool(rows_held(model)),
        "The interval holds only inside the seen ranges. The check is of each input, not their combination.",
        "A blank input is given a typical value. The Workings sheet shows every step.",
    ]
    for row, note in enumerate(notes, first_row):
        text(front, row, 1, note).font = Font(name="Calibri", size=10, color="555F69")


def _finish(front: Any, back: Any, letters: Sequence[str]) -> None:
    back.freeze_panes = "B2"
    back.column_dimensions.group("B", "D", hidden=True)
    for sheet, narrow in ((front, [*"BCD", *letters]), (back, letters)):
        sheet.column_dimensions["A"].width = 38
        for letter in narrow:
            sheet.column_dimensions[letter].width = 14 if letter in [*"BCD"] else 22
        sheet.protection.sheet = True  # against slips only: there is no password
        sheet.protection.formatColumns = sheet.protection.formatCells = False
    front.sheet_view.showGridLines = False
    front.page_setup.orientation, front.page_setup.fitToHeight = "landscape", 0
    front.sheet_properties.pageSetUpPr.fitToPage = True
