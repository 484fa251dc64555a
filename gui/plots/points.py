"""A scatter of any size: where dots crowd, only one is painted for each few pixels."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from engine.arrays import Indices, Mask, Vector
from gui.plots.overlay import Overlay

_ROUND_DOTS = 2000  # more than this are drawn as small squares, which is many times quicker
_SQUARE = 2  # pixels across
_REACH = 9  # pixels within which the pointer is on a dot

Places = tuple[Vector, Vector]
# In pixels: the centres of round dots, or the rectangles that a crowd covers.
Marks: TypeAlias = list[list[float]] | PrimitiveArray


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
        self._xy = np.asarray(x, np.float64), np.asarray(y, np.float64)
        self._bounds: list[tuple[Any, Any]] = []
        self._placed: tuple[object, Marks] | None = None  # the view last painted, and its marks
        self.update()

    def highlight(self, selection: Indices) -> None:
        if self.positions is not None and (len(selection) or len(self._selected)):
            self._selected = np.flatnonzero(np.isin(self.positions, selection))
            self.update()

    def nearest(self, place: QPointF) -> tuple[float, int] | None:
        """The distance and index of the dot at a place in the scene."""
        view = self.getViewBox()
        if not self.count or view is None or not view.sceneBoundingRect().contains(place):
            return None
        x, y = _mapped(self._xy, self.sceneTransform())
        squares = np.nan_to_num((x - place.x()) ** 2 + (y - place.y()) ** 2, nan=np.inf)
        index = int(squares.argmin())
        return (float(squares[index]), index) if squares[index] <= _REACH**2 else None

    def within(self, area: QRectF) -> Indices:
        """The table rows of the dots inside `area`."""
        return np.empty(0, np.int64) if self.positions is None else self.positions[_inside(self._xy, area)]

    def dataBounds(self, axis: int, frac: float = 1.0, orthoRange: Any = None) -> tuple[Any, Any]:
        if not self._bounds:
            known = _kept(self._xy, np.isfinite(self._xy[0]) & np.isfinite(self._xy[1]))
            self._bounds = [(row.min(), row.max()) if len(row) else (None, None) for row in known]
        return self._bounds[axis]

    def pixelPadding(self) -> float:
        return self._size / 2

    def paint(self, painter: QPainter, *unused: Any) -> None:
        transform, area = painter.worldTransform(), self.boundingRect()
        painter.setWorldTransform(QTransform())
        crowded = len(self._xy[0]) > 300
        colour = QColor(self._colour)
        # Round dots darken where they overlap; squares are painted once.
        colour.setAlphaF(colour.alphaF() * (0.55 if crowded and self.count <= self.round_dots else 0.8))
        size = self._size * (0.7 if crowded else 1)

        def marks(xy: Places) -> Marks:
            shown = _mapped(_kept(xy, _inside(xy, area)), transform)
            return _squares(shown) if len(shown[0]) > self.round_dots else np.transpose(shown).tolist()

        if colour.alpha():
            view = (transform, area, self.round_dots)
            if not self._placed or self._placed[0] != view:
                self._placed = view, marks(self._xy)
            _paint(painter, self._placed[1], colour, size, self._hollow)
        if len(self._selected):
            selected = self._xy[0][self._selected], self._xy[1][self._selected]
            _paint(painter, marks(selected), self._selected_colour, size + 3, False)


def _kept(xy: Places, chosen: Mask) -> Places:
    return xy if chosen.all() else (xy[0][chosen], xy[1][chosen])


def _inside(xy: Places, area: QRectF) -> Mask:
    area = area.normalized()
    return (xy[0] >= area.left()) & (xy[0] <= area.right()) & (xy[1] >= area.top()) & (xy[1] <= area.bottom())


def _mapped(xy: Places, transform: QTransform) -> Places:
    return xy[0] * transform.m11() + transform.dx(), xy[1] * transform.m22() + transform.dy()


def _squares(xy: Places) -> PrimitiveArray:
    """The small squares that hold a point, with each unbroken row of them joined into one rectangle."""
    corner = np.array([row.min() for row in xy])
    across, down = (((row - at) * (1 / _SQUARE)).astype(np.int32) for row, at in zip(xy, corner, strict=True))
    width = across.max() + 2  # the last square of each row stays empty, and so ends its run
    taken = np.zeros((down.max() + 1) * width, bool)
    taken[down * width + across] = True
    starts, ends = np.flatnonzero(np.diff(taken, prepend=False)).reshape(-1, 2).T
    runs = PrimitiveArray(QRectF, 4)
    runs.resize(len(starts))
    cells = np.column_stack([starts % width, starts // width, ends - starts, np.ones(len(starts))])
    runs.ndarray()[:] = _SQUARE * cells + [*corner.round() - _SQUARE / 2, 0, 0]
    return runs


def _paint(painter: QPainter, marks: Marks, colour: QColor, size: float, hollow: bool) -> None:
    round_dots = isinstance(marks, list)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, round_dots)
    painter.setPen(QPen(colour, 1.3) if hollow and round_dots else Qt.PenStyle.NoPen)
    painter.setBrush(Qt.BrushStyle.NoBrush if hollow and round_dots else colour)
    if isinstance(marks, list):
        for x, y in marks:
            painter.drawEllipse(QPointF(x, y), size / 2, size / 2)
    else:
        painter.drawRects(*marks.drawargs())
