"""Rows below the header that are not samples: blanks, summaries, remarks, and the next table."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property, partial

import numpy as np

from engine.arrays import Indices, Mask, Matrix, Vector
from engine.data.reading import dates
from engine.data.reading.grid import Block, Cell, Grid, cell_text
from engine.data.reading.numbers import Form, form_of, is_number, read_number

BLANK_ROW = "blank"
NEXT_TABLE = "another table"
_SUMMARY = "a summary of other rows"
REMARK = "text and not a sample"

_STATISTIC = (
    r"(grand |sub-? ?|overall )?(totals?|average|mean)|avg|ave|min(imum)?|max(imum)?|sum|median|count|variance"
    r"|s\.?d|st(an)?d(ard)?\.? ?(dev(iation)?)?|st\.? ?dev|cov|summe|gesamt|mittel(wert)?|moyenne|promedio|ortalama"
    r"|平均值?|均值|最[大小]值|合计|总计|标准差|итого|среднее"
)
_LABEL = re.compile(rf"({_STATISTIC})\b[.:]?( .{{1,25}})?|.{{1,30}} \(?({_STATISTIC})[.:)]?", re.IGNORECASE)
_BARE_LABEL = re.compile(rf"({_STATISTIC})[.:]?( value)?", re.IGNORECASE)
_PLAIN_LABEL = re.compile(
    r"(grand |sub-? ?|overall )?(totals?|average|mean|avg)\b|平均|合计|总计", re.IGNORECASE
)
_STATISTICS: dict[str, Callable[[Vector], float]] = {
    "mean": np.mean,
    "sum": np.sum,
    "sd": partial(np.std, ddof=1),
    "population sd": np.std,
    "variance": partial(np.var, ddof=1),
    "median": np.median,
    "min": np.min,
    "max": np.max,
    "count": len,
}
# A real sample can equal these in every column, as the last row of a rising series does.
_COINCIDENTAL = ("median", "min", "max", "count")
_CLASSES = ("good", "poor", "fair", "bad", "high", "low", "weak", "strong", "hard", "soft")
_TAIL_ROWS = 12
_CHECKED_COLUMNS = 8
_LONGEST_SECTION = 2_000
_MOST_LABELS = 500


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
        self._text = [column for column in range(self._cells.shape[1]) if column not in self._numeric]
        self._shapes: dict[int, Counter[str]] = {}
        self._found: dict[int, str] = {}

    def not_data(self) -> dict[int, str]:
        """Each such row of the grid, and what it is."""
        blank = ~self._filled.any(axis=1)
        self._found = dict.fromkeys(np.flatnonzero(blank).tolist(), BLANK_ROW)
        for row in sorted(self._suspects() - self._found.keys()):
            if reason := self._judge(row):
                self._found[row] = reason
            if reason == NEXT_TABLE:
                self._found |= dict.fromkeys((row + np.flatnonzero(~blank[row:])).tolist(), reason)
                break
        if self._numeric:
            self._find_summaries()
        return {self._top + row: reason for row, reason in self._found.items()}

    def _suspects(self) -> set[int]:
        """Rows that lack a number in a column that is full of them. The rest need no second look."""
        rows = set(range(max(len(self._cells) - _TAIL_ROWS, 0), len(self._cells)))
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
        if words and _LABEL.fullmatch(texts[0]):
            return _SUMMARY
        apart = row - 1 in self._found
        if words >= 2 and not numbers and apart and self._numbers_follow(row) and words >= len(texts) / 2:
            return NEXT_TABLE
        opening = int(np.argmax(self._filled[row]))
        if texts[0].endswith(":") or (texts[0].startswith("# ") and not numbers):
            return REMARK
        if numbers:
            alone = apart and len(texts) == 2 < len(cells) and row >= len(self._cells) - _TAIL_ROWS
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

    def _find_summaries(self) -> None:
        labelled = self._labelled()
        plain = self._data()
        plain = plain[~np.isin(plain, list(labelled))]
        if not len(plain):
            return
        start = end = 0  # of the plain rows that the next summary may be of
        for row in sorted(labelled.keys() - self._found.keys()):
            above = int(np.searchsorted(plain, row))
            section = plain[end:above] if above > end else plain[start:end]
            if labelled[row] or self._summarises(row, section[-_LONGEST_SECTION:], plain):
                self._found[row] = _SUMMARY
                start, end = (end, above) if above > end else (start, end)
        data = self._data()
        for count in range(min(_TAIL_ROWS, len(data) - 3), 0, -1):
            if self._are_summaries(data[-count:], data[:-count]):
                self._found |= dict.fromkeys(data[-count:].tolist(), _SUMMARY)
                return

    def _data(self) -> Indices:
        return np.delete(np.arange(len(self._cells)), list(self._found))

    def _labelled(self) -> dict[int, bool]:
        """Rows with a word such as "Average", and whether they are summaries whatever numbers they hold."""
        found: dict[int, bool] = {}
        for column in (*self._text[:6], *(column for column in self._numeric if column < 2)):
            cells = self._cells[:, column].tolist()
            words = {cell for cell in set(cells) if type(cell) is str and not cell[:1].isdigit()}
            labels = {word for word in words if _LABEL.fullmatch(word.strip())}
            rows = [row for row, cell in enumerate(cells) if cell in labels] if labels else []
            if column in self._numeric:
                found |= dict.fromkeys(rows, True)
            elif 0 < len(rows) <= _MOST_LABELS:
                # "Average" is also a class of rock among "Good" and "Poor", and "SD" a code for sandstone.
                graded = any(word.strip().lower() in _CLASSES for word in words)
                last_sample = np.setdiff1d(self._data(), rows).max(initial=-1)
                for row in rows:
                    word, foot = cells[row].strip(), row > last_sample
                    plain = _PLAIN_LABEL.match(word) and (foot or column == 0 or not self._filled[row, 0])
                    sure = (plain or (foot and _BARE_LABEL.fullmatch(word))) and len(labels) == len(rows)
                    found[row] = found.get(row, False) or bool(
                        sure and not (graded and "average" in word.lower())
                    )
        return found

    def _summarises(self, row: int, section: Indices, everything: Indices) -> bool:
        """Whether a labelled row holds a statistic of the rows since the last one, or at the foot of all."""
        in_a_run = self._found.get(row - 1) == _SUMMARY or not self._filled[row, self._text].all()
        for rows in (section, everything) if row > everything[-1] else (section,):
            name = self._statistic(row, rows, 0, by_chance=0.05) if len(rows) > 1 else ""
            if name and (
                name not in _COINCIDENTAL or in_a_run or "average" not in str(self._cells[row]).lower()
            ):
                return True
        return False

    def _are_summaries(self, rows: Indices, above: Indices) -> bool:
        """Whether unlabelled rows at the foot are statistics of the rows above them."""
        names = self._filled[above[-50:]].all(axis=0)
        apart = rows[0] - 1 in self._found or (names[0] and not self._filled[rows, 0].any())
        if not apart and len(rows) > 6:
            return False
        found = []
        for row in rows:
            # Rows that stand apart may have been worked out before the data were rounded.
            found.append(self._statistic(row, above, 0.005 if apart else 0, by_chance=1 if apart else 1e-5))
            if not found[-1]:
                return False
        telling = set(found) - set(_COINCIDENTAL)
        return len(set(found)) == len(found) and bool(telling or (apart and {"min", "max"} <= set(found)))

    def _statistic(self, row: int, rows: Indices, slack: float, by_chance: float = 1) -> str:
        """The statistic of `rows` that `row` holds, to its digits, unless that could well be chance."""
        stated = self._values[row]
        columns = np.flatnonzero(~np.isnan(stated))
        if not len(columns):
            return ""
        above = self._values[rows]
        for name, statistic in _STATISTICS.items():
            chance, misses = 1.0, 0
            for column in columns:
                values = above[:, column][~np.isnan(above[:, column])]
                places = len(f"{stated[column]:.10f}".rstrip("0").partition(".")[2])
                tolerance = max(0.5001 * 10.0**-places, max(slack, 1e-9) * abs(stated[column]))
                if len(values) < 2 or abs(statistic(values) - stated[column]) > tolerance:
                    misses += 1
                    if misses > len(columns) // 4:
                        break
                elif spread := float(np.std(values)):
                    chance *= min(2 * tolerance / spread, 1)
            else:
                if chance <= by_chance or name in _COINCIDENTAL:
                    return name
        return ""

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


def shape(cell: Cell) -> str:
    """What "BH-2" and "BH-17" have in common."""
    return re.sub(r"\d+", "9", cell_text(cell).casefold())
