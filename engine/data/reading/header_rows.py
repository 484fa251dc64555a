"""Which rows are the header: the words that stand above the columns of numbers."""

from __future__ import annotations

import re

import numpy as np

from engine.arrays import spread_rows
from engine.data import vocabulary
from engine.data.reading import dates
from engine.data.reading.grid import Block, Cell, Cells, Grid, cell_text, shape
from engine.data.reading.names import split_unit, unit_in
from engine.data.reading.numbers import Form, form_of, is_number
from engine.errors import UserError

MOST_HEADER_ROWS = 6
_HEAD_ROWS = 300  # filled rows in which the header is looked for


def _is_value(cell: Cell) -> bool:
    return is_number(cell) or dates.is_date_or_time(cell)


def is_word(cell: Cell) -> bool:
    return form_of(cell) is Form.WORD and not dates.is_date_or_time(cell)


def number_columns(grid: Grid, area: Block) -> list[int]:
    """Those whose cells are mostly numbers or dates, judged on the fuller rows, the fullest columns first."""
    widths = grid.filled[area.slices].sum(axis=1)
    rows = area.top + np.flatnonzero(widths >= max(np.percentile(widths, 90) / 2, 1))
    rows = rows[min(len(rows) // 3, 4) :]
    sample = grid.cells[rows[spread_rows(len(rows), 120)]]
    counts = {}
    for column in range(area.left, area.right):
        values = sum(map(_is_value, sample[:, column]))
        if values and values >= sum(map(is_word, sample[:, column])):
            counts[column] = values
    return sorted(counts, key=lambda column: -counts[column])


def find_header(grid: Grid, area: Block) -> tuple[int, int]:
    """The first row of the header, and the first below it."""
    rows = [area.top + int(row) for row in np.flatnonzero(grid.filled[area.slices].any(axis=1))[:_HEAD_ROWS]]
    if not rows:
        raise UserError(f"The cells {area} are empty.")
    numeric = number_columns(grid, area)
    widths = {row: int(grid.filled[row, area.left : area.right].sum()) for row in rows}
    if not numeric:
        first = max(rows[:20], key=widths.__getitem__)
        return first, first + 1
    words, values, streak = {}, {}, 0
    for row in rows:
        cells = grid.cells[row, numeric]
        words[row], values[row] = sum(map(is_word, cells)), sum(map(_is_value, cells))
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
    words = [column for column, text in texts.items() if is_word(text)]
    if any(_like_those_below(grid, row, column) for column in words):
        return False
    if not words or all(map(str.isalpha, texts.values())):
        return all(map(str.isalpha, texts.values()))  # "x" and "Na" would be blanks among the data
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
    words, values = sum(map(is_word, cells)), sum(map(_is_value, cells))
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
