"""Many filled outlines and short texts as one plot item, which is quick to draw and small in a PDF."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from gui import theme as themes
from gui.plots.canvas import Canvas
from gui.plots.overlay import Overlay
from gui.plots.plot import Plot

_HATCH_PIXELS = 7


@dataclass(frozen=True)
class Shape:
    path: QPainterPath
    fill: str | QColor | None = None
    edge: str | QColor | None = None
    edge_width: float = 1.0
    hatch: str = ""  # the colour of slanting lines, which read in greyscale


@dataclass(frozen=True)
class Tag:
    text: str
    x: float
    y: float
    side: int = 1  # it stands to the right of its place (1), on it (0) or to the left (−1)


def outline(*rings: Iterable[Any]) -> QPainterPath:
    """Closed rings of (x, y); one inside another is a hole."""
    path = QPainterPath()
    for ring in rings:
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in ring]))
        path.closeSubpath()
    return path


def rectangle(left: float, right: float, low: float, high: float) -> QPainterPath:
    return outline([(left, low), (right, low), (right, high), (left, high)])


def ramp(shares: Any) -> list[QColor]:
    """Viridis from 0 to 1, whose lightness rises steadily, so that it reads in greyscale."""
    return [QColor(*rgba) for rgba in pg.colormap.get("viridis").map(np.asarray(shares, float)).tolist()]


class Shapes(Overlay):
    """Adds itself to `plot`, whose range it leaves to the caller."""

    def __init__(
        self, canvas: Canvas, plot: Plot, shapes: Iterable[Shape] = (), tags: Iterable[Tag] = ()
    ) -> None:
        super().__init__()
        self.shapes, self._tags = list(shapes), list(tags)
        self._font, self._ink = themes.font(canvas.text_size - 1), QColor(canvas.theme.text)
        plot.addItem(self, ignoreBounds=True)

    def paint(self, painter: QPainter, *unused: Any) -> None:
        transform = painter.worldTransform()
        view = transform.mapRect(self.boundingRect())
        painter.setWorldTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for shape in self.shapes:
            path = transform.map(shape.path)
            painter.setPen(QPen(QColor(shape.edge), shape.edge_width) if shape.edge else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(shape.fill) if shape.fill else Qt.BrushStyle.NoBrush)
            painter.drawPath(path)
            if shape.hatch:
                _hatch(painter, path, view, shape.hatch)
        painter.setFont(self._font)
        painter.setPen(self._ink)
        metrics = QFontMetricsF(self._font)
        for tag in self._tags:
            shift = 4 * tag.side + metrics.horizontalAdvance(tag.text) * (tag.side - 1) / 2
            painter.drawText(
                transform.map(QPointF(tag.x, tag.y)) + QPointF(shift, metrics.capHeight() / 2), tag.text
            )


def _hatch(painter: QPainter, path: QPainterPath, view: QRectF, colour: str) -> None:
    painter.save()
    painter.setClipPath(path, Qt.ClipOperation.IntersectClip)
    painter.setPen(QPen(QColor(colour), 0.6))
    starts = np.arange(view.left() - view.height(), view.right(), _HATCH_PIXELS).tolist()
    painter.drawLines([QLineF(x, view.bottom(), x + view.height(), view.top()) for x in starts])
    painter.restore()
