"""A legend that flows over as many lines as it needs."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen

from gui.theme import Theme

_MARK, _GAP, _INDENT = 24, 14, 40


@dataclass(frozen=True)
class Key:
    name: str
    colour: str | QColor
    mark: Literal["line", "dot", "ring", "box"] = "line"
    style: Qt.PenStyle = Qt.PenStyle.SolidLine


class Legend(pg.GraphicsWidget):
    def __init__(self, theme: Theme, font: QFont) -> None:
        super().__init__()
        self._theme, self._font, self._metrics = theme, font, QFontMetrics(font)
        self._keys: list[Key] = []
        self._places: list[QPointF] = []
        self.setFixedHeight(0)

    def add(self, keys: Iterable[Key]) -> None:
        self._keys += keys
        self.resizeEvent(None)

    def resizeEvent(self, event: Any) -> None:
        x, y, line = _INDENT, 0, self._metrics.height() + 3
        self._places = []
        for key in self._keys:
            width = _MARK + self._metrics.horizontalAdvance(self._name(key)) + _GAP
            if x > _INDENT and x + width > self.size().width():
                x, y = _INDENT, y + line
            self._places.append(QPointF(x, y + line / 2))
            x += width
        self.setFixedHeight(y + line if self._keys else 0)

    def paint(self, painter: QPainter, *unused: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._font)
        for key, at in zip(self._keys, self._places, strict=True):
            colour = QColor(key.colour)
            painter.setPen(
                QPen(colour, 1.8, key.style) if key.mark in ("line", "ring") else Qt.PenStyle.NoPen
            )
            painter.setBrush(Qt.BrushStyle.NoBrush if key.mark == "ring" else colour)
            if key.mark == "line":
                painter.drawLine(at, at + QPointF(_MARK - 6, 0))
            elif key.mark == "box":
                painter.drawRect(QRectF(at.x() + 6, at.y() - 5, 12, 10))
            else:
                painter.drawEllipse(at + QPointF(13, 0), 3.6, 3.6)
            painter.setPen(QColor(self._theme.text))
            painter.drawText(at + QPointF(_MARK, self._metrics.capHeight() / 2), self._name(key))

    def _name(self, key: Key) -> str:
        return self._metrics.elidedText(key.name, Qt.TextElideMode.ElideRight, 320)
