"""What is wrong with a table as material to learn from. Columns are set aside with a reason; rows never are.

A column that is an input although it has a reason was put back by the user, and is left alone.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from engine import wording
from engine.arrays import Indices, Vector
from engine.data import giveaways, repeats, roles, statistics
from engine.data.table import Column, Kind, Note, Role, Table, require_target

NOTE_PREFIX = "Screening: "
MATERIAL = "Material"

_EMPTY = "It is blank in every row."
_CONSTANT = "It is constant: every row has the same value."
_SERIAL = "It is a serial number, which says nothing about new ground."
_GIVES_AWAY = "It gives away "
_SAME_MATERIAL = "Rows that differ only in "
_NUMBERING = re.compile(
    r"(?<![^\W_])(no|nr|n[°º]|№|ref|numer|nummer|číslo)(?![^\W_]|\.? ?(of|de)\b)", re.IGNORECASE
)


class Topic(StrEnum):
    GIVE_AWAY = "Gives the target away"
    SERIAL = "Serial number"
    CONSTANT = "Constant"
    MATERIAL = "Repeated material"
    DUPLICATES = "Duplicate rows"
    OUTLIERS = "Outliers"


@dataclass(frozen=True, eq=False)
class Finding:
    topic: Topic
    message: str
    column: str = ""
    positions: Indices = field(default_factory=lambda: np.zeros(0, np.int64))  # of the rows concerned


def screen(table: Table) -> Table:
    """Set aside constant columns and serial numbers, and bring the screening notes up to date."""
    return with_notes(replace(table, columns=tuple(_screened(table, column) for column in table.columns)))


def with_target(table: Table, name: str) -> Table:
    """Make `name` the target, set aside the inputs that give it away, and restore those of the last one."""
    target = require_target(table.column(name))
    verdict = f"{_GIVES_AWAY}{target.name}: "
    columns = []
    for column in table.columns:
        if column is target:
            column = replace(column, role=Role.TARGET, reason="")
        elif column.role is Role.TARGET:
            column = _screened(table, _as_input(table, column))
        elif column.reason.startswith(_GIVES_AWAY):
            if column.role is Role.IGNORE:
                column = _as_input(table, column)
            elif not column.reason.startswith(verdict):
                column = replace(column, reason="")
        columns.append(column)
    table = replace(table, columns=tuple(columns))
    candidates = [c for c in columns if c.is_input and not c.reason]
    for culprit, why in giveaways.find(table, table.column(target.name), candidates).items():
        table = table.with_column(replace(table.column(culprit), role=Role.IGNORE, reason=f"{verdict}{why}."))
    return with_notes(_with_materials(table))


def rescreen(table: Table) -> Table:
    """Screen a table whose columns or rows have changed, against the target that it has."""
    table = replace(table, columns=tuple(_screened(table, column) for column in table.columns))
    target = table.first(Role.TARGET)
    return with_target(table, target.name) if target else with_notes(table)


def with_notes(table: Table) -> Table:
    """The table with today's findings among its notes, for the command line and the report."""
    found = [Note(NOTE_PREFIX + f.message, f.column, f.topic is Topic.GIVE_AWAY) for f in findings(table)]
    return replace(table, notes=(*import_notes(table), *found))


def import_notes(table: Table) -> list[Note]:
    """The notes that do not come from screening."""
    return [note for note in table.notes if not note.message.startswith(NOTE_PREFIX)]


def findings(table: Table) -> list[Finding]:
    """Everything that screening has to say, the gravest first. Excluded rows are not looked at."""
    found = [finding for column in table.columns if (finding := _column_finding(column))]
    included = ~table.excluded
    compared = [c for c in table.columns if c.reason != _SERIAL and c.quantity != "identifier"]
    if len(copies := repeats.duplicates(compared, included)):
        where = wording.rows(table.rows[copies])
        message = f"{wording.count(len(copies), 'row')} the same as an earlier one ({where})."
        found.append(Finding(Topic.DUPLICATES, message, positions=copies))
    for column in table.columns:
        if column.kind is Kind.NUMBER and (column.is_input or column.role is Role.TARGET):
            low, high = statistics.fences(column.values[included])
            rows = np.flatnonzero(included & statistics.outside(column.values, (low, high)))
            # With no spread between the quartiles, a box plot would call every other value an outlier.
            if high > low and len(rows):
                limits = f"{wording.number(low)} to {wording.quantity(high, column.unit)}"
                message = (
                    f'"{column.name}" has {wording.count(len(rows), "value")} outside the box-plot limits '
                    f"of {limits} ({wording.rows(table.rows[rows])}), flagged but kept."
                )
                found.append(Finding(Topic.OUTLIERS, message, column.name, rows))
    return sorted(found, key=lambda finding: list(Topic).index(finding.topic))


