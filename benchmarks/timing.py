"""What the benchmarks share: the real tables, and timing a whole process."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
DATA = ROOT.parent / "shared" / "data"


def require_data() -> None:
    if not DATA.is_dir():
        sys.exit("Skipped: the real tables are read from ../shared/data, which is absent.")


def process_seconds(*arguments: object, runs: int = 3) -> float:
    """The median wall time of `python ARGUMENTS`, from launch to exit."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True, cwd=ROOT)
        times.append(time.perf_counter() - start)
    return statistics.median(times)
