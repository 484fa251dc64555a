"""Rows that repeat one another: outright, or as one material tested at several loads."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Indices, Mask, Vector, numbered
from engine.data.table import Column, Kind, Role, Table

FEWEST_MATERIALS = 5
_LOADS = {"normal-stress"}


def _hashes(values: Vector, place: int) -> NDArray[np.uint64]:
    """SplitMix64 of each cell. Their sum names a row, and one column can be taken out of it again."""
    bits = np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64)
    bits = bits + np.uint64((place + 1) * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    return bits ^ (bits >> np.uint64(31))


def _row_hashes(columns: Sequence[Column]) -> NDArray[np.uint64]:
    total = np.zeros(len(columns[0].values), np.uint64)
    for place, column in enumerate(columns):
        total += _hashes(column.values, place)
    return total


def first_rows(columns: Sequence[Column]) -> Indices:
    """For each row, the first row that equals it in all these columns."""
    _, first, codes = np.unique(_row_hashes(columns), return_index=True, return_inverse=True)
    return first[codes]


def duplicates(columns: Sequence[Column], included: Mask) -> Indices:
    """The included rows that equal an earlier included row in all these columns."""
    rows = np.flatnonzero(included)
    if not columns:
        return rows[:0]
    return np.delete(rows, np.unique(_row_hashes(columns)[rows], return_index=True)[1])


def materials(table: Table) -> tuple[Vector, Column] | None:
    """Each row's material, numbered from 0, and the load: where rows repeat in all but one input."""
    inputs = [c for c in table.columns if c.is_input]
    if len(inputs) < 3:
        return None
    whole = _row_hashes(inputs)
    distinct = np.unique(whole, return_index=True)[1]
    options = []
    for place, load in enumerate(inputs):
        if load.kind is not Kind.NUMBER or load.role is Role.MACHINE:
            continue
        keys = whole - _hashes(load.values, place)
        ordered = np.sort(keys[distinct])
        sizes = np.diff(np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1], True]))
        share = sizes[sizes > 1].sum() / len(distinct)
        if len(sizes) >= FEWEST_MATERIALS and share >= (0.3 if load.quantity in _LOADS else 0.6):
            options.append((load, keys))
    options = [option for option in options if option[0].quantity in _LOADS] or options
    # In a designed grid, or among a few coarse ratings, every column passes and none is the load.
    if len(options) != 1:
        return None
    load, keys = options[0]
    codes, first = numbered(keys)
    # Two coarse ratings beside one fine measurement repeat by chance; a material is told apart by its values.
    finest = max(len(np.unique(c.values[first])) for c in inputs if c is not load)
    if load.quantity not in _LOADS and (
        len(inputs) < 4 or finest < max(FEWEST_MATERIALS + 1, 0.3 * len(first))
    ):
        return None
    return codes.astype(float), load
