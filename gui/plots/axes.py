"""The axes and the view box of every plot."""

import html
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics

from gui import theme as themes

_PIXELS_PER_TICK = {"bottom": 75, "left": 42}
_CLOSEST_VIEW, _WIDEST_VIEW = 1e-6, 3  # of the first view


class Axis(pg.AxisItem):
    """Round ticks with light grid lines, written in full with grouped digits."""

    def __init__(self, side: str, theme: themes.Theme, size: int) -> None:
        super().__init__(side, pen=theme.line, textPen=theme.muted, tickPen=theme.line)
        self._title, self._colour = "", theme.text
        self.shown_between = (-math.inf, math.inf)  # no tick is drawn outside this
        self._metrics = QFontMetrics(themes.font(size))
        self.label.setFont(themes.font(size))
        self.setStyle(
            tickFont=themes.font(size - 1), tickAlpha=130, hideOverlappingLabels=False, tickTextOffset=5
        )
        self.setGrid(255)

    def name(self, title: str) -> None:
        self._title = title
        self._fit_title()
        self._fit_size()

    def set_names(self, names: Sequence[str]) -> None:
        self.setTicks([list(enumerate(names))])
        self.setGrid(False)
        self.setStyle(tickLength=0, textFillLimits=[(0, 1.0)])
        self._fit_size()

    def setRange(self, low: float, high: float) -> None:
        super().setRange(low, high)
        if hasattr(self, "_metrics"):
            self._fit_size()

    def updateAutoSIPrefix(self) -> None:
        """Units are the user's. pyqtgraph would set the title anew at each change of range."""

    def resizeEvent(self, event: Any = None) -> None:
        if hasattr(self, "_metrics"):
            self._fit_title()
        super().resizeEvent(event)
        if self.orientation == "left":
            self.label.setX(-2)
        elif self.orientation == "bottom":
            self.label.setY(self.size().height() - self.label.boundingRect().height() + 2)

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        if self._tickSpacing is not None or self.logMode or not high > low:
            return super().tickSpacing(low, high, size)
        rough = (high - low) / max(size / _PIXELS_PER_TICK[self.orientation], 3.6)
        unit = 10.0 ** math.floor(math.log10(rough))
        steps = [unit * step for step in (0.5, 1, 2, 5, 10)]
        # A lone tick gives no scale, and there is no room for a label at the very end.
        first, last = low + 0.07 * (high - low), high - 0.07 * (high - low)
        steps = [step for step in steps if math.floor(last / step) > math.ceil(first / step)] or steps[:1]
        return [(next((step for step in steps if step >= 0.85 * rough), steps[-1]), 0)]

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        first, last = self.shown_between
        levels = super().tickValues(low, high, size)
        return [
            (spacing, [value for value in values if first <= value <= last]) for spacing, values in levels
        ]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if self.logMode or not 1e-6 < spacing < 1e9:
            return super().tickStrings(values, scale, spacing)
        places = max(0, math.ceil(-math.log10(spacing) - 1e-9))
        return [f"{value:z,.{places}f}".replace("-", "−") for value in values]

    def _fit_title(self) -> None:
        if self._title:
            room = self.size().height() if self.orientation == "left" else self.size().width()
            shown = self._metrics.elidedText(
                self._title, Qt.TextElideMode.ElideMiddle, max(int(room) + 20, 90)
            )
            if html.escape(shown) != self.labelText:
                self.setLabel(html.escape(shown), color=self._colour)

    def _fit_size(self) -> None:
        """pyqtgraph learns the width of its labels only by painting them, which is too late for paper."""
        title = self._metrics.height() + 4 if self._title else 0
        names = [text.split("\n") for level in self._tickLevels or () for _, text in level]
        if self.orientation == "bottom":
            self.setHeight(self._metrics.height() * max(map(len, names), default=1) + 7 + title)
            return
        if self._tickLevels is not None:
            texts = [line for lines in names for line in lines]
        else:
            levels = self.tickValues(self.range[0], self.range[1], max(self.size().height(), 250))[:1]
            texts = [text for spacing, values in levels for text in self.tickStrings(values, 1, spacing)]
        widest = (
            max(map(self._metrics.horizontalAdvance, texts), default=0) if self.style["showValues"] else 0
        )
        self.setWidth(max(widest, 22) + 12 + title)


class View(pg.ViewBox):
    """Shift-drag selects, and a double click goes back to the first view."""

    def __init__(self, select: Callable[[pg.ViewBox, QRectF], None]) -> None:
        super().__init__(enableMenu=False)
        self._select = select
        self._home: dict[str, Any] | None = None

    def wheelEvent(self, event: Any, axis: int | None = None) -> None:
        self._home = self._home or self.getState()
        first, now = np.ptp(self._home["viewRange"], axis=1), np.ptp(self.viewRange(), axis=1)
        if (now / first).max() < _WIDEST_VIEW if event.delta() < 0 else (now / first).min() > _CLOSEST_VIEW:
            super().wheelEvent(event, axis)
        event.accept()

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._home = self._home or self.getState()
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        self.updateScaleBox(event.buttonDownPos(), event.pos())
        if event.isFinish():
            self.rbScaleBox.hide()
            area = QRectF(event.buttonDownPos(), event.pos()).normalized()
            self._select(self, self.childGroup.mapRectFromParent(area))

    def mouseClickEvent(self, event: Any) -> None:
        if event.double() and self._home:
            (x, y), automatic = self._home["targetRange"], self._home["autoRange"]
            self.setRange(xRange=x, yRange=y, padding=0)
            self.enableAutoRange(x=automatic[0], y=automatic[1])
