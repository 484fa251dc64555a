"""A button that drops down a list of columns to tick."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QPushButton, QWidgetAction

from gui.widgets.basics import tooltip


class ColumnTicks(QPushButton):
    changed = Signal()  # by the user

    def __init__(self, tip: str) -> None:
        super().__init__()
        self.setToolTip(tooltip(tip))
        self.list = QListWidget()
        self.list.setMinimumWidth(260)
        self.list.setProperty("look", "bare")
        self.list.itemChanged.connect(self._tell)
        menu = QMenu(self)
        action = QWidgetAction(menu)
        action.setDefaultWidget(self.list)
        menu.addAction(action)
        menu.addAction("Untick all", lambda: self.tick([]))
        menu.aboutToShow.connect(self.list.setFocus)
        self.setMenu(menu)

    @property
    def names(self) -> list[str]:
        return self._ticked

    def offer(self, names: Sequence[str], ticked: Sequence[str]) -> None:
        with QSignalBlocker(self.list):
            self.list.clear()
            for name in names:
                state = Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked
                QListWidgetItem(name, self.list).setCheckState(state)
        self.list.setFixedHeight(min(len(names), 16) * 24 + 8)
        self._count()

    def tick(self, names: Sequence[str]) -> None:
        self.offer([item.text() for item in self._items()], names)
        self.changed.emit()

    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(index) for index in range(self.list.count())]

    def _tell(self) -> None:
        self._count()
        self.changed.emit()

    def _count(self) -> None:
        self._ticked = [item.text() for item in self._items() if item.checkState() == Qt.CheckState.Checked]
        self.setText(f"Columns: {len(self._ticked)} of {self.list.count()}  ")
