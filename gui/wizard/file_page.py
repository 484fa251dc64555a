"""The wizard's first page: where the table comes from."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from gui.dialogs.files import ask_what_to_open
from gui.widgets.basics import STRETCH, Banner, button, card, column, label, row


class FilePage(QWidget):
    TITLE = "Choose a file"
    chosen = Signal(object)  # a Path, or pasted text

    def __init__(self) -> None:
        super().__init__()
        self.browse_button = button("Choose a file…", self._browse, "primary")
        self.paste_button = button("Paste cells", self._paste, tip="Copy the cells with their headers first.")
        self._problem = Banner("warning")
        lines = (
            label("Drop a file here", "title"),
            label("Excel (.xlsx, .xlsm, .xls), OpenDocument, CSV or other text, or AGS4.", "muted"),
            label("It needs no tidying first, and it is never changed.", "muted"),
        )
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(STRETCH, self.browse_button, self.paste_button, STRETCH)
        self.setLayout(column(card(STRETCH, *lines, buttons, STRETCH), self._problem))

    def _browse(self) -> None:
        if path := ask_what_to_open(self, "Choose a file"):
            self.chosen.emit(path)

    def _paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        self._problem.say(
            "" if text else "The clipboard is empty. Copy the cells, with their headers, first."
        )
        if text:
            self.chosen.emit(text)
