"""A name and a unit for each column, from a header of any number of rows."""

from __future__ import annotations

import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine import wording
from engine.data import units, vocabulary
from engine.data.reading.grid import MOST_COLUMNS, Grid, cell_text, cells_named, letters, quoted, shape
from engine.data.reading.locating import Layout
from engine.data.reading.names import split_unit, tidy, unit_in
from engine.data.table import Note
from engine.errors import UserError

_LONGEST = 255  # characters, as in a table of Excel


@dataclass(frozen=True)
class Heading:
    name: str
    unit: str
    header: str  # unique, like the name
    place: int  # the column in the grid
    named: bool = True


def headings(grid: Grid, layout: Layout) -> tuple[list[Heading], list[Note]]:
    rows = _texts(grid, layout)
    width = len(layout.columns)
    # Above the first row that names most columns, cells are bands that head several: "Input", "Strength".
    first = next((n for n, row in enumerate(rows) if _names_most(row)), max(len(rows) - 1, 0))
    first = next((n for n in range(len(rows) - 1, first, -1) if _names_all(rows[n])), first)
    units_rows = [n for n, row in enumerate(rows) if n and _holds_units(row)]
    first = min([first, *(n - 1 for n in units_rows)])
    lower = [
        _read([(row[c], n in units_rows) for n, row in enumerate(rows) if n >= first]) for c in range(width)
    ]
    lower = _without_bands(lower, rows[first:])
    counts = Counter(name.casefold() for name, _ in lower)
    found, notes, taken = [], [], set[str]()
    for c, (place, (name, unit)) in enumerate(zip(layout.columns, lower, strict=True)):
        band, band_unit = _read([(_band_over(row, c), False) for row in rows[:first]])
        speaks_for_itself = unit or vocabulary.recognise(name) or not _is_merged(grid, layout, first, place)
        if not name or counts[name.casefold()] > 1 or not speaks_for_itself:
            name = f"{band} {name}".strip()
        unit = unit or (band_unit if name != lower[c][0] or _is_merged(grid, layout, first, place) else "")
        header = tidy(" ".join(dict.fromkeys(row[c] for row in rows[first:])))
        given = name or f"Column {letters(place)}"
        unique = given
        if unique.casefold() in taken:
            unique = f"{given} {letters(place)}"
            while unique.casefold() in taken:
                unique += "′"
            notes.append(
                Note(
                    f'Column {letters(place)} repeats the name "{given}", so it is called "{unique}".', unique
                )
            )
        taken.add(unique.casefold())
        if not name and rows:
            notes.append(
                Note(
                    f"No header stands over {cells_named(layout.rows[grid.filled[layout.rows, place]], place)}; "
                    "check that no row has slipped sideways.",
                    unique,
                    True,
                )
            )
        header = header if unique == lower[c][0] else f"{unique} ({unit})" if unit else unique
        found.append(Heading(unique, unit, header, place, bool(name) or not rows))
    return found, notes


def check_upright(grid: Grid, layout: Layout, named: list[Heading]) -> None:
    """Refuses a table whose first column reads as a header should, while its header does not."""
    if len(named) < 4 or not 2 <= len(layout.rows) <= MOST_COLUMNS:
        return
    firsts = [
        [tidy(cell_text(c)) for c in row]
        for row in grid.cells[np.ix_(layout.rows, np.array(layout.columns[:2]))]
    ]
    down = [
        (name, unit or unit_in(beside) or "")
        for first, beside in firsts
        for name, unit in [split_unit(first)]
    ]

    def measured(names: list[tuple[str, str]]) -> list[str]:
        keys = ((name, vocabulary.recognise(name, unit), unit) for name, unit in names)
        return [name for name, key, unit in keys if vocabulary.is_measure(key) or units.is_unit(unit)]

    found, across = measured(down), measured([(h.name, h.unit) for h in named[1:]])
    # "Ring 1 m", "Ring 2 m" are names of samples, and a list of results repeats its names.
    varied = len({shape(name) for name in found}) >= max(2, len(down) / 2)
    if varied and len(across) < len(named) / 4:
        raise UserError(
            f"The table is transposed: {wording.listing(map(quoted, found), 3)} run down column "
            f"{letters(layout.columns[0])}, and each sample must be a row; in Excel, copy the table and use "
            "Paste Special, Transpose (or give the range, to read it as it stands)."
        )


