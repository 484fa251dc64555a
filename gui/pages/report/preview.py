"""The report's pages, one below the other. Only those in sight are decoded."""

from functools import lru_cache

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from gui import theme

_GAP = 12


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="Preview of the report")
        self.pages: list[bytes] = []
        self._size = QSize()

    def show_pages(self, pages: list[bytes]) -> None:
        """PNG files of one size; none while there is nothing to show."""
        self.pages = pages
        self._size = (
            _decoded(pages[0]).deviceIndependentSize().toSize() / self.devicePixelRatio()
            if pages
            else QSize()
        )
        self._fit()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(QColor(theme.current().line))
            for number, page in enumerate(self.pages):
                if (place := self._place(number)).intersects(event.rect()):
                    painter.drawImage(place, _decoded(page))
                    painter.drawRect(place.adjusted(0, 0, -1, -1))

    def _place(self, number: int) -> QRect:
        room = self._size.boundedTo(QSize(self.width(), self._size.height()))
        size = self._size.scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        return QRect(
            (self.width() - size.width()) // 2, number * (size.height() + _GAP), size.width(), size.height()
        )

    def _fit(self) -> None:
        self.setMinimumHeight(self._place(len(self.pages)).top())


@lru_cache(maxsize=4)
def _decoded(page: bytes) -> QImage:
    return QImage.fromData(page)
