"""Excel and OpenDocument workbooks."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from engine import wording
from engine.data.reading.grid import Block, Grid, cells_of, check_size
from engine.data.reading.package import Survey, check_package, survey_ods, survey_xlsx
from engine.data.table import Note
from engine.errors import UserError
from engine.progress import Progress, part

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_LOCKED = "The workbook is protected by a password; save a copy without one and open that."
_DAMAGED = "The file is damaged, or is not a workbook; open it in Excel and save it again."
_OLD_FORMAT = (
    "In an .xls file, hidden rows and uncalculated formulas cannot be told from the rest, and 85% is read as "
    "0.85; save it as .xlsx to have them noted."
)
_FAULTS = (
    CalamineError,
    BadZipFile,
    ParseError,
    zlib.error,
    KeyError,
    ValueError,
    EOFError,
    RuntimeError,
    OSError,
)


def read_workbook(content: bytes, sheet: str, progress: Progress) -> Grid:
    """The named sheet, or else the first visible one that holds a table of numbers."""
    try:
        return _Workbook(content).grid(sheet, progress)
    except PasswordError:
        raise UserError(_LOCKED) from None
    except BaseException as error:
        # A panic in calamine's Rust is no Exception, and its class cannot be imported.
        if not isinstance(error, _FAULTS) and type(error).__name__ != "PanicException":
            raise
        raise UserError(_LOCKED if _ENCRYPTED in content else _DAMAGED) from None


def chosen(wanted: str, names: Sequence[str], noun: str) -> str:
    """The sheet or group that a user means, in any case."""
    found = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    if not found:
        raise UserError(f'There is no {noun} "{wanted}"; the file has {wording.listing(names, 60)}.')
    return wanted if wanted in found else found[0]


class _Workbook:
    def __init__(self, content: bytes) -> None:
        self._package = ZipFile(BytesIO(content)) if content.startswith(b"PK") else None
        self._parts = self._package.namelist() if self._package else []
        self._ods: dict[str, Survey] = {}
        if self._package:
            manifest = "META-INF/manifest.xml"
            check_package(self._package)
            if manifest in self._parts and b"encryption-data" in self._package.read(manifest):
                raise UserError(_LOCKED)
            if "content.xml" in self._parts:
                self._ods = survey_ods(self._package)
        self._book = CalamineWorkbook.from_filelike(BytesIO(content))
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self._names = tuple(s.name for s in sheets)
        self._visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]

    def grid(self, sheet: str, progress: Progress) -> Grid:
        if sheet:
            return self._sheet(chosen(sheet, self._names, "sheet"), progress)
        best = None
        for name in self._visible or self._names:
            grid = self._sheet(name, progress)
            if best is None or _rows_of_numbers(grid) > _rows_of_numbers(best) or not best.cells.size:
                best = grid
            if _rows_of_numbers(best) >= 5:
                break
        if best is None:
            raise UserError("The workbook has no sheet of cells.")
        if len(self._names) == 1:
            return best
        others = wording.listing(f'"{name}"' for name in self._names if name != best.sheet)
        note = Note(f'Sheet "{best.sheet}" was read; the workbook also has {others}.')
        return replace(best, notes=(note, *best.notes))

    def _sheet(self, name: str, progress: Progress) -> Grid:
        survey = self._ods.get(name, Survey())
        if self._package and "xl/workbook.xml" in self._parts:
            survey = survey_xlsx(self._package, name, part(progress, 0, 0.25))
        progress(0.25, f"Reading sheet {name}")
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=not self._ods)
        if sheet.end:
            check_size(sheet.end[0] + 1, sheet.end[1] + 1)
        progress(0.85, f"Reading sheet {name}")
        spans = [] if self._ods else sheet.merged_cell_ranges
        cells = cells_of(sheet.to_python(skip_empty_area=False, preserve_errors=True))
        if CellError in set(map(type, cells.ravel().tolist())):
            cells.flat[:] = [cell.value if type(cell) is CellError else cell for cell in cells.flat]
        for block in survey.percentages:
            shown = cells[block.slices]
            shown.flat[:] = [
                float(f"{100 * cell:.15g}") if type(cell) in (float, int) else cell
                for cell in shown.ravel().tolist()
            ]
        return Grid(
            cells,
            sheet=name,
            sheets=self._names,
            merged=(*survey.merged, *(Block(*first, last[0] + 1, last[1] + 1) for first, last in spans)),
            hidden_rows=frozenset(survey.hidden_rows),
            hidden_columns=frozenset(survey.hidden_columns),
            uncalculated=tuple(survey.uncalculated),
            percentages=tuple(survey.percentages),
            notes=() if self._package else (Note(_OLD_FORMAT),),
        )


def _rows_of_numbers(grid: Grid) -> int:
    """Few in a cover sheet, whose numbers stand singly beside their labels."""
    rows = grid.cells[grid.filled.any(axis=1)][:100]
    return sum(sum(str(cell)[-1:].isdigit() for cell in row) >= 2 for row in rows)
