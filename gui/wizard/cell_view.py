"""The sheet as the file holds it, shaded to show what is header, what is data, and what is left out."""

from __future__ import annotations

from bisect import bisect_left
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView

from engine.data.import_settings import ImportSettings
from engine.data.preview import Preview
from engine.data.reading.grid import Block, letters
from gui import theme
from gui.widgets.basics import tooltip
from gui.widgets.cells import (
    BACKGROUND,
    DISPLAY,
    FOREGROUND,
    ROOT,
    TOOLTIP,
    Index,
    selected_areas,
)

HEADER, DATA, LEFT_OUT = "Header", "Data", "Left out"


def shades() -> dict[str, tuple[QColor, QColor]]:
    """The background and the text of each part."""
    now = theme.current()
    pairs = {
        HEADER: (now.tint, now.accent),
        DATA: (now.surface, now.text),
        LEFT_OUT: (now.warning_tint, now.muted),
    }
    return {part: (QColor(back), QColor(text)) for part, (back, text) in pairs.items()}


class CellModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.display(Preview(ImportSettings()))

    def display(self, preview: Preview) -> None:
        self.beginResetModel()
        self.preview, self._shades = preview, shades()
        self._columns = frozenset(preview.layout.columns if preview.layout else ())
        self.endResetModel()

    def part(self, position: int, column: int) -> str:
        layout, row = self.preview.layout, self.preview.shown_rows[position]
        if layout is None:
            return DATA
        if (
            column not in self._columns
            or not layout.block.top <= row < layout.block.bottom
            or row in layout.left_out
        ):
            return LEFT_OUT
        return HEADER if row < layout.block.top + layout.header_rows else DATA

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.preview.shown_rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.preview.grid.cells.shape[1] if self.preview.grid else 0

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        grid, layout = self.preview.grid, self.preview.layout
        if grid is None or role not in (DISPLAY, BACKGROUND, FOREGROUND, TOOLTIP):
            return None
        position, column = index.row(), index.column()
        if role == DISPLAY:
            return grid.cells[position, column].replace("\n", " ")
        part = self.part(position, column)
        if role != TOOLTIP:
            return self._shades[part][role == FOREGROUND]
        why = layout.left_out.get(self.preview.shown_rows[position]) if layout else ""
        return tooltip(f"{grid.cells[position, column]}\n{part}{f': {why}' if why else ''}".strip())

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role != DISPLAY:
            return None
        if orientation is Qt.Orientation.Horizontal:
            return letters(section)
        rows = self.preview.shown_rows
        skipped = section and rows[section] > rows[section - 1] + 1
        return f"{'… ' if skipped else ''}{rows[section] + 1}"


class CellView(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.cells = CellModel(self)
        self.setModel(self.cells)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName("Preview of the sheet")
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setDefaultSectionSize(24)

    def display(self, preview: Preview) -> None:
        if preview.grid is self.cells.preview.grid:
            return
        scrolled = self.verticalScrollBar().value(), self.horizontalScrollBar().value()
        self.cells.display(preview)
        if preview.grid:
            top = bisect_left(preview.shown_rows, preview.layout.block.top) if preview.layout else 0
            metrics = self.fontMetrics()
            for place, texts in enumerate(preview.grid.cells[top : top + 12].T):
                widest = metrics.horizontalAdvance(max(texts, key=len, default="").replace("\n", " "))
                self.setColumnWidth(place, min(max(widest + 24, 56), 220))
        self.verticalScrollBar().setValue(scrolled[0])
        self.horizontalScrollBar().setValue(scrolled[1])

    def selected_block(self) -> Block | None:
        spans, rows = selected_areas(self), self.cells.preview.shown_rows
        if not spans:
            return None
        top, left = min(span.top() for span in spans), min(span.left() for span in spans)
        bottom, right = max(span.bottom() for span in spans), max(span.right() for span in spans)
        return Block(rows[top], left, rows[bottom] + 1, right + 1)

    def selected_rows(self) -> set[int]:
        """Their numbers in the sheet, from 1, with the rows between them that the preview skips."""
        spans, rows = selected_areas(self), self.cells.preview.shown_rows
        return {row + 1 for span in spans for row in range(rows[span.top()], rows[span.bottom()] + 1)}

    def reveal(self, row: int, column: int) -> None:
        position = min(bisect_left(self.cells.preview.shown_rows, row), self.cells.rowCount() - 1)
        self.setCurrentIndex(self.cells.index(position, column))
        self.scrollTo(self.currentIndex(), QTableView.ScrollHint.PositionAtCenter)
