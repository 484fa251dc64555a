"""Where the table stands on its sheet, and which rows are its header."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from engine import wording
from engine.arrays import Indices, spread_rows
from engine.data import vocabulary
from engine.data.import_settings import ImportSettings
from engine.data.reading import dates
from engine.data.reading.body import BLANK_ROW, NEXT_TABLE, REMARK, Body, shape
from engine.data.reading.grid import (
    Block,
    Cell,
    Cells,
    Grid,
    cell_text,
    letters,
    parse_range,
    quoted,
    rows_named,
    runs,
)
from engine.data.reading.names import split_unit, unit_in
from engine.data.reading.numbers import Form, form_of, is_number
from engine.data.table import Note
from engine.errors import UserError

MOST_HEADER_ROWS = 6
_HEAD_ROWS = 300  # filled rows in which the header is looked for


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
            top, start = _header(grid, area)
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
        top, start = _header(grid, strip)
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


def _is_value(cell: Cell) -> bool:
    return is_number(cell) or dates.is_date_or_time(cell)


def _is_word(cell: Cell) -> bool:
    """Or a size such as "16mm", which heads a column more often than it fills one."""
    return form_of(cell) is Form.WORD and not dates.is_date_or_time(cell)


def _number_columns(grid: Grid, area: Block) -> list[int]:
    """Those whose cells are mostly numbers or dates, judged on the fuller rows, the fullest columns first."""
    widths = grid.filled[area.slices].sum(axis=1)
    rows = area.top + np.flatnonzero(widths >= max(np.percentile(widths, 90) / 2, 1))
    rows = rows[min(len(rows) // 3, 4) :]
    sample = grid.cells[rows[spread_rows(len(rows), 120)]]
    counts = {}
    for column in range(area.left, area.right):
        values = sum(map(_is_value, sample[:, column]))
        if values and values >= sum(map(_is_word, sample[:, column])):
            counts[column] = values
    return sorted(counts, key=lambda column: -counts[column])


def _header(grid: Grid, area: Block) -> tuple[int, int]:
    """The first row of the header, and the first below it."""
    rows = [area.top + int(row) for row in np.flatnonzero(grid.filled[area.slices].any(axis=1))[:_HEAD_ROWS]]
    if not rows:
        raise UserError(f"The cells {area} are empty.")
    numeric = _number_columns(grid, area)
    widths = {row: int(grid.filled[row, area.left : area.right].sum()) for row in rows}
    if not numeric:
        first = max(rows[:20], key=widths.__getitem__)
        return first, first + 1
    words, values, streak = {}, {}, 0
    for row in rows:
        cells = grid.cells[row, numeric]
        words[row], values[row] = sum(map(_is_word, cells)), sum(map(_is_value, cells))
        streak = streak + 1 if values[row] > max(words[row], len(numeric) / 2) else 0
        if streak > 15:
            break
    wide = next((row for row in words if widths[row] > max(widths.values()) / 2), rows[0])
    # Names are the words above the columns of numbers. Of a header's rows, any will do to find the rest.
    candidates = [
        row for row in words if words[row] and any(values[later] for later in values if later > row)
    ]
    plain = {row: not _is_preamble(grid.cells[row, area.left : area.right]) for row in candidates}
    anchor = max(candidates, key=lambda row: (plain[row], words[row], widths[row]), default=wide)
    first_values = next((row for row in values if values[row] > max(words[row], len(numeric) / 2)), anchor)
    if words[anchor] < len(numeric) / 2 and (first_values < anchor or widths[anchor] < widths[wide] / 2):
        anchor = wide  # a remark among the data, or a title above a table that has no names
    if not words[anchor] and not _names_columns(grid, area, anchor):
        return anchor, anchor
    start = anchor + 1
    while start < min(area.bottom - 1, anchor + MOST_HEADER_ROWS - 2) and _ends_header(
        grid, area, start, numeric
    ):
        start += 1
    top = anchor
    while top > max(area.top, start - MOST_HEADER_ROWS) and _tops_header(grid, area, top - 1):
        top -= 1
    return top, start


def _names_columns(grid: Grid, area: Block, row: int) -> bool:
    """Whether a row of numbers is a header all the same: "Sample, 0.075, 2, 4.75" or "Rig, 2023, 2024"."""
    texts = {column: cell_text(grid.cells[row, column]) for column in range(area.left, area.right)}
    words = [column for column, text in texts.items() if _is_word(text)]
    if not words or any(_like_those_below(grid, row, column) for column in words):
        return False
    counting = np.diff([int(text) for text in texts.values() if text.isdecimal() and len(text) < 9])
    in_step = 0 < len(counting) == len(texts) - len(words) - 1 and bool((counting == 1).all())
    return in_step or any(vocabulary.recognise(*split_unit(texts[column][:80])) for column in words)


def _ends_header(grid: Grid, area: Block, row: int, numeric: list[int]) -> bool:
    if any(
        block.top < row < block.bottom and block.top >= row - 3
        for block in grid.merged[:2000]
        if area.left <= block.left < area.right and block.left in numeric
    ):
        return True
    cells = grid.cells[row, numeric]
    words, values = sum(map(_is_word, cells)), sum(map(_is_value, cells))
    text = [column for column in range(area.left, area.right) if column not in numeric]
    named = any(_like_those_below(grid, row, column) for column in text)
    if not words and not named and all(unit_in(cell_text(cell)) == "" for cell in cells):
        return True  # a units row that says "-" for every column
    if not words or values >= words:
        return False
    units = sum(bool(unit_in(cell_text(cell))) for cell in cells if cell != "")
    # A lone word in the first column heads a section, not the table.
    alone = grid.filled[row, area.left : area.right].sum() == 1 and grid.filled[row, area.left]
    # A sample whose results read "lost" still has a name or a rock type like those below it.
    sample = named and units < words / 2
    sample |= not units and words == len(cells) > 1 and len(set(cells)) == 1
    return bool(units > values or not (values or alone)) and not sample


def _like_those_below(grid: Grid, row: int, column: int) -> bool:
    below = grid.cells[row + 1 : row + 50, column]
    return bool(grid.filled[row, column]) and shape(grid.cells[row, column]) in map(shape, below)


def _tops_header(grid: Grid, area: Block, row: int) -> bool:
    """Whether the row above a header is more of it, and not a title or a line such as "Project:, Metro"."""
    cells = grid.cells[row, area.left : area.right]
    places = np.flatnonzero(cells != "")
    if not len(places) or _is_preamble(cells) or any(map(_is_value, cells[places])):
        return False
    merged = [b for b in grid.merged if b.top == row and area.left <= b.left < area.right]
    if len(places) == 1:
        below = grid.filled[row + 1, area.left + places[0]]
        spans = any(b.left > area.left and b.right - b.left > 1 for b in merged)
        return bool(
            spans or (places[0] and not below and grid.filled[row + 2 : row + 9, area.left + places[0]].any())
        )
    return bool(
        merged or len(places) > 2 or places[-1] > 1 or (len(cells) == 2 and _all_units(grid, area, row + 1))
    )


def _is_preamble(cells: Cells) -> bool:
    """Such as "Project:, Metro" or a comment, but not a header in which every name ends in a colon."""
    texts = [text for cell in cells if (text := cell_text(cell))]
    labels = sum(text.endswith(":") for text in texts)
    return 0 < labels < max(len(texts), 2) or bool(
        texts and re.match(r"#\s*\w", texts[0]) and len(texts) < len(cells)
    )


def _all_units(grid: Grid, area: Block, row: int) -> bool:
    return all(
        cell == "" or unit_in(cell_text(cell)) is not None for cell in grid.cells[row, area.left : area.right]
    )


def _continues(grid: Grid, layout: Layout, strip: Block) -> bool:
    """Whether the cells beyond a blank column share the table's header row and run down beside its data."""
    block, start = layout.block, layout.block.top + layout.header_rows
    filled = grid.filled[:, strip.left : strip.right]
    names, own = (
        [cell_text(cell) for cell in grid.cells[block.top : start, part.left : part.right].flat if cell != ""]
        for part in (strip, block)
    )
    named = filled[block.top : start].any(axis=0)
    if layout.header_rows and (named.mean() <= 0.5 or set(names) <= set(own) or any(map(is_number, names))):
        return False
    beside = filled[layout.rows].any(axis=1)
    if filled[block.bottom :].any(axis=1).sum() > max(2, len(layout.left_out)):
        return False
    last = int(np.flatnonzero(beside).max(initial=-1))
    # A side table is a solid block that stops short; a sparse column has gaps.
    return bool(last + 1 >= 0.9 * len(beside) or not beside[: last + 1].all() or len(named) == 1)


def _layout(grid: Grid, area: Block, header_rows: int, settings: ImportSettings) -> Layout:
    start = area.top + header_rows
    body = area._replace(top=start)
    left_out: dict[int, str] = {}
    if start < area.bottom and not grid.header_rows:
        left_out = Body(grid, body, header_rows, _number_columns(grid, body)).not_data()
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
    has_data = grid.filled[rows].any(axis=0)
    named = grid.filled[area.top : start].any(axis=0)
    columns = tuple(column for column in range(area.left, area.right) if has_data[column] or named[column])
    block = Block(area.top, columns[0], int(rows[-1]) + 1, columns[-1] + 1) if columns else area
    if not columns:
        raise UserError(f"The cells {area} are empty.")
    notes = [
        *_outside_notes(grid, block._replace(bottom=area.bottom)),
        *_row_notes(grid, block, left_out, settings.every_row),
    ]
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
        first = next((c for c in grid.cells[rows[0], block.left : block.right] if _is_word(c)), "")
        example = f" ({quoted(cell_text(first))})" if first else ""
        notes.append(
            Note(f"Left out {rows_named(rows)}, {reason}{example}.", warning=warn or reason == NEXT_TABLE)
        )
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
