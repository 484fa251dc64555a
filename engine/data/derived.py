"""Columns calculated from other columns.

A formula is stored with each column's unit and with other derived columns written out, so it means the
same after a unit is converted, and in any other table that has the measurements.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from engine import wording
from engine.data import expression, matching, roles, units, vocabulary
from engine.data.table import Column, Role, Table
from engine.errors import UserError


@dataclass(frozen=True)
class Offer:
    name: str
    description: str
    formula: str
    unit: str = ""


def define(table: Table, name: str, formula: str, unit: str = "") -> Column:
    """A new column from a formula as the user typed it."""
    parsed = expression.parse(formula)
    used = {word: _column(table, word) for word in parsed.names}
    if not used:
        raise UserError("The formula must use at least one column.")
    for column in used.values():
        if column.has_levels:
            raise UserError(f'"{column.name}" holds words, so it cannot be used in a formula.')
    name = " ".join(name.split())
    if not name:
        raise UserError("Give the new column a name.")
    if any(matching.spelling(c.name) == matching.spelling(name) for c in table.columns):
        raise UserError(f'There is already a column "{name}"; choose another name.')
    written = {w: f"({c.formula})" if c.formula else expression.reference(c.label) for w, c in used.items()}
    stored = expression.parse(parsed.text(written)).text()
    # What is calculated from a machine reading is itself known only after boring.
    machine = any(Role.MACHINE in (c.role, roles.input_role(c)) for c in used.values())
    return Column(
        name,
        matching.calculate(table, stored),
        unit=unit.strip(),
        role=Role.MACHINE if machine else Role.GROUND,
        quantity=vocabulary.recognise(name, unit.strip()),
        formula=stored,
    )


def ingredients(table: Table, column: Column) -> list[str]:
    """The names of the columns that a derived column is calculated from."""
    labels = expression.parse(column.formula).names if column.formula else ()
    return [matching.operand(table, label).name for label in labels]


def recomputed(table: Table) -> Table:
    """The table with its derived columns brought up to date."""
    columns = (
        replace(c, values=matching.calculate(table, c.formula)) if c.formula else c for c in table.columns
    )
    return replace(table, columns=tuple(columns))


def offers(table: Table) -> list[Offer]:
    """The field's usual indices that this table has the measurements for, and does not yet hold."""
    have = {c.quantity: c for c in reversed(table.columns) if c.quantity and not c.has_levels}

    def term(quantity: str, unit: str) -> str:
        """The column in `unit`. One that states no unit is taken to be in it."""
        column = have[quantity]
        asked = unit if column.unit and column.unit != unit else ""
        return expression.reference(wording.labelled(column.name, asked))

    found = []
    if {"ucs", "bts"} <= have.keys():
        formula = f"{term('ucs', have['ucs'].unit)} / {term('bts', have['ucs'].unit)}"
        found.append(Offer("BI", "Brittleness index", formula))
    if {"d10", "d60"} <= have.keys():
        unit = have["d10"].unit
        d10, d60 = term("d10", unit), term("d60", unit)
        found.append(Offer("Cu", "Coefficient of uniformity", f"{d60} / {d10}"))
        if "d30" in have:
            found.append(Offer("Cc", "Coefficient of curvature", f"{term('d30', unit)}^2 / ({d10} * {d60})"))
    thrust = have.get("thrust-per-cutter") or have.get("thrust")
    rate = next((q for q in ("penetration-rate", "advance-rate") if q in have and have[q].unit), None)
    if thrust and ("penetration" in have or (rate and "rpm" in have)):
        if rate and "penetration" not in have:
            penetration = f"({term(rate, 'mm/min')} / {term('rpm', 'rpm')})"
        else:
            penetration = term("penetration", "mm/rev")
        formula = f"{expression.reference(thrust.name)} / {penetration}"
        found.append(
            Offer("FPI", "Field penetration index", formula, thrust.unit and f"{thrust.unit}·rev/mm")
        )
    held = {matching.spelling(c.name) for c in table.columns}
    return [o for o in found if matching.spelling(o.name) not in held and _converts(table, o.formula)]


def _converts(table: Table, formula: str) -> bool:
    """Whether each column that the formula names can be had in the unit that it asks for."""
    for label in expression.parse(formula).names:
        wanted = matching.operand(table, label)
        column = table.column(wanted.name)
        # The common units need no trial, which would load Pint.
        if units.rough_factor(column.unit, wanted.unit) is None:
            try:
                matching.conform(table, column, wanted)
            except UserError:
                return False
    return True


def _column(table: Table, word: str) -> Column:
    """The column that a formula names. `[BTS (MPa)]` asks for BTS in MPa, whatever unit it is kept in."""
    wanted = matching.operand(table, word)
    column = next((c for c in table.columns if c.name == wanted.name), None) or table.column(word)
    return replace(column, unit=wanted.unit) if wanted.unit and column.name == wanted.name else column
