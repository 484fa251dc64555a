"""Writes a project's report. It needs no display, and the window calls it in a worker process."""

import re
from pathlib import Path
from typing import Any, cast

from engine.atomic import replacing
from engine.errors import UserError
from engine.export.workbook import write_workbook
from engine.progress import Progress, part, silent
from engine.project.project import Project
from engine.workers import Pool
from gui.application import application
from gui.exhibits.exhibit import Figure
from gui.plots.printing import save_figure
from gui.report import contents, spreadsheet, typesetting
from gui.report.blocks import Block


def write_report(project: Project, path: Path, progress: Progress = silent) -> None:
    """As a PDF or a workbook, by the path's ending."""
    application(headless=True)
    if path.suffix.lower() == ".xlsx":
        opening, body = contents.gather(project, part(progress, 0, 0.3))
        write_workbook(spreadsheet.sheets(project, opening, body), path, part(progress, 0.3, 1))
    elif path.suffix.lower() == ".pdf":
        with replacing(path) as stream:
            stream.write(cast(bytes, _typeset(project, progress, format="pdf")))
    else:
        raise UserError(f'A report needs a name that ends in .pdf or .xlsx, not "{path.name}".')


def page_pictures(project: Project, dots_per_inch: float, progress: Progress = silent) -> list[bytes]:
    """Each page of the PDF as a PNG."""
    application(headless=True)
    pages = _typeset(project, progress, format="png", ppi=dots_per_inch)
    return pages if isinstance(pages, list) else [pages]


def write_figures(project: Project, folder: Path, ending: str, progress: Progress = silent) -> list[Path]:
    """The report's figures as ".png" or ".pdf" files, numbered as it numbers them."""
    application(headless=True)
    _, body = _gathered(project, part(progress, 0, 0.2))
    figures = [block for block in body if isinstance(block, Figure)]
    paths = []
    for number, figure in enumerate(figures, 1):
        progress(0.2 + 0.8 * number / len(figures), "Drawing the figures")
        words = "-".join(re.findall(r"\w+", figure.title.lower()))[:60]
        paths.append(folder / f"figure-{number:02}-{words}{ending}")
        save_figure(figure, paths[-1])
    return paths


def explained(project: Project, progress: Progress = silent) -> Project:
    """The pool starts no process unless an explanation is missing."""
    with Pool() as pool:
        return contents.explained(project, pool, progress)


def _typeset(project: Project, progress: Progress, **options: Any) -> bytes | list[bytes]:
    opening, body = _gathered(project, part(progress, 0, 0.3))
    with typesetting.compiler(project, opening, body, part(progress, 0.3, 0.8)) as compiler:
        return cast(bytes | list[bytes], compiler.compile(**options))


def _gathered(project: Project, progress: Progress) -> tuple[list[Block], list[Block]]:
    return contents.gather(explained(project, part(progress, 0, 0.6)), part(progress, 0.6, 1))
