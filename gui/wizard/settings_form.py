"""Every guess about how to read the file, as a field that corrects it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QMenu, QPushButton, QWidget

from engine.data.import_settings import Censored, ImportSettings
from engine.data.preview import Preview
from engine.data.reading.ags import JOIN_METRES
from engine.data.reading.delimited import SEPARATORS
from engine.data.reading.header_rows import MOST_HEADER_ROWS
from gui.widgets.basics import Choice, form, tooltip

_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic and Persian",
    "cp874": "Thai",
    "cp1258": "Vietnamese",
    "gb18030": "Chinese, simplified",
    "big5hkscs": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
    "cp850": "Western, DOS",
    "mac-roman": "Western, old Mac",
}


class SettingsForm(QWidget):
    changed = Signal(ImportSettings)

    def __init__(self) -> None:
        super().__init__()
        self.settings = ImportSettings()
        self.sheet = Choice(tip="The sheet of the workbook, or the group of the AGS4 file.")
        self.join = QPushButton(autoDefault=False)
        self.join.setMenu(QMenu(self.join))
        self.join.setToolTip(
            tooltip(
                f"Adds other groups' results from the same location and depth, to within {JOIN_METRES} m."
            )
        )
        self.cell_range = QLineEdit()
        self.cell_range.setToolTip(
            tooltip("The table with its header: B3:H120, or B3:H down to the last row.")
        )
        self.header_rows = Choice(tip="How many rows at the top of the table hold names and units.")
        self.separator = Choice(tip="The sign between the cells of a line.")
        self.encoding = Choice(tip="Change this if letters look wrong.")
        self.decimal_mark = Choice(
            [("By each column", ""), ("Point: 1.5", "."), ("Comma: 1,5", ",")],
            "For numbers such as 1,234 in a column whose other cells do not settle it.",
        )
        self.date_order = Choice(
            [("By each column", ""), ("Day first", "dmy"), ("Month first", "mdy")],
            "For dates such as 01/02/2024.",
        )
        self.censored = Choice(
            [
                ("The limit: 0.1", Censored.LIMIT),
                ("Half of it: 0.05", Censored.HALF),
                ("A blank", Censored.BLANK),
            ],
            "What stands in for a result beyond the limit of its test.",
        )
        self.skip_hidden_rows = QCheckBox("Leave out")
        self.skip_hidden_rows.setToolTip(tooltip("Rows that the workbook hides or filters."))
        self._form = form(
            ("Sheet", self.sheet),
            ("Join", self.join),
            ("Range", self.cell_range),
            ("Header rows", self.header_rows),
            ("Separator", self.separator),
            ("Encoding", self.encoding),
            ("Decimal mark", self.decimal_mark),
            ("Dates", self.date_order),
            ("<0.1 counts as", self.censored),
            ("Hidden rows", self.skip_hidden_rows),
        )
        self.setLayout(self._form)
        self._choices = ("header_rows", "separator", "encoding", "decimal_mark", "date_order", "censored")
        for name in self._choices:
            getattr(self, name).activated.connect(
                lambda _, name=name: self._change(**{name: getattr(self, name).value})
            )
        self.sheet.activated.connect(self._change_sheet)
        self.cell_range.editingFinished.connect(
            lambda: self._change(cell_range=self.cell_range.text().strip())
        )
        self.skip_hidden_rows.clicked.connect(lambda on: self._change(skip_hidden_rows=on))
        self.join.menu().triggered.connect(self._change_groups)

    def display(self, preview: Preview) -> None:
        grid, layout, settings = preview.grid, preview.layout, preview.settings
        self.settings = settings
        ags, text = bool(grid and grid.header_rows), bool(grid and grid.separator)
        undecoded = grid is None and ("encoding" in preview.problem or bool(settings.encoding))
        if grid or not settings.sheet:
            self.sheet.offer((name, name) for name in (grid.sheets if grid else ()))
        self.sheet.pick(grid.sheet if grid else settings.sheet)
        self.cell_range.setText(settings.cell_range)
        self.cell_range.setPlaceholderText(f"Found: {layout.block}" if layout else "")
        counts = [(str(count), count) for count in range(MOST_HEADER_ROWS + 1)]
        self.header_rows.offer(
            [(_guess(layout and str(layout.header_rows), settings.header_rows is None), None), *counts]
        )
        separator = _guess(grid and SEPARATORS.get(grid.separator, grid.separator), not settings.separator)
        self.separator.offer([(separator, ""), *((name, sign) for sign, name in SEPARATORS.items())])
        encoding = _guess(grid and grid.encoding.replace("Windows-", "cp"), not settings.encoding)
        self.encoding.offer([(encoding, ""), *((name, codec) for codec, name in _ENCODINGS.items())])
        for name in self._choices:
            getattr(self, name).pick(getattr(settings, name))
        self.skip_hidden_rows.setChecked(settings.skip_hidden_rows)
        self.join.setText(", ".join(settings.joined_groups) or "No other group")
        self.join.menu().clear()
        for name in grid.joinable if grid else ():
            action = self.join.menu().addAction(name)
            action.setCheckable(True)
            action.setChecked(name in settings.joined_groups)
        shown = {
            self.sheet: self.sheet.count() > 0,
            self.join: bool(grid and grid.joinable),
            self.cell_range: not ags,
            self.header_rows: not ags,
            self.separator: text
            or bool(settings.separator)
            or (grid is None and preview.problem.startswith("Line")),
            self.encoding: bool(grid and grid.encoding) or undecoded,
            self.decimal_mark: not ags,
            self.skip_hidden_rows: bool(grid and grid.hidden_rows),
        }
        for field, visible in shown.items():
            self._form.setRowVisible(field, visible)
        title: Any = self._form.labelForField(self.sheet)
        title.setText("Group" if ags else "Sheet")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter applies the range that was typed, and must not also press Next."""
        if not (self.cell_range.hasFocus() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)):
            super().keyPressEvent(event)

    def _change(self, **changes: Any) -> None:
        if (changed := replace(self.settings, **changes)) != self.settings:
            self.settings = changed
            self.changed.emit(changed)

    def _change_sheet(self) -> None:
        self.settings = ImportSettings(self.sheet.value, encoding=self.settings.encoding)
        self.changed.emit(self.settings)

    def _change_groups(self) -> None:
        self._change(
            joined_groups=tuple(action.text() for action in self.join.menu().actions() if action.isChecked())
        )


def _guess(found: object, guessed: bool) -> str:
    return f"Found: {found}" if found and guessed else "Find it"
