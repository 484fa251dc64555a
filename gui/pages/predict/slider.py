"""A slider that reaches a little beyond what was measured, and marks the measured range."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QSlider

from gui import theme

_BEYOND = 0.2  # of the seen range, on either side
_RADIUS = 7


class RangeSlider(QSlider):
    moved = Signal(float)  # by the user, to this value

    def __init__(self, low: float, high: float, whole: bool = False, ceiling: float = math.inf) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._seen, span = (low, high), high - low or abs(high) or 1.0
        # Round steps, from 100 to 1,000 of them, so that the values read as if typed.
        self._digits = 2 - math.floor(math.log10(span))
        self._digits = min(self._digits, 0) if whole else self._digits
        step = 10.0**-self._digits
        start = max(low - _BEYOND * span, 0 if low >= 0 else -math.inf)
        self._start, self._step = math.floor(start / step) * step, step
        self.setRange(
            0, max(1, math.ceil((min(high + _BEYOND * span, max(ceiling, high)) - self._start) / step))
        )
        self.setSingleStep(max(1, self.maximum() // 100))
        self.setPageStep(max(1, self.maximum() // 10))
        self.setFixedHeight(2 * _RADIUS + 4)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._blank = False
        self.valueChanged.connect(self._tell)

    def show_value(self, value: float) -> None:
        self._blank = math.isnan(value)
        self.update()
        if not self._blank:
            with QSignalBlocker(self):
                self.setValue(round(np.clip((value - self._start) / self._step, 0, self.maximum())))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, y = theme.current(), self.height() / 2
        accent = QColor(colours.accent if self.isEnabled() else colours.muted)
        low, high = (self._x((end - self._start) / self._step) for end in self._seen)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for colour, start, end in (
                (QColor(colours.line), self._x(0), self._x(self.maximum())),
                (accent, low, high),
            ):
                painter.setPen(QPen(colour, 4, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(QPointF(start, y), QPointF(end, y))
            painter.setPen(QPen(accent, 2))
            painter.setBrush(accent if self.hasFocus() else QColor(colours.surface))
            if not self._blank:
                painter.drawEllipse(QPointF(self._x(self.value()), y), _RADIUS - 1, _RADIUS - 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.setValue(
                round((event.position().x() - _RADIUS) / (self.width() - 2 * _RADIUS) * self.maximum())
            )

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the list of inputs, and must not change one on its way

    def _x(self, position: float) -> float:
        return _RADIUS + position / self.maximum() * (self.width() - 2 * _RADIUS)

    def _tell(self, position: int) -> None:
        self.moved.emit(round(self._start + position * self._step, self._digits))
