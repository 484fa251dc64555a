"""Rows that hold statistics of other rows. A label raises the suspicion, in any language the numbers prove it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from engine.arrays import Indices, Mask, Matrix, Vector
from engine.data.reading.grid import Cells, shape
from engine.data.reading.numbers import Form, form_of

TAIL_ROWS = 12

_PLAIN = r"(grand |sub-? ?|overall )?(totals?|average|mean|avg)|平均值?|合计|总计"
_STATISTIC = (
    rf"{_PLAIN}|ave|min(imum)?|max(imum)?|sum|median|count|variance|skewness|kurtosis|range|cov|cv"
    r"|s\.?d|st(an)?d(ard)?\.? ?(dev(iation)?)?|st\.? ?dev|summe|gesamt|mittel(wert)?|moyenne|promedio"
    r"|ortalama|toplam|średnia|razem|průměr|celkem|均值|最[大小]值|标准差|итого|среднее"
)
LABEL = re.compile(rf"({_STATISTIC})\b[.:]?( .{{1,25}})?|.{{1,30}} \(?({_STATISTIC})[.:)]?", re.IGNORECASE)
_BARE_LABEL = re.compile(rf"({_STATISTIC})( values?| ?[(±].*)?[.:]?", re.IGNORECASE)
_PLAIN_LABEL = re.compile(rf"({_PLAIN})\b", re.IGNORECASE)
_STATISTICS: dict[str, Callable[[Vector], float | np.floating]] = {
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
_LONGEST_SECTION = 2_000
_MOST_SUSPECTS = 500


class Summaries:
    """Among the `rows` of `cells`, which have `values` in the fullest of their `numeric` columns."""

    def __init__(self, cells: Cells, filled: Mask, numeric: list[int], values: Matrix, rows: Indices) -> None:
        self._cells, self._filled, self._numeric, self._values = cells, filled, numeric, values
        self._rows = rows
        self._text = [column for column in range(cells.shape[1]) if column not in numeric]
        self._used = np.zeros(len(cells), bool)
        self._used[rows] = True

    def find(self) -> tuple[list[int], list[int]]:
        """The summaries, and the rows that are kept although they open with a word such as "Average"."""
        labels, strangers = self._labels(), self._strangers()
        suspects = sorted(labels.keys() | strangers)
        samples = np.setdiff1d(self._rows, suspects, assume_unique=True)
        if not len(samples):
            return [], []
        found = self._among(suspects, labels, samples)
        # Beside a summary below numbered samples, "5th percentile" and "Specified" are no samples either.
        numbered = "9" in shape(self._opening(int(samples[-1])))
        foot = [row for row in suspects if row > samples[-1] and (numbered or row in labels or row in found)]
        if first := next((row for row in foot if row in found), 0):
            start = next((row for row in reversed(foot) if row <= first and self._is_apart(row)), first)
            found |= {row for row in foot if row >= start}
        rest = np.setdiff1d(self._rows, list(found), assume_unique=True)
        for count in range(min(TAIL_ROWS, len(rest) - 3), 0, -1):
            if self._are_summaries(rest[-count:], rest[:-count]):
                found.update(rest[-count:].tolist())
                break
        doubtful = [row for row in labels if row not in found and _PLAIN_LABEL.match(self._opening(row))]
        return sorted(found), sorted(doubtful)

    def _among(self, suspects: Sequence[int], labels: dict[int, bool], samples: Indices) -> set[int]:
        found: set[int] = set()
        counted = np.zeros(len(self._cells), bool)
        counted[samples] = True
        start, section = 0, samples[:0]
        for row in suspects:
            if len(above := start + np.flatnonzero(counted[start:row])):
                section = above[-_LONGEST_SECTION:]
            at_an_end = not samples[0] < row < samples[-1]
            sets = (section, samples, np.flatnonzero(counted)) if at_an_end else (section,)
            chance = 0.05 if row in labels else 0.01 if at_an_end else 1e-4
            names = {self._statistic(row, rows, 0, chance) for rows in sets if len(rows) > 1} - {""}
            # The median sample of a class called "Average" is still a sample.
            named = row in labels and (
                "average" not in str(self._cells[row]).lower() or not self._filled[row, self._text].all()
            )
            if labels.get(row) or names.difference(_COINCIDENTAL) or (names and (named or row - 1 in found)):
                found.add(row)
                start = row + 1
            else:
                counted[row] = True
        return found

    def _labels(self) -> dict[int, bool]:
        """Rows with a word such as "Average", and whether they are summaries whatever numbers they hold."""
        found: dict[int, bool] = {}
        for column in (*self._text[:6], *(column for column in self._numeric if column < 2)):
            cells = self._cells[:, column].tolist()
            words = {cell for cell in set(cells) if type(cell) is str and not cell[:1].isdigit()}
            labels = {word for word in words if LABEL.fullmatch(word.strip())}
            rows = [row for row, cell in enumerate(cells) if cell in labels] if labels else []
            if not 0 < len(rows) <= _MOST_SUSPECTS and column in self._text:
                continue
            # "Average" is also a class of rock among "Good" and "Poor", and "SD" a code for sandstone.
            graded = any(word.strip().lower() in _CLASSES for word in words)
            last_sample = np.setdiff1d(self._rows, rows, assume_unique=True).max(initial=-1)
            for row in (row for row in rows if self._used[row]):
                word, foot = cells[row].strip(), row > last_sample
                opens, plain = not self._filled[row, :column].any(), _PLAIN_LABEL.match(word)
                if column in self._numeric:
                    if opens:  # further along the row, "max load" is a remark on one test
                        found[row] = True
                    continue
                if _BARE_LABEL.fullmatch(word):
                    sure = foot or (plain and opens)
                else:  # "Total for week 3", but also "Mean Creek" and the remark "Total loss of flush"
                    sure = plain and opens and (foot or not self._used[row - 1 : row + 2].all())
                sure = sure and len(labels) == len(rows) and not (graded and "average" in word.lower())
                if opens or column < max(self._numeric) or not self._filled[row, 0]:
                    found[row] = found.get(row, False) or bool(sure)
        return found

    def _strangers(self) -> set[int]:
        """Rows that lack the number, date or kind of name with which the others begin."""
        rows = self._rows if len(self._rows) <= _LONGEST_SECTION else self._rows[-_LONGEST_SECTION:]
        column = int(np.argmax(self._filled[rows].mean(axis=0) > 0.6))
        cells = self._cells[rows, column].tolist()
        if column in self._numeric:
            odd = [form_of(cell) in (Form.BLANK, Form.WORD) and "9" not in shape(cell)[:1] for cell in cells]
        else:
            shapes = [shape(cell) for cell in cells]
            counts = Counter(shapes)
            odd = [not form or counts[form] == 1 for form in shapes]
        return set(rows[odd].tolist()) if sum(odd) <= min(0.4 * len(rows), _MOST_SUSPECTS) else set()

    def _opening(self, row: int) -> str:
        return str(self._cells[row, np.argmax(self._filled[row])]).strip()

    def _is_apart(self, row: int) -> bool:
        return row > 0 and not self._used[row - 1]

    def _are_summaries(self, rows: Indices, above: Indices) -> bool:
        """Whether unlabelled rows at the foot are statistics of the rows above them."""
        named = self._filled[above[-50:], 0].all()
        apart = rows[0] - 1 != above[-1] or (named and not self._filled[rows, 0].any())
        if not apart and len(rows) > 6:
            return False
        found = []
        for row in rows:
            # Rows that stand apart may have been worked out before the data were rounded.
            found.append(self._statistic(row, above, 0.005 if apart else 0, 1 if apart else 1e-5))
            if not found[-1]:
                return False
        telling = set(found) - set(_COINCIDENTAL)
        return len(set(found)) == len(found) and bool(telling or (apart and {"min", "max"} <= set(found)))

    def _statistic(self, row: int, rows: Indices, slack: float, by_chance: float) -> str:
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
