"""A figure as a vector PDF page, or as a PNG at 300 dots an inch."""

from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QCoreApplication, QEvent, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from engine.atomic import replacing
from gui.exhibits.exhibit import Figure
from gui.plots.canvas import Canvas

PAGE_WIDTH = 640  # pixels at 96 an inch: the 170 mm between an A4 page's margins


def figure_pdf(figure: Figure, width: int = PAGE_WIDTH) -> bytes:
    height = round(width * figure.aspect)
    canvas = Canvas(paper=True)
    canvas.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    canvas.setFixedSize(width, height)
    canvas.show()
    try:
        figure.draw(canvas)
        # Ranges follow from sizes and the axes' sizes from ranges, so the layout needs a few rounds.
        for _ in range(3):
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            for item in canvas.scene().items():
                if isinstance(item, pg.GraphicsWidget) and (layout := pg.GraphicsWidget.layout(item)):
                    layout.activate()
            canvas.scene().prepareForPaint()
        output = QBuffer()
        output.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(output)
        # One device pixel per logical pixel, so that cosmetic pens keep their widths.
        writer.setResolution(96)
        size = QSizeF(width, height) * 0.75
        writer.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
        writer.setPageMargins(QMarginsF())
        with QPainter(writer) as painter:
            page = QRectF(0, 0, width, height)
            canvas.scene().render(painter, page, page)
        return bytes(output.data().data())
    finally:
        canvas.close()
        canvas.deleteLater()


def save_figure(figure: Figure, path: Path) -> None:
    """As PDF or PNG, by the path's ending."""
    content = figure_pdf(figure)
    if path.suffix.lower() == ".png":
        import typst

        page = "#set page(width: auto, height: auto, margin: 0pt)\n#image(bytes(json(bytes(sys.inputs.pdf))))"
        inputs = {"pdf": str(list(content))}
        content = typst.compile(
            page.encode(), format="png", ppi=300, sys_inputs=inputs, ignore_system_fonts=True
        )
    with replacing(path) as file:
        file.write(content)
