"""A dialog that shows the table which its settings would make, before anything is changed."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QLayout, QWidget

from engine.arrays import Indices
from engine.data.table import Column, Table
from engine.data.view import sheet_of
from engine.sheet import Sheet
from gui.jobs import Runner
from gui.widgets.basics import STRETCH, Banner, button, column, row
from gui.widgets.sheet_view import SheetView

PREVIEW_ROWS = 200
_TYPING_PAUSE = 200  # ms


class PreviewDialog(QDialog):
    """A subclass gives `change` and `outline`, and calls `reconsider` when a setting changes."""

    def __init__(self, before: Table, title: str, action: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.before = before
        self.table: Table | None = None  # the result, once there is one
        self.verdict, self.preview, self.runner = Banner("info"), SheetView(), Runner(self)
        self.preview.setProperty("look", "")
        self.ok = button(action, self.accept, "primary")
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE)
        self._pause.timeout.connect(self._start)
        self.runner.failed.connect(self._refuse)
        self.finished.connect(self._stop)

    def change(self) -> Callable[[], Table] | str:
        """Reads the settings. Gives the work to do in the background, or what the user must do first."""
        raise NotImplementedError

    def outline(self, table: Table) -> tuple[str, Sequence[Column], Indices]:
        """What happened, and the columns and positions that show it."""
        raise NotImplementedError

    def lay_out(self, settings: QLayout) -> None:
        layout = column(
            settings,
            self.verdict,
            self.preview,
            row(STRETCH, button("Cancel", self.reject), self.ok),
            spacing=10,
        )
        layout.setContentsMargins(16, 14, 16, 14)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.ok.setDefault(True)
        self.resize(820, 600)
        self.reconsider()

    def start_from(self, table: Table) -> None:
        """For a table that has changed since the dialog was opened."""
        self.before = table
        self.reconsider()

    def reconsider(self) -> None:
        self.runner.cancel()
        self.table = None
        self.ok.setEnabled(False)
        self._pause.start()

    def _start(self) -> None:
        work = self.change()
        if isinstance(work, str):
            self._refuse(work, "info")
        else:
            self.verdict.say("Working…", "info")
            self.runner.start(lambda progress: work(), self._show)

    def _stop(self) -> None:
        self._pause.stop()
        self.runner.cancel()

    def _refuse(self, message: str, look: str = "warning") -> None:
        self.verdict.say(message, look)
        self.preview.show_sheet(Sheet("", ()))

    def _show(self, table: Table) -> None:
        self.table = table
        self.ok.setEnabled(True)
        message, columns, positions = self.outline(table)
        self.verdict.say(message, "info")
        self.preview.show_sheet(sheet_of([c.take(positions) for c in columns], table.rows[positions]))
