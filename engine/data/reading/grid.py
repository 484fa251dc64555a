"""The cells of one sheet, as the file holds them, and the addresses by which users know them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine import wording
from engine.arrays import Mask
from engine.data.table import Note
from engine.errors import UserError

MOST_ROWS = 1_048_576  # as many as a sheet of Excel has
MOST_COLUMNS = 1_000
MOST_CELLS = 30_000_000
MOST_BYTES = 500 * 2**20

# A string (empty for a blank), a number, a date, a time or a duration. An error is its text: #DIV/0!.
Cell = Any
Cells = NDArray[np.object_]


class Block(NamedTuple):
    """A rectangle of cells, counted from 0, without its bottom and right edges."""

    top: int
    left: int
    bottom: int
    right: int

    def __str__(self) -> str:
        first, last = address(self.top, self.left), address(self.bottom - 1, self.right - 1)
        return first if first == last else f"{first}:{last}"

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)


@dataclass(frozen=True, eq=False)
class Grid:
    cells: Cells  # from A1
    sheet: str = ""
    sheets: tuple[str, ...] = ()  # all that the file offers
    merged: tuple[Block, ...] = ()
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()
    uncalculated: tuple[tuple[int, int], ...] = ()  # formulas with no stored value
    percentages: tuple[Block, ...] = ()  # stored as 0.85 but shown as 85%, and 85 in `cells`
    encoding: str = ""  # of a text file
    separator: str = ""  # of a text file
    notes: tuple[Note, ...] = ()
    # What an AGS4 file states, and so need not be guessed:
    header_rows: int | None = None
    text_columns: frozenset[int] = frozenset()
    joinable: tuple[str, ...] = ()  # groups with a location and a depth

    @cached_property
    def filled(self) -> Mask:
        return np.asarray(self.cells != "", bool)


def cells_of(rows: Sequence[Sequence[Cell]]) -> Cells:
    """Rows of any lengths, padded with blanks."""
    width = max(map(len, rows), default=0)
    check_size(len(rows), width)
    if any(len(row) != width for row in rows):
        rows = [[*row, *[""] * (width - len(row))] for row in rows]
    return np.fromiter(chain.from_iterable(rows), object, len(rows) * width).reshape(len(rows), width)


def check_size(rows: int, columns: int) -> None:
    for size, most, noun in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if size > most:
            raise UserError(f"The sheet reaches over more than {most:,} {noun}, which is the limit.")


def cell_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, timedelta):
        seconds = abs(round(cell.total_seconds()))
        return f"{'-' * (cell.days < 0)}{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(cell)


def shape(cell: Cell) -> str:
    """What "BH-2", "BH-17a" and "BH-4 (retest)" have in common."""
    return re.sub(r"\d+(?:[a-z*]$| ?\(.*\)$)?", "9", cell_text(cell).casefold())


def letters(column: int) -> str:
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def column_number(name: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(name[::-1])) - 1


def address(row: int, column: int) -> str:
    return f"{letters(column)}{row + 1}"


def parse_range(text: str, height: int, width: int) -> Block:
    """The part of a grid that "B3:H120" names; "B3:H" runs to the last row, and "B3" to the last column too."""
    pattern = r"([A-Z]{1,3})([1-9]\d{0,8})(?::([A-Z]{1,3})([1-9]\d{0,8})?)?"
    if not (found := re.fullmatch(pattern, re.sub(r"[$\s]", "", text.upper()))):
        raise UserError(f'"{text}" is not a range of cells such as B3:H120, or B3:H for all rows from 3.')
    right = min(column_number(found[3]) + 1, width) if found[3] else width
    block = Block(int(found[2]) - 1, column_number(found[1]), min(int(found[4] or height), height), right)
    if block.top >= block.bottom or block.left >= block.right:
        raise UserError(f"The range {text} holds none of the sheet's cells, {Block(0, 0, height, width)}.")
    return block


def runs(numbers: Iterable[int]) -> list[tuple[int, int]]:
    """The first and the last of each unbroken run in rising numbers."""
    found = np.fromiter(numbers, np.int64)
    breaks = np.flatnonzero(np.diff(found) != 1)
    starts, ends = [*found[:1], *found[breaks + 1]], [*found[breaks], *found[-1:]]
    return [(int(start), int(end)) for start, end in zip(starts, ends, strict=True)]


def cells_named(rows: Iterable[int], column: int) -> str:
    """'A8 and A12:A15'."""
    return wording.listing((Block(first, column, last + 1, column + 1) for first, last in runs(rows)), 12)


def rows_named(rows: Sequence[int]) -> str:
    """'rows 8 and 12–15'."""
    spans = (f"{first + 1}" if first == last else f"{first + 1}–{last + 1}" for first, last in runs(rows))
    return f"{'row' if len(rows) == 1 else 'rows'} {wording.listing(spans, 12)}"


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f'"{text if len(text) <= 40 else text[:39] + "…"}"'
