"""The surface that every figure is drawn on, for the screen or for paper. Its text is never HTML."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QFontMetrics, QHelpEvent, QPen
from PySide6.QtWidgets import QToolTip

from engine.arrays import Indices, Vector
from gui import theme as themes
from gui.plots.axes import Axis, View
from gui.plots.legend import Key, Legend
from gui.plots.plot import Plot
from gui.plots.points import Points
from gui.widgets.basics import tooltip

if TYPE_CHECKING:
    from gui.session import Session

_ROUND_DOTS_IN_ALL = 10_000
_SOLID = Qt.PenStyle.SolidLine


class Canvas(pg.GraphicsLayoutWidget):
    """Wheel zooms, dragging pans, a double click resets; a click or Shift-drag selects samples."""

    def __init__(self, session: Session | None = None, paper: bool = False) -> None:
        super().__init__()
        self.session, self.paper = session, paper
        self.setAntialiasing(True)
        self.ci.setMaximumSize(1e5, 1e5)  # or it shrinks while its grid is empty, and stays so
        self.scene().sigMouseClicked.connect(self._clicked)
        if session:
            session.selection_changed.connect(self._show_selection)
        self.reset()

    def reset(self) -> None:
        self.theme = themes.PAPER if self.paper else themes.current()
        self.text_size = 11 if self.paper else 12
        self._points: list[Points] = []
        self._hovers: list[tuple[Plot, Callable[[float, float], str]]] = []
        self.on_sample: Callable[[int], object] | None = None  # told a clicked point's index in its series
        self.ci.clear()
        self.setBackground(self.theme.surface)
        self.ci.setContentsMargins(2, 4, 14, 2)
        self.ci.setSpacing(0)
        self._legend = Legend(self.theme, themes.font(self.text_size))
        self.ci.addItem(self._legend, 0, 0)
        self.grid = self.ci.addLayout(1, 0)
        self.grid.setContentsMargins(0, 4, 0, 0)
        self.grid.setSpacing(10)

    def paint_later(self) -> None:
        """Lets the window answer the user between laying a figure out and painting it."""
        self.viewport().setUpdatesEnabled(False)
        QTimer.singleShot(10, self, lambda: self.viewport().setUpdatesEnabled(True))

    def plot(self, x: str = "", y: str = "", row: int = 0, col: int = 0, title: str = "") -> Plot:
        """A styled pair of axes in a cell of `grid`."""
        left, bottom = (Axis(side, self.theme, self.text_size) for side in ("left", "bottom"))
        bottom.name(x)
        left.name(y)
        plot = Plot(View(self._select_within), left, bottom)
        if title:
            plot.setTitle(title, self.theme.text, themes.font(self.text_size))
        self.grid.addItem(plot, row, col)
        self.grid.layout.setColumnStretchFactor(col, 1)
        return plot

    def pen(self, colour: str | QColor, width: float = 1.6, style: Qt.PenStyle = _SOLID) -> QPen:
        return pg.mkPen(colour, width=width, style=style)

    def line(
        self,
        plot: Plot,
        x: Any,
        y: Any,
        colour: str | QColor,
        width: float = 1.8,
        style: Qt.PenStyle = _SOLID,
    ) -> pg.GraphicsObject:
        """A curve, broken at NaN. A long one is drawn thin and plain, which is far quicker."""
        long = len(x) > 1500
        pen = self.pen(colour, 1 if long else width, _SOLID if long else style)
        style_of = {"pen": pen, "connect": "finite", "antialias": not long}
        x, y = np.asarray(x, float), np.asarray(y, float)
        if not (long and (np.diff(x) >= 0).all()):
            return plot.plot(x, y, **style_of)
        thinning = {"downsample": max(1, len(x) // 1500), "autoDownsample": not self.paper}
        curve = pg.PlotDataItem(x, y, **style_of, **thinning, downsampleMethod="peak")
        plot.addItem(curve)
        return curve

    def band(self, plot: Plot, x: Any, low: Any, high: Any, colour: str, alpha: int = 45) -> None:
        """A shaded area between two curves."""
        x, low, high = (np.asarray(values, float) for values in (x, low, high))
        if len(x) > 1000:
            starts = np.linspace(0, len(x), 500, endpoint=False).astype(int)
            x, low, high = x[starts], np.minimum.reduceat(low, starts), np.maximum.reduceat(high, starts)
        outline = pg.PlotCurveItem(
            np.r_[x, x[::-1]],
            np.r_[low, high[::-1]],
            pen=None,
            brush=faded(colour, alpha),
            fillLevel="enclosed",
        )
        outline.setZValue(-10)
        plot.addItem(outline)

    def rule(self, plot: Plot, at: float, vertical: bool = False, colour: str = "") -> None:
        """A dashed reference line across the plot."""
        pen = self.pen(colour or self.theme.muted, 1, Qt.PenStyle.DashLine)
        plot.addItem(pg.InfiniteLine(at, 90 if vertical else 0, pen), ignoreBounds=True)

    def points(
        self,
        plot: Plot,
        x: Vector,
        y: Vector,
        colour: str | QColor,
        describe: Callable[[int], str] | None = None,
        positions: Indices | None = None,
        size: float = 6.5,
        hollow: bool = False,
    ) -> Points:
        """Dots, fluid at any number. `describe` names point i under the pointer; `positions` are the
        points' rows in the table, through which they share the selection."""
        dots = Points(x, y, QColor(colour), size, hollow, QColor(self.theme.selection), describe, positions)
        plot.addItem(dots)
        self._points.append(dots)
        # Round dots are slow, so all the series of a figure share one allowance of them.
        total = sum(one.count for one in self._points)
        for one in self._points:
            one.round_dots = min(one.round_dots, max(30, _ROUND_DOTS_IN_ALL * one.count // max(total, 1)))
        if self.session:
            dots.highlight(self.session.selection)
        return dots

    def text(
        self,
        plot: Plot,
        text: str,
        x: float,
        y: float,
        anchor: tuple[float, float] = (0.5, 0.5),
        colour: str = "",
    ) -> pg.TextItem:
        item = pg.TextItem(text, colour or self.theme.text, anchor=anchor)
        item.setFont(themes.font(self.text_size))
        item.setPos(x, y)
        plot.addItem(item, ignoreBounds=True)
        return item

    def categories(self, plot: Plot, side: str, names: Sequence[str], widest: int = 190) -> None:
        """Names at 0, 1, 2, … on the "left" (top down) or "bottom" axis. Below, they may take two lines."""

        def fitted(name: str, where: Qt.TextElideMode) -> str:
            lines = self._two_lines(name, widest) if side == "bottom" else [name]
            return "\n".join(self.shortened(line, widest, where) for line in lines)

        shown = [fitted(name, Qt.TextElideMode.ElideRight) for name in names]
        if len(set(shown)) < len(set(names)):
            shown = [fitted(name, Qt.TextElideMode.ElideMiddle) for name in names]
        plot.getAxis(side).set_names(shown)
        if side == "left":
            plot.invertY(True)
        plot.setRange(**{"yRange" if side == "left" else "xRange": (-0.6, len(names) - 0.4)}, padding=0)
        plot.setMouseEnabled(**{"y" if side == "left" else "x": False})

    def shortened(
        self, text: str, pixels: int, where: Qt.TextElideMode = Qt.TextElideMode.ElideMiddle
    ) -> str:
        """Long names often differ only in their ends."""
        return QFontMetrics(themes.font(self.text_size)).elidedText(text, where, pixels)

    def legend(self, *keys: Key) -> None:
        """Above the plots, where it hides no data."""
        self._legend.add(keys)

    def hover(self, plot: Plot, describe: Callable[[float, float], str]) -> None:
        """Gives the tooltip at a place in `plot`, in its own coordinates, where no point is near."""
        self._hovers.append((plot, describe))

    def described(self, place: QPointF) -> str:
        if (found := self._nearest(place)) and found[0].describe:
            return found[0].describe(found[1])
        for plot, describe in self._hovers:
            if plot.vb.sceneBoundingRect().contains(place):
                at = plot.vb.mapSceneToView(place)
                return describe(at.x(), at.y())
        return ""

    def mouseMoveEvent(self, event: Any) -> None:
        super().mouseMoveEvent(event)
        if not event.buttons():
            text = self.described(self.mapToScene(event.position().toPoint()))
            QToolTip.showText(event.globalPosition().toPoint(), tooltip(text), self)

    def viewportEvent(self, event: QEvent) -> bool:
        # Qt's own delayed tooltip would replace the one shown at once above.
        return isinstance(event, QHelpEvent) or super().viewportEvent(event)

    def _two_lines(self, text: str, pixels: int) -> list[str]:
        """Broken after the last word that fits."""
        if self.shortened(text, pixels) != text:
            for end in reversed([i for i, sign in enumerate(text[:200], 1) if sign in " -_"]):
                if self.shortened(first := text[:end].rstrip(), pixels) == first:
                    return [first, text[end:]]
        return [text]

    def _nearest(self, place: QPointF) -> tuple[Points, int] | None:
        near = [(*hit, dots) for dots in self._points if (hit := dots.nearest(place))]
        best = min(near, key=lambda hit: hit[0], default=None)
        return (best[2], best[1]) if best else None

    def _clicked(self, event: Any) -> None:
        if event.button() != Qt.MouseButton.LeftButton or event.double():
            return
        found = self._nearest(event.scenePos())
        if found and self.on_sample:
            self.on_sample(found[1])
        shared = [dots for dots in self._points if dots.positions is not None]
        if self.session and shared:
            positions = found[0].positions if found else None
            chosen = positions[[found[1]]] if found and positions is not None else np.empty(0, np.int64)
            adding = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            self.session.select(np.setxor1d(self.session.selection, chosen) if adding else chosen)

    def _select_within(self, view: pg.ViewBox, area: QRectF) -> None:
        inside = [dots.within(area) for dots in self._points if dots.getViewBox() is view]
        if self.session and inside:
            self.session.select(np.concatenate(inside))

    def _show_selection(self) -> None:
        for dots in self._points if self.session else ():
            dots.highlight(self.session.selection)  # type: ignore[union-attr]


def columns_for(panels: int) -> int:
    return 2 if panels == 4 else min(panels, 3)


def faded(colour: str | QColor, alpha: int) -> QColor:
    made = QColor(colour)
    made.setAlpha(alpha)
    return made
