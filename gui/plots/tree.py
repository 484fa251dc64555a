"""A decision tree from left to right, with one row for each leaf."""

from dataclasses import dataclass
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from engine import wording
from engine.inside.equations import p_text
from engine.inside.trees import Node
from gui import theme
from gui.plots.canvas import Canvas, faded

ROW_HEIGHT = 23  # pixels, at the least
_TALLEST_ROW = 44
_MOST_ROWS, _DEEPEST = 40, 5  # what one page holds; branches beyond are folded
_GAP, _PADDING = 14, 5
# Tried in turn until the tree fits: the size of the text in pixels, and the longest name in ems.
_FITS = ((12, 20), (11, 16), (10, 14), (9, 12), (9, 9), (8, 8), (8, 6))
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Box:
    node: Node
    depth: int
    row: float  # of its middle
    children: tuple["Box", ...]

    @property
    def folded(self) -> bool:
        return bool(self.node.children) and not self.children

    @property
    def answer(self) -> str:
        return self.node.answer + (f"  (+ {len(list(self.node.leaves()))} leaves)" if self.folded else "")


def arrange(root: Node) -> list[Box]:
    """The nodes to the greatest depth that fits, the root last."""

    def place(node: Node, depth: int) -> Box:
        children = tuple(place(child, depth + 1) for child in node.children if depth < deepest)
        row = (children[0].row + children[-1].row) / 2 if children else count_rows(boxes) + 0.5
        boxes.append(Box(node, depth, row, children))
        return boxes[-1]

    def rows(node: Node, depth: int) -> int:
        return sum(rows(child, depth - 1) for child in node.children if depth) or 1

    deepest = next((depth for depth in range(_DEEPEST, 1, -1) if rows(root, depth) <= _MOST_ROWS), 1)
    boxes: list[Box] = []
    place(root, 0)
    return boxes


def count_rows(boxes: list[Box]) -> int:
    return sum(not box.children for box in boxes)


def draw_tree(canvas: Canvas, boxes: list[Box], name: str, unit: str, colour: str) -> None:
    plot = canvas.plot()
    for side in ("left", "bottom"):
        plot.hideAxis(side)
    plot.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)
    plot.vb.setEnabled(False)  # so that the wheel scrolls a long tree
    drawing = _Drawing(canvas, boxes, unit, colour, plot.vb)

    def describe(x: float, y: float) -> str:
        place = QPointF(x * drawing.width(), (1 - y) * drawing.height())
        node = next((box.node for box in boxes if drawing.frame(box).contains(place)), None)
        if node is None:
            return ""
        test = f"\np of its split: {p_text(node.p_value)}" if node.p_value >= 0 else ""
        return f"{node.path}\n{name} {wording.quantity(node.value, unit)}, {wording.count(node.rows, 'sample')}{test}"

    canvas.hover(plot, describe)


