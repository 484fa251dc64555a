"""Numbers as people type them. Nothing here depends on the computer's locale."""

from __future__ import annotations

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from engine.data import units
from engine.data.reading.grid import Cell

# Marks that mean "no value" in any column.
BLANK_MARKS = frozenset(r"- -- --- – — − ? / . n/a na n.a. #n/a nan null <na> \n".split())  # noqa: SIM905
_NOT_TESTED = re.compile(
    r"n[./ ]?[adtrmvp]\.?|none|nil|x+|tb[acd]|missing|unknown|void|failed|invalid|pending|bdl|k\.? ?a\.?|无|未测"
    r"|not? (tested|measured|available|recorded|applicable|determined|detected|data|test|result|sample|value)"
    r"|[-–—_*?.]+"
)
_LONGEST = 80  # characters
_ERROR = re.compile(r"#[\w/¡¿]+[!?]|#n/?[av]|#{3,}|err:\d+")
_INFINITE = re.compile(r"[-+]?(inf|infinity|∞|1\.#inf0*)")
_CHAINAGE = re.compile(r"(?:[a-z]{1,4}\.? ?)?(-?)(\d{1,5}) ?\+ ?(\d{2,3})(?:[.,](\d+))?(?: ?m)?")
_NUMBER = re.compile(
    r"(?P<limit>[<>]=?|[≤≥])? ?(?P<about>~|≈|ca?\. ?|approx\.? ?)?(?P<sign>[-+]?) ?(?P<money>[$€£¥]?) ?"
    r"(?P<digits>[.,]?\d(?:[\d.,'’]|[ _](?=\d{3}))*)"
    r"(?:[eEdD](?P<power>[-+]?\d{1,3})| ?[x×] ?10\^?(?P<tens>-?\d{1,2}))?"
    r"(?P<minus>-?)(?: ?(?:±|\+/-) ?[\d.,]+(?P<spread>))? ?(?P<unit>[^*†]*?) ?(?P<footnote>[*†]*)"
)


class Form(Enum):
    NUMBER = auto()
    CHAINAGE = auto()
    BLANK = auto()
    NOT_TESTED = auto()
    ERROR = auto()
    INFINITE = auto()
    WORD = auto()


class Reading(NamedTuple):
    form: Form
    point: float | None = None  # the value if the decimal mark is a point, where it can be
    comma: float | None = None  # the value if it is a comma
    limit: str = ""  # "<" or ">"
    unit: str = ""
    annotated: bool = False  # "~12", "12*", "12 ± 1"

    @property
    def ambiguous(self) -> bool:
        return None not in (self.point, self.comma) and self.point != self.comma

    @property
    def mark(self) -> str:
        """The decimal mark that this number proves, if any."""
        if (self.point is None) == (self.comma is None):
            return ""
        return "." if self.comma is None else ","

    def value(self, mark: str) -> float | None:
        first, second = (self.comma, self.point) if mark == "," else (self.point, self.comma)
        return second if first is None else first


@lru_cache(maxsize=2**14)
def read_number(text: str) -> Reading:
    text = " ".join(unicodedata.normalize("NFKC", text).replace("\u200b", "").replace("\ufeff", "").split())
    lower = text.lower()
    if not text or len(text) > _LONGEST:
        return Reading(Form.WORD if text else Form.BLANK)
    if not text[-1].isdigit():
        if _ERROR.fullmatch(lower):
            return Reading(Form.ERROR)
        if lower in BLANK_MARKS or _NOT_TESTED.fullmatch(lower):
            return Reading(Form.NOT_TESTED)
        if _INFINITE.fullmatch(lower):
            return Reading(Form.INFINITE)
    if "+" in text and (found := _CHAINAGE.fullmatch(lower)):
        # 12+345 is kilometres and metres; 12+34 is stations of a hundred.
        value = float(f"{found[1]}{found[2]}{found[3]}.{found[4] or 0}")
        return Reading(Form.CHAINAGE, value, value, unit="m" if len(found[3]) == 3 else "")
    text = re.sub(r"^\(([\d.,' ]+)\)$", r"-\1", text.lstrip("'").replace("−", "-").replace("–", "-"))
    if not (found := _NUMBER.fullmatch(text)):
        return Reading(Form.ERROR if _ERROR.fullmatch(lower) else Form.WORD)
    unit = found["unit"] or found["money"]
    if unit and not (units.dimension(unit) or unit in "$€£¥" or ("/" in unit and units.is_unit(unit))):
        return Reading(Form.WORD)
    sign, power = found["sign"] or found["minus"], found["power"] or found["tens"] or "0"
    point, comma = (_value(sign, found["digits"], power, mark) for mark in ".,")
    if point is None and comma is None:
        return Reading(Form.WORD)
    limit = (found["limit"] or "")[:1].replace("≤", "<").replace("≥", ">")
    annotated = bool(found["about"] or found["footnote"] or found["spread"] is not None)
    return Reading(Form.NUMBER, point, comma, limit, unit, annotated)


def middle_of(text: str) -> float | None:
    """55 of "50-60"; None of anything but a plain range."""
    if len(parts := re.split(r"(?<=\d) ?(?:[-–—~]|to) ?(?=\w)", text.strip())) != 2:
        return None
    first, last = map(read_number, parts)
    low, high = first.value("."), last.value(".")
    if low is None or high is None or first.form is not last.form or first.ambiguous or last.ambiguous:
        return None
    plain = first.form is Form.CHAINAGE or (low < high and not (first.unit or last.unit or first.limit))
    return float(f"{(low + high) / 2:.14g}") if plain else None


def _value(sign: str, digits: str, power: str, mark: str) -> float | None:
    whole, _, fraction = digits.partition(mark)
    if fraction and not fraction.isdigit():
        return None
    if whole and not whole.isdigit():
        # Groups of three, or of two above the first thousand as in India. No one groups a mantissa.
        grouped = re.fullmatch(r"[1-9]\d{0,2}(\D)(?:\d{3}\1)*\d{3}|[1-9]\d?,(?:\d\d,)+\d{3}", whole)
        if not grouped or power != "0":
            return None
        whole = re.sub(r"\D", "", whole)
    return float(f"{sign}{whole or 0}.{fraction or 0}e{power}")


def form_of(cell: Cell) -> Form:
    if isinstance(cell, str):
        return read_number(cell).form
    return Form.WORD if isinstance(cell, bool) else Form.NUMBER


def is_number(cell: Cell) -> bool:
    """True of dates and times too, where the workbook stores them as such."""
    return form_of(cell) in (Form.NUMBER, Form.CHAINAGE)
