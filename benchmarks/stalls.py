"""Times steps of work in the real window: how long each takes, and the longest stall of the event loop.

A stall is the longest wall time between two ticks of a 5 ms timer. Beside it stands the processor time of the
window's own thread, which other programs cannot inflate.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QAbstractButton

from gui.jobs import Runner
from gui.window import Window

LIMIT = 0.1  # seconds, of a stall
PATIENCE = 1.0  # a step that takes longer must offer Cancel
_IDLE = 0.35  # a step has ended when the window has had nothing to do for so long


@dataclass
class Step:
    name: str
    takes: float = 0.0
    stall: float = 0.0
    own: float = 0.0
    without_cancel: bool = False

    def __str__(self) -> str:
        marks = "  over the limit" * (self.stall > LIMIT) + "  no Cancel" * self.without_cancel
        return f"{self.name:<42}{self.takes:7.2f} s{1e3 * self.stall:7.0f} ms{1e3 * self.own:6.0f} ms{marks}"


def measure(
    window: Window, name: str, act: Callable[[], object], until: Callable[[], bool] | None = None
) -> Step:
    step, loop, timer, runners = Step(name), QEventLoop(), QTimer(interval=5), []
    start = offered_at = looked_at = time.perf_counter()
    last = start, time.thread_time()

    def tick() -> None:
        nonlocal last, runners, offered_at, looked_at
        now, own = time.perf_counter(), time.thread_time() - last[1]
        step.stall, step.own = max(step.stall, now - last[0]), max(step.own, own)
        if not any(runner.busy for runner in runners):
            runners = [runner for runner in window.findChildren(Runner) if runner.busy]
        if runners or own > 0.01:
            step.takes = now - start
        if now - looked_at > PATIENCE / 5:
            looked_at, waiting = now, set(runners) - {window.documents.autosave.runner}
            buttons = window.findChildren(QAbstractButton)
            if not waiting or any(button.text() == "Cancel" and button.isVisible() for button in buttons):
                offered_at = now
            step.without_cancel |= now - offered_at > PATIENCE
        if until() if until else now - start - step.takes > _IDLE:
            loop.quit()
        last = time.perf_counter(), time.thread_time()

    timer.timeout.connect(tick)
    QTimer.singleShot(0, act)
    timer.start()
    loop.exec()
    timer.stop()
    return step
