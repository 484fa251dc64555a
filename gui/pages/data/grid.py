"""The table's cells, to read, sort, select and correct."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import (
    QEvent,
    QItemSelectionModel,
    Qt,
)
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.arrays import Indices, Mask
from engine.data.table import Table
from engine.data.view import sheet_of
from gui.pages.data.grid_model import WIDEST, GridModel
from gui.session import Session
from gui.widgets.cells import (
    selected_areas,
)
from gui.widgets.clipboard import copy_sheet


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
        ranges = selected_areas(self)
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
            self.setColumnWidth(section, min(needed, WIDEST))

    def _selected(self) -> Indices:
        rows = np.zeros(len(self.cells.order), bool)
        for span in selected_areas(self):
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
