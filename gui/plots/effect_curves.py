"""Predictions along one input, a panel for each: dependence, local effects and Lek's profiles."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

from engine import wording
from engine.arrays import Matrix, Vector
from engine.data.table import Column, Role
from engine.explain.dependence import deciles
from engine.explain.sentences import value_of
from gui import theme
from gui.plots.canvas import Canvas, columns_for, faded
from gui.plots.legend import Key
from gui.plots.plot import Plot

NOT_CAUSAL = "not causal"
_MOST_NUMBERED = 8


@dataclass(frozen=True)
class Line:
    key: Key
    values: Vector
    width: float = 1.4


@dataclass(frozen=True)
class Panel:
    column: Column
    grid: Vector
    lines: tuple[Line, ...]  # the last lies on top
    individual: Matrix | None = None  # faint curves behind them
    describe: Callable[[int], str] | None = None  # names one of those


def draw(canvas: Canvas, panels: Sequence[Panel], title: str, unit: str, zero: bool = False) -> None:
    """All panels share one scale, so that a flat curve looks flat."""
    drawn = [line.values for panel in panels for line in panel.lines]
    drawn += [np.quantile(p.individual, [0.01, 0.99]) for p in panels if p.individual is not None]
    low, high = min(map(np.min, drawn)), max(map(np.max, drawn))
    margin = 0.07 * (high - low) or 0.1 * abs(high) or 1.0
    across, label = columns_for(len(panels)), wording.labelled(title, unit)
    if len(panels) > across and canvas.shortened(label, 150) != label:
        label = wording.labelled(title.split()[0], unit)
    room = max(canvas.width(), 600) // across - 70
    titled: set[int] = set()
    numbered: list[str] = []  # levels whose names are in the legend, as a small panel has no room for them
    for place, panel in enumerate(panels):
        row, col = divmod(place, across)
        mark = NOT_CAUSAL * (panel.column.role is Role.MACHINE)
        names = [panel.column.text(level) for level in panel.grid] if panel.column.has_levels else []
        sideways = bool(names) and not _names_fit(canvas, names, room)
        if sideways and across > 2 and len(numbered) + len(names) <= _MOST_NUMBERED:
            numbered += names
            sideways, names = False, [str(n + 1) for n in range(len(numbered))[-len(names) :]]
        if sideways:
            name = canvas.shortened(panel.column.label, room + 40 - 70 * bool(mark))
            plot = canvas.plot(label, "", row, col, wording.labelled(name, mark))
            plot.setXRange(low - margin, high + margin, padding=0)
        else:
            plot = canvas.plot(panel.column.label, "" if row in titled else label, row, col)
            titled.add(row)
            plot.setYRange(low - margin, high + margin, padding=0)
            if any(other.column.role is Role.MACHINE for other in panels[row * across : (row + 1) * across]):
                warn_above(canvas, plot, mark)  # an empty one keeps the row's panels level
        if zero:
            canvas.rule(plot, 0, vertical=sideways)
        if panel.column.has_levels:
            _levels(canvas, plot, panel, names, sideways, room)
        else:
            _curves(canvas, plot, panel)
        canvas.hover(plot, partial(_told, panel, unit, sideways))
    canvas.legend(*(line.key for line in reversed(panels[0].lines)))
    if panels[0].individual is not None:
        canvas.legend(Key("Single samples", faded(canvas.theme.muted, 90)))
    canvas.legend(*(Key(f"{n}  {name}", "transparent") for n, name in enumerate(numbered, 1)))


def mark_deciles(canvas: Canvas, plot: Plot, column: Column) -> None:
    ticks = pg.VTickGroup(deciles(column).tolist(), [0, 0.035], canvas.pen(canvas.theme.text, 1))
    plot.addItem(ticks, ignoreBounds=True)


def warn_above(canvas: Canvas, plot: Plot, text: str) -> None:
    """Outside the axes, where it hides no data."""
    plot.setTitle(text, canvas.theme.warning, theme.font(canvas.text_size - 2))


def _curves(canvas: Canvas, plot: Plot, panel: Panel) -> None:
    if panel.individual is not None:
        x = np.tile(np.append(panel.grid, np.nan), len(panel.individual))
        y = np.pad(panel.individual, ((0, 0), (0, 1)), constant_values=np.nan).ravel()
        pen = canvas.pen(faded(canvas.theme.muted, 60), 0.8)
        plot.addItem(pg.PlotCurveItem(x, y, pen=pen, connect="finite", antialias=True))
    for line in panel.lines:
        pen = canvas.pen(line.key.colour, line.width, line.key.style)
        # A bare curve item takes a fraction of the time of `canvas.line`, and there may be two hundred.
        plot.addItem(pg.PlotCurveItem(panel.grid, line.values, pen=pen, antialias=True), ignoreBounds=True)
    if len(panel.grid) < 8:
        canvas.points(plot, panel.grid, panel.lines[-1].values, panel.lines[-1].key.colour)
    plot.setXRange(panel.grid[0], panel.grid[-1], padding=0.04)
    mark_deciles(canvas, plot, panel.column)


def _levels(canvas: Canvas, plot: Plot, panel: Panel, names: list[str], sideways: bool, room: int) -> None:
    canvas.categories(plot, "left" if sideways else "bottom", names, int(0.68 * room) if sideways else room)
    places, turn = np.arange(len(names), dtype=float), -1 if sideways else 1
    if panel.individual is not None:
        spread = places + np.linspace(-0.22, 0.22, len(panel.individual))[:, None]
        at = (spread.ravel(), panel.individual.ravel())[::turn]
        canvas.points(plot, at[0], at[1], faded(canvas.theme.muted, 110), size=3)
    shifts = np.linspace(-0.25, 0.25, len(panel.lines) + 2)[1:-1]
    for line, shift in zip(panel.lines, shifts, strict=True):
        at = (places + shift, line.values)[::turn]
        hollow = line.key.style != Qt.PenStyle.SolidLine
        canvas.points(plot, at[0], at[1], line.key.colour, size=3 + 2.4 * line.width, hollow=hollow)


def _names_fit(canvas: Canvas, names: list[str], room: int) -> bool:
    metrics = QFontMetrics(theme.font(canvas.text_size))
    return (max(map(metrics.horizontalAdvance, names)) + 4) * len(names) <= room


def _told(panel: Panel, unit: str, sideways: bool, x: float, y: float) -> str:
    """The curve nearest to the pointer."""
    along, height = (y, x) if sideways else (x, y)
    places = np.arange(len(panel.grid)) if panel.column.has_levels else panel.grid
    point = int(np.abs(places - along).argmin())
    heights = np.array([line.values[point] for line in panel.lines])
    if panel.individual is not None:
        heights = np.append(heights, panel.individual[:, point])
    nearest = int(np.abs(heights - height).argmin())
    single = nearest - len(panel.lines)
    name = panel.describe(single) if single >= 0 and panel.describe else panel.lines[nearest].key.name
    where = f"{panel.column.name} = {value_of(panel.column, panel.grid[point])}"
    return f"{name}\n{where}: {wording.quantity(heights[nearest], unit)}"