class _Drawing(pg.GraphicsWidget):
    """Laid out in pixels, since it is the text that must fit."""

    def __init__(self, canvas: Canvas, boxes: list[Box], unit: str, colour: str, view: pg.ViewBox) -> None:
        super().__init__(view)
        self._theme, self._largest_text = canvas.theme, canvas.text_size
        self._boxes, self._unit, self._colour = boxes, unit, colour
        self._ends = [box for box in boxes if not box.children]
        view.sigResized.connect(self._fit)
        self._fit(view)

    def frame(self, box: Box) -> QRectF:
        left, middle = self._starts[box.depth], box.row * self._row_height
        if box.children:
            height = min(2 * self._line + 6, 2 * self._row_height - 3)
            return QRectF(left, middle - height / 2, self._starts[box.depth + 1] - left - _GAP, height)
        height = min(self._line + 12, self._row_height - 3)
        return QRectF(left, middle - height / 2, self.width() - left - 1, height)

    def paint(self, painter: QPainter, *unused: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        values = [box.node.value for box in self._ends]
        low, spread = min(values), (max(values) - min(values)) or 1.0
        for box in self._boxes:
            frame = self.frame(box)
            painter.setPen(QPen(QColor(self._theme.muted), 1))
            fork = QPointF(frame.right() + _GAP / 2, frame.center().y())
            for child in box.children:
                y = child.row * self._row_height
                corners = [
                    (frame.right(), fork.y()),
                    (fork.x(), fork.y()),
                    (fork.x(), y),
                    (frame.right() + _GAP, y),
                ]
                painter.drawPolyline([QPointF(*corner) for corner in corners])
            strength = round(12 + 125 * (box.node.value - low) / spread)
            painter.setPen(QPen(QColor(self._theme.line), 1))
            painter.setBrush(QColor(self._theme.window) if box.children else faded(self._colour, strength))
            painter.drawRoundedRect(frame, 3, 3)
            inside = frame.adjusted(_PADDING, 0, -_PADDING, 0)
            if box.children:
                half = QRectF(inside.left(), inside.center().y(), inside.width(), self._line)
                self._write(painter, half.translated(0, -self._line), box.node.name, _LEFT, bold=True)
                self._write(painter, half, box.node.answer, _LEFT)
            else:
                self._write(painter, inside, _count(box), _RIGHT)
                inside.setRight(inside.right() - self._count_width)
                self._write(painter, inside, self._value(box), _RIGHT, bold=True)
                self._write(painter, inside.adjusted(0, 0, -self._value_width, 0), self._question(box), _LEFT)

    def _write(
        self, painter: QPainter, area: QRectF, text: str, side: Qt.AlignmentFlag, bold: bool = False
    ) -> None:
        font = self._fonts[bold]
        painter.setFont(font)
        painter.setPen(QColor(self._theme.text))
        shown = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, area.width() + 1)
        painter.drawText(area, side | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip, shown)

    def _name(self, box: Box) -> str:
        metrics = QFontMetricsF(self._fonts[0])
        return metrics.elidedText(box.node.name, Qt.TextElideMode.ElideRight, self._longest_name)

    def _question(self, box: Box) -> str:
        return f"{self._name(box)} {box.answer}"

    def _value(self, box: Box) -> str:
        return wording.quantity(box.node.value, self._unit)

    def _fit(self, view: pg.ViewBox) -> None:
        """Each depth gets the width of its longest label. Names are cut short before numbers are."""
        self.resize(view.size())
        self._row_height = min(self.height() / len(self._ends), _TALLEST_ROW)
        for size, ems in _FITS:
            self._longest_name = size * ems
            widths = self._measure(min(size, self._largest_text))
            room = self.width() - self._value_width - self._count_width
            if sum(widths) <= room and self._line <= self._row_height - 3:
                break
        share = min(max(room, 1) / sum(widths), 1.25)
        self._starts = [1 + share * sum(widths[:depth]) for depth in range(len(widths))]

    def _measure(self, size: int) -> list[float]:
        self._fonts = theme.font(size), theme.font(size, bold=True)
        plain, bold = (QFontMetricsF(font).horizontalAdvance for font in self._fonts)
        self._line = QFontMetricsF(self._fonts[0]).height()
        self._value_width = max(bold(self._value(box)) for box in self._ends) + 8
        self._count_width = max(plain(_count(box)) for box in self._ends) + 10
        widths = [0.0] * (max(box.depth for box in self._ends) + 1)
        for box in sorted(self._boxes, key=lambda box: (not box.children, -box.depth)):
            # A leaf runs on through the columns to its right.
            if box.children:
                depth, needed = box.depth, max(bold(self._name(box)), plain(box.node.answer)) + _GAP
            else:
                depth, needed = -1, plain(self._question(box)) - sum(widths[box.depth : -1])
            widths[depth] = max(widths[depth], min(needed, 36 * size) + 2 * _PADDING + 2)
        return widths


def _count(box: Box) -> str:
    return f"n = {box.node.rows:,}"
