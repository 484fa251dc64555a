"""A Sheet on screen: it sorts, and copies into Excel."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.sheet import Sheet
from gui import theme
from gui.widgets.basics import having, tooltip
from gui.widgets.cells import (
    ALIGNMENT,
    DECORATION,
    DISPLAY,
    FONT,
    LEFT,
    RIGHT,
    ROOT,
    TOOLTIP,
    Index,
    selected_areas,
)
from gui.widgets.clipboard import copy_sheet

_MEASURED_ROWS = 40
_WIDEST = 460


class SheetModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.show(Sheet("", ()))

    def show(self, sheet: Sheet) -> None:
        self.beginResetModel()
        self.sheet, self.order = sheet, np.arange(len(sheet))
        self._alignments = [RIGHT if field.numeric else LEFT for field in sheet.fields]
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.sheet.fields)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == ALIGNMENT:
            return self._alignments[index.column()]
        if role in (DISPLAY, TOOLTIP):
            text = self.sheet.fields[index.column()].text(self.order[index.row()])
            return text if role == DISPLAY else tooltip(text) if len(text) > 30 else None
        if role == FONT and self.order[index.row()] in self.sheet.emphasised:
            return theme.font(bold=True)
        if role == DECORATION and self.sheet.models and index.column() == 0:
            return QColor(theme.model_colour(self.sheet.models[self.order[index.row()]]))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.sheet.fields):
            return None
        field = self.sheet.fields[section]
        return {
            DISPLAY: field.name,
            TOOLTIP: tooltip(field.help),
            ALIGNMENT: self._alignments[section],
        }.get(role)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Undefined values go last either way."""
        if not 0 <= column < len(self.sheet.fields):
            return
        field = self.sheet.fields[column]
        if field.numeric:
            keys = np.array(field.values, dtype=np.float64)
        else:
            words = [math.nan if v is None else str(v).casefold() for v in field.values]
            places = {
                word: place for place, word in enumerate(sorted({w for w in words if isinstance(w, str)}))
            }
            keys = np.array([places.get(word, math.nan) for word in words])  # type: ignore[arg-type]
        self.beginResetModel()
        self.order = np.argsort(keys if order == Qt.SortOrder.AscendingOrder else -keys, kind="stable")
        self.endResetModel()


class SheetView(QTableView):
    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        having(self, alternatingRowColors=True)
        self.rows = SheetModel(self)
        self.setModel(self.rows)
        self.setProperty("look", "bare")
        self.setIconSize(QSize(10, 10))
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(26)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)

    @property
    def sheet(self) -> Sheet:
        return self.rows.sheet

    def show_sheet(self, sheet: Sheet) -> None:
        """A sheet with the same columns as the last keeps the user's sorting."""
        header = self.horizontalHeader()
        if [field.name for field in sheet.fields] != [field.name for field in self.sheet.fields]:
            header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.rows.show(sheet)
        self.rows.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        metrics = self.fontMetrics()
        rows = range(0, len(sheet), len(sheet) // _MEASURED_ROWS + 1)
        for index, field in enumerate(sheet.fields):
            widest = max((metrics.horizontalAdvance(field.text(row)) for row in rows), default=0) * 1.06
            swatch = 20 if sheet.models and index == 0 else 0
            width = max(widest + swatch + 22, metrics.horizontalAdvance(field.name) + 22)
            last_text = index == len(sheet.fields) - 1 and not field.numeric
            self.setColumnWidth(index, round(width if last_text else min(width, _WIDEST)))

    def copy(self) -> None:
        """The selected cells under their headings, or the whole sheet where at most one is selected."""
        ranges = selected_areas(self)
        rows = sorted({row for r in ranges for row in range(r.top(), r.bottom() + 1)})
        columns = sorted({column for r in ranges for column in range(r.left(), r.right() + 1)})
        whole = len(rows) * len(columns) <= 1
        copy_sheet(
            self, self.sheet, self.rows.order if whole else self.rows.order[rows], None if whole else columns
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)
