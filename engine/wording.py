"""Numbers and lists as they are written for people, the same on screen, on paper and in a terminal."""

import math
import re
from collections.abc import Iterable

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
    words = [str(item) for item in items]
    if len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join([", ".join(words[:-1]), words[-1]]) if len(words) > 1 else "".join(words)
