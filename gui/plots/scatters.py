"""Samples against two or three columns, and along the drive."""

import textwrap
from collections.abc import Sequence
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from engine.arrays import Indices, Vector
from engine.data import statistics
from engine.data.table import Column, Kind
from engine.data.trends import Form, Trend
from engine.data.view import View
from gui import theme
from gui.plots.canvas import Canvas, faded
from gui.plots.extent import Extent
from gui.plots.legend import Key
from gui.plots.plot import Plot
from gui.plots.points import Points
from gui.plots.rotation import Box

Parts = Sequence[tuple[str, Indices]]
_JOINED_ROWS = 1500  # more samples than this make a line of their own


def draw_legend(canvas: Canvas, parts: Parts) -> None:
    if parts[0][0]:
        canvas.legend(
            *(Key(name, theme.series_colour(place), "dot") for place, (name, _) in enumerate(parts))
        )


def _dots(
    canvas: Canvas,
    plot: Plot,
    view: View,
    x: Vector,
    y: Vector,
    parts: Parts,
    named: Sequence[Column],
    size: float = 6.5,
) -> list[Points]:
    def describe(rows: Indices, index: int) -> str:
        return view.describe(int(rows[index]), *named)

    return [
        canvas.points(
            plot,
            x[rows],
            y[rows],
            theme.series_colour(place),
            partial(describe, rows),
            view.positions[rows],
            size,
        )
        for place, (_, rows) in enumerate(parts)
    ]


def draw_trends(canvas: Canvas, view: View, x: Column, y: Column, trends: Sequence[Trend]) -> None:
    plot = canvas.plot(x.label, y.label)
    canvas.points(
        plot, x.values, y.values, canvas.theme.muted, lambda i: view.describe(i, x, y), view.positions
    )
    both = ~np.isnan(x.values + y.values)
    across, up = Extent.of("", x.values[both]), Extent.of("", y.values[both])
    plot.setRange(xRange=(across.low, across.high), yRange=(up.low, up.high), padding=0.04)
    places = np.linspace(across.low, across.high, 200)
    for trend in trends:
        place = list(Form).index(trend.form)
        colour, style = theme.series_colour(place), list(Qt.PenStyle)[1 + place]
        canvas.line(plot, places, trend.predict(places), colour, 2, style)
        canvas.legend(Key(trend.form.title(), colour, style=style))


def draw_cloud(canvas: Canvas, view: View, columns: Sequence[Column], parts: Parts) -> Box:
    plot = canvas.plot()
    box = Box(plot, [Extent.of(c.label, c.values) for c in columns], canvas.theme.text, canvas.theme.line)
    across, up, _ = box.project(*(column.values for column in columns))
    series = _dots(canvas, plot, view, across, up, parts, columns, 7)

    def turn() -> None:
        across, up, _ = box.project(*(column.values for column in columns))
        for dots, (_, rows) in zip(series, parts, strict=True):
            dots.move(across[rows], up[rows])

    box.turned.connect(turn)
    draw_legend(canvas, parts)
    return box


def draw_strip_log(
    canvas: Canvas, view: View, along: Column, columns: Sequence[Column], parts: Parts
) -> None:
    """The strips share one plot, so they zoom together. Depth runs down the page, and anything else across."""
    down = along.quantity.startswith("depth")
    at, name = along.values, along.label
    if along.kind is Kind.DATE:
        at, name = at - np.nanmin(at), f"Days from {along.text(np.nanmin(at))}"
    plot = canvas.plot("", name) if down else canvas.plot(name)
    plot.invertY(True)
    plot.setMouseEnabled(x=not down, y=down)
    extent = Extent.of("", at)
    headroom = 0.07 * down * (extent.high - extent.low)  # for the names
    spans = [(extent.low - headroom, extent.high), (-0.5, len(columns) - 0.5)]
    order = np.argsort(at, kind="stable") if len(at) <= _JOINED_ROWS and len(parts) == 1 else None
    longest = 9 if down else 22  # letters in a category's name
    ticks: list[tuple[float, str]] = []
    titles = []
    for index, column in enumerate(columns):
        scale = Extent.of("", column.values)

        def placed(values: Vector, index: int = index, scale: Extent = scale) -> Vector:
            return index + 0.8 * scale.scaled(values) if down else index + 0.1 - 0.62 * scale.scaled(values)

        if column.has_levels:
            marks = np.unique(statistics.present(column.values))
            marks = marks if len(marks) * len(columns) <= (16 if down else 24) else marks[:0]
            words = [column.text(mark) for mark in marks]
            words = [word if len(word) <= longest else f"{word[: longest - 1]}…" for word in words]
        else:
            marks = scale.ticks()[[0, -1]] if len(columns) > 3 else scale.ticks()
            words = [f"{mark:,.8g}".replace("-", "−") for mark in marks]
        ticks += zip(placed(marks).tolist(), words, strict=True)
        x, y = (placed(column.values), at) if down else (at, placed(column.values))
        if order is not None and not column.has_levels:
            canvas.line(plot, x[order], y[order], faded(theme.SERIES[0], 110), 1)
        _dots(canvas, plot, view, x, y, parts, [column], 4.5)
        if index:
            plot.addItem(
                pg.InfiniteLine(index - 0.5, 90 * down, canvas.pen(canvas.theme.muted, 1)), ignoreBounds=True
            )
        title = textwrap.fill(column.label[:50], 90 // len(columns)) if down else column.label
        titles.append(canvas.text(plot, title, 0, 0, (0, 0.08)))
    axis = plot.getAxis("bottom" if down else "left")
    axis.setTicks([ticks])
    axis.setStyle(textFillLimits=[(0, 1.0)])

    def keep_titles_in_view() -> None:
        (left, _), (top, _) = plot.viewRange()
        for index, title in enumerate(titles):
            title.setPos(*((index - 0.5, top) if down else (left, index - 0.5)))

    plot.vb.sigRangeChanged.connect(lambda *_: keep_titles_in_view())
    plot.setRange(xRange=spans[down], yRange=spans[not down], padding=0.005)
    draw_legend(canvas, parts)
