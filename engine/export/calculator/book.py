"""Lays the calculator out: answers and inputs on the first sheet, and the workings on the second."""

import textwrap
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
from engine.export.calculator.choice import against, count_steps, refusal, rows_held
from engine.export.calculator.inputs import FIRST_INPUT_ROW, write_inputs
from engine.export.calculator.steps import CASE, Steps
from engine.export.literal import text_width
from engine.prediction.case import Cases
from engine.prediction.estimates import LEVEL, Estimates
from engine.progress import Progress, silent
from engine.result import ModelResult, Part, Result

FEWEST_CASES, MOST_CASES = 4, 25
_MOST_FORMULAS = 20_000  # so that a large model gets fewer cases, and the file stays small
PREDICTION_ROW, CHECK_ROW = 5, 8  # the interval's two ends lie between them
_WRITING = "Writing the calculator"


def write_calculator(
    result: Result,
    key: str,
    path: Path,
    x: Matrix | None = None,
    level: float = LEVEL,
    progress: Progress = silent,
) -> None:
    """The rows of `x`, or else a typical sample, are typed in as the first cases."""
    model, cases = result.model(key), Cases(result.samples)
    if reason := refusal(result, model):
        raise UserError(reason)
    x = cases.typical()[None] if x is None else x
    room = max(len(x), FEWEST_CASES, min(MOST_CASES, _MOST_FORMULAS // count_steps(result, model)))
    letters = [get_column_letter(FIRST_CASE_COLUMN + n) for n in range(room)]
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
    checks, names = Steps(steps.first_row + len(steps.rows)), '""'
    for row, unseen in enumerate(outside, FIRST_INPUT_ROW):
        names = checks.add("Range check", f'{names}&IF({unseen},", "&Calculator!$A${row},"")')
    _write_check(
        front,
        f'IF({unreadable},"Not a number",IF({empty},"",'
        f'IF(Workings!{names}<>"","Outside range:"&MID(Workings!{names},2,999),'
        f'IF(COUNT({given})<{len(cells)},"Blank filled in","Inside range"))))',
        letters,
    )
    _write_title(front, result, model)
    notes = _notes(result, model, cases.estimate(model, x[:1], level))
    _write_notes(front, notes, FIRST_INPUT_ROW + len(cells) + 1)

    heading(back, 1, ["Step"], letters)
    for row, (label, formula) in enumerate([*steps.rows, *checks.rows], steps.first_row):
        progress(0.3 * row / checks.first_row, _WRITING)
        text(back, row, 1, label)
        across(back, row, formula, letters)
        if row >= checks.first_row:
            back.row_dimensions[row].hidden = True
    _finish(front, back, letters, len(cells))
    with replacing(path) as stream:
        book.save(stream)
        progress(1, _WRITING)  # the last chance to cancel, while the file is still a draft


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
    front.row_dimensions[CHECK_ROW].height = 46
    for cell in across(front, CHECK_ROW, formula, letters):
        cell.alignment = Alignment("right", "top", wrap_text=True)
    own = f"{CASE}{CHECK_ROW}"
    amber_when(front, CHECK_ROW, f'AND({own}<>"",{own}<>"Inside range")', letters)


def _write_title(front: Any, result: Result, model: ModelResult) -> None:
    title = f"{wording.subject(result.samples.target.name)} calculator: {model.name}"
    text(front, 1, 1, title).font = Font(name="Calibri", size=15, bold=True)
    text(front, 2, 1, "Type into the blue cells. If Excel shows no results, choose Enable Editing.")


def _notes(result: Result, model: ModelResult, first: Estimates) -> list[str]:
    unit, scores, best = result.samples.target.unit, model.scores[Part.CV], result.model()
    notes = [
        f"The model is {model.name}, fitted by Rockcast to {len(result.samples):,} rows of "
        f"{result.source.label or 'a table'}.",
        f"RMSE {wording.quantity(model.cv_rmse, unit)} and R² {scores['r2']:z.2f} "
        f"{summary.where_it_holds(result)}. Validation: {result.method}",
    ]
    if model is not best:
        notes.append(
            f"Rockcast recommends {best.name}, which gives other numbers. {against(result, model, best)}"
        )
    if not summary.beats_the_mean(result, model):
        notes.append(f"{model.name} is no better than the mean: do not rely on it.")
    if rows_held(model):
        notes.append("The Workings sheet holds the rows that the model was trained on.")
    return [
        *notes,
        f"As saved, Case 1 gives {first.told(0, unit)}, as {model.name} does in Rockcast.",
        "The interval holds only inside the seen ranges. The check is of each input, not their combination.",
        "A blank input is given a typical value. The Workings sheet shows every step.",
    ]


def _write_notes(front: Any, notes: Sequence[str], first_row: int) -> None:
    lines = (line for note in notes for line in textwrap.wrap(note, 130))
    for row, line in enumerate(lines, first_row):
        text(front, row, 1, line).font = Font(name="Calibri", size=10, color="555F69")


def _finish(front: Any, back: Any, letters: Sequence[str], inputs: int) -> None:
    front.freeze_panes, back.freeze_panes = "C1", "B2"
    back.column_dimensions.group("B", "D", hidden=True)
    for letter in "BCD":
        front.column_dimensions[letter].width = 13
    for sheet, labels, width in (
        (front, front["A"][PREDICTION_ROW - 1 : FIRST_INPUT_ROW - 1 + inputs], 20),
        (back, back["A"], 11),  # at this width a number shows a readable few of its digits
    ):
        sheet.column_dimensions["A"].width = min(max(text_width(c.value or "") for c in labels) + 3, 60)
        for cell in labels:
            cell.alignment = Alignment(vertical="top", wrap_text=True)
        for letter in letters:
            sheet.column_dimensions[letter].width = width
        sheet.protection.sheet = True  # against slips only: there is no password
        sheet.protection.formatColumns = sheet.protection.formatRows = sheet.protection.formatCells = False
        sheet.page_setup.orientation, sheet.print_title_cols = "landscape", "A:B"
        sheet.page_setup.scale = 60
    front.sheet_view.showGridLines = False
