"""How long the Data and Explore screens hold the window at 100,000 × 15, beside the same at 1,000 rows.

    uv run python -m benchmarks.grid

Each figure is the longest that the window's thread was kept from the user during one action, painting
included, as the median of three tries. It is that thread's processor time, so other programs do not inflate it.
"""

import gc
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt

from engine.data import screening
from engine.data.table import Column, Kind, Role, Table
from engine.project.project import Project
from gui.application import application
from gui.jobs import Runner
from gui.plots.rotation import Box
from gui.window import Window

LIMIT = 100  # ms


def log(rows: int) -> Table:
    random = np.random.default_rng(0)
    x = random.lognormal(3, 0.4, (12, rows)).round(2)
    rate = (x[0] ** 0.6 / x[1] ** 0.4 * random.lognormal(0, 0.2, rows)).round(3)
    return Table.of(
        Column("Chainage", np.arange(rows) * 0.1, unit="m", role=Role.CHAINAGE),
        Column("Rock", random.integers(0, 4, rows).astype(float), Kind.CATEGORY, levels=("A", "B", "C", "D")),
        *(Column(f"x{number}", values) for number, values in enumerate(x)),
        Column("PR", rate, unit="m/h"),
    )


def actions(window: Window, rows: int) -> Iterator[tuple[str, Callable[[int], object]]]:
    session, data = window.session, window.go("data")
    grid, order = data.grid, Qt.SortOrder.AscendingOrder
    yield "Grid: scroll a page", lambda n: grid.verticalScrollBar().setValue((n + 1) * rows // 5)
    yield "Grid: sort", lambda n: grid.horizontalHeader().setSortIndicator(2 + n, order)
    yield "Grid: filter", lambda n: (data.filter.setText(f"x1 > {15 + n}"), data.kind.activated.emit(0))
    yield "Grid: select all", lambda n: (grid.clearSelection(), grid.selectAll())
    yield "Grid: show a selection", lambda n: session.select(np.arange(n, rows, 10))
    yield "Grid: correct a cell", lambda n: grid.model().setData(grid.model().index(n, 3), str(n + 1))
    yield "Grid: undo", lambda n: session.undo.undo()
    explore = window.go("explore")
    gallery = explore.gallery
    for name in gallery.names:
        gallery.choose(name)
        yield f"{name}: draw", lambda n: gallery.redraw()
        scene = gallery.view.canvas.scene()
        if name in ("Histograms", "Box plots", "Normal probability", "Scatter matrix", "Strip log"):
            yield f"{name}: select", lambda n: session.select(np.arange(n, rows, 10))
        if name in ("Scatter matrix", "Trend lines", "Strip log"):
            plot = next(iter(gallery.view.canvas.grid.items))
            yield f"{name}: zoom", lambda n, plot=plot: plot.vb.scaleBy(x=0.9)
        if name == "3-D scatter":
            box = next(item for item in scene.items() if isinstance(item, Box))
            yield f"{name}: turn", lambda n, box=box: box.turn_to(40 + 5 * n, 25)


def measure(rows: int) -> dict[str, float]:
    app, window = application(headless=True), Window()
    window.resize(1366, 768)
    window.show()
    started = time.thread_time()
    table = screening.with_target(screening.screen(log(rows)), "PR")
    print(f"Screening {rows:,} rows, in the background: {time.thread_time() - started:.2f} s")
    window.session.open(Project(table))

    def longest(act: Callable[[], object]) -> float:
        stalls, quiet = [], 0
        while quiet < 12:
            started = time.thread_time()
            app.processEvents() if stalls else act()
            stalls.append(time.thread_time() - started)
            busy = stalls[-1] > 0.002 or any(runner.busy for runner in window.page.findChildren(Runner))
            quiet = 0 if busy else quiet + 1
            time.sleep(0.002)
        return 1000 * max(stalls)

    found = {}
    for name, act in actions(window, rows):
        longest(lambda: None)
        found[name] = statistics.median(longest(partial(act, n)) for n in range(3))
        gc.collect()
    window.session.mark_saved(window.session.project, Path())
    window.close()
    return found


if __name__ == "__main__":
    gc.disable()  # as the program does, to collect on the window's thread alone
    small, large = measure(1_000), measure(100_000)
    print(f"{'':30}{'1,000':>9}{'100,000':>10}{'ratio':>7}")
    for action, took in large.items():
        print(
            f"{action:30}{small[action]:6.0f} ms{took:7.0f} ms{took / small[action]:7.1f}{'  over' * (took > LIMIT)}"
        )
    print(f"{sum(took <= LIMIT for took in large.values())} of {len(large)} actions are within {LIMIT} ms.")
