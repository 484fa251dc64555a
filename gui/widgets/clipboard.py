"""Copies cells so that a spreadsheet can paste them."""

import csv
import io
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from typing import Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from engine.errors import Cancelled
from engine.sheet import Sheet
from gui.dialogs.waiting import wait_for

_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.,]+$))")  # a signed number is none
_COPIED_AT_ONCE = 20_000  # cells


def _cells_text(rows: Iterable[Iterable[Any]]) -> str:
    """Tab-separated, as spreadsheets paste it. An apostrophe keeps text from being run as a formula."""

    def inert(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

    text = io.StringIO()
    csv.writer(text, "excel-tab", lineterminator="\n").writerows(map(inert, row) for row in rows)
    return text.getvalue()


def copy_cells(rows: Iterable[Iterable[Any]]) -> None:
    QGuiApplication.clipboard().setText(_cells_text(rows))


def copy_sheet(owner: QWidget, sheet: Sheet, rows: Any = None, columns: Any = None) -> None:
    """To the clipboard; a long one in the background."""
    fields = sheet.fields if columns is None else [sheet.fields[column] for column in columns]
    rows = range(len(sheet)) if rows is None else rows
    cells = chain(
        [[field.name for field in fields]], ([field.plain(row) for field in fields] for row in rows)
    )
    if len(rows) * len(fields) < _COPIED_AT_ONCE:
        copy_cells(cells)
        return
    with suppress(Cancelled):
        QGuiApplication.clipboard().setText(
            wait_for(owner.window(), "Copying", lambda progress: _cells_text(cells))
        )
