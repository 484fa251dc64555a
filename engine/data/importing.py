"""From a file, or pasted text, to a table with units and roles."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine import wording
from engine.data import plausibility, roles, screening
from engine.data.import_settings import ImportSettings
from engine.data.reading.columns import ColumnReader, Question
from engine.data.reading.files import read_content, read_grid
from engine.data.reading.grid import Grid
from engine.data.reading.headers import check_upright, headings
from engine.data.reading.locating import Layout, locate
from engine.data.table import Note, Source, Table
from engine.errors import UserError
from engine.progress import Progress, part, silent

PASTED = "Pasted cells"


@dataclass(frozen=True, eq=False)
class Draft:
    """A typed table before screening. While there are questions, their columns hold a mere guess."""

    table: Table
    layout: Layout
    questions: tuple[Question, ...]


def import_table(
    path: Path | str,
    progress: Progress = silent,
    settings: ImportSettings | None = None,
    guess_target: bool = True,
) -> Table:
    """The file's table, typed, with roles, and screened. What `settings` leave open is guessed."""
    settings = settings or ImportSettings()
    grid, source = load(Path(path), settings, part(progress, 0, 0.65))
    found = draft(grid, source, settings, part(progress, 0.65, 0.9))
    if found.questions:
        raise UserError(f"{found.questions[0].message}; say which with {found.questions[0].option}.")
    progress(0.9, "Screening the columns")
    return screened(found.table, guess_target)


def load(origin: Path | str, settings: ImportSettings, progress: Progress = silent) -> tuple[Grid, Source]:
    """The cells of a file, or of pasted text."""
    progress(0, "Opening the file")
    content = read_content(origin) if isinstance(origin, Path) else origin
    grid = read_grid(content, settings, progress)
    checksum = hashlib.sha256(content if isinstance(content, bytes) else content.encode(errors="replace"))
    return grid, Source(origin.name if isinstance(origin, Path) else PASTED, grid.sheet, checksum.hexdigest())


def draft(grid: Grid, source: Source, settings: ImportSettings, progress: Progress = silent) -> Draft:
    progress(0, "Finding the table")
    layout = locate(grid, settings)
    named, notes = headings(grid, layout)
    if not settings.cell_range:
        check_upright(grid, layout, named)
    readers: list[ColumnReader] = []
    for heading in named:
        progress(0.3 + 0.7 * len(readers) / len(named), "Reading the cells")
        readers.append(ColumnReader(grid, layout.rows, heading, settings))
    marks = {mark for reader in readers for mark in reader.decimal_marks}
    columns = [reader.read(marks) for reader in readers]
    for reader, column in zip(readers, columns, strict=True):
        for cells, doubt in plausibility.doubts(column):
            reader.report(cells, doubt, True)
        notes += reader.notes
    if commas := [
        c.name for reader, c in zip(readers, columns, strict=True) if reader.decimal_marks == {","}
    ]:
        notes.append(Note(f"The comma was read as the decimal mark in {wording.listing(commas)}."))

    table = Table(
        roles.with_roles(columns),
        layout.rows + 1,
        np.zeros(len(layout.rows), bool),
        source,
        (*grid.notes, *layout.notes, *notes),
        settings=settings,
    )
    return Draft(table, layout, tuple(reader.question for reader in readers if reader.question))


def screened(table: Table, guess_target: bool = True) -> Table:
    table = screening.screen(table)
    target = roles.likely_target(table.columns) if guess_target else None
    return screening.with_target(table, target.name) if target else table
