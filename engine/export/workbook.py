"""Sheets as a formatted workbook or a CSV file. Numbers keep all their digits; text is never a formula."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from engine.atomic import replacing
from engine.errors import UserError
from engine.export.literal import NOT_IN_XML, filled, text_width
from engine.progress import Progress, silent
from engine.sheet import Field, Sheet

_MOST_ROWS = 1_048_573  # Excel's limit, less the header and the caption
_LONGEST_TAB = 31
_MEASURED_ROWS = 200
_ROWS_AT_ONCE = 2000
_STYLED_ROWS = 5000  # styling each cell doubles the time to write it
_SHOWN_NUMBER = re.compile(r"[-+−]?[\d,]+(\.\d+)?")
# Excel evaluates a CSV cell that starts like this, unless it is a plain number or a lone sign.
_FORMULA = re.compile(r"\s*(?:[=@]|[-+](?![\d.,]*(?:[eE][-+]?\d+)?$))")


def write_csv(sheet: Sheet, path: Path, progress: Progress = silent) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def guarded(values: list[Any]) -> list[Any]:
        return [f"'{v}" if type(v) is str and _FORMULA.match(v) else v for v in values]

    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(guarded([field.name for field in sheet.fields]))
    for done, row in enumerate(_values(sheet, guarded)):
        if done % 500 == 0:
            progress(done / len(sheet), "Writing the file")
        writer.writerow(row)
    content = text.getvalue()
    with replacing(path) as stream:
        # Without the byte-order mark, Excel reads anything beyond ASCII in the local code page.
        stream.write(content.encode("ascii" if content.isascii() else "utf-8-sig"))
        progress(1, "Writing the file")


def write_workbook(sheets: Sequence[Sheet], path: Path, progress: Progress = silent) -> None:
    """One tab per sheet: the header in row 1, and any caption below the table."""
    from openpyxl import Workbook

    if longest := next((sheet for sheet in sheets if len(sheet) > _MOST_ROWS), None):
        raise UserError(f'"{longest.title}" has more rows than a workbook holds; save it as CSV instead.')
    with replacing(path) as stream:
        book = Workbook(write_only=True)
        book.properties.creator = "Rockcast"
        done, total = 0, sum(len(sheet) + 3 for sheet in sheets)
        for sheet, name in zip(sheets, tab_names([sheet.title for sheet in sheets]), strict=True):
            tab = book.create_sheet(name)
            _lay_out(tab, sheet)
            for row in _rows(tab, sheet):
                if done % 500 == 0:
                    progress(done / total, "Writing the workbook")
                tab.append(row)
                done += 1
        book.save(stream)


def tab_names(titles: Sequence[str]) -> list[str]:
    """Excel wants them short, distinct in any case, and free of some signs."""
    names: dict[str, str] = {"history": ""}  # reserved
    for title in titles:
        stem = (
            " ".join(re.sub(r"[\\/*?:\[\]]", " ", NOT_IN_XML.sub("", title)).replace("'", "’").split())
            or "Table"
        )
        name, copy = _cut(stem, _LONGEST_TAB), 1
        while name.casefold() in names:
            copy += 1
            name = f"{_cut(stem, _LONGEST_TAB - 4)} {copy}"
        names[name.casefold()] = name
    return list(names.values())[1:]


def _cut(text: str, most: int) -> str:
    """After a whole word, unless that loses over half."""
    if len(text) <= most:
        return text
    end = text.rfind(" ", most // 2, most + 1)
    return text[: end if end > 0 else most].rstrip(" ,") or "Table"


def _values(sheet: Sheet, convert: Callable[[list[Any]], list[Any]] = list) -> Iterator[tuple[Any, ...]]:
    """Each row as Python's own values. A block at a time, since they take far more memory than arrays."""
    for start in range(0, len(sheet), _ROWS_AT_ONCE):
        rows = range(start, min(start + _ROWS_AT_ONCE, len(sheet)))
        yield from zip(*(convert(_plain(field, rows)) for field in sheet.fields), strict=True)


def _plain(field: Field, rows: range) -> list[Any]:
    if isinstance(field.values, np.ndarray) and field.values.dtype.kind == "f":
        values = field.values[rows.start : rows.stop]
        return list(np.where(np.isfinite(values), values, np.array(None)))
    return [field.plain(row) for row in rows]


def _lay_out(tab: Any, sheet: Sheet) -> None:
    from openpyxl.utils import get_column_letter

    for number, field in enumerate(sheet.fields, 1):
        texts = [field.name, *map(field.text, range(min(len(sheet), _MEASURED_ROWS)))]
        tab.column_dimensions[get_column_letter(number)].width = min(max(*map(text_width, texts), 7) + 3, 80)
    tab.freeze_panes = "A2"
    tab.print_title_rows = "1:1"


def _rows(tab: Any, sheet: Sheet) -> Iterator[Sequence[Any]]:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font, PatternFill

    def cell(value: Any, **style: Any) -> Any:
        made = filled(WriteOnlyCell(tab), value)
        for name, setting in style.items():
            setattr(made, name, setting)
        return made

    font, fill = Font(name="Calibri", bold=True, color="FFFFFF"), PatternFill("solid", fgColor="17466B")
    yield [
        cell(f.name, font=font, fill=fill, alignment=Alignment("right" if f.numeric else "left"))
        for f in sheet.fields
    ]
    bold, wrapped = {"font": Font(name="Calibri", bold=True)}, Alignment(vertical="top", wrap_text=True)
    for row, values in enumerate(_values(sheet)):
        if len(sheet) > _STYLED_ROWS:
            yield [cell(value) if isinstance(value, str) else value for value in values]
            continue
        cells = [cell(value, **(bold if row in sheet.emphasised else {})) for value in values]
        for made, field in zip(cells, sheet.fields, strict=True):
            if isinstance(made.value, float):
                made.number_format = _number_format(field.text(row))
            elif isinstance(made.value, str) and len(made.value) > 80:
                made.alignment = wrapped
        yield cells
    if sheet.caption:
        yield []
        yield [cell(sheet.caption, font=Font(name="Calibri", italic=True, color="555F69"))]


def _number_format(shown: str) -> str:
    """Excel then shows the digits that the window does."""
    if not (match := _SHOWN_NUMBER.fullmatch(shown)):
        return "General"
    return ("#,##0" if "," in shown else "0") + re.sub(r"\d", "0", match[1] or "")
