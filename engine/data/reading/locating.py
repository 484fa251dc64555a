"""Where the table stands on its sheet."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from engine import wording
from engine.arrays import Indices
from engine.data.import_settings import ImportSettings
from engine.data.reading.body import BLANK_ROW, NEXT_TABLE, REMARK, Body
from engine.data.reading.grid import (
    Block,
    Grid,
    cell_text,
    letters,
    parse_range,
    quoted,
    rows_named,
    runs,
)
from engine.data.reading.header_rows import MOST_HEADER_ROWS, find_header, is_word, number_columns
from engine.data.reading.numbers import is_number
from engine.data.table import Note
from engine.errors import UserError


@dataclass(frozen=True, eq=False)
class Layout:
    block: Block  # the header and the data
    header_rows: int
    rows: Indices  # of the data, in the grid
    columns: tuple[int, ...]
    left_out: dict[int, str]  # rows of the block that are not data, and what they are instead
    notes: tuple[Note, ...] = ()


def locate(grid: Grid, settings: ImportSettings) -> Layout:
    if not grid.filled.any():
        raise UserError(
            f'Sheet "{grid.sheet}" is empty.' if grid.sheet else "There is nothing to read: it is empty."
        )
    whole = Block(0, 0, *grid.cells.shape)
    count = grid.header_rows if settings.header_rows is None else settings.header_rows
    if count is not None and not 0 <= count <= MOST_HEADER_ROWS:
        raise UserError(f"A header has from 0 to {MOST_HEADER_ROWS} rows.")
    if settings.cell_range or grid.header_rows:
        area = parse_range(settings.cell_range, *grid.cells.shape) if settings.cell_range else whole
        if count is None:
            top, start = find_header(grid, area)
            area, count = area._replace(top=top), start - top
        return _layout(grid, area, count, settings)
    # Blank columns part a table from its side tables, but also the parts of one table.
    strips = [whole._replace(left=a, right=b + 1) for a, b in runs(np.flatnonzero(grid.filled.any(axis=0)))]
    main = max(strips, key=lambda strip: grid.filled[strip.slices].sum())
    layout = _longest_table(grid, main, count, settings)
    area = layout.block._replace(bottom=whole.bottom)
    for strip in strips[strips.index(main) + 1 :]:
        if not _continues(grid, layout, strip):
            break
        area = area._replace(right=strip.right)
    for strip in reversed(strips[: strips.index(main)]):
        if not _continues(grid, layout, strip):
            break
        area = area._replace(left=strip.left)
    same = (area.left, area.right) == (layout.block.left, layout.block.right)
    return layout if same else _layout(grid, area, layout.header_rows, settings)


def _longest_table(grid: Grid, strip: Block, count: int | None, settings: ImportSettings) -> Layout:
    """Of tables that stand one below another, the one with most rows."""
    found: list[Layout] = []
    while len(found) < 5:
        top, start = find_header(grid, strip)
        try:
            found.append(
                _layout(grid, strip._replace(top=top), start - top if count is None else count, settings)
            )
        except UserError:
            if not found:
                raise
            break
        below = [row for row, why in found[-1].left_out.items() if why == NEXT_TABLE]
        if len(below) <= len(found[-1].rows):
            break
        strip = strip._replace(top=min(below))
    return max(found, key=lambda layout: len(layout.rows))


def _continues(grid: Grid, layout: Layout, strip: Block) -> bool:
    """Whether the cells beyond a blank column share the table's header row and run down beside its data."""
    block, start = layout.block, layout.block.top + layout.header_rows
    filled = grid.filled[:, strip.left : strip.right]
    names, own = (
        [cell_text(cell) for cell in grid.cells[block.top : start, part.left : part.right].flat if cell != ""]
        for part in (strip, block)
    )
    named = np.asarray(filled[block.top : start].any(axis=0))
    if layout.header_rows and (named.mean() <= 0.5 or set(names) <= set(own) or any(map(is_number, names))):
        return False
    beside = np.asarray(filled[layout.rows].any(axis=1))
    if filled[block.bottom :].any(axis=1).sum() > max(2, len(layout.left_out)):
        return False
    last = int(np.flatnonzero(beside).max(initial=-1))
    # A side table is a solid block that stops short; a sparse column has gaps.
    return bool(last + 1 >= 0.9 * len(beside) or not beside[: last + 1].all() or len(named) == 1)


