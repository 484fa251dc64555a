"""A job's progress with Cancel, and its error if it fails."""

import math
from time import monotonic

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from gui.jobs import Runner
from gui.widgets.basics import Banner, button, column, label, row

_QUIET_MILLISECONDS = 250  # a job that ends sooner shows nothing, so nothing flickers
_TELLING_SHARE, _TELLING_SECONDS = 0.12, 4  # less of a job says little about the rest


class JobLine(QWidget):
    """What the job is doing, how far it is, and Cancel."""

    def __init__(self, runner: Runner, look: str = "") -> None:
        super().__init__()
        self.cancel = button("Cancel", runner.cancel, look)
        self.bar = QProgressBar(maximum=1000, textVisible=False)
        self.message = label(look="muted", wrap=False)
        self.setLayout(row(self.message, self.bar, self.cancel))
        runner.progressed.connect(self._advance)
        runner.busy_changed.connect(self._restart)
        self._restart()

    def _restart(self) -> None:
        self._started, self._share, self._ends = monotonic(), 0.0, 0.0
        self._advance(0, "Working")

    def _advance(self, share: float, message: str) -> None:
        self.bar.setMaximum(1000 if share else 0)  # it sweeps to and fro until the first step ends
        self.bar.setValue(round(1000 * share))
        now = monotonic()
        if share != self._share and share >= _TELLING_SHARE and now - self._started > _TELLING_SECONDS:
            self._share, self._ends = share, self._started + (now - self._started) / share
        left = self._ends - now
        about = f"{math.ceil(left / 60)} min" if left > 90 else f"{5 * math.ceil(left / 5)} s"
        self.message.setText(f"{message}…" * bool(message) + f" about {about} left" * (left > 0))


class JobBar(QWidget):
    def __init__(self, runner: Runner, quiet: int = _QUIET_MILLISECONDS) -> None:
        super().__init__()
        self.error, self._running = Banner("error"), JobLine(runner)
        self.cancel = self._running.cancel
        self._running.hide()
        self._delay = QTimer(self, singleShot=True, interval=quiet)
        self._delay.timeout.connect(self._reveal)
        self.setLayout(column(self._running, self.error))
        runner.busy_changed.connect(self._set_busy)
        runner.failed.connect(self.fail)
        self._set_busy(runner.busy)

    def fail(self, message: str) -> None:
        """Shows `message`; an empty one clears the last."""
        self.error.say(message)
        self._fit()

    def _set_busy(self, busy: bool) -> None:
        if busy:
            self.error.say("")
            self._delay.start()
        else:
            self._delay.stop()
            self._running.hide()
        self._fit()

    def _reveal(self) -> None:
        self._running.show()
        self._fit()

    def _fit(self) -> None:
        wanted = not (self._running.isHidden() and self.error.isHidden())
        # Showing a widget that has no parent yet would open a window of its own.
        if not wanted or self.parent():
            self.setVisible(wanted)
