"""Fits a sheet to the page: column widths, type size, and parts where it is too wide for any."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from engine.arrays import Vector
from engine.sheet import Sheet

CELL_PADDING = 4.0  # points, on each side
LONGEST_WORD = 24  # the template may break a longer one anywhere
MOST_ROWS = 300
_SIZES = (8.2, 7.6, 7.0)  # points
_MOST_SLACK = 44  # points added to a column that needs none
_LINE_EMS = 16  # text longer than this may wrap before the table is set smaller or split

# The width of a text, in ems of the semibold face.
Ruler = Callable[[str], float]


def fitted(sheet: Sheet, width: float, ruler: Ruler) -> dict[str, Any]:
    """The template's `table` block."""
    rows = range(min(len(sheet), MOST_ROWS))
    cells = [[field.text(row) for row in rows] for field in sheet.fields]
    needs = [_needs(field.name, own, ruler) for field, own in zip(sheet.fields, cells, strict=True)]
    after_numbers = [False, *(a.numeric and not b.numeric for a, b in pairwise(sheet.fields))]
    least, ample = np.array(needs).T + 1.2 * np.array(after_numbers)  # the template's wider inset
    size = next((size for size in _SIZES if _points(least, size).sum() <= width), _SIZES[1])
    least, ample = _points(least, size), _points(ample, size)
    parts = [
        {
            "size": size,
            "headers": [sheet.fields[i].name for i in columns],
            "right": [sheet.fields[i].numeric for i in columns],
            "widths": _shared(
                least[columns], ample[columns], width, sheet.fields[columns[-1]].numeric
            ).tolist(),
            "rows": [[cells[i][row] for i in columns] for row in rows],
            "strong": [int(row) for row in sheet.emphasised],
        }
        for columns in _parts(least, width)
    ]
    cut = f"The first {MOST_ROWS} of {len(sheet):,} rows; the workbook has them all. " * (
        len(sheet) > MOST_ROWS
    )
    return {"kind": "table", "title": sheet.title, "note": cut + sheet.caption, "parts": parts}


def _needs(header: str, cells: list[str], ruler: Ruler) -> tuple[float, float]:
    """The narrowest that a column can be, and the width at which nothing in it wraps."""
    longest = max(map(ruler, set(cells)), default=0.0)
    wrapped = [header, *(cells if longest > _LINE_EMS else ())]
    words = {word[:LONGEST_WORD] for text in wrapped for word in text.split()}
    widest_word = min(max(map(ruler, words), default=1.0), _LINE_EMS)
    least = max(widest_word, min(ruler(header) / 3, _LINE_EMS), min(longest, _LINE_EMS))
    return least, max(least, longest, ruler(header))


def _points(ems: Vector, size: float) -> Vector:
    return ems * size + 2 * CELL_PADDING + 1


def _parts(least: Vector, width: float) -> list[list[int]]:
    """Runs of columns of like width, each led by the first column."""
    room = width - least[0]
    share = least[1:].sum() / max(np.ceil(least[1:].sum() / room), 1)
    parts: list[list[int]] = [[]]
    for column in range(1, len(least)):
        used = least[parts[-1]].sum()
        if parts[-1] and (used + least[column] > room or used >= share):
            parts.append([])
        parts[-1].append(column)
    return [[0, *part] for part in parts]


def _shared(least: Vector, ample: Vector, width: float, ends_in_numbers: bool) -> Vector:
    if least.sum() >= width:
        return least * width / least.sum()
    if ample.sum() > width:
        return least + (width - least.sum()) * (ample - least) / (ample - least).sum()
    widths = ample + min((width - ample.sum()) / len(ample), _MOST_SLACK)
    # Numbers stay near their row's name, so a narrow table of them does not span the page.
    if not ends_in_numbers or widths.sum() > 0.8 * width:
        widths[0 if ends_in_numbers else -1] += width - widths.sum()
    return widths
