"""Makes one table of two: more rows, or more columns by a key or by position."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine import wording
from engine.arrays import numbered
from engine.data import derived, matching, pairing, repeats, roles, screening, statistics
from engine.data.table import Column, Kind, Note, Role, Table
from engine.errors import UserError

_LAYOUT_ROLES = (Role.CHAINAGE, Role.GROUP)
_LATE = "The earlier rows do not have it."


@dataclass(frozen=True, eq=False)
class Combined:
    table: Table
    summary: str  # also the last line of the table's history


def append(table: Table, other: Table, skip_repeats: bool = False) -> Combined:
    """The rows of `other` below those of `table`, with columns matched and units converted."""
    measured = [c for c in table.columns if not c.formula and not screening.is_material(c)]
    pairs = {
        c: found for c, found in zip(measured, matching.counterparts(other, measured), strict=True) if found
    }
    if not pairs:
        raise UserError(f"{_name(other)} has none of this table's columns, so its rows cannot be appended.")
    blanks = np.full(len(other), np.nan)
    columns = []
    for column in table.columns:
        if column in pairs and column.missing == len(table) and (found := pairs[column]).missing < len(other):
            # A column that was blank until now takes its kind from the new rows.
            column = replace(found, name=column.name, values=column.values, formula="")
            columns.append(
                replace(
                    column,
                    values=np.concatenate([column.values, found.values]),
                    role=Role.IGNORE,
                    reason=_LATE,
                )
            )
            continue
        below = (
            matching.conform(other, pairs[column], column)
            if column in pairs
            else replace(column, values=blanks)
        )
        columns.append(matching.graded(replace(below, values=np.concatenate([column.values, below.values]))))
    known = {matching.spelling(c.name) for c in table.columns if c not in measured}
    new = [c for c in _own(other) if c not in pairs.values() and matching.spelling(c.name) not in known]
    for column in _renamed(table, new):
        values = np.concatenate([np.full(len(table), np.nan), column.values])
        columns.append(replace(column, values=values, role=Role.IGNORE, reason=_LATE))

    keep = np.ones(len(table) + len(other), bool)
    shared = [c for c, before in zip(columns, table.columns, strict=False) if before in pairs]
    seen = repeats.first_rows(shared)[len(table) :] < len(table)
    if skip_repeats:
        keep[len(table) :] = ~seen
    offset = int(table.rows.max() + 1 - other.rows.min())
    added = int(keep.sum()) - len(table)
    sentences = [
        f"Appended {wording.count(added, 'row')} of {_name(other)}, with {len(pairs)} of {len(measured)} "
        f"columns matched; its row {other.rows.min()} is row {other.rows.min() + offset} here."
    ]
    if seen.any():
        fate = "and not added again" if skip_repeats else "and added again"
        sentences.append(f"Already in the table, {fate}: {wording.count(int(seen.sum()), 'row')}.")
    changed = (f"{b.label} as {a.label}" for a, b in pairs.items() if a.label != b.label)
    sentences += _listed("Read", changed)
    sentences += _listed("Blank in the new rows", (c.name for c in measured if c not in pairs))
    sentences += _listed("Blank in the earlier rows, so not used", (c.name for c in new))
    combined = replace(
        table,
        columns=tuple(c.take(keep) for c in columns),
        rows=np.concatenate([table.rows, other.rows + offset])[keep],
        excluded=np.concatenate([table.excluded, other.excluded])[keep],
    )
    return _finished(combined, other, sentences)


def join(table: Table, other: Table, key: str, other_key: str, average: bool = False) -> Combined:
    """Give each row the columns of the rows of `other` that have its key, averaged where there are several.

    With `average`, the table's own rows are first averaged to one for each key.
    """
    own, theirs = table.column(key), other.column(other_key)
    sentences = []
    if average:
        usable = ~table.excluded & ~np.isnan(own.values)
        if not usable.any():
            raise UserError(f'No row has a value of "{own.name}" to average by.')
        codes, first = numbered(own.values[usable])
        sentences.append(
            f"Averaged {wording.count(len(codes), 'row')} to {len(first):,}, one for each {own.name}."
        )
        if not usable.all():
            sentences.append(
                f"Left out as excluded or with no {own.name}: {wording.count(int((~usable).sum()), 'row')}."
            )
        columns = (
            c.take(usable).take(first) if c is own else pairing.averaged(c.take(usable), codes, len(first))
            for c in table.columns
        )
        table = replace(
            table, columns=tuple(columns), rows=table.rows[usable][first], excluded=np.zeros(len(first), bool)
        )
        own = table.column(own.name)
    ours, others = pairing.common_codes(table, own, other, theirs)
    usable = ~other.excluded & (others >= 0)
    count = int(max(ours.max(), others.max())) + 2  # the last, which −1 picks, stays blank
    sizes = np.bincount(others[usable], minlength=count)
    matched = int((sizes[ours] > 0).sum())
    if not matched:
        raise UserError(
            f'No value of "{own.name}" is found in "{theirs.name}" of {_name(other)}; check the keys.'
        )
    brought = [
        pairing.averaged(c.take(usable), others[usable], count).take(ours)
        for c in _own(other)
        if c is not theirs
    ]
    sentences.append(
        f"Joined {_name(other)} by {own.name} = {theirs.name}: "
        f"{matched:,} of {wording.count(len(table), 'row')} matched."
    )
    if sizes.max() > 1:
        sentences.append(f"Its rows were averaged for each {theirs.name}.")
    if unused := len(other) - int(sizes[np.unique(ours)].sum()):
        sentences.append(f"Not used: {unused:,} of its {wording.count(len(other), 'row')}.")
    # Rows that share a key share the joined values, so validation has to keep them together.
    if own.role not in (Role.TARGET, *_LAYOUT_ROLES):
        free = not _has_layout(table)
        if free and not own.has_levels:
            table = table.with_column(replace(own, role=Role.CHAINAGE, reason=""))
            sentences.append(f"{own.name} now gives the position along the drive.")
        elif free and len(np.unique(ours)) < len(ours):
            table = table.with_column(replace(own, role=Role.GROUP, reason=""))
            sentences.append(f"{own.name} is now the group.")
        elif own.is_input and not own.has_levels:
            table = table.with_column(replace(own, role=Role.IGNORE, reason="It is the key of a join."))
    return _widened(table, other, brought, sentences)


def assign(
    table: Table,
    other: Table,
    position: str,
    other_position: str,
    reach: float | None = None,
    other_end: str | None = None,
    within: tuple[str, str] | None = None,
) -> Combined:
    """Give each row the nearest result in `other` by chainage or depth, if one lies within `reach`.

    With `other_end`, the rows of `other` are stretches, and a row takes the one that it lies in. `within`
    names the borehole or drive column of each table. Each column is filled from the rows that have it.
    """
    own = table.column(position)
    if own.has_levels:
        raise UserError(f'A position must be a number, but "{own.name}" holds words.')
    bounds = [other.column(name) for name in (other_position, other_end or other_position)]
    start, end = np.sort([matching.conform(other, column, own).values for column in bounds], axis=0)
    holes, other_holes, keys = np.zeros(len(table), np.int64), np.zeros(len(other), np.int64), [*bounds]
    if within:
        keys.append(other.column(within[1]))
        holes, other_holes = pairing.common_codes(table, table.column(within[0]), other, keys[-1])
    usable = ~other.excluded & ~np.isnan(start + end) & (other_holes >= 0)
    if reach is None:
        reach = 0.0 if other_end else pairing.usual_reach(start[usable], other_holes[usable])
    # Laying the holes end to end, out of each other's reach, lets one search serve them all.
    span = float(np.ptp(statistics.present(np.concatenate([own.values, start, end, [0.0]]))))
    limit = min(reach, span) + 1e-9 * span
    here = np.where(holes >= 0, own.values + holes * (3 * span + 1), np.nan)
    start, end = (bound + other_holes * (3 * span + 1) for bound in (start, end))
    brought, filled = [], np.zeros(len(table), bool)
    for column in (c for c in _own(other) if c not in keys):
        rows = np.flatnonzero(usable & ~np.isnan(column.values))
        starts, codes = np.unique(start[rows], return_inverse=True)
        ends = starts.copy()
        np.maximum.at(ends, codes, end[rows])
        nearest = pairing.nearest(here, starts, ends, limit)
        brought.append(pairing.averaged(column.take(rows), codes, len(starts) + 1).take(nearest))
        filled |= nearest >= 0
    distance = wording.quantity(reach, "days" if own.kind is Kind.DATE else own.unit)
    if brought and not filled.any():
        raise UserError(
            f"No row lies within reach of a result in {_name(other)}; check the positions and the reach."
        )
    rule = "the stretch it lies in" if other_end else "the nearest result"
    sentence = (
        f"Gave each row {rule} from {_name(other)}, by {own.name}{f' within {distance}' if reach else ''}"
        f"{f' and in the same {within[0]}' if within else ''}: "
        f"{filled.sum():,} of {wording.count(len(table), 'row')} matched."
    )
    return _widened(table, other, brought, [sentence])


def _has_layout(table: Table) -> bool:
    return any(column.role in _LAYOUT_ROLES for column in table.columns)


def _name(table: Table) -> str:
    return table.source.label or "the other table"


def _listed(lead: str, items: Iterable[str]) -> list[str]:
    words = wording.listing(items, 12)
    return [f"{lead}: {words}."] if words else []


def _own(other: Table) -> list[Column]:
    return [c for c in other.columns if not screening.is_material(c)]


def _renamed(table: Table, columns: Sequence[Column]) -> list[Column]:
    """Columns from another table as plain values, with names that this one does not use."""
    renamed: list[Column] = []
    for column in columns:
        name = wording.unused_name(
            column.name, (c.name for c in (*table.columns, *renamed)), matching.spelling
        )
        renamed.append(
            replace(column, name=name, header=column.header if name == column.name else "", formula="")
        )
    return renamed


def _widened(table: Table, other: Table, brought: list[Column], sentences: list[str]) -> Combined:
    if not brought:
        raise UserError(f"{_name(other)} has no other columns to bring.")
    for column in _renamed(table, brought):
        if column.role is Role.TARGET:  # only a guess, made when that table stood alone
            column = replace(column, role=roles.input_role(column))
        elif column.role in _LAYOUT_ROLES and _has_layout(table):
            column = replace(column, role=Role.IGNORE, reason="The table already has a chainage or a group.")
        table = table.with_column(column)
    added = _listed("Added", (c.name for c in table.columns[-len(brought) :]))
    return _finished(table, other, sentences + added)


def _finished(table: Table, other: Table, sentences: list[str]) -> Combined:
    summary = " ".join(sentences)
    notes = (Note(f"{_name(other)}: {n.message}", n.column, n.warning) for n in screening.import_notes(other))
    table = replace(
        table,
        source=replace(table.source, simulated=table.source.simulated or other.source.simulated),
        notes=(*table.notes, *notes),
        history=(*table.history, *(f"{_name(other)}: {line}" for line in other.history), summary),
    )
    return Combined(screening.rescreen(derived.recomputed(table)), summary)
