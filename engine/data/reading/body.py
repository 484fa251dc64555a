"""Rows below the header that are not samples: blanks, summaries, remarks, and the next table."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from engine.arrays import Mask, Matrix, Vector
from engine.data.reading import dates
from engine.data.reading.grid import Block, Cell, Grid, cell_text, shape
from engine.data.reading.numbers import Form, form_of, is_number, read_number
from engine.data.reading.summaries import LABEL, TAIL_ROWS, Summaries

BLANK_ROW = "blank"
NEXT_TABLE = "another table"
_SUMMARY = "a summary of other rows"
REMARK = "text and not a sample"

_CHECKED_COLUMNS = 8


class Body:
    """The rows of `area`, whose `numeric` columns hold numbers, the fullest column first."""

    def __init__(self, grid: Grid, area: Block, header_rows: int, numeric: list[int]) -> None:
        self._top = area.top
        self._cells = grid.cells[area.slices]
        self._filled = grid.filled[area.slices]
        self._numeric = [column - area.left for column in numeric]
        self._header = {
            _spelt(row) for row in grid.cells[area.top - header_rows : area.top, area.left : area.right]
        }
        self._shapes: dict[int, Counter[str]] = {}
        self._found: dict[int, str] = {}
        self.doubtful: list[int] = []  # rows of the grid that are kept although labelled as summaries

    def not_data(self) -> dict[int, str]:
        """Each such row of the grid, and what it is."""
        blank = np.asarray(~self._filled.any(axis=1))
        self._found = dict.fromkeys(np.flatnonzero(blank).tolist(), BLANK_ROW)
        if self._numbers_the_columns():
            self._found[0] = "the numbers of the columns"
        for row in sorted(self._suspects() - self._found.keys()):
            if reason := self._judge(row):
                self._found[row] = reason
            if reason == NEXT_TABLE:
                self._found |= dict.fromkeys((row + np.flatnonzero(~blank[row:])).tolist(), reason)
                break
        if self._numeric and len(rows := np.delete(np.arange(len(blank)), list(self._found))):
            summaries, doubtful = Summaries(
                self._cells, self._filled, self._numeric, self._values, rows
            ).find()
            self._found |= dict.fromkeys(summaries, _SUMMARY)
            self.doubtful = [self._top + row for row in doubtful]
        return {self._top + row: reason for row, reason in self._found.items()}

    def _numbers_the_columns(self) -> bool:
        """Forms and reports put 1, 2, 3… below the header, above cells that are not such small counts."""
        texts = [text.strip("().") for cell in self._cells[0] if (text := cell_text(cell))]
        counts = len(texts) > 3 and texts == [str(n + 1) for n in range(len(texts))]
        return counts and sum(not cell_text(cell).isdigit() for cell in self._cells[1:6].flat) > 9

    def _suspects(self) -> set[int]:
        """Rows that lack a number in a column that is full of them. The rest need no second look."""
        rows = set(range(max(len(self._cells) - TAIL_ROWS, 0), len(self._cells)))
        for column in self._numeric[:2] or [0]:
            cells = enumerate(self._cells[:, column].tolist())
            rows.update(
                row
                for row, cell in cells
                if type(cell) is str and not (cell[:1].isdigit() and cell[-1].isdigit())
            )
        return rows

    def _judge(self, row: int) -> str:
        cells = self._cells[row]
        if sum(type(c) is not str or c[:1].isdigit() for c in cells[self._numeric]) > max(
            len(self._numeric) / 3, 1
        ):
            return ""
        forms = [Form.NUMBER if dates.is_date_or_time(c) else form_of(c) for c in cells[self._numeric]]
        numbers, words = forms.count(Form.NUMBER) + forms.count(Form.CHAINAGE), forms.count(Form.WORD)
        if numbers > max(words, 1):
            return ""
        texts = [text for cell in cells if (text := cell_text(cell))]
        if not texts:
            return BLANK_ROW
        if _spelt(cells) in self._header:
            return "the header again"
        if all(re.fullmatch(r"[-=_:+ ]{3,}", text) for text in texts):
            return REMARK
        if not self._numeric:
            return ""
        if words and LABEL.fullmatch(texts[0]):
            return _SUMMARY
        apart = row - 1 in self._found
        if words >= 2 and not numbers and apart and self._numbers_follow(row) and words >= len(texts) / 2:
            # A sample whose results read "too short" still has a name or a rock type like the others.
            named = (c for c in np.flatnonzero(self._filled[row]).tolist() if c not in self._numeric)
            return "" if any(self._belongs(row, column) for column in named) else NEXT_TABLE
        opening = int(np.argmax(self._filled[row]))
        if texts[0].endswith(":") or (texts[0].startswith("# ") and not numbers):
            return REMARK
        if numbers:
            alone = apart and len(texts) == 2 < len(cells) and row >= len(self._cells) - TAIL_ROWS
            return REMARK if alone and not self._belongs(row, opening) else ""
        if all(form_of(text) is not Form.WORD for text in texts) or self._belongs(row, opening):
            return ""
        return REMARK if len(texts) == 1 or (words and (apart or len(texts) <= len(cells) / 2)) else ""

    def _numbers_follow(self, row: int) -> bool:
        return any(sum(map(is_number, cells)) for cells in self._cells[row + 1 : row + 4])

    def _belongs(self, row: int, column: int) -> bool:
        """Whether a cell looks like others of its column, as the name of a sample with no results does."""
        cell = self._cells[row, column]
        if column in self._numeric:
            return form_of(cell) is not Form.WORD
        measured = self._measured
        if column not in self._shapes:
            self._shapes[column] = Counter(map(shape, self._cells[measured, column]))
        return self._shapes[column][shape(cell)] > measured[row]

    @cached_property
    def _measured(self) -> Mask:
        return np.asarray(~np.isnan(self._values).all(axis=1))

    @cached_property
    def _values(self) -> Matrix:
        return np.column_stack(
            [_floats(self._cells[:, column]) for column in self._numeric[:_CHECKED_COLUMNS]]
        )


def _floats(cells: np.ndarray) -> Vector:
    try:
        values = cells.astype(float)
    except (ValueError, TypeError):
        values = np.array([_float(cell) for cell in cells.tolist()], float)
    return np.where(np.abs(values) < 1e100, values, np.nan)


def _float(cell: Cell) -> float | None:
    try:
        return float(cell.replace(",", ".") if type(cell) is str else cell)
    except (ValueError, TypeError):
        return read_number(cell).value(".") if type(cell) is str else None


def _spelt(cells: Iterable[Cell]) -> tuple[str, ...]:
    return tuple(cell_text(cell).casefold().lstrip("\ufeff") for cell in cells)
