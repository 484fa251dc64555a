"""Grades of weathering and classes of rock, which have an order however they are written."""

from __future__ import annotations

import re
import unicodedata

_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5, "vi": 6}
# The six grades of the ISRM scale.
_WEATHERING = (
    "fresh|unweathered|f|fr|uw|未风化|新鲜",
    "slight(ly)?|sw|微风化",
    "moderate(ly)?|medium|mw|中等?风化|弱风化",
    "high(ly)?|hw|强风化",
    "complete(ly)?|extreme(ly)?|cw|xw|ew|全风化",
    "residual( soil)?|rs|残积土",
)


def numeral(text: str) -> float | None:
    """3 for "III", "Class 3" or "W3", and 2.5 for "II-III"."""
    return _grade(text, ())


def weathering_grade(text: str) -> float | None:
    """1 for fresh rock to 6 for residual soil, from words, initials or numerals."""
    return _grade(text, _WEATHERING)


def _grade(text: str, names: tuple[str, ...]) -> float | None:
    text = re.sub(r"\(.*\)", "", unicodedata.normalize("NFKC", text).casefold())
    text = re.sub(r"\b(weathered|weathering|rock|grade|class|zone)\b|[级类]", "", text)
    grades: list[int] = []
    for part in re.split(r"[-–/~]|\bto\b", text):
        part = re.sub(r"^wz? ?(?=[\div])", "", part.strip())
        grade = _ROMAN.get(part) or (int(part) if re.fullmatch("[0-9]", part) else None)
        grade = next((n for n, name in enumerate(names, 1) if re.fullmatch(name, part)), grade)
        if grade is None:
            return None
        grades.append(grade)
    return sum(grades) / len(grades)
