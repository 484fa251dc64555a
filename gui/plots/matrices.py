"""Every pair of columns at once: the correlation matrix and the scatter matrix."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QTransform

from engine import wording
from engine.arrays import Indices, Matrix
from engine.data.table import Column
from engine.data.view import View
from gui import theme
from gui.plots.canvas import Canvas, faded
from gui.plots.extent import Extent

_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


def signed(r: float) -> str:
    return wording.UNDEFINED if np.isnan(r) else f"{r:z.2f}".replace("-", "−")


class _Cells(pg.GraphicsObject):
    """Unit squares centred on whole numbers, each with a fill and whatever of its text fits."""

    def __init__(self, canvas: Canvas, count: int, cells: dict[tuple[int, int], tuple[QColor, str]]) -> None:
        super().__init__()
        self._cells, self._count = cells, count
        self._ink, self._font = QColor(canvas.theme.text), theme.font(canvas.text_size)
        self.setZValue(-5)

    def boundingRect(self) -> QRectF:
        return QRectF(-0.5, -0.5, self._count, self._count)

    def paint(self, painter: QPainter, *unused: Any) -> None:
        transform = painter.worldTransform()
        painter.setWorldTransform(QTransform())
        painter.setFont(self._font)
        painter.setPen(self._ink)
        metrics = QFontMetrics(self._font)
        size = transform.mapRect(QRectF(0, 0, 1, 1))
        roomy = size.width() >= metrics.horizontalAdvance("−0.00") and size.height() >= metrics.height() - 2
        for (row, col), (fill, text) in self._cells.items():
            area = transform.mapRect(QRectF(col - 0.5, row - 0.5, 1, 1)).adjusted(0.7, 0.7, -0.7, -0.7)
            painter.fillRect(area, fill)
            if roomy and text:
                painter.drawText(area, _CENTRED, text)


def _tint(r: float) -> QColor:
    return faded(theme.RISING if r > 0 else theme.FALLING, round(185 * abs(np.nan_to_num(r))))


def draw_correlations(canvas: Canvas, names: Sequence[str], r: Matrix) -> None:
    count = len(names)
    plot = canvas.plot()
    cells = {(i, j): (_tint(r[i, j]), signed(r[i, j])) for i in range(count) for j in range(count)}
    plot.addItem(_Cells(canvas, count, cells))
    # Where the names do not fit below, the rows are numbered and the columns carry the numbers.
    room = (canvas.width() - 170) // count - 6
    numbered = (
        max(map(QFontMetrics(theme.font(canvas.text_size)).horizontalAdvance, names)) > room and room < 55
    )
    canvas.categories(
        plot, "left", [f"{n}  {name}" if numbered else name for n, name in enumerate(names, 1)], 160
    )
    below = [str(n) if room > 12 or n % 5 == 0 else "" for n in range(1, count + 1)] if numbered else names
    canvas.categories(plot, "bottom", below, max(room, 30))

    def describe(x: float, y: float) -> str:
        i, j = round(y), round(x)
        return f"{names[i]} and {names[j]}: {signed(r[i, j])}" if (i, j) in cells else ""

    canvas.hover(plot, describe)


def draw_scatter_matrix(
    canvas: Canvas, view: View, columns: Sequence[Column], r: Matrix, parts: Sequence[tuple[str, Indices]]
) -> None:
    """All cells share one plot, which is many times quicker than a plot for each."""
    plot, count = canvas.plot(), len(columns)
    for side in ("left", "bottom"):
        plot.hideAxis(side)
    plot.invertY(True)
    plot.setRange(xRange=(-0.5, count - 0.5), yRange=(-0.5, count - 0.5), padding=0)
    extents = [Extent.of(column.label, column.values) for column in columns]
    scaled = [0.88 * extent.scaled(column.values) for extent, column in zip(extents, columns, strict=True)]
    series = [(rows, view.positions[rows], [one[rows] for one in scaled]) for _, rows in parts]
    cells = {}
    for i, (column, extent) in enumerate(zip(columns, extents, strict=True)):
        span = f"{wording.number(extent.low)} to {wording.quantity(extent.high, column.unit)}"
        cells[i, i] = (
            QColor(canvas.theme.surface),
            f"{column.name[:40]}\n{span}",
        )

    def describe(rows: Indices, i: int, j: int, index: int) -> str:
        return view.describe(int(rows[index]), columns[i], columns[j])

    for i, j in combinations(range(count), 2):
        cells[i, j], cells[j, i] = (
            (_tint(r[i, j]), f"r = {signed(r[i, j])}"),
            (QColor(canvas.theme.window), ""),
        )
        for place, (rows, positions, own) in enumerate(series):
            colour, name = theme.series_colour(place), partial(describe, rows, i, j)
            canvas.points(plot, i + own[i], j - own[j], colour, name, positions, 4)
    plot.addItem(_Cells(canvas, count, cells))
