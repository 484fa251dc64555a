"""Draws the program's icon at each size that Windows shows."""

import struct
from pathlib import Path

from PySide6.QtCore import QBuffer, QSize
from PySide6.QtGui import QImageReader, QImageWriter

from resources import ROOT

_SIZES = (16, 24, 32, 48, 64, 256)


def write_icon(path: Path) -> None:
    """An .ico file is a directory of pictures, each of which may be a PNG."""
    directory, pictures = struct.pack("<3H", 0, 1, len(_SIZES)), b""
    for size in _SIZES:
        reader, png = QImageReader(str(ROOT / "icons/rockcast.svg")), QBuffer()
        reader.setScaledSize(QSize(size, size))
        QImageWriter(png, b"png").write(reader.read())
        offset = 6 + 16 * len(_SIZES) + len(pictures)
        directory += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, png.size(), offset)
        pictures += png.data().data()
    path.write_bytes(directory + pictures)
