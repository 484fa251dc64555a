"""Three dimensions on a flat plot, without OpenGL: a labelled box that the pointer turns."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseDragEvent
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor

from engine.arrays import Matrix, Vector
from gui import theme
from gui.plots.extent import Extent
from gui.plots.plot import Plot

DEGREES_PER_PIXEL = 0.4


class Box(pg.GraphicsObject):
    """Adds itself to `plot`. Draw your own items from `project`, and again on `turned`."""

    turned = Signal()

    def __init__(
        self,
        plot: Plot,
        extents: Sequence[Extent],
        text: QColor | str,
        grid: QColor | str,
        azimuth: float = 35,
        elevation: float = 22,
    ) -> None:
        super().__init__()
        self.extents = tuple(extents)
        self._walls = pg.PlotCurveItem(pen=pg.mkPen(grid), connect="pairs", antialias=True)
        self._walls.setZValue(-10)
        plot.addItem(self._walls, ignoreBounds=True)
        # TextItem shows its `text` as plain text, so a column's name is never read as HTML.
        self._titles = [pg.TextItem(textwrap.fill(extent.label[:60], 22), text) for extent in extents]
        self._ticks = [[pg.TextItem(word, text) for word in extent.words()] for extent in extents]
        for label in (*self._titles, *(tick for ticks in self._ticks for tick in ticks)):
            label.setFont(theme.font(12 if label in self._titles else 11))
            label.setZValue(10)
            plot.addItem(label, ignoreBounds=True)
        self.setZValue(1)  # above the view, which would otherwise take the drag
        plot.addItem(self)
        plot.hideAxis("left")
        plot.hideAxis("bottom")
        plot.setAspectLocked(True)
        self.turn_to(azimuth, elevation)

    def project(self, x: Vector, y: Vector, z: Vector) -> tuple[Vector, Vector, Vector]:
        """Across, up and nearness, for arrays of any one shape in the data's units. Draw the far first."""
        scaled = np.stack([e.scaled(np.asarray(v)) for e, v in zip(self.extents, (x, y, z), strict=True)], -1)
        across, up, near = np.moveaxis(scaled @ self._axes().T, -1, 0)
        return across, up, near

    def turn_to(self, azimuth: float, elevation: float) -> None:
        self.azimuth, self.elevation = azimuth % 360, float(np.clip(elevation, 0, 80))
        self._draw_box()
        self.turned.emit()

    def boundingRect(self) -> QRectF:
        return QRectF(-50, -50, 100, 100)  # takes drags anywhere in the view

    def dataBounds(self, axis: int, frac: float = 1, orthoRange: object = None) -> tuple[float, float]:
        return (-1.1, 1.1) if axis == 0 else (-0.88, 0.76)  # room for the box and its labels as it turns

    def paint(self, *_: object) -> None:
        """The walls and labels paint themselves."""

    def mouseDragEvent(self, event: MouseDragEvent) -> None:
        # Other buttons and Shift or Ctrl are left to the view, to pan and select.
        if event.button() == Qt.MouseButton.LeftButton and not (event.isStart() and event.modifiers()):
            event.accept()
            step = (event.scenePos() - event.lastScenePos()) * DEGREES_PER_PIXEL
            self.turn_to(self.azimuth - step.x(), self.elevation + step.y())

    def _axes(self) -> Matrix:
        """Rows: the directions across the screen, up it and out of it."""
        a, e = np.radians([self.azimuth, self.elevation])
        across, flat = np.array([np.cos(a), np.sin(a), 0]), np.array([np.sin(a), -np.cos(a), 0])
        vertical = np.array([0, 0, 1])
        return np.array(
            [across, np.cos(e) * vertical - np.sin(e) * flat, np.cos(e) * flat + np.sin(e) * vertical]
        )

    def _draw_box(self) -> None:
        axes = self._axes()
        screen = axes[:2].T
        far = np.where(axes[2] >= 0, -0.5, 0.5)
        ends = []
        for axis, extent in enumerate(self.extents):
            for wall in {0, 1, 2} - {axis}:
                for place in (-0.5, *extent.scaled(extent.ticks()), 0.5):
                    for end in (-0.5, 0.5):
                        point = np.full(3, end)
                        point[[axis, wall]] = place, far[wall]
                        ends.append(point)
        self._walls.setData(*(np.array(ends) @ screen).T)
        for axis, extent in enumerate(self.extents):
            # The floor's two near edges carry x and y; the leftmost upright carries z.
            if axis < 2:
                edge = np.array([-far[0], -far[1], -0.5])
                edge[axis] = 0
                outward = np.array([edge[0], edge[1], 0]) @ screen - [0, 0.15]
            else:
                edge = np.array([*np.where(axes[0, :2] >= 0, -0.5, 0.5), 0])
                outward = np.array([-1.0, 0.0])
            outward /= np.linalg.norm(outward)
            anchor = (0.5 - 0.5 * np.clip(1.6 * outward[0], -1, 1), 0.5 + 0.5 * outward[1])
            legible = bool(
                np.linalg.norm(screen[axis]) > 0.35
            )  # seen end on, an axis has no room for numbers
            for tick, place in zip(self._ticks[axis], extent.scaled(extent.ticks()), strict=True):
                tick.setAnchor(anchor)
                tick.setPos(*(edge @ screen + place * screen[axis] + 0.015 * outward))
                tick.setVisible(bool(legible and (axis < 2 or place > -0.45)))
            self._titles[axis].setAnchor(anchor)
            self._titles[axis].setPos(*(edge @ screen + 0.17 * outward))
