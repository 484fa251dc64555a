"""A simulated log of any size, which nothing was tuned to.

uv run python -m benchmarks.drive_log FILE ROWS COLUMNS
"""

import sys
from pathlib import Path

import numpy as np
from scipy.signal import lfilter


def write_log(path: Path, rows: int, columns: int) -> Path:
    """A chainage, `columns` − 2 inputs that drift along it, one of them a category, and a penetration rate."""
    random = np.random.default_rng(rows + columns)
    drift = lfilter([0.44], [1, -0.9], random.normal(size=(columns - 1, rows)))
    x = np.exp(3 + 0.35 * drift[:-2] + 0.1 * drift[-2])
    rock = np.digitize(drift[-2], [-0.6, 0.5])
    rate = 2.5 * (x[0] / 20) ** -0.5 * (1 + 0.3 * np.tanh(drift[1])) + 0.25 * (rock == 1)
    rate *= np.exp(0.06 * drift[-1] + random.normal(0, 0.07, rows))
    names = ["Chainage (m)", "UCS (MPa)", *(f"Index {n}" for n in range(1, len(x))), "Rock", "PR (m/h)"]
    cells = [
        np.arange(rows) * 6000 / rows,
        *x.round(2),
        np.array(["gneiss", "schist", "granite"])[rock],
        rate.round(3),
    ]
    lines = (",".join(map(str, row)) for row in zip(*(column.tolist() for column in cells), strict=True))
    path.write_text("\n".join([",".join(names), *lines]), encoding="utf-8")
    return path


if __name__ == "__main__":
    write_log(Path(sys.argv[1]), *map(int, sys.argv[2:]))
