"""Work that runs beside the event loop."""

import time
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Qt, QThread, Signal

from engine.errors import Cancelled, UserError
from engine.progress import Progress

_REPORT_SECONDS = 0.05
# Threads are kept here until they end, even if the widget that started one has gone.
_threads: set["_Thread"] = set()


class _Thread(QThread):
    progressed = Signal(float, str)

    def __init__(self, work: Callable[[Progress], Any]) -> None:
        super().__init__()
        self.work = work
        self.cancelled = False
        self.value: Any = None
        self.error: BaseException | None = None
        self._reported = 0.0

    def run(self) -> None:
        try:
            self.value = self.work(self._progress)
        except Exception as error:
            self.error = error

    def _progress(self, share: float, message: str) -> None:
        if self.cancelled:
            raise Cancelled
        if time.monotonic() - self._reported > _REPORT_SECONDS:
            self._reported = time.monotonic()
            self.progressed.emit(share, message)


class Runner(QObject):
    """Runs one job at a time on a worker thread. A new job supersedes the last, whose result is dropped.

    `work(progress)` must touch no widget. `done(value)` is called on the window's thread. A UserError
    comes out as `failed`; any other exception is raised there, as the fault that it is.
    """

    progressed = Signal(float, str)
    busy_changed = Signal(bool)
    failed = Signal(str)
    cancelled = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread: _Thread | None = None
        self._done: Callable[[Any], object] | None = None

    @property
    def busy(self) -> bool:
        return self._thread is not None

    def start(self, work: Callable[[Progress], Any], done: Callable[[Any], object]) -> None:
        if self._thread:
            self._thread.cancelled = True
        _threads.difference_update([thread for thread in _threads if thread.isFinished() and thread.wait()])
        self._thread, self._done = _Thread(work), done
        self._thread.progressed.connect(self._relay, Qt.ConnectionType.QueuedConnection)
        self._thread.finished.connect(self._finish, Qt.ConnectionType.QueuedConnection)
        _threads.add(self._thread)
        self._thread.start()
        self.busy_changed.emit(True)

    def cancel(self) -> None:
        if self._thread:
            self._thread.cancelled = True
            self._thread = self._done = None
            self.busy_changed.emit(False)
            self.cancelled.emit()

    def _relay(self, share: float, message: str) -> None:
        if self._thread and self.sender() is self._thread:
            self.progressed.emit(share, message)

    def _finish(self) -> None:
        thread, done = self._thread, self._done
        if thread is None or done is None or self.sender() is not thread:
            return
        thread.wait()
        self._thread = self._done = None
        try:
            if thread.cancelled or isinstance(thread.error, Cancelled):
                return
            if isinstance(thread.error, UserError):
                self.failed.emit(str(thread.error))
            elif thread.error:
                raise thread.error
            else:
                done(thread.value)
        finally:
            self.busy_changed.emit(self.busy)


def stop_all() -> None:
    """Cancels every job, and waits for its thread to end."""
    for thread in _threads:
        thread.cancelled = True
    while _threads:
        _threads.pop().wait()
