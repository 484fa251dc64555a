"""The wizard's first page: where the table comes from."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from engine.data.reading.files import SUFFIXES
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
        kinds = f"Tables ({' '.join(f'*{suffix}' for suffix in SUFFIXES)});;All files (*)"
        if name := QFileDialog.getOpenFileName(self, "Choose a file", "", kinds)[0]:
            self.chosen.emit(Path(name))

    def _paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        self._problem.say(
            "" if text else "The clipboard is empty. Copy the cells, with their headers, first."
        )
        if text:
            self.chosen.emit(text)
