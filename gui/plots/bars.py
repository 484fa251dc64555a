"""Horizontal bars: single or stacked. The plot's left axis gets the names."""

from collections.abc import Callable, Sequence

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtGui import QColor

from engine import wording
from gui.plots.canvas import Canvas
from gui.plots.plot import Plot

Colour = str | QColor
Format = Callable[[float], str]


def draw_bars(
    canvas: Canvas,
    plot: Plot,
    names: Sequence[str],
    values: ArrayLike,
    colours: Colour | Sequence[Colour],
    errors: ArrayLike | None = None,
    format: Format = wording.number,
) -> None:
    """One bar a name, with its value written at its end, and whiskers of ± `errors`."""
    ends = np.asarray(values, float)
    each = [colours] * len(names) if isinstance(colours, Colour) else list(colours)
    reach = _bars(canvas, plot, np.arange(len(names)), 0 * ends, ends, _thickness(names), each, errors)
    _finish(canvas, plot, names, reach, [format(value) for value in ends])


def draw_stacked(
    canvas: Canvas,
    plot: Plot,
    names: Sequence[str],
    parts: ArrayLike,
    colours: Sequence[Sequence[Colour]],
    format: Format = wording.number,
) -> None:
    """`parts` and `colours` have a row per layer and a column per name. Totals are written at the ends."""
    ends = np.zeros(len(names))
    for layer, each in zip(np.asarray(parts, float), colours, strict=True):
        _bars(canvas, plot, np.arange(len(names)), ends, ends + layer, _thickness(names), each)
        ends = ends + layer
    _finish(canvas, plot, names, np.array([0 * ends, ends]), [format(value) for value in ends])


def _thickness(names: Sequence[str]) -> float:
    return min(0.68, 0.2 + 0.08 * len(names))


def _bars(
    canvas: Canvas,
    plot: Plot,
    places: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    thickness: float,
    colours: Sequence[Colour],
    errors: ArrayLike | None = None,
) -> np.ndarray:
    """Returns how far each bar reaches, to the left and to the right."""
    starts, ends = np.nan_to_num(starts), np.nan_to_num(ends)
    brushes = [pg.mkBrush(colour) for colour in colours]
    plot.addItem(
        pg.BarGraphItem(x0=starts, x1=ends, y=places, height=thickness, brushes=brushes, pen=pg.mkPen(None))
    )
    spread = 0 * ends if errors is None else np.nan_to_num(np.asarray(errors, float))
    if errors is not None:
        whiskers = np.column_stack([ends - spread, ends + spread]).ravel()
        plot.plot(whiskers, np.repeat(places, 2), connect="pairs", pen=canvas.pen(canvas.theme.text, 1))
    return np.array([np.minimum(ends - spread, 0), np.maximum(ends + spread, 0)])


def _finish(
    canvas: Canvas, plot: Plot, names: Sequence[str], reach: np.ndarray, texts: Sequence[str]
) -> None:
    canvas.categories(plot, "left", names)
    low, high = reach.min(initial=0), reach.max(initial=0)
    span = high - low or 1
    plot.setXRange(low - 0.02 * span * (low < 0), high + span * (0.14 if texts else 0.03), padding=0)
    for place, text in enumerate(texts):
        canvas.text(plot, text, reach[1, place], place, anchor=(0, 0.5))
