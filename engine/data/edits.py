"""The user's changes to a table. Each gives a new table, with a line in its history for the report."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from engine import wording
from engine.arrays import Indices
from engine.data import derived, expression, matching, screening, units
from engine.data.reading import dates, grid, numbers
from engine.data.table import Column, Kind, Role, Table
from engine.errors import UserError

ROLE_WORDS = {
    Role.TARGET: "the target",
    Role.GROUND: "a ground input",
    Role.MACHINE: "a machine input",
    Role.CHAINAGE: "the chainage",
    Role.GROUP: "the group",
    Role.IGNORE: "unused",
}
LISTED_RUNS = 60


def set_cell(table: Table, name: str, position: int, text: str) -> Table:
    """Correct one cell. Empty text blanks it."""
    column = table.column(name)
    if column.formula:
        raise UserError(f'"{column.name}" is calculated; correct the columns that its formula uses.')
    before = column.text(column.values[position])
    text = " ".join(text.split())
    if text == before:
        return table
    if column.missing == len(table) and not column.levels and numbers.is_number(text):
        column = replace(column, kind=Kind.NUMBER)
    cell = read_cell(column, text)
    values = column.values.copy()
    values[position] = cell.values[0]
    table = derived.recomputed(table.with_column(matching.graded(replace(cell, values=values))))
    old, new = (f'"{word}"' if word else "blank" for word in (before, cell.text(cell.values[0])))
    return _recorded(
        screening.screen(table), f"Changed {column.label} in row {table.rows[position]} from {old} to {new}."
    )


def set_excluded(table: Table, positions: Indices, excluded: bool = True, why: str = "") -> Table:
    """Set rows aside, or bring them back. They stay in the table."""
    mask = table.excluded.copy()
    mask[positions] = excluded
    changed = table.rows[mask != table.excluded]
    if not len(changed):
        return table
    if mask.all():
        raise UserError("That would exclude every row; at least one must stay.")
    action = (
        f"{'Excluded' if excluded else 'Brought back'} {wording.count(len(changed), 'row')} {why}".strip()
    )
    return _recorded(screening.with_notes(replace(table, excluded=mask)), f"{action}: {in_runs(changed)}.")


def set_role(table: Table, name: str, role: Role) -> Table:
    """Change what a column is used for. Putting back an input that was left out overrules screening."""
    column = table.column(name)
    if role is column.role:
        return table
    line = f"Made {column.name} {ROLE_WORDS[role]}."
    if role is Role.TARGET:
        return _recorded(screening.with_target(table, column.name), line)
    if role is Role.CHAINAGE and column.has_levels:
        raise UserError(f'The chainage must be a number or a date, but "{column.name}" holds words.')
    if role in (Role.GROUND, Role.MACHINE) and column.kind in (Kind.DATE, Kind.TEXT):
        if column.kind is Kind.DATE or not 0 < 2 * len(column.levels) <= len(table):
            raise UserError(
                f'"{column.name}" cannot be an input: it holds neither numbers nor repeated categories.'
            )
        column = replace(column, kind=Kind.CATEGORY)
    if role in (Role.CHAINAGE, Role.GROUP):
        for earlier in table.with_role(role):
            table = table.with_column(replace(earlier, role=Role.IGNORE))
    was_input, column = column.is_input, replace(column, role=role)
    if column.is_input and column.reason and not was_input:
        line += f" Screening had left it out. {column.reason}"
    table = table.with_column(column)
    fresh_input = column.is_input and not was_input
    return _recorded(screening.rescreen(table) if fresh_input else screening.with_notes(table), line)


def convert_unit(table: Table, name: str, unit: str) -> Table:
    """Express a column in another unit. Derived columns keep their values."""
    column, unit = _number(table, name), unit.strip()
    if unit == column.unit:
        return table
    if column.formula:
        raise UserError(f'"{column.name}" is calculated; put the conversion in a formula instead.')
    if not column.unit or not unit:
        raise UserError(f'To convert "{column.name}", both its present unit and the new one must be known.')
    converted = replace(column, values=units.convert(column.values, column.unit, unit), unit=unit)
    line = f"Converted {column.name} from {column.unit} to {unit}."
    return _recorded(screening.with_notes(table.with_column(converted)), line)


def set_unit(table: Table, name: str, unit: str) -> Table:
    """Say what unit a column's numbers are really in. The numbers stay as they are."""
    column, unit = _number(table, name), unit.strip()
    if unit == column.unit:
        return table
    renamed = replace(column, unit=unit)
    label = {column.label: expression.reference(renamed.label)}
    table = table.with_column(renamed)
    columns = (
        replace(c, formula=expression.parse(c.formula).text(label)) if c.formula else c for c in table.columns
    )
    table = derived.recomputed(replace(table, columns=tuple(columns)))
    old, new = column.unit or "none", unit or "none"
    line = f"Changed the unit of {column.name} from {old} to {new}, keeping its numbers."
    return _recorded(screening.with_notes(table), line)


def add_derived(table: Table, name: str, formula: str, unit: str = "") -> Table:
    column = derived.define(table, name, formula, unit)
    if column.missing == len(table):
        raise UserError("The formula has no answer in any row.")
    blanks = f", blank in {wording.count(column.missing, 'row')}" if column.missing else ""
    line = f"Added {column.label} = {column.formula}{blanks}."
    return _recorded(screening.rescreen(table.with_column(column)), line)


def remove_derived(table: Table, name: str) -> Table:
    column = table.column(name)
    if not column.formula:
        raise UserError(f'Only a derived column can be removed; make "{column.name}" unused instead.')
    table = replace(table, columns=tuple(c for c in table.columns if c is not column))
    return _recorded(screening.rescreen(table), f"Removed the derived column {column.name}.")


def _recorded(table: Table, line: str) -> Table:
    return replace(table, history=(*table.history, line))


def _number(table: Table, name: str) -> Column:
    column = table.column(name)
    if column.kind is not Kind.NUMBER:
        raise UserError(f'"{column.name}" is a {column.kind} column, and only numbers have units.')
    return column


def in_runs(rows: Indices, most: int = LISTED_RUNS) -> str:
    """'4, 9–12 and 20'."""
    return wording.listing((f"{a}–{b}" if b > a else a for a, b in grid.runs(rows)), most)


def read_cell(column: Column, text: str) -> Column:
    """The column with one value, the typed one, and with its level added if it is new."""
    if not text:
        return replace(column, values=np.array([np.nan]))
    if column.has_levels:
        typed = Column(column.name, np.zeros(1), Kind.CATEGORY, levels=(text,))
        return matching.conform(Table.of(typed), typed, column)
    if column.kind is Kind.DATE:
        readings = {dates.days(text, order) for order in ("dmy", "mdy")} - {None}
        if len(readings) != 1:
            raise UserError(
                f'"{text[:40]}" is not plainly a date; write it as 2025-03-31 or 2025-03-31 14:30.'
            )
        return replace(column, values=np.array(list(readings)))
    reading = numbers.read_number(text)
    value = reading.value(".")
    # Rockcast itself shows 1.234 with a decimal point, so only the comma is in doubt.
    if reading.ambiguous and "," in text:
        raise UserError(
            f'"{text}" could be {reading.point:.10g} or {reading.comma:.10g}; write one of those.'
        )
    if value is None or not np.isfinite(value) or reading.limit:
        raise UserError(f'"{text[:40]}" is not a number, and "{column.name}" holds numbers.')
    values = np.array([value])
    if reading.form is numbers.Form.NUMBER and reading.unit and column.unit:
        values = units.convert(values, reading.unit, column.unit)
    return replace(column, values=values)
