"""A list of plain sentences that wrap."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget, QListWidgetItem


class Sentences(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setWordWrap(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setProperty("look", "bare")
        self.setSpacing(3)
        # Qt measures wrapped text without the style sheet's side padding, and would cut off the last line.
        self.setStyleSheet("QListView::item { padding: 2px 0; }")

    def say(self, text: str, colour: str = "", value: object = None) -> QListWidgetItem:
        item = QListWidgetItem(text, self)
        item.setData(Qt.ItemDataRole.UserRole, value)
        if colour:
            item.setForeground(QColor(colour))
        return item
