"""Numbers and lists as they are written for people, the same on screen, on paper and in a terminal."""

import itertools
import math
import re
from collections.abc import Callable, Collection, Iterable

UNDEFINED = "–"


def number(value: float | None, digits: int = 3) -> str:
    """`value` to `digits` significant figures. Whole digits are never rounded away."""
    if value is None or not math.isfinite(value):
        return UNDEFINED
    if value == 0:
        return "0"
    if not 1e-5 <= abs(value) < 1e12:
        return f"{value:.{digits - 1}e}"
    magnitude = math.floor(math.log10(abs(float(f"{value:.{digits - 1}e}"))))
    return f"{value:,.{max(0, digits - 1 - magnitude)}f}"


def short(value: float, digits: int = 3) -> str:
    """As `number`, without zeros at the end of the decimals."""
    text = number(value, digits)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def measured(value: float) -> str:
    """With the digits that a log is likely to hold, and nothing for a blank."""
    return "" if math.isnan(value) else f"{value:.7g}"


def quantity(value: float | None, unit: str, digits: int = 3) -> str:
    return f"{number(value, digits)} {unit}".strip()


def labelled(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def subject(name: str) -> str:
    """A target's name without a leading "Measured", so that "Predicted" can stand before it."""
    return re.sub(r"(?i)^(measured|actual|observed)[ _]+(?=\w)", "", name)


def count(amount: int, noun: str, plural: str = "") -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def listing(items: Iterable[object], most: int = 8) -> str:
    """'a, b and c', cut short after `most` items."""
    shown = list(items)
    if len(shown) > most + 1:
        shown = [*shown[:most], f"{len(shown) - most:,} more"]
    words = [str(item) for item in shown]
    return " and ".join([", ".join(words[:-1]), words[-1]]) if len(words) > 1 else "".join(words)


def rows(numbers: Collection[int]) -> str:
    """'row 4', or 'rows 4, 9 and 12'."""
    return f"{'row' if len(numbers) == 1 else 'rows'} {listing(numbers, 5)}"


def unused_name(name: str, taken: Iterable[str], fold: Callable[[str], str] = str.casefold) -> str:
    """`name`, or else the first of "name 2", "name 3", … that differs from all those `taken` once folded."""
    folded = set(map(fold, taken))
    names = itertools.chain([name], (f"{name} {n}" for n in itertools.count(2)))
    return next(name for name in names if fold(name) not in folded)
