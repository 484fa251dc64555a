"""The start page: open or drop a file, a recent project, or an example."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QWidget

from engine.examples import EXAMPLES
from gui import theme
from gui.widgets.basics import STRETCH, button, card, clear, column, having, holder, label, row


class StartPage(QWidget):
    browse_requested = Signal()
    paste_requested = Signal()
    file_requested = Signal(Path)
    example_requested = Signal(str)

    def __init__(self, recent: Callable[[], list[Path]]) -> None:
        super().__init__()
        self._recent_paths, self._recent = recent, column(spacing=0)
        logo = QLabel(pixmap=theme.icon("rockcast").pixmap(56, 56))
        promise = "Predict TBM rates and rock properties from your own log, with error bars that hold on new ground."
        name = column(label("Rockcast", "title"), label(promise, "muted", wrap=False), spacing=0)
        self.open_button = button("Open a file…", self.browse_requested.emit, "primary")
        opening = card(
            label(
                "An Excel workbook, a CSV or AGS4 file, or a saved project. You can also drop it here.",
                "muted",
            ),
            STRETCH,
            row(self.open_button, button("Paste a table", self.paste_requested.emit), STRETCH),
            title="Start from your data",
        )
        tiles = having(QGridLayout(), spacing=12)
        self.examples = {
            example.key: self._tile(example.key, example.title, example.description) for example in EXAMPLES
        }
        for index, tile in enumerate(self.examples.values()):
            tiles.addWidget(tile, index // 2, index % 2)
        top = row(opening, card(self._recent, STRETCH, title="Recent projects"), spacing=12)
        top.setStretch(0, 1)
        top.setStretch(1, 1)
        new = label("New here? Press F1 for a ten-minute tutorial on the first example.", "muted")
        examples = column(label("Or try an example (simulated data)", "section"), tiles, new)
        content = holder(
            column(STRETCH, row(logo, name, STRETCH, spacing=14), top, examples, STRETCH, STRETCH, spacing=22)
        )
        content.setFixedWidth(860)
        self.setLayout(row(STRETCH, content, STRETCH))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        clear(self._recent)
        paths = self._recent_paths()[:5]
        for path in paths:
            self._recent.addWidget(
                button(path.stem, partial(self.file_requested.emit, path), "link", str(path))
            )
        if not paths:
            self._recent.addWidget(label("Projects that you save will be listed here.", "muted"))

    def _tile(self, key: str, title: str, description: str) -> QPushButton:
        tile = button("", partial(self.example_requested.emit, key), "tile")
        layout = column(label(title, "section"), label(description, "muted"), STRETCH, spacing=3)
        layout.setContentsMargins(14, 11, 14, 8)
        tile.setLayout(layout)
        tile.setAccessibleName(title)
        tile.setFixedHeight(80)
        tile.setCursor(Qt.CursorShape.PointingHandCursor)
        return tile
