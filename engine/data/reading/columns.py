"""Each column's cells as numbers, dates, categories or text, with a note of whatever was changed."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Indices, Mask, Vector
from engine.data import units, vocabulary
from engine.data.import_settings import ImportSettings
from engine.data.reading import dates
from engine.data.reading.grid import Cell, Cells, Grid, address, cell_text, cells_named, quoted
from engine.data.reading.headers import Heading
from engine.data.reading.levels import with_levels
from engine.data.reading.names import CLOCK_FORMATS
from engine.data.reading.number_columns import Doubt, NumberCells
from engine.data.reading.numbers import Form, middle_of, read_number
from engine.data.table import Column, Kind, Note

_RANGE = re.compile(r"(?!\d{4}-\d\d-)\s*-?\d[\d.,]*(\s*%?\s*([-–—/~]|\.\.|to)\s*-?\d[\d.,]*){1,2}\s*%?\s*")


@dataclass(frozen=True)
class Question:
    """What must be asked before a column can be read."""

    header: str
    setting: str  # the field of ColumnSettings that an answer sets
    message: str
    answers: tuple[tuple[str, str], ...]  # each value of the setting, and the cell as it then reads

    @property
    def option(self) -> str:
        flag = "--" + self.setting.replace("_", "-")
        names = {".": "point", ",": "comma"}
        return " or ".join(f"{flag} {names.get(value, value)}" for value, _ in self.answers)


class ColumnReader:
    def __init__(self, grid: Grid, rows: Indices, heading: Heading, settings: ImportSettings) -> None:
        self._grid, self._rows, self._heading, self._settings = grid, rows, heading, settings
        self._own = settings.for_column(heading.header)
        self._quantity = vocabulary.recognise(heading.name, heading.unit)
        self.notes: list[Note] = []
        self.question: Question | None = None
        self._cells = self._unmerged()
        if (
            vocabulary.is_measure(self._quantity)
            and not settings.keep_ranges
            and self._own.kind in ("", Kind.NUMBER)
        ):
            self._halve_ranges()
        self._stored_dates = None if self._own.kind else dates.all_stored(self._cells)
        self._kind = Kind(
            self._own.kind or (self._likely_kind() if self._stored_dates is None else Kind.DATE)
        )

    @cached_property
    def _numbers(self) -> NumberCells:
        return NumberCells(self._cells)

    @property
    def decimal_marks(self) -> set[str]:
        return self._numbers.proven_marks if self._kind is Kind.NUMBER else set()

    def read(self, file_marks: set[str]) -> Column:
        heading = self._heading
        column = Column(heading.name, np.zeros(0), unit=heading.unit, header=heading.header)
        if self._kind is Kind.DATE:
            column = replace(column, values=self._dates(), kind=Kind.DATE, unit="")
        elif self._kind is not Kind.NUMBER:
            column = with_levels(column, self._cells, self._quantity, self._own.kind, self.report)
        elif self._share(lambda text: dates.hours(text) is not None) > 0.5:
            column = self._as_durations(column)
        else:
            column = self._as_numbers(column, file_marks)
        quantity = self._quantity or vocabulary.recognise(column.name, column.unit)
        if (
            not quantity
            and self._kind is Kind.NUMBER
            and self._numbers.count(Form.CHAINAGE) > len(self._cells) / 2
        ):
            quantity = "chainage"
        reason = "" if heading.named else "It has no header."
        if column.missing == len(self._cells):
            reason = "It has no values."
        return replace(column, quantity=quantity, reason=reason)

    def report(self, cells: Mask, message: str, warning: bool) -> None:
        if self.question:
            return  # what was made of the cells depends on the answer
        name, place = self._heading.name, self._heading.place
        self.notes.append(
            Note(f'"{name}", {cells_named(self._rows[cells], place)}: {message}.', name, warning)
        )

    def _unmerged(self) -> Cells:
        """A merged cell stands for each of its rows; any other blank stays blank."""
        place = self._heading.place
        whole = self._grid.cells[:, place]
        blocks = [b for b in self._grid.merged if b.left == place and b.bottom - b.top > 1]
        if blocks := [b for b in blocks if self._rows[0] <= b.top < len(whole)]:
            whole = whole.copy()
            for block in blocks:
                whole[block.top : block.bottom] = whole[block.top]
        cells = whole[self._rows]
        if blocks and (filled := (cells != "") & ~self._grid.filled[self._rows, place]).any():
            self.report(filled, "given the value of the merged cell", False)
        formulas = [row for row, column in self._grid.uncalculated if column == place]
        if formulas and (empty := np.isin(self._rows, formulas)).any():
            self.report(
                empty,
                "a formula with no stored value, read as blank; save the file from Excel to calculate it",
                True,
            )
        return cells

    def _halve_ranges(self) -> None:
        """A sample from "2.50-2.80" m, or a stretch "1+100 - 1+120", stands at its middle."""
        middles = {text: middle for text in self._numbers.odd if (middle := middle_of(text)) is not None}
        if middles:
            ranges = np.zeros(len(self._cells), bool)
            for text, middle in middles.items():
                ranges[self._numbers.odd[text]] = True
                self._cells[self._numbers.odd[text]] = middle
            self.report(ranges, f"a range, read as its middle ({quoted(next(iter(middles)))})", True)
            del self._numbers

    def _share(self, test: Callable[[str], bool]) -> float:
        """Of the cells that hold a value, the share that pass, judged on the first different ones."""
        numbers = self._numbers
        texts = [t for t in list(numbers.odd)[:300] if read_number(t).form is Form.WORD]
        passed = sum(len(numbers.odd[text]) for text in texts if test(text))
        tested = sum(len(numbers.odd[text]) for text in texts)
        return (
            passed / max(tested, 1) * numbers.count(Form.WORD) / max(numbers.count(Form.WORD, Form.NUMBER), 1)
            if passed
            else 0
        )

    def _likely_kind(self) -> Kind:
        if (
            self._settings.keep_ranges
            and self._quantity != "time"
            and any(map(_RANGE.fullmatch, self._numbers.odd))
        ):
            return Kind.CATEGORY
        if self._share(lambda text: (dates.days(text, "dmy"), dates.days(text, "mdy")) != (None, None)) > 0.7:
            return Kind.DATE
        if self._share(lambda text: dates.hours(text) is not None) > 0.7:
            return Kind.NUMBER
        numbers, words = self._numbers.count(Form.NUMBER, Form.CHAINAGE), self._numbers.count(Form.WORD)
        if not numbers or self._heading.place in self._grid.text_columns:
            return Kind.CATEGORY
        if self._is_named_date() and numbers > words and dates.are_serials(self._numbers.values):
            return Kind.DATE
        if self._heading.unit or vocabulary.is_measure(self._quantity):
            return Kind.NUMBER if numbers >= words / 2 else Kind.CATEGORY
        if self._is_code() or (words and self._quantity):
            return Kind.CATEGORY
        # Classes such as 1, 2, 3a, 3b have few numbers; measurements with a remark among them have many.
        classes = words > 1 and len(set(self._cells.tolist())) <= min(12, len(self._cells) / 3)
        return Kind.NUMBER if numbers >= 2 * words and not classes else Kind.CATEGORY

    def _is_named_date(self) -> bool:
        """A time with a unit, or with no word of a date, may be a logger's running seconds."""
        words = vocabulary.words(self._heading.name)
        return not self._heading.unit and bool(
            {"date", "datetime", "timestamp", "datum", "日期"}.intersection(words)
        )

    def _is_code(self) -> bool:
        """Whether reading the digits as a number would lose something, as of 007, or of sample 1.10."""
        if self._numbers.marks and self._quantity not in vocabulary.LABELS:
            return False
        texts = "\n".join(cell for cell in self._cells[~self._numbers.stored].tolist() if type(cell) is str)
        if self._quantity in vocabulary.LABELS:
            return bool(re.search(r"^'?0\d|\d[.,eE+]\d|^\d{16}", texts, re.MULTILINE))
        return (
            "." not in texts
            and "," not in texts
            and bool(re.search(r"^'?0\d+$|^\d{16,}$", texts, re.MULTILINE))
        )

    def _as_numbers(self, column: Column, file_marks: set[str]) -> Column:
        numbers = self._numbers
        mark = (
            self._own.decimal_mark or self._settings.decimal_mark or ("." if self._grid.header_rows else "")
        )
        guess = numbers.decimal_mark(file_marks, self._grid.separator)
        if isinstance(guess, Doubt):
            if not mark:
                reading = read_number(guess.text)
                self._ask(guess, "decimal_mark", {m: f"{reading.value(m):.10g}" for m in ".,"})
        elif len(numbers.proven_marks) == 1:
            mark = guess  # the column's own cells outweigh a choice, which may be for another file
        mark = mark or (guess if isinstance(guess, str) else ".")
        values, unit = numbers.numbers(mark, column.unit, self._settings.censored, self.report)
        place = self._heading.place
        percent = [
            row for b in self._grid.percentages if b.left <= place < b.right for row in range(b.top, b.bottom)
        ]
        if percent and (scaled := np.isin(self._rows, percent) & numbers.stored).any():
            some = bool((numbers.stored & ~scaled).any())
            self.report(
                scaled, f"shown as percentages{', unlike the rest' * some}, so 85% is read as 85", some
            )
            unit = unit or "%"
        typed = ~numbers.stored & ~np.isnan(values)
        if (
            self._grid.sheets
            and not self._grid.header_rows
            and typed.any()
            and not numbers.count(Form.CHAINAGE)
        ):
            self.report(typed, "stored as text, read as numbers", False)
        elif len(numbers.proven_marks) > 1:
            self.report(
                typed, "some have a decimal point and some a decimal comma; each was read by its own", True
            )
        return replace(column, values=values, unit=unit)

    def _as_durations(self, column: Column) -> Column:
        """In hours, unless the header asks for minutes or seconds."""
        unit = column.unit
        values = self._parsed(dates.hours, "not a duration", np.full(len(self._cells), np.nan))
        short = unit.lower() == "mm:ss" or units.expression(unit) in ("min", "s")
        factor = (units.rough_factor("h", unit) or 60) if short else 1
        for text, positions in self._numbers.odd.items():
            # Under such a header, 12:30 is twelve and a half minutes.
            values[positions] *= factor / 60 if short and text.count(":") == 1 else factor
        unit = ("min" if CLOCK_FORMATS.fullmatch(unit) else unit) if short else "h"
        self.report(~np.isnan(values), f"times, read as numbers in {unit}", False)
        return replace(column, values=values, unit=unit)

    def _dates(self) -> Vector:
        if self._stored_dates is not None:
            return self._stored_dates
        order = self._own.date_order or self._settings.date_order
        if stated := re.match("[dm]", self._heading.unit.lower()) and CLOCK_FORMATS.fullmatch(
            self._heading.unit
        ):
            order = order or ("dmy" if stated[0][0] in "dD" else "mdy")
        if not order:
            texts = [text for text in self._numbers.odd if not text[:4].isdigit()]
            both = [(text, dates.days(text, "dmy"), dates.days(text, "mdy")) for text in texts]
            fits = {
                "dmy": any(a is not None and b is None for _, a, b in both),
                "mdy": any(a is None and b is not None for _, a, b in both),
            }
            order = "mdy" if fits["mdy"] and not fits["dmy"] else "dmy"
            doubtful = next(((t, a, b) for t, a, b in both if None not in (a, b) and a != b), None)
            if doubtful and fits["dmy"] == fits["mdy"]:
                text, *readings = doubtful
                spelt = [
                    f"{np.datetime64(int(day or 0), 'D').item():%d %B %Y}".lstrip("0") for day in readings
                ]
                self._ask(
                    Doubt(self._numbers.odd[text][0], text), "date_order", dict(zip(fits, spelt, strict=True))
                )
        serials = dates.from_serials(self._numbers.values)
        if not np.isnan(serials).all():
            self.report(~np.isnan(serials), "numbers, read as the dates that they stand for", False)
        return self._parsed(lambda text: dates.days(text, order), "not a date", serials)

    def _parsed(self, parse: Callable[[Cell], float | None], complaint: str, values: Vector) -> Vector:
        """`values`, with the cells that are not plain numbers filled in."""
        for positions in self._numbers.odd.values():
            value = parse(self._cells[positions[0]])
            values[positions] = np.nan if value is None else value
        if (lost := np.isnan(values) & (self._cells != "")).any():
            self.report(lost, f"{complaint}, read as blank ({quoted(cell_text(self._cells[lost][0]))})", True)
        return values

    def _ask(self, doubt: Doubt, setting: str, answers: dict[str, str]) -> None:
        cell = address(int(self._rows[doubt.position]), self._heading.place)
        message = f'In "{self._heading.name}", {quoted(doubt.text)} ({cell}) could be {" or ".join(answers.values())}'
        self.question = Question(self._heading.header, setting, message, tuple(answers.items()))
