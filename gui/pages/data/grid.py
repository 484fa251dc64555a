"""The table's cells, to read, sort, select and correct. Only the cells in sight are ever looked at."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QItemSelectionRange,
    QModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QBrush, QColor, QFontMetrics, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.arrays import Indices, Mask
from engine.data import statistics, vocabulary
from engine.data.table import Column, Kind, Role, Table
from engine.data.view import sheet_of
from gui import theme
from gui.session import Session
from gui.widgets.basics import tooltip
from gui.widgets.role_names import ROLES
from gui.widgets.sheet_view import Index, copy_sheet

_WIDEST = 230  # pixels
_ROOT = QModelIndex()
_DISPLAY, _EDIT, _TOOLTIP, _FONT, _ALIGNMENT, _BACKGROUND, _FOREGROUND = (
    int(getattr(Qt.ItemDataRole, f"{name}Role"))
    for name in ("Display", "Edit", "ToolTip", "Font", "TextAlignment", "Background", "Foreground")
)
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable
_HORIZONTAL = Qt.Orientation.Horizontal


def about(column: Column) -> str:
    """What a column is, and why it has its role."""
    known = vocabulary.QUANTITIES.get(column.quantity)
    name, meaning = ROLES[column.role]
    lines = [
        known and known.name != name and known.name,
        column.formula and f"= {column.formula}",
        f"{name}. {column.reason or meaning}",
    ]
    return "\n".join(line for line in lines if line)


def _decimals(column: Column) -> int:
    """As many as the numbers were typed with; for calculated ones, enough for four figures of their spread."""
    values = statistics.present(column.values[:: len(column.values) // 300 + 1])
    if not len(values) or not values.any():
        return 0
    size = min(np.median(np.abs(values[values != 0])), np.ptp(values) or np.inf)
    most = int(np.clip(3 - np.floor(np.log10(size)), 0, 9))
    typed = (
        places for places in range(most + 3) if np.allclose(values.round(places), values, rtol=1e-12, atol=0)
    )
    return next(typed, most)


class GridModel(QAbstractTableModel):
    typed = Signal(str, int, str)  # the column, the position in the table, and the text

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.columns: tuple[Column, ...] = ()
        self.order: Indices = np.empty(0, np.int64)  # the positions on show
        self.marked: Mask = np.zeros(0, bool)  # selected rows
        self.outliers: Mapping[str, Mask] = {}
        self._struck, self._metrics = theme.font(), QFontMetrics(theme.font())
        self._struck.setStrikeOut(True)
        self.recolour()

    def recolour(self) -> None:
        colours = theme.current()
        chosen = QColor(colours.accent)
        chosen.setAlpha(28)
        self._chosen, self._flagged = QBrush(chosen), QBrush(QColor(colours.warning_tint))
        self._muted = QBrush(QColor(colours.muted))

    def take(self, table: Table) -> None:
        self.table, self.columns = table, table.columns
        self._places: dict[int, int] = {}
        if len(self.marked) != len(table):
            self.marked, self.outliers = np.zeros(len(table), bool), {}

    def text(self, position: int, section: int) -> str:
        column = self.columns[section]
        value = float(column.values[position])
        if column.kind is not Kind.NUMBER or value != value:
            return column.text(value)
        if section not in self._places:
            self._places[section] = _decimals(column)
        shown = f"{value:.{self._places[section]}f}"
        return (
            f"{value:.4g}" if abs(value) > 1e12 or abs(float(shown) - value) > 0.005 * abs(value) else shown
        )

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FIXED if self.columns[index.column()].formula else _EDITABLE

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        position, column = self.order[index.row()], self.columns[index.column()]
        if role == _DISPLAY:
            return self.text(position, index.column())
        if role == _ALIGNMENT:
            return _LEFT if column.has_levels else _RIGHT
        if role == _FONT:
            return self._struck if self.table.excluded[position] else None
        if role == _FOREGROUND:
            return self._muted if column.role is Role.IGNORE or self.table.excluded[position] else None
        if role == _BACKGROUND:
            return (
                self._flagged
                if self._outlying(column, position)
                else self._chosen
                if self.marked[position]
                else None
            )
        if role == _EDIT:
            return column.text(column.values[position])
        if role == _TOOLTIP:
            lines = [f"{column.text(column.values[position])} {column.unit}".strip()]
            lines += ["Outside the box-plot limits."] * self._outlying(column, position)
            return tooltip("\n".join(lines + ["This row is excluded."] * bool(self.table.excluded[position])))
        return None

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        self.typed.emit(self.columns[index.column()].name, int(self.order[index.row()]), str(value))
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != _HORIZONTAL:
            if role == _DISPLAY and section < len(self.order):
                return str(self.table.rows[self.order[section]])
            return _RIGHT if role == _ALIGNMENT else None
        if section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == _DISPLAY:
            label = self._metrics.elidedText(column.label, Qt.TextElideMode.ElideMiddle, _WIDEST - 34)
            return f"{label}\n{ROLES[column.role][0]}"
        if role == _TOOLTIP:
            return tooltip(f"{column.label}\n{about(column)}")
        return (_LEFT if column.has_levels else _RIGHT) if role == _ALIGNMENT else None

    def _outlying(self, column: Column, position: int) -> bool:
        return column.name in self.outliers and bool(self.outliers[column.name][position])


class Grid(QTableView):
    """Its selected rows are the session's. Rows selected elsewhere are tinted, which is quick at any number."""

    def __init__(self, session: Session) -> None:
        super().__init__(wordWrap=False)
        self._session, self._selecting = session, False
        self._shown: Mask = np.zeros(0, bool)
        self.cells = GridModel(self)
        self.setModel(self.cells)
        self.setAccessibleName("Data grid")
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        columns, rows = self.horizontalHeader(), self.verticalHeader()
        for header in (columns, rows):
            # To paint itself, a header asks about every cell of a selected column; so it is shown none.
            header.setSelectionModel(QItemSelectionModel(self.cells, self))
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultSectionSize(24)
        columns.setSortIndicatorShown(True)
        columns.setSortIndicatorClearable(True)
        columns.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        columns.sectionPressed.disconnect()  # a click sorts; it does not select every row
        columns.sectionEntered.disconnect()
        columns.sortIndicatorChanged.connect(self._arrange)
        self.selectionModel().selectionChanged.connect(self._share_selection)
        session.selection_changed.connect(self._mark_selection)

    def show_table(self, table: Table, afresh: bool = False) -> bool:
        """Whether it starts afresh, with all rows. After a mere edit they stay put under the user's hands."""
        before = [column.name for column in self.cells.columns]
        renamed = before != [column.name for column in table.columns]
        afresh = afresh or renamed or len(table) != len(self._shown)
        relabelled = [c.label for c in self.cells.columns] != [c.label for c in table.columns]
        self.cells.recolour()
        if afresh:
            self.cells.beginResetModel()
            self._shown, self.cells.order = np.ones(len(table), bool), np.arange(len(table))
        self.cells.take(table)
        if afresh:
            self.cells.endResetModel()
            self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        if afresh or relabelled:
            self._fit_columns()
        self._mark_selection(clear=False)
        self.horizontalHeader().viewport().update()
        return afresh

    def show_rows(self, shown: Mask) -> None:
        self._shown = shown
        self._arrange()

    def flag(self, outliers: Mapping[str, Mask]) -> None:
        self.cells.outliers = outliers
        self.viewport().update()

    def reveal(self, name: str = "", position: int | None = None) -> None:
        """Scrolls to a column, a row or both."""
        names = [column.name for column in self.cells.columns]
        rows = np.flatnonzero(self.cells.order == position)
        row = int(rows[0]) if len(rows) else max(self.rowAt(0), 0)
        self.scrollTo(self.cells.index(row, names.index(name) if name in names else max(self.columnAt(0), 0)))

    def copy(self) -> None:
        ranges = self._ranges()
        sections = sorted({section for r in ranges for section in range(r.left(), r.right() + 1)})
        if sections:
            positions = self._selected()
            copy_sheet(self, sheet_of([self.cells.columns[section].take(positions) for section in sections]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "cells"):
            self.cells.recolour()
        super().changeEvent(event)

    def _arrange(self) -> None:
        header, order = self.horizontalHeader(), np.flatnonzero(self._shown)
        if 0 <= header.sortIndicatorSection() < len(self.cells.columns):
            column = self.cells.columns[header.sortIndicatorSection()]
            keys = column.values[order]
            if column.has_levels and not column.ordered:
                places = np.argsort(
                    sorted(range(len(column.levels)), key=lambda i: column.levels[i].casefold())
                )
                keys = np.append(places, np.nan)[np.nan_to_num(keys, nan=-1).astype(int)]
            descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            order = order[np.argsort(-keys if descending else keys, kind="stable")]
        self.cells.beginResetModel()
        self.cells.order = order
        self.cells.endResetModel()

    def _fit_columns(self) -> None:
        width, count = self.fontMetrics().horizontalAdvance, len(self.cells.table)
        self.verticalHeader().setFixedWidth(width(str(self.cells.table.rows.max())) + 20)
        for section, column in enumerate(self.cells.columns):
            texts = [self.cells.text(position, section) for position in range(0, count, count // 12 + 1)]
            needed = max(width(column.label) + 28, width(max(texts, key=len)) + 22, 88)
            self.setColumnWidth(section, min(needed, _WIDEST))

    def _ranges(self) -> list[QItemSelectionRange]:
        selection = self.selectionModel().selection()
        return [selection.at(index) for index in range(selection.count())]

    def _selected(self) -> Indices:
        rows = np.zeros(len(self.cells.order), bool)
        for span in self._ranges():
            rows[span.top() : span.bottom() + 1] = True
        return self.cells.order[rows]

    def _share_selection(self) -> None:
        if not self._selecting:
            self._selecting = True
            self._session.select(self._selected())
            self._selecting = False

    def _mark_selection(self, clear: bool = True) -> None:
        selection = self._session.selection
        self.cells.marked[:] = False
        self.cells.marked[selection[selection < len(self.cells.marked)]] = True
        if clear and not self._selecting:
            self._selecting = True
            self.clearSelection()
            self._selecting = False
            if len(selection):
                self.reveal(position=int(selection[0]))
        self.viewport().update()
