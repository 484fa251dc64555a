"""AGS4, the exchange format of ground investigations: quoted CSV in groups, each with headings and units."""

from __future__ import annotations

import csv
import io
import math
import re
from collections import defaultdict
from dataclasses import dataclass, field

from engine import wording
from engine.data.import_settings import ImportSettings
from engine.data.reading.grid import Grid, cells_of, check_size
from engine.data.reading.workbook import chosen
from engine.data.table import Note
from engine.errors import UserError

# Specimens for different tests are cut from one length of core, so their depths differ a little.
JOIN_METRES = 0.5
_LAB_GROUPS = ("RUCS", "RPLT", "RDEN", "CORE", "TRIT", "LLPL", "LNMC", "ISPT")
_ABOUT_THE_FILE = ("PROJ", "ABBR", "DICT", "TRAN", "TYPE", "UNIT", "FILE")
_KEYS = re.compile(r"LOCA_ID|SAMP_.*|SPEC_(REF|DPTH)")
_TEXT_TYPES = ("ID", "PA", "PT", "PU", "RL", "YN")


@dataclass
class _Group:
    name: str
    headings: list[str] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)

    @property
    def depths(self) -> list[str]:
        """The headings that may give a row's depth, the most exact first."""
        own = (f"{self.name}_{end}" for end in ("TOP", "DPTH", "FROM"))
        return [name for name in ("SPEC_DPTH", "SAMP_TOP", *own) if name in self.headings]

    def places(self) -> list[tuple[str, float, float]]:
        """Each row's location, top and base. A specimen has no base, and is given its top."""
        found = []
        for row in self.rows:
            cells = dict(zip(self.headings, row, strict=True))
            top = next(
                (depth for name in self.depths if not math.isnan(depth := _number(cells[name]))), math.nan
            )
            base = _number(cells.get(f"{self.name}_BASE") or cells.get(f"{self.name}_TO", ""))
            found.append((cells["LOCA_ID"], top, base if base > top else top))
        return found


def is_ags(text: str) -> bool:
    start = text[:200].lstrip("\ufeff \r\n")
    if re.match(r'"\*\*\w+"', start):
        raise UserError(
            "This is an AGS3 file, and only AGS4 can be read; ask its author for AGS4, or convert it."
        )
    return bool(re.match(r'"GROUP","[A-Z0-9]{4}",*\s+"HEADING"', start))


def read_ags(text: str, settings: ImportSettings) -> Grid:
    groups = _groups(text)
    names = [name for name, group in groups.items() if group.rows]
    if not names:
        raise UserError("The AGS4 file has no group with data.")
    notes = []
    if settings.sheet:
        group = groups[chosen(settings.sheet, names, "group")]
    else:
        largest = max(names, key=lambda name: (name not in _ABOUT_THE_FILE, len(groups[name].rows)))
        group = groups[next((name for name in _LAB_GROUPS if name in names), largest)]
        notes.append(Note(f"Group {group.name} was read; the file has {wording.listing(names, 60)}."))
    placed = [name for name in names if "LOCA_ID" in groups[name].headings and groups[name].depths]
    joinable = [name for name in placed if name != group.name and group.name in placed]
    places = group.places() if joinable else []
    for name in dict.fromkeys(chosen(name, names, "group") for name in settings.joined_groups):
        if name not in joinable:
            raise UserError(
                f"Group {name} cannot be joined to {group.name}: they must be two groups with locations and depths."
            )
        notes.append(_join(group, places, groups[name]))
    # The format lists every heading of a group, used or not.
    used = [n for n in range(len(group.headings)) if any(row[n] for row in group.rows)]
    if unused := [heading for n, heading in enumerate(group.headings) if n not in used]:
        notes.append(Note(f"Headings with no data were left out: {wording.listing(unused, 30)}."))
    units = [f"[{unit}]" if unit else "" for unit in group.units]
    return Grid(
        cells_of([[row[n] for n in used] for row in (group.headings, units, *group.rows)]),
        sheet=group.name,
        sheets=tuple(names),
        notes=tuple(notes),
        header_rows=2,
        text_columns=frozenset(place for place, n in enumerate(used) if group.types[n] in _TEXT_TYPES),
        joinable=tuple(joinable),
    )


def _groups(text: str) -> dict[str, _Group]:
    check_size(text.count("\n") // 2, 1)
    groups: dict[str, _Group] = {}
    group = _Group("")
    reader = csv.reader(io.StringIO(text.lstrip("\ufeff"), newline=None))
    try:
        for kind, *cells in (row for row in reader if "".join(row).strip()):
            if kind == "GROUP" and cells and cells[0] not in groups:
                group = groups[cells[0]] = _Group(cells[0])
            elif kind == "HEADING" and not group.rows:
                group.headings, group.units, group.types = cells, [""] * len(cells), [""] * len(cells)
            elif kind not in ("UNIT", "TYPE", "DATA") or len(cells) != len(group.headings):
                raise csv.Error
            elif kind == "DATA":
                group.rows.append(cells)

            else:
                (group.units if kind == "UNIT" else group.types)[:] = cells
    except csv.Error:
        raise UserError(
            f"The AGS4 file is damaged: line {reader.line_num} does not fit group {group.name}."
        ) from None
    return groups


def _join(group: _Group, places: list[tuple[str, float, float]], other: _Group) -> Note:
    """Adds the other group's results to each row: those of the interval around it, or of the nearest specimens."""
    by_location = defaultdict(list)
    for (location, top, base), row in zip(other.places(), other.rows, strict=True):
        if not math.isnan(top):
            by_location[location].append((top, base, row))
    taken = [n for n, heading in enumerate(other.headings) if not _KEYS.fullmatch(heading)]
    matched = 0
    for place, row in zip(places, group.rows, strict=True):
        rows = _matches(place[1], place[2], by_location[place[0]])
        matched += bool(rows)
        row += [_pooled([found[n] for found in rows], other.types[n]) for n in taken]
    headings = [other.headings[n] for n in taken]
    group.headings += [f"{other.name}_{name}" if name in group.headings else name for name in headings]
    group.units += [other.units[n] for n in taken]
    group.types += [other.types[n] for n in taken]
    return Note(
        f"Group {other.name} was joined by location and depth: {matched:,} of {wording.count(len(places), 'row')} "
        f"matched, within an interval or {JOIN_METRES} m of a specimen. Several results at one place were averaged.",
        warning=not matched,
    )


def _matches(top: float, base: float, candidates: list[tuple[float, float, list[str]]]) -> list[list[str]]:
    middle = (top + base) / 2
    if around := [row for start, end, row in candidates if start <= middle < end]:
        return around
    specimens = [(depth, row) for depth, end, row in candidates if depth == end]
    if base > top:
        return [row for depth, row in specimens if top <= depth < base]
    gaps = [round(abs(depth - top), 6) for depth, _ in specimens]
    nearest = min(gaps, default=math.inf)
    return [row for gap, (_, row) in zip(gaps, specimens, strict=True) if gap == nearest <= JOIN_METRES]


def _pooled(cells: list[str], kind: str) -> str:
    cells = [cell for cell in cells if cell]
    numbers = [_number(cell) for cell in cells]
    if len(cells) > 1 and kind not in _TEXT_TYPES and not any(map(math.isnan, numbers)):
        return f"{sum(numbers) / len(numbers):.10g}"
    return " + ".join(sorted(set(cells)))


def _number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan
