"""Predictions inside their interval: along a swept input, or row by row."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Vector
from engine.prediction.estimates import Estimates
from gui.plots.canvas import Canvas, faded
from gui.plots.legend import Key

Curves = tuple[Vector, Vector, Vector]  # the prediction, and the two ends of its interval
_MOST_BARS = 400  # more rows than this are drawn as a band


def draw_sweep(
    canvas: Canvas,
    panels: dict[str, Curves],
    x: Vector,
    x_label: str,
    marked: int | None,
    colour: str,
    level: float,
    describe: Callable[[int], str],
) -> None:
    """One panel for each named set of curves, side by side."""
    for col, (label, (middle, lower, upper)) in enumerate(panels.items()):
        plot, known = canvas.plot(x_label, label, col=col), np.isfinite(middle + lower + upper)
        canvas.band(plot, x[known], lower[known], upper[known], colour)
        canvas.line(plot, x, middle, colour)
        canvas.hover(plot, lambda at, _: describe(int(np.abs(x - at).argmin())))
        if marked is not None and known[marked]:
            canvas.points(plot, x[[marked]], middle[[marked]], canvas.theme.text, size=8)
    canvas.legend(Key("Predicted", colour), Key(f"{level:.0%} interval", faded(colour, 45), "box"))
    if marked is not None:
        canvas.legend(Key("This case", canvas.theme.text, "dot"))


def draw_rows(
    canvas: Canvas,
    found: Estimates,
    measured: Vector,
    x: Vector,
    labels: tuple[str, str],
    colour: str,
    describe: Callable[[int], str],
) -> None:
    plot, rows = canvas.plot(*labels), np.flatnonzero(np.isfinite(found.predicted + x))
    rows = rows[np.argsort(x[rows], kind="stable")]
    if len(rows) > _MOST_BARS:
        canvas.band(plot, x[rows], found.lower[rows], found.upper[rows], colour)
    elif len(rows):
        ends = np.column_stack([found.lower[rows], found.upper[rows]]).ravel()
        plot.plot(np.repeat(x[rows], 2), ends, connect="pairs", pen=canvas.pen(faded(colour, 110), 3))
    outside = found.outside[rows]
    for name, chosen, y, shade, hollow in (
        ("Predicted", rows[~outside], found.predicted, colour, False),
        ("Predicted, outside what was seen", rows[outside], found.predicted, colour, True),
        ("Measured", rows[~np.isnan(measured[rows])], measured, canvas.theme.text, False),
    ):
        if len(chosen):

            def named(point: int, chosen: np.ndarray = chosen) -> str:
                return describe(chosen[point])

            canvas.points(plot, x[chosen], y[chosen], shade, named, hollow=hollow)
            canvas.legend(Key(name, shade, "ring" if hollow else "dot"))
    canvas.legend(Key(f"{found.level:.0%} interval", faded(colour, 110), "box"))
