"""A quantity known only as least, likely and greatest: a triangular distribution."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from engine.data.reading.numbers import read_number
from engine.errors import UserError

_NUMBER = r"(-?(?:\d+(?:[.,]\d*)?|[.,]\d+))\s*%?"
_BETWEEN = r"\s*(?:/|-|–|—|~|\.\.|to)\s*"
_RANGE = re.compile(rf"\s*{_NUMBER}(?:{_BETWEEN}{_NUMBER})?(?:{_BETWEEN}{_NUMBER})?\s*")


@dataclass(frozen=True)
class Range:
    low: float
    likely: float
    high: float

    @classmethod
    def exactly(cls, value: float) -> Range:
        return cls(value, value, value)

    def text(self, scale: float = 1) -> str:
        values = (self.likely,) if self.low == self.high else (self.low, self.likely, self.high)
        return " / ".join(f"{value * scale:.10g}" for value in values)


class UnclearComma(UserError):
    """A number such as 8,000, whose comma could mark decimals or thousands."""


def parse_range(text: str, decimal_mark: str = "") -> Range:
    """From "35", "30-40" (the middle is likeliest) or "30/35/45". `decimal_mark` settles "8,000"."""
    found = _RANGE.fullmatch(text)
    if not found:
        raise UserError(f'"{text}" is neither a number nor a range such as 30-40 or 30/35/45.')
    values = [_value(part, decimal_mark) for part in found.groups() if part]
    if values != sorted(values):
        raise UserError(f'The range "{text}" must run from least through likely to greatest.')
    return Range(values[0], values[1] if len(values) == 3 else (values[0] + values[-1]) / 2, values[-1])


def _value(text: str, decimal_mark: str) -> float:
    reading = read_number(text)
    if reading.ambiguous and decimal_mark == ".":
        return float(text.replace(",", ""))
    if reading.ambiguous and decimal_mark == ",":
        return float(text.replace(".", "").replace(",", "."))
    if reading.ambiguous and "," in text:
        raise UnclearComma(
            f'"{text}" could be {reading.point:.10g} or {reading.comma:.10g}; write one of those.'
        )
    return float(text.replace(",", "."))


def parse_number(text: str) -> float:
    """Also a chainage written as 12+350."""
    station = re.fullmatch(r"\s*(\d+)\+(\d{3}(?:\.\d*)?)\s*", text)
    try:
        value = 1000 * int(station[1]) + float(station[2]) if station else float(text)
    except ValueError:
        value = np.nan
    if not np.isfinite(value):
        raise UserError(f'"{text}" is not a number such as 1250.5.')
    return value


def parse_share(text: str) -> Range:
    """A range of shares, written as fractions (0.35) or as percentages (35, 35%)."""
    found = parse_range(text)
    scale = 100 if "%" in text or found.high > 1 else 1
    return Range(found.low / scale, found.likely / scale, found.high / scale)


def parse_percent(text: str) -> Range:
    """For a field that is labelled in percent, where 0.35 can only mean 35% but 1 is 1%."""
    return parse_share(text if parse_range(text).high < 1 else f"{text.rstrip('% ')}%")


def triangular(share: np.ndarray, low: np.ndarray, likely: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The value that this `share` of the distribution lies below. The arguments broadcast."""
    width = high - low
    rising = low + np.sqrt(share * width * (likely - low))
    falling = high - np.sqrt((1 - share) * width * (high - likely))
    return np.where(share * width < likely - low, rising, falling)
