"""Which rows of one table belong with which of another, by key or by position."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from engine.arrays import Indices, Vector
from engine.data import matching, screening
from engine.data.table import Column, Role, Table
from engine.errors import UserError


def likely_keys(table: Table, other: Table) -> tuple[Column, Column] | None:
    """The pair of columns that would best join the tables: akin in name or meaning, and sharing values."""
    own = [c for c in table.columns if not c.formula and not screening.is_material(c)]
    best, found = 0.0, None
    for column, theirs in zip(own, matching.counterparts(other, own), strict=True):
        if theirs is None or column.role is Role.TARGET:
            continue
        ours, others = ({*map(c.text, np.unique(c.known)[:2000])} for c in (column, theirs))
        names_rows = column.quantity in ("ring", "identifier", "borehole") or column.role in (
            Role.CHAINAGE,
            Role.GROUP,
        )
        score = len(ours & others) / max(len(ours), 1) * (1 + names_rows) * (len(ours & others) > 1)
        if score > best:
            best, found = score, (column, theirs)
    return found if best >= 0.5 else None


def usual_reach(positions: Vector, holes: Indices) -> float:
    """The usual distance between neighbouring results, so that a long unsampled stretch stays blank."""
    order = np.lexsort((positions, holes))
    gaps = np.diff(positions[order])[np.diff(holes[order]) == 0]
    if not (gaps > 0).any():
        raise UserError("The results are too few to tell how far each one holds; give the reach.")
    return float(f"{np.quantile(gaps[gaps > 0], 0.75):.2g}")


def nearest(positions: Vector, starts: Vector, ends: Vector, reach: float) -> Indices:
    """The stretch nearest each position, or −1. On a boundary it is the one that starts there."""
    if not len(starts):
        return np.full(len(positions), -1)
    after = np.searchsorted(starts, positions, side="right")
    latest = np.maximum(after - 1, 0)
    # A long stretch may run on past short ones inside it.
    furthest = np.maximum.accumulate(np.where(ends == np.maximum.accumulate(ends), np.arange(len(ends)), 0))
    choices = np.stack([latest, furthest[latest], np.minimum(after, len(starts) - 1)])
    distances = np.maximum(np.maximum(starts[choices] - positions, positions - ends[choices]), 0)
    best = np.argmin(distances, axis=0), np.arange(len(positions))
    return np.where(distances[best] <= reach, choices[best], -1)


def common_codes(table: Table, own: Column, other: Table, theirs: Column) -> tuple[Indices, Indices]:
    """Numbers the keys of both tables alike, with −1 for a blank."""
    if theirs.has_levels and not own.has_levels:
        own, theirs = matching.conform(table, own, theirs), theirs
    else:
        theirs = matching.conform(other, theirs, own)
    keys = np.round(np.concatenate([own.values, theirs.values]), 6)  # a converted unit leaves float dust
    codes = np.where(np.isnan(keys), -1, np.unique(keys, return_inverse=True)[1])
    return codes[: len(table)], codes[len(table) :]


def averaged(column: Column, codes: Indices, count: int) -> Column:
    """The mean for each code; of words, the commonest."""
    present = ~np.isnan(column.values)
    values, codes = column.values[present], codes[present]
    result = np.full(count, np.nan)
    if column.has_levels:
        width = len(column.levels) or 1
        pairs, sizes = np.unique(codes * width + values.astype(np.int64), return_counts=True)
        owners, levels = np.divmod(pairs[np.argsort(-sizes, kind="stable")], width)
        owners, commonest = np.unique(owners, return_index=True)
        result[owners] = levels[commonest]
    else:
        # Measured from one of the values, the mean of equal values is exactly that value.
        result[codes] = values
        result += np.bincount(codes, values - result[codes], count) / np.maximum(
            np.bincount(codes, minlength=count), 1
        )
    return replace(column, values=result)
