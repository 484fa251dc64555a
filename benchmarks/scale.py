"""Every command at each size of table: whole-process seconds, and the peak memory of all its processes.

uv run --with psutil python -m benchmarks.scale [ROWSxCOLUMNS ...]
"""

import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.drive_log import write_log
from benchmarks.timing import ROOT

SIZES = [f"{rows}x{columns}" for columns in (5, 75) for rows in (150, 1_500, 15_000, 150_000)] + ["150000x15"]


def measure(*arguments: object) -> str:
    start, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    process = psutil.Popen([sys.executable, "main.py", *map(str, arguments)], cwd=ROOT, **quiet)
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True))))
        time.sleep(0.05)
    if process.returncode:
        sys.exit(process.stderr.read().decode())
    return f"{time.perf_counter() - start:.1f} s, {peak / 1e9:.1f} GB"


print("| Rows × columns | inspect | train | predict | forecast | report |\n|---|---|---|---|---|---|")
for size in sys.argv[1:] or SIZES:
    rows, columns = map(int, size.split("x"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        log, project = write_log(folder / "log.csv", rows, columns), folder / "log.rockcast"
        cells = [
            measure("inspect", log),
            measure("train", log, "--target", "PR", "--out", project),
            measure("predict", project, log, "--out", folder / "predicted.csv"),
            measure("forecast", project, log, "--utilisation", 0.35),
            measure("report", project, "--out", folder / "report.pdf"),
        ]
    print(f"| {rows:,} × {columns} | {' | '.join(cells)} |", flush=True)
