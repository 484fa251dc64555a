"""Predictions inside their interval: along a swept input, or row by row."""

from collections.abc import Callable, Sequence

import numpy as np
import pyqtgraph as pg

from engine.arrays import Vector
from engine.prediction.estimates import Estimates
from gui.plots.canvas import Canvas, faded
from gui.plots.legend import Key
from gui.plots.plot import Plot

Curves = tuple[Vector, Vector, Vector]  # the prediction, and the two ends of its interval
_MOST_BARS = 400  # more rows than this are drawn as a band
_SHADE = 90


def draw_sweep(
    canvas: Canvas,
    panels: dict[str, Curves],
    x: Vector,
    x_label: str,
    marked: int | None,
    unreal: Sequence[tuple[float, float]],
    colour: str,
    level: float,
    describe: Callable[[int], str],
) -> None:
    """One panel for each named set of curves, side by side. The spans of `unreal` are shaded."""
    for col, (label, (middle, lower, upper)) in enumerate(panels.items()):
        plot, known = canvas.plot(x_label, label, col=col), np.isfinite(middle + lower + upper)
        canvas.band(plot, x[known], lower[known], upper[known], colour)
        canvas.line(plot, x, middle, colour)
        for start, end in unreal:
            _shade(canvas, plot, start, end)
        canvas.hover(plot, lambda at, _: describe(int(np.abs(x - at).argmin())))
        if marked is not None and known[marked]:
            canvas.points(plot, x[[marked]], middle[[marked]], canvas.theme.text, size=8)
    canvas.legend(Key("Predicted", colour), Key(f"{level:.0%} interval", faded(colour, 45), "box"))
    if marked is not None:
        canvas.legend(Key("This case", canvas.theme.text, "dot"))
    if unreal:
        canvas.legend(Key("Do not use", faded(canvas.theme.warning, _SHADE), "box"))


def draw_rows(
    canvas: Canvas,
    found: Estimates,
    measured: Vector,
    places: Vector | list[str],
    labels: tuple[str, str],
    colour: str,
    describe: Callable[[int], str],
) -> None:
    """Along `places`, or down the side where they are names."""
    if isinstance(places, list):
        plot, x, turn = canvas.plot(labels[1]), np.arange(len(places), dtype=float), -1
        canvas.categories(plot, "left", places)
    else:
        plot, x, turn = canvas.plot(*labels), places, 1
    rows = np.flatnonzero(np.isfinite(found.predicted + x))
    rows, bar = rows[np.argsort(x[rows], kind="stable")], faded(colour, 150)
    if len(rows) > _MOST_BARS:
        canvas.band(plot, x[rows], found.lower[rows], found.upper[rows], colour)
    elif len(rows):
        ends = np.column_stack([found.lower[rows], found.upper[rows]]).ravel()
        plot.plot(*(np.repeat(x[rows], 2), ends)[::turn], connect="pairs", pen=canvas.pen(bar, 3))
    outside, size = found.outside[rows], 6.5 if len(rows) > 100 else 10
    for name, chosen, y, shade, hollow in (
        ("Predicted", rows[~outside], found.predicted, colour, False),
        ("Predicted, outside what was seen", rows[outside], found.predicted, canvas.theme.warning, True),
        ("Measured", rows[~np.isnan(measured[rows])], measured, canvas.theme.text, False),
    ):
        if len(chosen):

            def named(point: int, chosen: np.ndarray = chosen) -> str:
                return describe(chosen[point])

            across, up = (x[chosen], y[chosen])[::turn]
            canvas.points(plot, across, up, shade, named, size=size, hollow=hollow)
            canvas.legend(Key(name, shade, "ring" if hollow else "dot"))
    canvas.legend(Key(f"{found.level:.0%} interval", bar, "box"))


def _shade(canvas: Canvas, plot: Plot, start: float, end: float) -> None:
    colour = faded(canvas.theme.warning, _SHADE)
    region = pg.LinearRegionItem((start, end), brush=colour, pen=canvas.pen(colour, 1), movable=False)
    plot.addItem(region, ignoreBounds=True)
