"""A dialog in which a small table is typed, or pasted from a spreadsheet."""

import csv
import io
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QHeaderView, QTableView, QWidget

from engine.errors import UserError
from gui.widgets.basics import STRETCH, Banner, button, column, label, row
from gui.widgets.cells import (
    DISPLAY,
    EDIT,
    ROOT,
    Index,
    selected_areas,
)
from gui.widgets.clipboard import copy_cells

Cells = list[list[str]]
_SPARE_ROWS = 3
_MOST_ROWS = 5000


class _Rows(QAbstractTableModel):
    """There are always blank rows at the end to type in."""

    def __init__(self, headers: Sequence[str], cells: Cells, parent: QWidget) -> None:
        super().__init__(parent)
        self.headers, self.cells = headers, [list(own) for own in cells]
        self._grow(max(len(cells) + _SPARE_ROWS, 8))

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.cells)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.headers)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = DISPLAY) -> str | None:
        shown = role in (DISPLAY, EDIT)
        return self.cells[index.row()][index.column()] if shown else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role != DISPLAY:
            return None
        return self.headers[section] if orientation == Qt.Orientation.Horizontal else section + 1

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        self.put(index.row(), index.column(), [[str(value)]])
        return True

    def put(self, top: int, left: int, block: Cells) -> None:
        if top + len(block) > _MOST_ROWS or left + max(map(len, block)) > len(self.headers):
            raise UserError(
                f"Those cells do not fit: there are {len(self.headers)} columns and {_MOST_ROWS:,} rows."
            )
        self._grow(top + len(block) + _SPARE_ROWS)
        for cells, texts in zip(self.cells[top:], block, strict=False):
            cells[left : left + len(texts)] = [text.strip() for text in texts]
        self.dataChanged.emit(self.index(top, 0), self.index(top + len(block) - 1, len(self.headers) - 1))

    def _grow(self, rows: int) -> None:
        rows = min(rows, _MOST_ROWS)
        if rows > len(self.cells):
            self.beginInsertRows(ROOT, len(self.cells), rows - 1)
            self.cells += [[""] * len(self.headers) for _ in range(rows - len(self.cells))]
            self.endInsertRows()


class GridDialog(QDialog):
    """`apply` gets the rows that are not blank. A UserError from it is shown, and the dialog stays open."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        hint: str,
        headers: Sequence[str],
        cells: Cells,
        apply: Callable[[Cells], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._apply = apply
        self.rows, self.view, self.error = (
            _Rows(headers, cells, self),
            QTableView(wordWrap=False),
            Banner("error"),
        )
        self.view.setModel(self.rows)
        self.view.setCurrentIndex(self.rows.index(0, 0))
        self.view.installEventFilter(self)
        self.view.verticalHeader().setDefaultSectionSize(26)
        texts = zip(headers, *self.rows.cells[:50], strict=True)
        widths = [min(max(76, *map(self.fontMetrics().horizontalAdvance, own)) + 20, 260) for own in texts]
        for index, width in enumerate(widths):
            self.view.setColumnWidth(index, width)
        if len(headers) <= 3:
            self.view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        ok = button("OK", self.accept, "primary")
        ok.setDefault(True)
        keys = label("Ctrl+V pastes from a spreadsheet; Delete clears.", "muted", wrap=False)
        layout = column(
            label(hint), self.view, self.error, row(keys, STRETCH, button("Cancel", self.reject), ok)
        )
        layout.setContentsMargins(16, 14, 16, 14)
        self.setLayout(layout)
        self.resize(min(max(sum(widths) + 90, 560), 1240), 400 if len(headers) <= 3 else 560)

    def accept(self) -> None:
        self.view.setFocus()  # ends the editing of a cell
        # Blank rows are closed up, so that the row which a message names is the one on show.
        self.rows.beginResetModel()
        self.rows.cells.sort(key=lambda cells: not any(cells))
        self.rows.endResetModel()
        try:
            self._apply([cells for cells in self.rows.cells if any(cells)])
        except UserError as error:
            self.error.say(str(error))
        else:
            super().accept()

    def eventFilter(self, watched: Any, event: Any) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QKeyEvent.Type.KeyPress:
            return False
        keys, at = QKeySequence.StandardKey, self.view.currentIndex()
        areas = selected_areas(self.view)
        if event.matches(keys.Paste):
            top, left = (
                (areas[0].top(), areas[0].left()) if areas else (max(at.row(), 0), max(at.column(), 0))
            )
            try:
                if block := list(csv.reader(io.StringIO(QGuiApplication.clipboard().text()), "excel-tab")):
                    self.rows.put(top, left, block)
            except (UserError, csv.Error) as error:
                self.error.say(str(error))
        elif event.matches(keys.Delete):
            for area in areas:
                self.rows.put(area.top(), area.left(), [[""] * area.width()] * area.height())
        elif event.matches(keys.Copy) and areas:
            rows = self.rows.cells[areas[0].top() : areas[0].bottom() + 1]
            copy_cells([cells[areas[0].left() : areas[0].right() + 1] for cells in rows])
        else:
            return False
        return True