def _texts(grid: Grid, layout: Layout) -> list[list[str]]:
    """The header's cells, with each merged one repeated across its columns."""
    top, bottom = layout.block.top, layout.block.top + layout.header_rows
    cells = grid.cells[top:bottom].copy()
    for block in grid.merged:
        if top <= block.top < bottom and block.left < cells.shape[1]:
            cells[block.top - top, block.left : block.right] = cells[block.top - top, block.left]
    rows = [[tidy(cell_text(cell))[:_LONGEST] for cell in row[list(layout.columns)]] for row in cells]
    # Saved as CSV, a merged cell keeps its text in the first column only, above the names that it heads.
    for row, below in pairwise(rows):
        for c in range(1, len(row)) if not grid.merged and sum(map(bool, row)) > len(row) / 2 else ():
            if not row[c] and below[c] and below[c - 1] and unit_in(below[c]) is None:
                row[c] = row[c - 1]
    return [row for row in rows if any(row)]


def _without_bands(read: list[tuple[str, str]], rows: list[list[str]]) -> list[tuple[str, str]]:
    """Below a "Strength" that spans both, "UCS" and "BTS" need no more of a name."""
    if len(rows) < 2:
        return read
    own = [split_unit(text)[0] for text in rows[1]]
    return [
        (short, unit)
        if rows[0].count(band) > 1
        and name == f"{band} {short}"
        and own.count(short) == 1
        and vocabulary.is_measure(vocabulary.recognise(short, unit))
        and not vocabulary.recognise(name, unit)
        else (name, unit)
        for (name, unit), band, short in zip(read, rows[0], own, strict=True)
    ]


def _names_most(row: list[str]) -> bool:
    return len(set(row) - {""}) > 0.7 * len(row)


def _names_all(row: list[str]) -> bool:
    """Whether a row needs nothing from above: its names are all there, all different, and mostly known."""
    names = [split_unit(text) for text in row if text and unit_in(text) is None]
    known = sum(bool(vocabulary.recognise(*name)) for name in names)
    return len(set(names)) == len(row) and known >= max(2, len(row) / 2)


def _holds_units(row: list[str]) -> bool:
    filled = [text for text in row if text]
    return sum(unit_in(text) is not None for text in filled) > 0.6 * len(filled)


def _band_over(row: list[str], column: int) -> str:
    return next((text for text in row[column::-1] if text), "")


def _is_merged(grid: Grid, layout: Layout, rows: int, place: int) -> bool:
    top = layout.block.top
    return any(top <= b.top < top + rows and b.left <= place < b.right for b in grid.merged)


def _read(parts: list[tuple[str, bool]]) -> tuple[str, str]:
    """The name and unit of one column's cells, each with whether its row holds units."""
    names: list[str] = []
    unit = ""
    for text, among_units in parts:
        if not text or (text.casefold() in ("unit", "units") and among_units):
            continue
        stated = unit_in(text) if names or among_units else None
        if stated is not None or (among_units and names and len(text) < 16 and text[0] in "(["):
            unit = (text.strip("()[] ") if stated is None else stated) or unit
            continue
        name, own = split_unit(text)
        # Greek letters typed as mathematical symbols have no glyph in most fonts.
        name = "".join(unicodedata.normalize("NFKC", s) if ord(s) > 0xFFFF else s for s in name)
        unit = own or unit
        if name not in names:
            names.append(name)
    return " ".join(names), unit