def _layout(grid: Grid, area: Block, header_rows: int, settings: ImportSettings) -> Layout:
    start = area.top + header_rows
    body = area._replace(top=start)
    left_out: dict[int, str] = {}
    doubtful: list[int] = []
    if start < area.bottom and not grid.header_rows:
        judged = Body(grid, body, header_rows, number_columns(grid, body))
        left_out, doubtful = judged.not_data(), judged.doubtful
    if settings.every_row:
        end = next(
            (row for row in range(area.bottom - 1, start, -1) if left_out.get(row, REMARK) == REMARK), start
        )
        left_out = {row: why for row, why in left_out.items() if why not in (REMARK, BLANK_ROW) or row > end}
    if settings.skip_hidden_rows:
        left_out = {
            row: "hidden in the workbook" for row in grid.hidden_rows if start <= row < area.bottom
        } | left_out
    left_out |= {row - 1: "at your choice" for row in settings.dropped_rows if start < row <= area.bottom}
    for row in settings.kept_rows:
        left_out.pop(row - 1, None)
    rows = np.setdiff1d(np.arange(start, area.bottom), np.fromiter(left_out, np.int64), assume_unique=True)
    if not len(rows):
        where = f'Sheet "{grid.sheet}"' if grid.sheet else "The text"
        raise UserError(f"{where} holds no table: there are no rows of data below a header.")
    has_data = np.asarray(grid.filled[rows].any(axis=0))
    named = np.asarray(grid.filled[area.top : start].any(axis=0))
    columns = tuple(column for column in range(area.left, area.right) if has_data[column] or named[column])
    block = Block(area.top, columns[0], int(rows[-1]) + 1, columns[-1] + 1) if columns else area
    if not columns:
        raise UserError(f"The cells {area} are empty.")
    notes = [
        *_outside_notes(grid, block._replace(bottom=area.bottom)),
        *_row_notes(grid, block, left_out, settings.every_row),
    ]
    if doubtful := [row for row in doubtful if row not in left_out and row + 1 not in settings.kept_rows]:
        message = "labelled like a summary, but not the mean or total of the rows above"
        notes.append(Note(f"Kept {rows_named(doubtful)}, {message}.", warning=True))
    if not header_rows:
        notes.append(Note("No header was found, so the columns are named by their letters.", warning=True))
    if header_rows > 1 and not grid.header_rows:
        notes.append(Note(f"The header was put together from {rows_named(range(area.top, start))}."))
    if hidden := sorted(grid.hidden_rows.intersection(rows.tolist()) if grid.hidden_rows else ()):
        notes.append(
            Note(f"Hidden in the workbook, but read like the rest: {rows_named(hidden)}.", warning=True)
        )
    if hidden := sorted(grid.hidden_columns.intersection(columns)):
        notes.append(
            Note(f"Hidden in the workbook, but read: column {wording.listing(map(letters, hidden))}.")
        )
    return Layout(block, header_rows, rows, columns, left_out, tuple(notes))


def _row_notes(grid: Grid, block: Block, left_out: dict[int, str], warn: bool) -> list[Note]:
    by_reason: dict[str, list[int]] = {}
    for row in sorted(left_out):
        if left_out[row] != BLANK_ROW or row < block.bottom:
            by_reason.setdefault(left_out[row], []).append(row)
    notes = []
    for reason, rows in by_reason.items():
        first = next((c for c in grid.cells[rows[0], block.left : block.right] if is_word(c)), "")
        example = f" ({quoted(cell_text(first))})" if first else ""
        may_be_data = reason == NEXT_TABLE or (
            reason == REMARK and any(map(is_number, grid.cells[rows, block.left : block.right].flat))
        )
        notes.append(Note(f"Left out {rows_named(rows)}, {reason}{example}.", warning=warn or may_be_data))
    return notes


def _outside_notes(grid: Grid, block: Block) -> list[Note]:
    height, width = grid.cells.shape
    sides = {
        "above the table": Block(0, 0, block.top, width),
        "below the range": Block(block.bottom, 0, height, width),
        "left of the table": Block(block.top, 0, block.bottom, block.left),
        "right of the table": Block(block.top, block.right, block.bottom, width),
    }
    notes = []
    for where, side in sides.items():
        rows, columns = np.nonzero(grid.filled[side.slices])
        if len(rows):
            rows, columns = rows + side.top, columns + side.left
            used = Block(int(rows.min()), int(columns.min()), int(rows.max()) + 1, int(columns.max()) + 1)
            first = quoted(cell_text(grid.cells[rows[0], columns[0]]))
            notes.append(Note(f"Left out {used}, {where} ({first}).", warning=len(rows) > 30))
    return notes
