"""What each cell of the grid says, and how it looks. Only the cells in sight are ever looked at."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QBrush, QColor, QFontMetrics
from PySide6.QtWidgets import QTableView

from engine.arrays import Indices, Mask
from engine.data import statistics
from engine.data.table import Column, Kind, Role, Table
from gui import theme
from gui.widgets.basics import tooltip
from gui.widgets.cells import (
    ALIGNMENT,
    BACKGROUND,
    DISPLAY,
    EDIT,
    FONT,
    FOREGROUND,
    LEFT,
    RIGHT,
    ROOT,
    TOOLTIP,
    Index,
)
from gui.widgets.role_names import ROLES, about

WIDEST = 230  # pixels
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable
_HORIZONTAL = Qt.Orientation.Horizontal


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

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FIXED if self.columns[index.column()].formula else _EDITABLE

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        position, column = self.order[index.row()], self.columns[index.column()]
        if role == DISPLAY:
            return self.text(position, index.column())
        if role == ALIGNMENT:
            return LEFT if column.has_levels else RIGHT
        if role == FONT:
            return self._struck if self.table.excluded[position] else None
        if role == FOREGROUND:
            return self._muted if column.role is Role.IGNORE or self.table.excluded[position] else None
        if role == BACKGROUND:
            return (
                self._flagged
                if self._outlying(column, position)
                else self._chosen
                if self.marked[position]
                else None
            )
        if role == EDIT:
            return column.text(column.values[position])
        if role == TOOLTIP:
            lines = [f"{column.text(column.values[position])} {column.unit}".strip()]
            lines += ["Outside the box-plot limits."] * self._outlying(column, position)
            return tooltip("\n".join(lines + ["This row is excluded."] * bool(self.table.excluded[position])))
        return None

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        self.typed.emit(self.columns[index.column()].name, int(self.order[index.row()]), str(value))
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation != _HORIZONTAL:
            if role == DISPLAY and section < len(self.order):
                return str(self.table.rows[self.order[section]])
            return RIGHT if role == ALIGNMENT else None
        if section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == DISPLAY:
            label = self._metrics.elidedText(column.label, Qt.TextElideMode.ElideMiddle, WIDEST - 34)
            return f"{label}\n{ROLES[column.role][0]}"
        if role == TOOLTIP:
            return tooltip(f"{column.label}\n{about(column)}")
        return (LEFT if column.has_levels else RIGHT) if role == ALIGNMENT else None

    def _outlying(self, column: Column, position: int) -> bool:
        return column.name in self.outliers and bool(self.outliers[column.name][position])
