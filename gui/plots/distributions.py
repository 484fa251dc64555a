"""How the values of single columns are spread: histograms, boxes, violins and normal probability plots."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainterPath

from engine import wording
from engine.arrays import Indices, Vector
from engine.data import statistics
from engine.data.table import Column
from engine.data.view import View
from gui import theme
from gui.plots.canvas import Canvas, columns_for, faded
from gui.plots.extent import Extent
from gui.plots.plot import Plot
from gui.plots.shapes import Shape, Shapes, outline, rectangle
from gui.session import Session

_SHOWN_SAMPLES = 400  # a box shows every sample up to this many, and then only outliers and selected ones
_SCORED_RANKS = 200

# The panel of one column, worked out beforehand: draws itself in a row and a column of the canvas.
Panel = Callable[[Canvas, int, int], None]


def draw_panels(canvas: Canvas, panels: Sequence[Panel]) -> None:
    for index, panel in enumerate(panels):
        panel(canvas, *divmod(index, columns_for(len(panels))))


def histogram(view: View, column: Column) -> Panel:
    edges = statistics.bin_edges(column.values)
    counts = np.histogram(statistics.present(column.values), edges)[0]
    limits = edges.round(3 - int(np.floor(np.log10(edges[1] - edges[0]))))

    def describe(x: float, y: float) -> str:
        bar = int(np.searchsorted(edges, x)) - 1
        if not 0 <= bar < len(counts):
            return ""
        return f"{limits[bar]:z,.9g} to {limits[bar + 1]:z,.9g} {column.unit}\n{wording.count(int(counts[bar]), 'row')}"

    def draw(canvas: Canvas, row: int, col: int) -> None:
        plot = canvas.plot(column.label, "" if col else "Rows", row, col)
        gap = canvas.pen(canvas.theme.surface, 0.6)
        plot.addItem(
            pg.BarGraphItem(x0=edges[:-1], x1=edges[1:], height=counts, brush=theme.SERIES[0], pen=gap)
        )
        plot.setRange(xRange=(edges[0], edges[-1]), yRange=(0, max(counts.max(), 2)), padding=0.03)
        plot.setMouseEnabled(y=False)
        canvas.hover(plot, describe)
        if canvas.session:
            plot.addItem(
                _SelectedBars(canvas.session, view.positions, column.values, edges, canvas.theme.selection)
            )

    return draw


class _SelectedBars(pg.BarGraphItem):
    """The selected rows' share of each bar. A click on a bar, or a Shift-drag over several, selects them."""

    def __init__(
        self, session: Session, positions: Indices, values: Vector, edges: Vector, colour: str
    ) -> None:
        super().__init__(
            x0=edges[:-1], x1=edges[1:], height=np.zeros(len(edges) - 1), brush=colour, pen=pg.mkPen(None)
        )
        self._session, self._positions, self._values, self._edges = session, positions, values, edges
        self._count()
        session.selection_changed.connect(self._recount)

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def shape(self) -> QPainterPath:
        path = QPainterPath()
        path.addRect(self.boundingRect())
        return path

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not event.double():
            event.accept()
            self._select(event.pos().x(), event.pos().x())

    def mouseDragEvent(self, event: Any) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            event.accept()
            self._select(*sorted((event.buttonDownPos().x(), event.pos().x())))

    def _select(self, low: float, high: float) -> None:
        bars = np.searchsorted(self._edges, self._values, side="right")
        first, last = np.searchsorted(self._edges, [low, high], side="right")
        self._session.select(self._positions[(bars >= first) & (bars <= last) & ~np.isnan(self._values)])

    def _recount(self) -> None:
        if self.scene():  # an earlier figure's bars linger until they are collected
            self._count()

    def _count(self) -> None:
        chosen = self._values[np.isin(self._positions, self._session.selection)]
        self.setOpts(height=np.histogram(statistics.present(chosen), self._edges)[0])


@dataclass(frozen=True, eq=False)
class _Spread:
    name: str
    count: int
    quartiles: tuple[float, float, float]
    whiskers: tuple[float, float]
    density: tuple[Vector, Vector] | None

    @classmethod
    def of(cls, name: str, values: Vector, violin: bool) -> "_Spread | None":
        if not len(values := statistics.present(values)):
            return None
        inside = values[~statistics.outside(values, statistics.fences(values))]
        lower, median, upper = np.quantile(values, [0.25, 0.5, 0.75]).tolist()
        density = statistics.density(values) if violin and np.ptp(values) else None
        return cls(name, len(values), (lower, median, upper), (inside.min(), inside.max()), density)


