"""All that the import wizard shows of one reading of a file, small enough to pass between processes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from engine.data import importing, layouts
from engine.data.import_settings import ImportSettings
from engine.data.layouts import Choice, KnownLayout
from engine.data.reading.columns import Question
from engine.data.reading.grid import Grid, cell_text
from engine.data.reading.locating import Layout
from engine.data.table import Role, Source, Table
from engine.errors import UserError
from engine.progress import Progress, part, silent

_SHOWN_CELLS = 20_000


@dataclass(frozen=True, eq=False)
class Preview:
    settings: ImportSettings
    choices: tuple[Choice, ...] = ()
    grid: Grid | None = None  # with only the shown rows, as text
    shown_rows: tuple[int, ...] = ()  # their places in the whole grid
    layout: Layout | None = None
    table: Table | None = None
    headers: tuple[str, ...] = ()  # of the layout's columns
    questions: tuple[Question, ...] = ()
    problem: str = ""  # why there is no table
    signature: tuple[str, ...] = ()  # the headers as first guessed
    remembered: bool = False


def first_preview(
    origin: Path | str, known: tuple[KnownLayout, ...], purpose: ImportSettings, progress: Progress = silent
) -> Preview:
    """The file as guessed, or as the user read the last one with the same headers."""
    guessed = preview(origin, purpose, (), progress)
    guessed = replace(guessed, signature=guessed.headers)
    layout = next((layout for layout in known if layout.signature == guessed.signature), None)
    if layout is None or guessed.table is None or not (guessed.layout and guessed.layout.header_rows):
        return guessed
    settings = layout.settings.serving(purpose)
    if settings == guessed.settings:
        table = layouts.with_choices(guessed.table, layout.choices)
        return replace(guessed, table=table, choices=layout.choices, remembered=True)
    again = preview(origin, settings, layout.choices, progress)
    return (
        replace(again, signature=guessed.signature, remembered=True)
        if again.headers == layout.headers
        else guessed
    )


def preview(
    origin: Path | str, settings: ImportSettings, choices: tuple[Choice, ...], progress: Progress = silent
) -> Preview:
    """A problem is returned and not raised, with the cells if there are any, so that the user can mend it."""
    try:
        grid, source = importing.load(origin, settings, part(progress, 0, 0.65))
    except UserError as error:
        return Preview(settings, choices, problem=str(error))
    found = _read(grid, source, Preview(settings, choices), part(progress, 0.65, 1))
    rows = _rows_to_show(grid, found.layout)
    texts = np.array([[cell_text(cell)[:200] for cell in grid.cells[row]] for row in rows], object)
    excerpt = Grid(
        texts.reshape(len(rows), grid.cells.shape[1]),
        grid.sheet,
        grid.sheets,
        hidden_rows=grid.hidden_rows,
        encoding=grid.encoding,
        separator=grid.separator,
        header_rows=grid.header_rows,
        joinable=grid.joinable,
    )
    return replace(found, grid=excerpt, shown_rows=rows)


def _read(grid: Grid, source: Source, asked: Preview, progress: Progress) -> Preview:
    try:
        draft = importing.draft(grid, source, asked.settings, part(progress, 0, 0.7))
        progress(0.7, "Screening the columns")
        chosen = any(choice.role is Role.TARGET for choice in asked.choices)
        table = layouts.with_choices(importing.screened(draft.table, not chosen), asked.choices)
    except UserError as error:
        return replace(asked, problem=str(error))
    headers = tuple(column.header for column in draft.table.columns)
    return replace(asked, layout=draft.layout, table=table, headers=headers, questions=draft.questions)


def _rows_to_show(grid: Grid, layout: Layout | None) -> tuple[int, ...]:
    """All of a small sheet; of a large one the top, the foot, and the rows around those left out."""
    height, width = grid.cells.shape
    most = max(_SHOWN_CELLS // max(width, 1), 60)
    rows = {*range(most // 2), *range(height - most // 2 - 1, height)}
    if layout:
        marked = [layout.block.top, layout.block.bottom, *sorted(layout.left_out)[: most // 10]]
        rows.update(row + step for row in marked for step in range(-2, 4))
    return tuple(sorted(row for row in rows if 0 <= row < height))
