"""The grid's filter: words to look for and conditions on columns, joined by "and"."""

from __future__ import annotations

import re

import numpy as np

from engine.arrays import Mask
from engine.data import edits, expression
from engine.data.matching import spelling
from engine.data.table import Column, Kind, Table
from engine.errors import UserError

_CONDITION = re.compile(r"(.+?)(<=|>=|<>|!=|==|[=<>≤≥])(.*)")


def rows_matching(table: Table, text: str) -> Mask:
    """The rows that meet `granite and UCS > 100`."""
    rows = np.ones(len(table), bool)
    for clause in filter(None, re.split(r" and ", " ".join(text.split()), flags=re.IGNORECASE)):
        if condition := _CONDITION.fullmatch(clause):
            name, sign, value = (part.strip() for part in condition.groups())
            rows &= _compared(table.column(name), sign, value)
        else:
            rows &= np.any([_holding(column, clause) for column in table.columns], axis=0)
    return rows


def _compared(column: Column, sign: str, text: str) -> Mask:
    equal, unequal = sign in ("=", "=="), sign in ("<>", "!=")
    if spelling(text) in ("", "blank"):
        return np.isnan(column.values) if equal else ~np.isnan(column.values)
    typed = edits.read_cell(column, text)
    if (
        column.has_levels
        and not (equal or unequal)
        and not (column.ordered and typed.levels == column.levels)
    ):
        raise UserError(f'"{column.name}" holds words, so compare it with = or <>.')
    value = typed.values[0]
    values = np.where(_equal(column, value), value, column.values)
    return expression.parse(f"a {sign} b").evaluate({"a": values, "b": value}) == 1


def _equal(column: Column, value: float) -> Mask:
    """To the ten figures that a cell's editor shows."""
    return (column.values >= value - 1e-9 * abs(value)) & (column.values <= value + 1e-9 * abs(value))


def _holding(column: Column, word: str) -> Mask:
    if column.has_levels:
        folded = word.casefold()
        hits = np.array([*(folded in level.casefold() for level in column.levels), False])
        return hits[column.codes]
    try:
        value = edits.read_cell(column, word).values[0]
    except UserError:
        return np.zeros(len(column.values), bool)
    if column.kind is Kind.DATE:
        return np.floor(column.values) == np.floor(value)
    return _equal(column, value)
