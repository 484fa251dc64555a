"""Finds the columns that a model or a formula needs in another table, in the form that it expects."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from engine import wording
from engine.arrays import Vector
from engine.data import expression, grades, units, vocabulary
from engine.data.table import Column, Kind, Table
from engine.errors import UserError


def match(table: Table, wanted: Sequence[Column]) -> tuple[Column, ...]:
    """Each wanted column with this table's values: in the wanted unit, and coded by the wanted levels.

    A level never seen before is appended. A derived column that the table lacks is calculated.
    """
    found = counterparts(table, wanted)
    if absent := [w.label for w, c in zip(wanted, found, strict=True) if c is None and not w.formula]:
        raise _missing(table, absent)
    return tuple(
        conform(table, column, like) if column else replace(like, values=calculate(table, like.formula))
        for like, column in zip(wanted, found, strict=True)
    )


def counterparts(table: Table, wanted: Sequence[Column]) -> list[Column | None]:
    """The table's column for each wanted one: by name, or failing that as the only one with its meaning."""
    found: list[Column | None] = [None] * len(wanted)
    keys: tuple[Callable[[Column], str], ...] = (
        lambda c: c.label,
        lambda c: c.name,
        lambda c: spelling(c.header),
        lambda c: spelling(c.label),
        lambda c: re.sub(r"[\s_.]", "", spelling(c.name)),
        lambda c: c.quantity,
    )
    for key in keys:
        _pair(table, wanted, found, key)
    return found


def conform(table: Table, column: Column, like: Column) -> Column:
    """`like`, holding the values of the table's `column`."""
    if np.isnan(column.values).all():
        return replace(like, values=column.values)
    if like.has_levels:
        return _recoded(column, like)
    if column.has_levels and like.kind is Kind.NUMBER:
        column = replace(column, values=_numbers(table, column, like), kind=Kind.NUMBER)
    if column.kind is not like.kind:
        raise UserError(f'"{column.name}" should be a {like.kind} column, but it is a {column.kind} column.')
    alike = spelling(column.unit) == spelling(like.unit) and not units.is_unit(like.unit)
    if not column.unit or not like.unit or alike:
        return replace(like, values=column.values)
    try:
        return replace(like, values=units.convert(column.values, column.unit, like.unit))
    except UserError:
        raise UserError(
            f'"{column.name}" is in {column.unit}, which cannot be converted to the {like.unit} needed.'
        ) from None


def graded(column: Column) -> Column:
    """An ordered column with a newly appended grade moved to its place among the others."""
    scale = [_grade(level, column) for level in column.levels] if column.ordered else [None]
    if None in scale:
        return column
    order = np.argsort(np.array(scale), kind="stable")
    codes = np.append(np.argsort(order), np.nan)
    values = codes[column.codes]
    return replace(column, values=values, levels=tuple(column.levels[i] for i in order))


def calculate(table: Table, formula: str) -> Vector:
    """A stored formula on this table's rows. It names columns with their units, which are converted to."""
    parsed = expression.parse(formula)
    wanted = [operand(table, label) for label in parsed.names]
    values = {label: column.values for label, column in zip(parsed.names, match(table, wanted), strict=True)}
    return parsed.evaluate(values) + np.zeros(len(table))


def operand(table: Table, label: str) -> Column:
    """What a stored formula means by "UCS (MPa)": a column without values, to be matched."""
    for column in sorted(table.columns, key=lambda c: (c.label != label, -len(c.name))):
        if label in (column.label, column.name) or (
            label.startswith(f"{column.name} (") and label.endswith(")")
        ):
            kind = Kind.DATE if column.kind is Kind.DATE else Kind.NUMBER
            return Column(column.name, np.zeros(0), kind, label[len(column.name) + 2 : -1])
    name, bracket, unit = label.rpartition(" (") if label.endswith(")") else ("", "", "")
    name = name if bracket else label
    unit = unit[:-1] if bracket else ""
    return Column(name, np.zeros(0), unit=unit, quantity=vocabulary.recognise(name, unit))


def spelling(text: str) -> str:
    """Text with the differences of case, spacing and character width taken out."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _pair(
    table: Table, wanted: Sequence[Column], found: list[Column | None], key: Callable[[Column], str]
) -> None:
    """Fill in `found` where exactly one free column and one wanted column share a key."""
    takers: dict[str, list[int]] = {}
    for index, column in enumerate(wanted):
        if found[index] is None:
            takers.setdefault(key(column), []).append(index)
    offers: dict[str, list[Column]] = {}
    taken = set(found)
    for column in table.columns if takers else ():
        if column not in taken:
            offers.setdefault(key(column), []).append(column)
    for word, indices in takers.items():
        if word and len(indices) == 1 and len(offers.get(word, ())) == 1:
            found[indices[0]] = offers[word][0]


def _missing(table: Table, labels: list[str]) -> UserError:
    needed = wording.listing(f'"{label}"' for label in labels)
    present = wording.listing((c.name for c in table.columns), 12)
    return UserError(f"{table.source.file or 'The table'} has no column for {needed}; it has {present}.")


def _numbers(table: Table, column: Column, like: Column) -> Vector:
    """A column of words read as numbers, which they must be, or as weathering grades."""
    numbers = np.full(len(column.levels) + 1, np.nan)
    for code in np.unique(column.known).astype(int):
        level = column.levels[code]
        try:
            numbers[code] = _grade(level, like) or float(level)
        except ValueError:
            row = table.rows[np.argmax(column.values == code)]
            raise UserError(
                f'"{column.name}" should hold numbers, but row {row} has "{level[:40]}".'
            ) from None
    numbers[np.isinf(numbers)] = np.nan
    return numbers[column.codes]


def _grade(level: str, like: Column) -> float | None:
    if like.quantity == "weathering" or like.ordered:
        return grades.weathering_grade(level)
    return None


def _recoded(column: Column, like: Column) -> Column:
    levels = list(like.levels)
    exact = {level: code for code, level in enumerate(levels)}
    known = {_grade(level, like) or spelling(level): code for level, code in exact.items()}
    present = ~np.isnan(column.values)
    values, positions = np.unique(column.values[present], return_inverse=True)
    codes = []
    for text in map(column.text, values.tolist()):
        code = exact.get(text)
        if code is None:
            code = known.setdefault(_grade(text, like) or spelling(text), len(levels))
        if code == len(levels):
            levels.append(text)
        codes.append(code)
    recoded = np.full(len(present), np.nan)
    recoded[present] = np.array(codes)[positions]
    return replace(like, values=recoded, levels=tuple(levels))
