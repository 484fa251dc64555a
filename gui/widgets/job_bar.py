"""A job's progress with Cancel, and its error if it fails."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from gui.jobs import Runner
from gui.widgets.basics import Banner, button, column, holder, label, row

_QUIET_MILLISECONDS = 250  # a job that ends sooner shows nothing, so nothing flickers


class JobBar(QWidget):
    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.error = Banner("error")
        self.cancel = button("Cancel", runner.cancel)
        self._bar = QProgressBar(maximum=1000, textVisible=False)
        self._message = label(look="muted", wrap=False)
        self._running = holder(row(self._message, self._bar, self.cancel))
        self._running.hide()
        self._delay = QTimer(self, singleShot=True, interval=_QUIET_MILLISECONDS)
        self._delay.timeout.connect(self._reveal)
        self.setLayout(column(self._running, self.error))
        runner.progressed.connect(self._advance)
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
            self._advance(0, "Working")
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

    def _advance(self, share: float, message: str) -> None:
        self._bar.setMaximum(1000 if share else 0)  # it sweeps to and fro until the first step ends
        self._bar.setValue(round(1000 * share))
        self._message.setText(f"{message}…" if message else "")
