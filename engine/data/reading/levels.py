"""A column of words: categories, whose spellings are merged and put in order, or text, which stays as typed."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from engine import wording
from engine.data import grades, vocabulary
from engine.data.reading.grid import Cells, cell_text, quoted
from engine.data.reading.number_columns import Report
from engine.data.reading.numbers import BLANK_MARKS, Form, form_of
from engine.data.table import Column, Kind

MOST_LEVELS = 100
_DITTO = ('"', "''", "”", "〃", "-do-", '-"-', "-//-", "ditto", "Ditto", "同上")


def with_levels(column: Column, raw: Cells, quantity: str, chosen_kind: str, report: Report) -> Column:
    cells = raw.tolist()
    spelt = {cell: " ".join(cell_text(cell).split()) for cell in set(cells)}
    texts = [spelt[cell] for cell in cells]
    _carry_down(texts, quantity, report)
    counts = Counter(texts)
    marks = {
        t for t in counts if t and (t.lower() in BLANK_MARKS or (t[0] == "#" and form_of(t) is Form.ERROR))
    }
    if marks:
        example = quoted(min(marks))
        report(
            np.array([t in marks for t in texts]),
            f"marked as having no value, read as blank ({example})",
            False,
        )
    spellings: dict[str, list[str]] = defaultdict(list)
    for text in (text for text in counts if text and text not in marks):
        # Turkish pairs İ with i, and I with ı.
        folded = unicodedata.normalize("NFKC", text).replace("İ", "i").replace("ı", "i").casefold()
        spellings["".join(folded.split()).rstrip(".")].append(text)
    kind = Kind(chosen_kind or _category_or_text(quantity, len(spellings), len(texts) - counts[""]))
    groups = (
        list(spellings.values()) if kind is Kind.CATEGORY else [[t] for g in spellings.values() for t in g]
    )
    level_of = {text: max(group, key=counts.__getitem__) for group in groups for text in group}
    if changed := [text for text, level in level_of.items() if text != level]:
        examples = wording.listing((f"{quoted(text)} as {quoted(level_of[text])}" for text in changed), 4)
        report(
            np.array([level_of.get(t, t) != t for t in texts]),
            f"differs only in case, spaces or a full stop, so read {examples}",
            False,
        )
    levels, ordered = (
        _in_order(quantity, list(dict.fromkeys(level_of.values())))
        if kind is Kind.CATEGORY
        else (list(level_of), False)
    )
    codes = {level: float(code) for code, level in enumerate(levels)}
    values = np.array([codes[level_of[text]] if text in level_of else np.nan for text in texts])
    return replace(column, values=values, kind=kind, levels=tuple(levels), ordered=ordered)


def _carry_down(texts: list[str], quantity: str, report: Report) -> None:
    """Fills in ditto marks, and the blanks below a borehole that is named only beside its first sample."""
    names = [text for text in texts if text]
    once_each = quantity == "borehole" and texts[0] and len(set(names)) == len(names) <= len(texts) / 2
    marks = {*_DITTO, *([""] if once_each else [])}
    if marks.isdisjoint(texts):
        return
    carried = np.zeros(len(texts), bool)
    for row in range(1, len(texts)):
        if texts[row] in marks:
            texts[row], carried[row] = texts[row - 1], True
    if carried.any():
        report(carried, "given the value of the cell above", bool(once_each))


def _category_or_text(quantity: str, levels: int, cells: int) -> Kind:
    if not levels or quantity in ("identifier", "remark"):
        return Kind.TEXT
    if quantity in ("borehole", "site", "source", "weathering", "rock-type"):
        return Kind.CATEGORY
    varied = levels > MOST_LEVELS or (levels > 12 and levels > cells / 2) or levels == cells > 4
    return Kind.TEXT if varied else Kind.CATEGORY


def _in_order(quantity: str, levels: list[str]) -> tuple[list[str], bool]:
    """Grades by their order, and other levels by the alphabet."""
    worded = any("weather" in level.lower() or "风化" in level for level in levels)
    weathering = quantity == "weathering" or worded
    scale = {level: (grades.weathering_grade if weathering else grades.numeral)(level) for level in levels}
    graded = weathering or (
        quantity not in vocabulary.LABELS
        and any("I" in level.upper() or not level.isascii() for level in levels)
    )
    if graded and len(levels) > 1 and None not in scale.values():
        return sorted(levels, key=lambda level: scale[level] or 0), True
    return sorted(
        levels,
        key=lambda level: [
            part.zfill(9) if part.isdigit() else part for part in re.split(r"(\d+)", level.casefold())
        ],
    ), False
