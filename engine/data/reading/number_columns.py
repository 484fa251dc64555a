"""A column of numbers: which decimal mark it uses, and what becomes of the cells that are not plain numbers."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from engine.arrays import Indices, Mask, Vector
from engine.data import units
from engine.data.import_settings import Censored
from engine.data.reading.grid import Cell, Cells, cell_text, quoted
from engine.data.reading.numbers import Form, Reading, read_number
from engine.errors import UserError

# Takes the cells concerned, what to say of them, and whether it is a warning.
Report = Callable[[Mask, str, bool], None]

_PLAIN = {
    ".": re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"),
    ",": re.compile(r"[-+]?\d+(,\d+)?([eE][-+]?\d+)?"),
}
_TWO_WAYS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_SAMPLED = 200
_OVERFLOW = 1e37  # instruments write 9.9e37 for a reading off their scale
_SENTINELS = (-999, -999.25, -9999, -99999)  # what loggers write for "no reading"
_WHY_BLANK = {
    Form.NOT_TESTED: ("marked as having no value, read as blank", False),
    Form.ERROR: ("an error in the workbook, read as blank", True),
    Form.INFINITE: ("infinite, read as blank", True),
    Form.WORD: ("not a number, read as blank", True),
}


@dataclass(frozen=True)
class Doubt:
    """A cell that can be read in two ways, with nothing in the file to say which."""

    position: int
    text: str


class NumberCells:
    """The cells of one column, read as numbers as far as they can be.

    Stored numbers, and text that proves its own decimal mark, are converted at once; only the `odd` cells
    are parsed one by one.
    """

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.values = np.full(len(cells), np.nan)
        self.marks: set[str] = set()  # the decimal marks that its text proves
        self.odd: dict[Cell, list[int]] = defaultdict(list)
        self._followers, self._as_decimals, self._sign = np.zeros(0, np.int64), np.zeros(0), "."
        listed = cells.tolist()
        types = set(map(type, listed))
        self.stored = (
            np.array([type(c) in (float, int) for c in listed])
            if len(types) > 1
            else np.full(len(cells), types <= {float, int})
        )
        self.values[self.stored] = cells[self.stored]
        rest = np.flatnonzero(~self.stored & (cells != "")) if not types <= {float, int} else np.zeros(0, int)
        if len(rest) and types <= {str, float, int}:
            rest = self._convert_plain(rest)
        for position, cell in zip(rest.tolist(), cells[rest].tolist(), strict=True):
            self.odd[cell if type(cell) is str else cell_text(cell)].append(position)

    def _convert_plain(self, positions: Indices) -> Indices:
        """Returns the positions that are left."""
        texts = list(map(str.strip, self.cells[positions].tolist()))
        joined = "".join(texts)
        if not any(digit in joined for digit in "0123456789"):
            return positions
        signs = [sign for sign in ".," if sign in joined]
        for sign in signs:
            if any(_PLAIN[sign].fullmatch(t) for t in texts if sign in t and not _TWO_WAYS.fullmatch(t)):
                self.marks.add(sign)
        if len(self.marks or signs) > 1:
            return positions
        sign = next(iter(self.marks or signs), ".")
        plain = np.ones(len(texts), bool)
        try:
            if joined.translate(dict.fromkeys(map(ord, "0123456789+-eE" + sign))):
                raise ValueError
            numbers = (
                [float(text.replace(",", ".")) for text in texts] if sign == "," else list(map(float, texts))
            )
        except ValueError:
            plain = np.array([bool(_PLAIN[sign].fullmatch(text)) for text in texts])
            numbers = [float(text.replace(",", ".")) for text in compress(texts, plain)]
        self.values[positions[plain]] = numbers
        if signs and not self.marks:
            # Every one reads both ways. The first few stand for all until the mark is known.
            doubtful = np.flatnonzero(plain & np.array([sign in text for text in texts]))
            self._followers, self._sign = positions[doubtful], sign
            self._as_decimals = self.values[self._followers]
            self.values[self._followers] = np.nan
            plain[doubtful[:_SAMPLED]] = False
        return positions[~plain]

    @cached_property
    def readings(self) -> dict[str, Reading]:
        return {text: read_number(text) for text in self.odd}

    @cached_property
    def proven_marks(self) -> set[str]:
        return self.marks | {reading.mark for reading in self.readings.values() if reading.mark}

    def count(self, *forms: Form) -> int:
        odd = sum(len(self.odd[text]) for text, reading in self.readings.items() if reading.form in forms)
        plain = int((~np.isnan(self.values)).sum()) + len(self._followers[_SAMPLED:])
        return odd + (plain if Form.NUMBER in forms else 0)

    def decimal_mark(self, file_marks: set[str], separator: str) -> str | Doubt:
        """The mark for cells such as 1,234: by the column's other cells, else by the other columns."""
        doubtful = [text for text, reading in self.readings.items() if reading.ambiguous]
        if not doubtful:
            return "."
        used = {"," if "," in text else "." for text in doubtful}
        by_size = self._mark_by_size(doubtful)
        if len(self.proven_marks) == 1 and not (self.stored.any() and by_size):
            return next(iter(self.proven_marks))
        if self.stored.any() and by_size:
            return by_size
        if (
            len(file_marks) == 1
            and not self.proven_marks
            and (used == file_marks or by_size in ("", *file_marks))
        ):
            return next(iter(file_marks))
        if by_size and not file_marks - {by_size}:
            return by_size
        if used == {"."} and "," not in file_marks | self.proven_marks and separator != ";":
            return "."
        return Doubt(self.odd[doubtful[0]][0], doubtful[0].strip())

    def _mark_by_size(self, doubtful: list[str]) -> str:
        """The mark that makes the doubtful cells about as large as the others, if only one does."""
        sure = [r.value(".") for r in self.readings.values() if r.form is Form.NUMBER and not r.ambiguous]
        sizes = np.abs(np.concatenate([self.values, np.array(sure, float)]))
        if not len(sizes := sizes[(sizes > 0) & (sizes < _OVERFLOW)]):
            return ""
        typical = {
            mark: np.median([abs(self.readings[text].value(mark) or 1) for text in doubtful]) for mark in ".,"
        }
        gaps = {mark: abs(math.log10(size) - math.log10(np.median(sizes))) for mark, size in typical.items()}
        return next((mark for mark, gap in gaps.items() if gap < 1), "")

    def numbers(self, mark: str, unit: str, censored: Censored, report: Report) -> tuple[Vector, str]:
        """The values and their unit, which is the header's or else the one most often typed in the cells."""
        values = self.values.copy()
        values[self._followers] = (
            self._as_decimals if mark == self._sign else np.round(1000 * self._as_decimals)
        )
        typed: dict[str, list[int]] = defaultdict(list)
        told: dict[tuple[str, bool], list[str]] = defaultdict(list)
        for text, reading in self.readings.items():
            value = reading.value(mark)
            if reading.form in _WHY_BLANK:
                told[_WHY_BLANK[reading.form]].append(text)
            elif value is not None:
                if reading.limit and censored is Censored.BLANK:
                    value = math.nan
                values[self.odd[text]] = (
                    value / 2 if reading.limit == "<" and censored is Censored.HALF else value
                )
                if reading.unit:
                    typed[reading.unit] += self.odd[text]
                if remark := _remark(text, reading, mark, censored):
                    told[remark].append(text)
        for (message, warning), texts in told.items():
            cells = self._where([position for text in texts for position in self.odd[text]])
            cells[self._followers] |= cells[self._followers].any()
            report(cells, f"{message} ({quoted(texts[0])})", warning)
        unit = unit or max(typed, key=lambda name: len(typed[name]), default="")
        for name, positions in typed.items():
            self._convert(values, positions, name, unit, report)
        if (endless := np.abs(values) >= _OVERFLOW).any():
            report(endless, "infinite or an overflow, read as blank", True)
            values[endless] = np.nan
        sentinel = np.isin(values, _SENTINELS)
        if sentinel.any() and not (values[~sentinel] < -200).any():
            report(sentinel, f"a logger's mark for no reading, read as blank ({values[sentinel][0]:g})", True)
            values[sentinel] = np.nan
        return values, unit

    def _convert(self, values: Vector, positions: list[int], typed: str, unit: str, report: Report) -> None:
        if typed == unit or units.expression(typed) == units.expression(unit) != "":
            return
        try:
            values[positions] = units.convert(values[positions], typed, unit)
            report(self._where(positions), f"typed in {typed}, converted to {unit}", True)
        except UserError:
            values[positions] = np.nan
            report(self._where(positions), f"typed in {typed} and not {unit}, read as blank", True)

    def _where(self, positions: list[int]) -> Mask:
        mask = np.zeros(len(self.cells), bool)
        mask[positions] = True
        return mask


def _remark(text: str, reading: Reading, mark: str, censored: Censored) -> tuple[str, bool] | None:
    if reading.limit:
        halved = censored is Censored.HALF and reading.limit == "<"
        what = "blank" if censored is Censored.BLANK else "half the limit" if halved else "the limit itself"
        return f"beyond a limit of the test, read as {what}", True
    if reading.form is Form.CHAINAGE:
        return "chainage notation, read as one distance", False
    if reading.annotated:
        return "read without the mark beside the number", True
    if reading.ambiguous and mark not in text:
        return f"the {'comma' if mark == '.' else 'point'} was read as grouping thousands", True
    if reading.unit:
        return "read without the unit typed beside the number", False
    return None
