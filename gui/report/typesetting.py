"""Hands the report to Typst: its words as JSON data, and each figure as a vector page."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst
from PySide6.QtCore import QCoreApplication, QEvent, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage

from engine import VERSION
from engine.progress import Progress
from engine.project.project import Project
from engine.project.report_settings import Paper, ReportSettings
from engine.sheet import Sheet
from gui import theme
from gui.exhibits.exhibit import Figure
from gui.plots.printing import PAGE_WIDTH, figure_pdf
from gui.report import front, tables
from gui.report.blocks import Block
from resources import ROOT

# All in points.
_PAPERS = {Paper.A4: (595.28, 841.89), Paper.LETTER: (612.0, 792.0)}
_TEXT_WIDTH = PAGE_WIDTH * 0.75
_TALLEST_FIGURE = 590
_LOGO_ROOM = QSizeF(130, 46)


@contextmanager
def compiler(
    project: Project, opening: list[Block], body: list[Block], progress: Progress
) -> Iterator[typst.Compiler]:
    settings, result = project.report, project.study_named().result
    width, height = _PAPERS[settings.paper]
    title = settings.title or front.default_title(result)
    font = theme.font(100, bold=True)
    font.setFeature(QFont.Tag("tnum"), 1)  # digits of one width, as in the template's tables
    metrics = QFontMetricsF(font)
    ruler = cache(lambda text: metrics.horizontalAdvance(text) / 100)
    figures = [block for block in body if isinstance(block, Figure)]
    with TemporaryDirectory(prefix="rockcast-") as name:
        folder = Path(name)

        def as_data(block: Block) -> dict[str, Any]:
            if isinstance(block, Sheet):
                return tables.fitted(block, _TEXT_WIDTH, ruler)
            if isinstance(block, Figure):
                progress(figures.index(block) / len(figures), "Drawing the figures")
                return _painted(block, folder / f"{figures.index(block)}.pdf")
            return {"kind": type(block).__name__.lower(), **asdict(block)}

        revision = settings.revision and f"Revision {settings.revision}"
        document = {
            "title": title,
            "author": settings.author,
            "running_title": " · ".join(filter(None, (settings.project, title))),
            "footer": " · ".join(
                filter(None, (revision, front.dated(settings), f"Made with Rockcast {VERSION}"))
            ),
            "fields": front.title_fields(settings),
            "logo": _logo(settings, folder / "logo.png"),
            "simulated": result.source.simulated,
            "summary_only": settings.summary_only,
            "width": width,
            "height": height,
            "margin": (width - _TEXT_WIDTH) / 2,
            "cell_padding": tables.CELL_PADDING,
            "longest_word": tables.LONGEST_WORD,
            "front": [as_data(block) for block in opening],
            "body": [as_data(block) for block in body if not isinstance(block, Sheet) or len(block)],
        }
        (folder / "report.json").write_text(json.dumps(document, ensure_ascii=False), "utf-8", "replace")
        template = str(shutil.copy(ROOT / "report" / "note.typ", folder))
        progress(1, "Setting the pages")
        # Only the bundled fonts, so that a report is the same on every computer.
        yield typst.Compiler(template, root=name, font_paths=[str(ROOT / "fonts")], ignore_system_fonts=True)


def _painted(figure: Figure, path: Path) -> dict[str, Any]:
    path.write_bytes(figure_pdf(figure))
    # Without an event loop, nothing else would delete its canvas.
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    width = min(_TEXT_WIDTH, _TALLEST_FIGURE / figure.aspect)
    return {
        "kind": "figure",
        "file": path.name,
        "width": width,
        "title": figure.title,
        "note": figure.caption,
    }


def _logo(settings: ReportSettings, path: Path) -> tuple[float, float] | None:
    """Its size on the page. It is written anew, so Typst reads only what Qt could."""
    image = QImage() if settings.logo is None else QImage.fromData(settings.logo.tobytes())
    if not image.save(str(path)):
        return None
    size = QSizeF(image.size()).scaled(_LOGO_ROOM, Qt.AspectRatioMode.KeepAspectRatio)
    return size.width(), size.height()
