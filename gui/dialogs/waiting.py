"""Waits for a background job that the user must not work past, such as saving before closing."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from engine.errors import Cancelled, UserError
from engine.progress import Progress
from gui.jobs import Runner
from gui.widgets.basics import having

T = TypeVar("T")
_QUIET_MILLISECONDS = 300


def wait_for(parent: QWidget, title: str, work: Callable[[Progress], T]) -> T:
    """Returns what `work` does, while the window keeps painting. Raises its UserError, or Cancelled."""
    dialog = having(
        QProgressDialog(f"{title}…", "Cancel", 0, 1000, parent, autoReset=False), windowTitle="Rockcast"
    )
    dialog.reset()  # or it would show itself after a time of its own
    runner, loop, values, errors = Runner(dialog), QEventLoop(dialog), list[T](), list[str]()
    runner.failed.connect(errors.append)
    runner.start(work, values.append)
    runner.busy_changed.connect(loop.quit)
    QTimer.singleShot(_QUIET_MILLISECONDS, loop, loop.quit)
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    if runner.busy:
        dialog.setValue(0)
        runner.progressed.connect(lambda share, _: dialog.setValue(round(1000 * share)))
        runner.busy_changed.connect(dialog.accept)
        dialog.exec()
        runner.cancel()
    dialog.deleteLater()
    if not values:
        raise UserError(errors[0]) if errors else Cancelled
    return values[0]
