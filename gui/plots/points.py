"""A scatter of any size: where dots crowd, only one is painted for each few pixels."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from engine.arrays import Indices, Vector
from gui.plots.overlay import Overlay

_ROUND_DOTS = 2000  # more than this are drawn as small squares, which is many times quicker
_REACH = 9  # pixels within which the pointer is on a dot


class Points(Overlay):
    def __init__(
        self,
        x: Vector,
        y: Vector,
        colour: QColor,
        size: float,
        hollow: bool,
        selected_colour: QColor,
        describe: Callable[[int], str] | None,
        positions: Indices | None,
    ) -> None:
        super().__init__()
        self.describe, self.positions = describe, positions
        self._colour, self._selected_colour, self._size, self._hollow = colour, selected_colour, size, hollow
        self._selected = np.empty(0, np.int64)
        self.count, self.round_dots = len(x), _ROUND_DOTS
        self.move(x, y)

    def move(self, x: Vector, y: Vector) -> None:
        """Gives the same points new places."""
        self.prepareGeometryChange()
        self._xy = np.array([x, y], dtype=np.float64)
        known = _kept(self._xy, np.isfinite(self._xy[0]) & np.isfinite(self._xy[1]))
        self._bounds = [(row.min(), row.max()) if len(row) else (None, None) for row in known]
        self.update()

    def highlight(self, selection: Indices) -> None:
        if self.positions is not None and (len(selection) or len(self._selected)):
            self._selected = np.flatnonzero(np.isin(self.positions, selection))
            self.update()

    def nearest(self, place: QPointF) -> tuple[float, int] | None:
        """The distance and index of the dot at a place in the scene."""
        view = self.getViewBox()
        if not self._xy.size or view is None or not view.sceneBoundingRect().contains(place):
            return None
        x, y = _mapped(self._xy, self.sceneTransform())
        squares = np.nan_to_num((x - place.x()) ** 2 + (y - place.y()) ** 2, nan=np.inf)
        index = int(squares.argmin())
        return (float(squares[index]), index) if squares[index] <= _REACH**2 else None

    def within(self, area: QRectF) -> Indices:
        """The table rows of the dots inside `area`."""
        return np.empty(0, np.int64) if self.positions is None else self.positions[_inside(self._xy, area)]

    def dataBounds(self, axis: int, frac: float = 1.0, orthoRange: Any = None) -> tuple[Any, Any]:
        return self._bounds[axis]

    def pixelPadding(self) -> float:
        return self._size / 2

    def paint(self, painter: QPainter, *unused: Any) -> None:
        transform, area = painter.worldTransform(), self.boundingRect()
        painter.setWorldTransform(QTransform())
        crowded = len(self._xy[0]) > 300
        colour = QColor(self._colour)
        colour.setAlphaF(colour.alphaF() * (0.55 if crowded else 0.8))
        size = self._size * (0.7 if crowded else 1)
        layers = [(self._xy, colour, size, self._hollow)] if colour.alpha() else []
        layers.append((self._xy.take(self._selected, axis=1), self._selected_colour, size + 3, False))
        for xy, ink, width, hollow in layers:
            shown = _mapped(_kept(xy, _inside(xy, area)), transform)
            _paint(painter, shown, ink, width, hollow, self.round_dots)


def _kept(xy: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Not `xy[:, chosen]`, which gives column order, on which NumPy is ten times slower."""
    return xy if chosen.all() else np.array([xy[0][chosen], xy[1][chosen]])


def _inside(xy: np.ndarray, area: QRectF) -> np.ndarray:
    area = area.normalized()
    return (xy[0] >= area.left()) & (xy[0] <= area.right()) & (xy[1] >= area.top()) & (xy[1] <= area.bottom())


def _mapped(xy: np.ndarray, transform: QTransform) -> np.ndarray:
    return xy * [[transform.m11()], [transform.m22()]] + [[transform.dx()], [transform.dy()]]


def _paint(
    painter: QPainter, xy: np.ndarray, colour: QColor, size: float, hollow: bool, round_dots: int
) -> None:
    count = xy.shape[1]
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, count <= round_dots)
    if count > round_dots:
        corner = xy.min(axis=1, keepdims=True)
        cells = ((xy - corner) / 2).astype(np.int64)
        taken = np.zeros(cells.max(axis=1) + 1, bool)
        taken[cells[0], cells[1]] = True
        x, y = np.array(np.nonzero(taken)) * 2.0 + corner.round()
        painter.setPen(QPen(colour, 2, c=Qt.PenCapStyle.SquareCap))
        painter.drawPointsNp(np.ascontiguousarray(x), np.ascontiguousarray(y))  # type: ignore[arg-type]
        return
    painter.setPen(QPen(colour, 1.3) if hollow else Qt.PenStyle.NoPen)
    painter.setBrush(Qt.BrushStyle.NoBrush if hollow else colour)
    for x, y in xy.T.tolist():
        painter.drawEllipse(QPointF(x, y), size / 2, size / 2)
