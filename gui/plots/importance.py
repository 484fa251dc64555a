"""Permutation importance as bars with the spread of their shuffles, and drop-one errors as a spider plot."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from engine import wording
from engine.arrays import Matrix, Vector
from engine.data.table import Column
from gui import theme
from gui.plots.canvas import Canvas, faded
from gui.plots.extent import Extent
from gui.plots.legend import Key
from gui.plots.shapes import Shape, Shapes, Tag, outline, rectangle


def bars(canvas: Canvas, key: str, names: Sequence[str], rises: Matrix, target: Column) -> None:
    """One model: `rises` is inputs × shuffles."""
    plot = canvas.plot(wording.labelled("Rise in held-out RMSE when shuffled", target.unit))
    canvas.categories(plot, "left", names)
    low, high = _reach(rises)
    shapes = [shape for row, own in enumerate(rises) for shape in _bar(canvas, key, 0, own, row)]
    tags = [
        Tag(_figure(own.mean(), high), max(own.mean() + own.std(), 0), row) for row, own in enumerate(rises)
    ]
    Shapes(canvas, plot, shapes, tags)
    canvas.rule(plot, 0, vertical=True)
    plot.setXRange(low - 0.01 * high, high + 0.12 * (high - low), padding=0)
    canvas.hover(
        plot,
        lambda x, y: _told(names[round(y)], rises[round(y)], target) if 0 <= round(y) < len(names) else "",
    )


def side_by_side(
    canvas: Canvas, models: Sequence[tuple[str, str]], names: Sequence[str], rises: Matrix, target: Column
) -> None:
    """A row per (key, name) of a model and a column per input: `rises` is models × inputs × shuffles."""
    plot = canvas.plot(wording.labelled("Rise in held-out RMSE when this input is shuffled", target.unit))
    canvas.categories(plot, "left", [name for _, name in models])
    room = max(canvas.width() - 170, 440) // len(names) - 4
    canvas.categories(plot, "bottom", names, room)
    plot.setXRange(-0.5, len(names) - 0.5, padding=0)
    # Each model has its own scale, or one wild model would flatten the bars of all the others.
    highs = np.array([_reach(own)[1] for own in rises])
    # Bars start near the left of their cell, and leave room for their figure.
    scaled = np.maximum(rises * min(0.85, 1.0 - 0.08 * len(names)) / highs[:, None, None], -0.05)
    shapes = [
        Shape(rectangle(-0.5, len(names), row - 0.5, row + 0.5), canvas.theme.window)
        for row in range(0, len(models), 2)
    ]
    shapes += [
        Shape(rectangle(i - 0.45, i - 0.45, -1, len(models)), edge=canvas.theme.line)
        for i in range(len(names))
    ]
    tags = []
    for row, place in np.ndindex(rises.shape[:2]):
        start, own = place - 0.45, scaled[row, place]
        shapes += _bar(canvas, models[row][0], start, own, row)
        tags.append(
            Tag(_figure(rises[row, place].mean(), highs[row]), start + max(own.mean() + own.std(), 0), row)
        )
    Shapes(canvas, plot, shapes, tags)

    def describe(x: float, y: float) -> str:
        row, place = np.clip([round(y), round(x)], 0, [len(models) - 1, len(names) - 1])
        return _told(f"{models[row][1]}\n{names[place]}", rises[row, place], target)

    canvas.hover(plot, describe)


def spider(
    canvas: Canvas, key: str, names: Sequence[str], errors: Vector, full: float, target: Column
) -> None:
    """A spoke for each input, as long as the error without it."""
    plot = canvas.plot()
    plot.hideAxis("left")
    plot.hideAxis("bottom")
    plot.setAspectLocked(True)
    seen = Extent.of("", np.append(errors, full))
    scale = Extent("", seen.low - 0.45 * (seen.high - seen.low), seen.high + 0.08 * (seen.high - seen.low))
    turns = 2 * np.pi * np.arange(len(names)) / len(names)
    spokes = np.column_stack([np.sin(turns), np.cos(turns)])
    around = np.linspace(0, 2 * np.pi, 73)
    circle = np.column_stack([np.sin(around), np.cos(around)])
    ticks = scale.ticks()[scale.scaled(scale.ticks()) > -0.4]
    radii, colour = scale.scaled(ticks) + 0.5, theme.model_colour(key)
    tips = spokes * (scale.scaled(errors) + 0.5)[:, None]
    web = outline(*(circle * radius for radius in radii), *([(0, 0), spoke] for spoke in spokes))
    between = np.pi / len(names)  # the scale stands between the first two spokes
    tags = [
        Tag(f"{t:,.10g}", r * np.sin(between), r * np.cos(between), 0)
        for t, r in zip(ticks, radii, strict=True)
    ]
    for name, (x, y) in zip(names, spokes, strict=True):
        tags.append(
            Tag(name if len(name) < 30 else f"{name[:28]}…", 1.03 * x, 1.09 * y, int(np.sign(round(x, 2))))
        )
    Shapes(
        canvas,
        plot,
        [Shape(web, edge=canvas.theme.line), Shape(outline(tips), faded(colour, 50), colour, 1.8)],
        tags,
    )
    dashed = Qt.PenStyle.DashLine
    ring = circle * (scale.scaled(np.array(full)) + 0.5)
    plot.addItem(pg.PlotCurveItem(*ring.T, pen=canvas.pen(canvas.theme.text, 1.2, dashed), antialias=True))
    canvas.points(
        plot,
        tips[:, 0],
        tips[:, 1],
        colour,
        lambda i: f"Without {names[i]}\nRMSE {wording.quantity(errors[i], target.unit)}",
    )
    plot.setRange(xRange=(-1.2, 1.2), yRange=(-1.18, 1.18), padding=0)
    canvas.legend(
        Key(wording.labelled("Cross-validated RMSE without the input", target.unit), colour),
        Key("With all inputs", canvas.theme.text, style=dashed),
    )


def _reach(rises: Matrix) -> tuple[float, float]:
    mean, spread = rises.mean(axis=-1), rises.std(axis=-1)
    low = min((mean - spread).min(), 0)
    return low, max((mean + spread).max(), -0.1 * low) or 1.0


def _figure(value: float, largest: float) -> str:
    return f"{value:z,.{int(np.clip(2.5 - np.log10(largest), 0, 9))}f}".replace("-", "−")


def _bar(canvas: Canvas, key: str, start: float, shuffles: Vector, row: int) -> list[Shape]:
    end, spread = start + shuffles.mean(), shuffles.std()
    return [
        Shape(rectangle(start, end, row - 0.3, row + 0.3), theme.model_colour(key)),
        Shape(rectangle(end - spread, end + spread, row, row), edge=canvas.theme.text, edge_width=1.3),
    ]


def _told(name: str, shuffles: Vector, target: Column) -> str:
    return f"{name}: {wording.number(shuffles.mean())} ± {wording.quantity(shuffles.std(), target.unit, 2)}"