def is_material(column: Column) -> bool:
    """Whether screening added this column."""
    return column.reason.startswith(_SAME_MATERIAL)


def _column_finding(column: Column) -> Finding | None:
    if is_material(column):
        use = (
            "keeps them in one fold"
            if column.role is Role.GROUP
            else "can be the group that keeps them together"
        )
        return Finding(
            Topic.MATERIAL, f'{column.reason} The added column "{column.name}" {use}.', column.name
        )
    topics = {_EMPTY: Topic.CONSTANT, _CONSTANT: Topic.CONSTANT, _SERIAL: Topic.SERIAL}
    topic = Topic.GIVE_AWAY if column.reason.startswith(_GIVES_AWAY) else topics.get(column.reason)
    if column.quantity == "identifier" and column.kind is Kind.NUMBER and column.reason:
        topic = topic or Topic.SERIAL
    if topic is None or not (column.is_input or column.role is Role.IGNORE):
        return None
    state = "was put back as an input" if column.is_input else "is left out"
    return Finding(topic, f'"{column.name}" {state}. {column.reason}', column.name)


def _as_input(table: Table, column: Column) -> Column:
    """An unrecognised column is the machine's if the table's other unrecognised ones all are."""
    unknown = {c.role for c in table.columns if c.is_input and not c.quantity}
    machine = not column.quantity and unknown == {Role.MACHINE}
    return replace(column, role=Role.MACHINE if machine else roles.input_role(column), reason="")


def _screened(table: Table, column: Column) -> Column:
    if column.role is Role.IGNORE and column.reason in (_EMPTY, _CONSTANT) and column.kind is not Kind.TEXT:
        column = _as_input(table, column)  # an edit or an appended log may have given it values
    if column.reason or not column.is_input:
        return column
    values = column.known
    if not len(values) or (not np.ptp(values) and len(column.values) > 1):
        return replace(column, role=Role.IGNORE, reason=_CONSTANT if len(values) else _EMPTY)
    return replace(column, role=Role.IGNORE, reason=_SERIAL) if _is_serial(column, values) else column


def _is_serial(column: Column, values: Vector) -> bool:
    if column.kind is not Kind.NUMBER or column.unit or column.quantity or len(values) < 8:
        return False
    steps = np.diff(values)
    # Large numbers that creep upwards are certificates, or dates that have lost their format.
    if (steps >= 0).all() and values[0] > max(20_000, 20 * np.ptp(values)):
        return True
    if (values != np.round(values)).any():
        return False
    distinct = len(np.unique(values))
    if _NUMBERING.search(column.name) and (
        distinct > 0.95 * len(values) or (distinct > 8 and (steps >= 0).all())
    ):
        return True
    counts_on = max(np.mean(steps == 1), np.mean(steps == -1)) >= 0.8
    # A table sorted by something else, or with some rows deleted, still uses each number once.
    dense = len(values) >= 20 and np.ptp(values) < 1.25 * len(values)
    return bool(counts_on or (dense and distinct == len(values)))


def _with_materials(table: Table) -> Table:
    earlier = next((c for c in table.columns if is_material(c)), None)
    if earlier and earlier.role is not Role.GROUP:
        return table  # the user has declined it
    table = replace(table, columns=tuple(c for c in table.columns if c is not earlier))
    if (
        table.with_role(Role.GROUP)
        or table.with_role(Role.CHAINAGE)
        or not (found := repeats.materials(table))
    ):
        return table
    codes, load = found
    count = int(codes.max()) + 1
    reason = f"{_SAME_MATERIAL}{load.name} look like one material tested several times: there are {count:,}."
    levels = tuple(f"M{number + 1}" for number in range(count))
    name = wording.unused_name(MATERIAL, (c.name for c in table.columns))
    return table.with_column(
        Column(name, codes, Kind.CATEGORY, role=Role.GROUP, levels=levels, reason=reason)
    )
