"""A view with two axes.

It stands in for pyqtgraph's PlotItem, under the same method names. That class builds a hidden options
menu of some sixty widgets for each plot, which stalls the window on a figure of many panels.
"""

import html
import inspect
import sys
from typing import Any

import pyqtgraph as pg
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QGraphicsGridLayout, QSizePolicy

from gui.plots.axes import Axis, View


class Plot(pg.GraphicsWidget):
    def __init__(self, view: View, left: Axis, bottom: Axis) -> None:
        super().__init__()
        self.vb, self._axes = view, {"left": left, "bottom": bottom}
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.layout = QGraphicsGridLayout()
        self.layout.setContentsMargins(1, 1, 1, 1)
        self.layout.setSpacing(0)
        self.setLayout(self.layout)
        for item, row, column in ((view, 1, 1), (left, 1, 0), (bottom, 2, 1)):
            self.layout.addItem(item, row, column)
        self.layout.setRowStretchFactor(1, 1)
        self.layout.setColumnStretchFactor(1, 1)
        for axis in (left, bottom):
            _guard_painting(axis)
            axis.linkToView(view)
            axis.setZValue(-1000)  # its grid lines go behind the data
        self.viewRange, self.setMouseEnabled = view.viewRange, view.setMouseEnabled
        self.setRange, self.setXRange, self.setYRange = view.setRange, view.setXRange, view.setYRange
        self.invertY, self.setAspectLocked = view.invertY, view.setAspectLocked

    def addItem(self, item: Any, ignoreBounds: bool = False) -> None:
        if inspect.ismethod(item.paint):
            _guard_painting(item)
        self.vb.addItem(item, ignoreBounds)

    def getAxis(self, side: str) -> Axis:
        return self._axes[side]

    def hideAxis(self, side: str) -> None:
        self._axes[side].hide()

    def setXLink(self, other: "Plot") -> None:
        self.vb.setXLink(other.vb)

    def setYLink(self, other: "Plot") -> None:
        self.vb.setYLink(other.vb)

    def setTitle(self, title: str, colour: str, font: QFont) -> None:
        label = pg.LabelItem(html.escape(title), color=colour, size=f"{font.pixelSize()}px")
        label.item.setFont(font)
        label.setFixedHeight(2 * font.pixelSize())
        self.layout.addItem(label, 0, 1)

    def plot(self, x: Any, y: Any, **style: Any) -> pg.PlotCurveItem:
        curve = pg.PlotCurveItem(x, y, **style)
        self.addItem(curve)
        return curve


def _guard_painting(item: Any) -> None:
    """An exception that leaves `paint` crashes PySide, and the user's work with it. Report it instead."""
    paint = type(item).paint

    def guarded(*arguments: Any) -> None:
        try:
            paint(item, *arguments)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)

    item.paint = guarded
