"""The ranges in a profile, written as "UCS min" and "UCS max" columns or as "80-120" in one cell."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine import wording
from engine.arrays import Vector
from engine.data import matching, vocabulary
from engine.data.table import Column, Kind, Table
from engine.errors import UserError
from engine.tunnel.ranges import UnclearComma, parse_range

_BOUNDS = {"min": 0, "minimum": 0, "low": 0, "likely": 1, "mode": 1, "max": 2, "maximum": 2, "high": 2}
_WORD = "|".join(_BOUNDS)
_SPELLINGS = (
    re.compile(rf"(?P<stem>.+?)[\s_,:(-]+(?:most[\s_])?(?P<bound>{_WORD})\.?\)?", re.I),
    re.compile(rf"(?:most[\s_])?(?P<bound>{_WORD})[\s_.:]+(?P<stem>.+)", re.I),
)


def at_bounds(table: Table, wanted: Sequence[Column]) -> list[Table]:
    """The table three times over: with every range at its least, its likely value and its greatest."""
    taken = {matching.spelling(column.name) for column in wanted}
    sets: dict[str, list[Column | None]] = {}
    for column in table.columns:
        named = next(filter(None, (pattern.fullmatch(column.name) for pattern in _SPELLINGS)), None)
        bound = 1
        if named and not column.has_levels and matching.spelling(column.name) not in taken:
            # "UCS (MPa) min" keeps its unit in the middle.
            stem = matching.operand(replace(table, columns=()), named["stem"])
            unit = column.unit or stem.unit
            quantity = vocabulary.recognise(stem.name, unit)
            column = replace(column, name=stem.name, unit=unit, header="", quantity=quantity, formula="")
            bound = _BOUNDS[named["bound"].lower()]
        own = sets.setdefault(matching.spelling(column.name), [None, None, None])
        if own[bound]:
            own = sets.setdefault(f"{len(sets)} {column.name}", [None, None, None])
        own[bound] = column
    leading = [next(filter(None, (own[1], own[0], own[2]))) for own in sets.values()]
    found = matching.counterparts(replace(table, columns=tuple(leading)), wanted)
    numeric = {column for column, like in zip(found, wanted, strict=True) if not like.has_levels}
    # Columns that no input is made from are left as they are, whatever they hold.
    formulas = " ".join(column.formula for column in wanted)
    triples = [
        _triple(table, lead, own) if lead in numeric or lead.name in formulas else (lead, lead, lead)
        for lead, own in zip(leading, sets.values(), strict=True)
    ]
    return [replace(table, columns=columns) for columns in zip(*triples, strict=True)]


def _triple(table: Table, lead: Column, own: Sequence[Column | None]) -> tuple[Column, ...]:
    if lead.has_levels:
        mark = table.settings.for_column(lead.header).decimal_mark or table.settings.decimal_mark
        try:
            ranges = [parse_range(level, mark) for level in lead.levels]
        except UnclearComma as error:
            raise UserError(f"{lead.name} in the profile: {error}") from None
        except UserError:
            return lead, lead, lead  # words, such as grades: matching reads them, or names the cell
        by_level = np.array([*((r.low, r.likely, r.high) for r in ranges), [np.nan] * 3])
        values = by_level[lead.codes].T
        return tuple(replace(lead, values=bound, kind=Kind.NUMBER, levels=()) for bound in values)
    lead = replace(lead, unit=lead.unit or next((c.unit for c in own if c and c.unit), ""))
    low, likely, high = (
        matching.conform(table, column, lead).values if column else np.full(len(table), np.nan)
        for column in own
    )
    likely = np.where(np.isnan(likely), (np.fmin(low, high) + np.fmax(low, high)) / 2, likely)
    if (wrong := (low > likely) | (high < likely)).any():
        raise UserError(
            f"{lead.name} must rise from min through likely to max, but does not in {wording.rows(table.rows[wrong])}."
        )
    bounds: tuple[Vector, ...] = (np.fmin(low, likely), likely, np.fmax(high, likely))
    return tuple(replace(lead, values=bound) for bound in bounds)