def draw_violins(
    canvas: Canvas, plot: Plot, names: Sequence[str], values: Sequence[Vector], colours: Sequence[str]
) -> None:
    """One violin for each name, named below it."""
    spreads = [_Spread.of(name, one, True) for name, one in zip(names, values, strict=True)]
    _draw_spreads(canvas, plot, spreads, colours, "", True)
    extent = Extent.of("", np.concatenate(values))
    plot.setYRange(extent.low, extent.high)
    canvas.categories(plot, "bottom", names, (canvas.width() - 90) // len(names))


def boxes(view: View, column: Column, parts: Sequence[tuple[str, Indices]], violin: bool) -> Panel:
    """One box for each part of the rows, in the colours of the legend."""
    spreads = [_Spread.of(name or column.name, column.values[rows], violin) for name, rows in parts]
    places, outlying = np.zeros(len(column.values)), np.zeros(len(column.values), bool)
    for place, (spread, (_, rows)) in enumerate(zip(spreads, parts, strict=True)):
        places[rows] = place + np.random.default_rng(0).uniform(-0.16, 0.16, len(rows))
        outlying[rows] = spread is not None and statistics.outside(column.values[rows], spread.whiskers)
    extent = Extent.of("", column.values)
    faint = 80 if len(places) <= _SHOWN_SAMPLES and not violin else 0
    kinds = (np.flatnonzero(outlying), 255), (np.flatnonzero(~outlying), faint)
    dots = [(rows, alpha, places[rows], column.values[rows], view.positions[rows]) for rows, alpha in kinds]

    def draw(canvas: Canvas, row: int, col: int) -> None:
        plot = canvas.plot("", column.label, row, col)
        plot.hideAxis("bottom")
        canvas.grid.layout.setVerticalSpacing(22)
        plot.setXRange(*((-0.6, len(parts) - 0.4) if len(parts) > 1 else (-1, 1)), padding=0)
        plot.setYRange(extent.low, extent.high, padding=0.05)
        plot.setMouseEnabled(x=False)
        _draw_spreads(
            canvas, plot, spreads, [*map(theme.series_colour, range(len(parts)))], column.unit, violin
        )
        for rows, alpha, x, y, positions in dots:
            if len(rows) and (alpha or canvas.session):
                name = partial(_name_sample, view, column, rows) if alpha else None
                colour = faded(canvas.theme.text, alpha)
                canvas.points(plot, x, y, colour, name, positions, 4)

    return draw


def _name_sample(view: View, column: Column, rows: Indices, index: int) -> str:
    return view.describe(int(rows[index]), column)


def _draw_spreads(
    canvas: Canvas,
    plot: Plot,
    spreads: Sequence[_Spread | None],
    colours: Sequence[str],
    unit: str,
    violin: bool,
) -> None:
    half, ink, shapes = 0.04 if violin else 0.3, canvas.theme.text, []
    for place, (spread, colour) in enumerate(zip(spreads, colours, strict=True)):
        if spread is None:
            continue
        (lower, median, upper), (low, high) = spread.quartiles, spread.whiskers
        if spread.density:
            at, width = spread.density
            ring = zip(place + 0.44 * np.r_[-width, width[::-1]], np.r_[at, at[::-1]], strict=True)
            shapes.append(Shape(outline(ring), faded(colour, 90), colour))
        shapes += [
            Shape(rectangle(place, place, low, lower), edge=ink),
            Shape(rectangle(place, place, upper, high), edge=ink),
            Shape(
                rectangle(place - half, place + half, lower, upper),
                faded(colour, 255 if violin else 110),
                colour,
            ),
            Shape(
                rectangle(place - max(half, 0.12), place + max(half, 0.12), median, median), None, ink, 1.8
            ),
        ]
    Shapes(canvas, plot, shapes)

    def describe(x: float, y: float) -> str:
        if not 0 <= round(x) < len(spreads) or not (spread := spreads[round(x)]):
            return ""
        lower, median, upper = (wording.quantity(value, unit) for value in spread.quartiles)
        return f"{spread.name}, {wording.count(spread.count, 'row')}\nMedian {median}\nMiddle half {lower} to {upper}"

    canvas.hover(plot, describe)


def normal_probability(view: View, column: Column) -> Panel:
    rows = np.argsort(column.values, kind="stable")[: len(column.values) - column.missing]
    values, positions, count = column.values[rows], view.positions[rows], len(rows)
    # The score changes fastest at the ends, so ranks are scored most densely there, and interpolated.
    ranks = np.unique(np.round(np.geomspace(1, (count + 1) / 2, _SCORED_RANKS)))
    ranks = np.union1d(ranks, count + 1 - ranks)
    scores = np.interp(np.arange(1, count + 1), ranks, statistics.normal_scores(ranks, count))
    ends = scores[[0, -1]]
    line = values.mean() + ends * (values.std(ddof=1) if count > 1 else math.nan)

    def draw(canvas: Canvas, row: int, col: int) -> None:
        plot = canvas.plot(column.label, "" if col else "Normal score", row, col)
        name = partial(_name_sample, view, column, rows)
        canvas.points(plot, values, scores, theme.SERIES[0], name, positions, 5)
        canvas.line(plot, line, ends, canvas.theme.muted, 1.2)

    return draw
