"""What happens on an error that the program did not expect: a log, a copy of the work, and a short message."""

from __future__ import annotations

import platform
import sys
import threading
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox

from engine import VERSION
from engine.errors import UserError
from gui.dialogs.question import message_box
from gui.preferences import user_folder

if TYPE_CHECKING:
    from gui.window import Window

_MOST_LOG_BYTES = 1_000_000


def log_file() -> Path:
    return user_folder() / "errors.log"


class Faults(QObject):
    _occurred = Signal(object)

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._last = window, ""
        self.box = message_box(window, "")
        self.box.setStandardButtons(QMessageBox.StandardButton.Ok)
        # Queued, since the error may come from another thread or from the middle of painting.
        self._occurred.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def catch(self, kind: type[BaseException], error: BaseException | None, _: TracebackType | None) -> None:
        report = "".join(traceback.format_exception(error))
        if report != self._last and not isinstance(error, UserError):
            self._last = report
            _log(report)
        with suppress(RuntimeError):  # the window has gone
            self._occurred.emit(error)

    def _show(self, error: BaseException) -> None:
        if self.box.isVisible():
            return
        unexpected = (
            "Something went wrong, and the last action may not have finished. Your work is still open; "
            f"it is best to save it now.\n\nThe details are in {log_file()}"
        )
        self.box.setText(str(error) if isinstance(error, UserError) else unexpected)
        self.box.open()
        self._window.documents.autosave.write()


def install(window: Window) -> Faults:
    faults = Faults(window)
    sys.excepthook = faults.catch
    threading.excepthook = lambda found: faults.catch(found.exc_type, found.exc_value, found.exc_traceback)
    return faults


def _log(report: str) -> None:
    path = log_file()
    with suppress(OSError):  # a full disk must not turn one error into two
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > _MOST_LOG_BYTES:
            path.replace(path.with_suffix(".old.log"))
        with path.open("a", encoding="utf-8", errors="backslashreplace") as log:
            log.write(
                f"{datetime.now():%Y-%m-%d %H:%M:%S} Rockcast {VERSION} on {platform.platform()}\n{report}\n"
            )
