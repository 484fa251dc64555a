"""The real window: its start, Cancel, and the longest stall of its event loop in each step of the work.

    uv run python -m benchmarks.window [ROWSxCOLUMNS [MODEL ...]]

A stall is the longest wall time between two ticks of a 5 ms timer. Run it under `xvfb-run` where there is no
display. Beside it stands the processor time of the window's own thread, which other programs cannot inflate.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.timing import ROOT

LIMIT = 100  # ms
_FIRST_PAINT = """
import os, sys, main
from PySide6.QtWidgets import QMainWindow
QMainWindow.paintEvent = lambda *_: os._exit(0)
sys.argv = ["rockcast"]
main.main()
"""


def launch_seconds() -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", _FIRST_PAINT], cwd=ROOT, check=True, capture_output=True)
    return time.perf_counter() - start


def tour(log: Path, models: list[str]) -> None:
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication, QFileDialog, QTabWidget

    from engine.models import catalog
    from gui.application import application, open_window
    from gui.jobs import Runner
    from gui.widgets.gallery import Gallery

    window = open_window(application())
    window.documents.may_discard = lambda: True
    QFileDialog.getSaveFileName = lambda *_: (str(log.with_suffix(".rockcast")), "")
    session, stalls = window.session, {}

    def step(name: str, act: Callable[[], object], until: Callable[[], bool] | None = None) -> None:
        """Does `act`, and waits until the window has been idle for a moment."""
        loop, timer, runners = QEventLoop(), QTimer(interval=5), []
        start = busy_at = time.perf_counter()
        last, worst = (start, time.thread_time()), (0.0, 0.0)

        def tick() -> None:
            nonlocal last, worst, busy_at, runners
            now = time.perf_counter(), time.thread_time()
            worst = max(worst[0], now[0] - last[0]), max(worst[1], now[1] - last[1])
            if not any(runner.busy for runner in runners):
                runners = [runner for runner in window.findChildren(Runner) if runner.busy]
            if runners or now[1] - last[1] > 0.01:
                busy_at = now[0]
            if until() if until else now[0] - busy_at > 0.35:
                loop.quit()
            last = time.perf_counter(), time.thread_time()

        timer.timeout.connect(tick)
        QTimer.singleShot(0, act)
        timer.start()
        loop.exec()
        timer.stop()
        stalls[name] = 1000 * worst[0]
        mark = "  over the limit" * (stalls[name] > LIMIT)
        print(
            f"{name:<42}{busy_at - start:7.2f} s{stalls[name]:7.0f} ms{1000 * worst[1]:6.0f} ms{mark}",
            flush=True,
        )

    print(f"{'':<42}{'takes':>9}{'stall':>10}{'own':>9}")
    step("Start", lambda: None)
    step("Read the file", partial(window.opening.open, log))
    wizard = QApplication.activeModalWidget()
    step("Wizard: columns", wizard.next_button.click)
    step("Wizard: finish", wizard.finish_button.click)
    window.page.catalog.tick(catalog.expand(models))
    step("Train, until the first fit ends", window.page.train, lambda: session.live is not None)
    step("Cancel", session.training.cancel)
    window.go("models")
    step("Train", window.page.train)
    for name in ("results", "explain", "predict", "tunnel", "data", "explore", "models", "report"):
        step(name.title(), partial(window.go, name))
        for tabs in window.page.findChildren(QTabWidget):
            for index in range(1, tabs.count()):
                step(f"  {tabs.tabText(index)}", partial(tabs.setCurrentIndex, index))
        for gallery in window.page.findChildren(Gallery):
            for topic in gallery.names[1:]:
                if not any(word in topic.lower() for word in ("more tests", "drop")):  # each is many refits
                    step(f"  {topic}", partial(gallery.choose, topic))
    step("Save", window.documents.save_as)
    window.go("start")
    step("Reopen", partial(window.documents.open, session.path))
    over = sum(stall > LIMIT for stall in stalls.values())
    print(
        f"{over} of {len(stalls)} steps stall over {LIMIT} ms; the longest is {max(stalls.values()):.0f} ms"
    )
    window.close()


if __name__ == "__main__":
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        for variable in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"):
            os.environ[variable] = folder
        print(f"Launch to first paint: {sorted(launch_seconds() for _ in range(3))[1]:.2f} s")
        rows, columns = (sys.argv[1:] or ["1500x15"])[0].split("x")
        # In another process, so that this one starts with nothing imported, as a user's does.
        log = Path(folder, "log.csv")
        subprocess.run(
            [sys.executable, "-m", "benchmarks.drive_log", log, rows, columns], cwd=ROOT, check=True
        )
        tour(log, sys.argv[2:] or ["auto"])
