"""Reads a picture into the form in which a project keeps its logo."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QImageReader, QImageWriter

from engine.errors import UserError

_LARGEST = QSize(1100, 390)  # 600 dots an inch in the title block


def read_logo(path: Path) -> NDArray[np.uint8]:
    reader = QImageReader(str(path))
    reader.setAutoTransform(True)
    size = reader.size()
    if reader.format().data() == b"svg" or size.boundedTo(_LARGEST) != size:
        reader.setScaledSize(size.scaled(_LARGEST, Qt.AspectRatioMode.KeepAspectRatio))
    if (image := reader.read()).isNull():
        raise UserError(f'"{path.name}" could not be read as a picture; choose a PNG, JPEG or SVG file.')
    output = QBuffer()
    QImageWriter(output, b"png").write(image)
    return np.frombuffer(bytes(output.data().data()), np.uint8)
