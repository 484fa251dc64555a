"""A 100,000 × 15 workbook: Rockcast's whole import (found, typed, screened) against pandas.read_excel.

    uv run python -m benchmarks.importing

It also reports how long the wizard's event loop stalls meanwhile, and how quickly it cancels.
"""

import os
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd

from engine.data.importing import import_table

ROWS = 100_000
MEASURES = [
    "UCS (MPa)",
    "BTS (MPa)",
    "RQD (%)",
    "RMR",
    "Vp (m/s)",
    "Thrust (kN)",
    "Torque (kNm)",
    "RPM",
    "Power (kW)",
]


def write_log(path: Path) -> None:
    random = np.random.default_rng(0)
    values = random.uniform(0.5, 1.5, (ROWS, len(MEASURES))) * [120, 9, 60, 55, 4500, 9000, 1500, 7, 900]
    rate = values[:, 5] / values[:, 0] / 40 + random.uniform(0, 1, ROWS)
    start, rocks = (
        np.datetime64("2024-01-01T00:00"),
        random.choice(["Granite", "Gneiss", "Schist"], ROWS).tolist(),
    )
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(["No.", "Date", "Chainage (m)", "Rock type", "WZ", *MEASURES, "PR (m/h)"])
    for n, row in enumerate(np.column_stack([values, rate]).round(3).tolist()):
        sheet.append(
            [n + 1, (start + 5 * n).item(), n / 10, rocks[n], ("Fresh", "SW", "MW")[n // 700 % 3], *row]
        )
    book.save(path)


def seconds(work: Callable[[], object]) -> tuple[float, float]:
    """On the clock, and of the processor."""
    wall, processor = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - processor


def in_the_wizard(path: Path) -> None:
    from PySide6.QtCore import QEventLoop, QTimer

    from gui.application import application
    from gui.session import Session
    from gui.wizard.wizard import ImportWizard

    application(headless=True)
    session, loop, ticks = Session(), QEventLoop(), []
    wizard = ImportWizard(session, None)
    wizard.show()
    timer = QTimer(interval=5)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    wizard.runner.busy_changed.connect(lambda busy: busy or QTimer.singleShot(200, loop.quit))
    QTimer.singleShot(200, lambda: wizard.read(path))
    loop.exec()
    assert wizard.preview.table is not None
    print(f"wizard: longest stall {1000 * np.diff(ticks)[5:].max():.0f} ms")
    wizard.read(path)
    time.sleep(0.5)
    print(f"wizard: cancelled and stopped in {seconds(lambda: (wizard.reject(), session.close()))[0]:.2f} s")


def main() -> None:
    warnings.filterwarnings("ignore", "The default engine")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CONFIG_HOME"] = folder
        write_log(path := Path(folder, "log.xlsx"))
        table, frame = import_table(path), []
        ours, theirs = seconds(lambda: import_table(path)), seconds(lambda: frame.append(pd.read_excel(path)))
        np.testing.assert_array_equal(table.column("PR").values, frame[0]["PR (m/h)"])
        for name, (wall, processor) in (("Rockcast", ours), ("pandas.read_excel", theirs)):
            print(f"{name:18} {wall:6.2f} s  ({processor:.2f} s of processor)")
        print(
            f"ratio              {theirs[0] / ours[0]:6.1f}×   ({theirs[1] / ours[1]:.1f}×); the target is 3×"
        )
        in_the_wizard(path)


if __name__ == "__main__":
    main()
