"""Every feature in the real window, on a simulated log: its time, and the longest stall of the event loop.

    uv run python -m benchmarks.window [ROWSxCOLUMNS [MODEL ...]]

Run it under `xvfb-run` where there is no display. The last line is a row of the table in docs/performance.md.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.timing import ROOT

_FIRST_PAINT = """
import os, sys, main
from PySide6.QtWidgets import QMainWindow
QMainWindow.paintEvent = lambda *_: os._exit(0)
sys.argv = ["rockcast"]
main.main()
"""
_SUMMARY = (
    "Read the file",
    "Train",
    "Partial dependence",
    "Predict the file",
    "Forecast",
    "Save PDF",
    "Reopen",
)


def launch_seconds() -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", _FIRST_PAINT], cwd=ROOT, check=True, capture_output=True)
    return time.perf_counter() - start


class Tour:
    def __init__(self, log: Path) -> None:
        from PySide6.QtWidgets import QFileDialog

        from gui.application import application, open_window

        self.log, self.steps = log, []
        self.window: Any = open_window(application())
        self.session, sys.excepthook = self.window.session, sys.__excepthook__
        self.window.documents.may_discard = lambda: True
        QFileDialog.getSaveFileName = lambda _, __, name, *___: (str(log.with_name(Path(name).name)), "")

    def step(self, name: str, act: Callable[[], object], until: Callable[[], bool] | None = None) -> None:
        from benchmarks.stalls import measure

        self.steps.append(measure(self.window, name, act, until))
        print(self.steps[-1], flush=True)

    def visit(self, name: str) -> Any:
        self.step(name.title(), partial(self.window.go, name))
        return self.window.page

    def browse(self, gallery: Any, then: Callable[[str], None] = lambda topic: None) -> None:
        for topic in gallery.names:
            if "more tests" not in topic:  # a study many times over
                self.step(f"  {topic}", partial(gallery.choose, topic))
                then(topic)

    def train(self, models: list[str]) -> None:
        from PySide6.QtWidgets import QApplication

        from engine.models import catalog

        self.step("Start", lambda: None)
        self.step("Read the file", partial(self.window.opening.open, self.log))
        wizard = QApplication.activeModalWidget()
        self.step("Wizard: columns", wizard.next_button.click)
        self.step("Wizard: finish", wizard.finish_button.click)
        self.window.page.catalog.tick(catalog.expand(models))
        self.step("Train, until the first fit ends", self.window.page.train, lambda: bool(self.session.live))
        self.step("Cancel", self.session.training.cancel)
        self.step("Train", self.visit("models").train)
        for name in ("results", "explain"):
            self.browse(self.visit(name).gallery)

    def predict(self) -> None:
        page = self.visit("predict")
        slider = next(field.slider for field in page.what_if.fields if field.slider)
        self.step("  What if", partial(slider.moved.emit, 25.0))
        self.step("  Many rows", partial(page.tabs.setCurrentWidget, page.rows))
        self.step("  Predict the file", partial(page.rows.predict, self.session.table))
        self.browse(page.rows.gallery)
        self.step("  Save predictions", page.rows.export.click)
        self.step("  Clear", page.rows.forget.click)

    def forecast(self) -> None:
        import numpy as np

        from engine.tunnel.drive import Drive, Scenario, Utilisation
        from engine.tunnel.ranges import Range

        page, table = self.visit("tunnel"), self.session.table
        ahead = table.take(np.arange(len(table) // 2, len(table)))
        drive = Drive(ahead, scenarios=(Scenario(utilisation=Utilisation(Range(0.3, 0.35, 0.42))),))
        self.step("  Forecast", partial(self.session.update_study, self.session.study.result, drive=drive))
        assert page.forecaster.current, page.forecaster.problem
        self.step("  Add a scenario", page.scenarios.add)
        self.browse(page.outlook.gallery)

    def edit(self) -> None:
        import numpy as np
        from PySide6.QtCore import Qt

        page, rows = self.visit("data"), len(self.session.table)
        grid = page.grid
        for index in range(1, page.tabs.count()):
            self.step(f"  {page.tabs.tabText(index)}", partial(page.tabs.setCurrentIndex, index))
        self.step("  Scroll", partial(grid.verticalScrollBar().setValue, rows // 2))
        self.step("  Sort", partial(grid.horizontalHeader().setSortIndicator, 2, Qt.SortOrder.AscendingOrder))
        self.step("  Filter", partial(page.filter.setText, "UCS > 15"))
        self.step("  Select all", grid.selectAll)
        self.step("  Correct a cell", partial(grid.model().setData, grid.model().index(0, 1), "21"))
        self.step("  Undo", self.session.undo.undo)
        self.step("  Select none", partial(self.session.select, np.arange(0)))

    def explore(self) -> None:
        import numpy as np

        gallery, rows = self.visit("explore").gallery, len(self.session.table)

        def handle(topic: str) -> None:
            if topic in ("Histograms", "Box plots", "Scatter matrix", "Strip log"):
                self.step("    select", partial(self.session.select, np.arange(0, rows, 10)))
                self.step("    zoom", partial(next(iter(gallery.view.canvas.grid.items)).vb.scaleBy, x=0.9))
                self.step("    select none", partial(self.session.select, np.arange(0)))

        self.browse(gallery, handle)

    def hand_over(self) -> None:
        page = self.visit("report")
        self.step("  Save PDF", page.save_button.click)
        self.step("  Save workbook", page.workbook_button.click)
        self.step("Save", self.window.documents.save_as)
        self.visit("start")
        self.step("Reopen", partial(self.window.documents.open, self.session.path))
        self.window.close()

    def summary(self) -> str:
        takes = {step.name.strip(): step.takes for step in self.steps}
        worst = max(self.steps, key=lambda step: step.stall)
        cells = [f"{takes[name]:.1f} s" for name in _SUMMARY]
        return " | ".join([*cells, f"{1000 * worst.stall:.0f} ms ({worst.name.strip()})"])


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
        tour = Tour(log)
        print(f"{'':<42}{'takes':>9}{'stall':>10}{'own':>9}")
        tour.train(sys.argv[2:] or ["auto"])
        for part in (tour.predict, tour.forecast, tour.edit, tour.explore, tour.hand_over):
            part()
        print(f"| {int(rows):,} × {columns} | {tour.summary()} |")
