"""Reads a table as the ground ahead: where each row lies, and the range of each of its inputs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine import wording
from engine.arrays import Mask, Matrix, direction_of
from engine.data import matching, units, vocabulary
from engine.data.table import Column, Kind, Role, Table
from engine.errors import UserError
from engine.samples import Samples, matrix
from engine.tunnel import alignment
from engine.tunnel.alignment import Alignment
from engine.tunnel.bounds import at_bounds
from engine.tunnel.log import in_metres, is_count

MOST_ROWS = 200_000
_MOST_CLASSES = 20
_MOST_LENGTH = 1e6  # m
RPM = Column("RPM", np.zeros(0), unit="rpm", role=Role.MACHINE, quantity="rpm")
ENDS = tuple(
    Column(name, np.zeros(0), unit="m", role=Role.CHAINAGE, quantity=f"chainage-{name.lower()}")
    for name in ("From", "To")
)


@dataclass(frozen=True, eq=False)
class Profile:
    table: Table  # the rows that are used, each range as its likely value
    along: Alignment
    inputs: tuple[Column, ...]  # the model's inputs, and the RPM if it is needed besides; likely values
    low: Matrix
    high: Matrix
    absent: tuple[int, ...]  # machine inputs that the table does not give; they are blank
    classes: tuple[Column, ...]  # columns that could be ground classes: words first, then small whole numbers
    warnings: tuple[str, ...]


def read_profile(table: Table, samples: Samples, needs_rpm: bool = False) -> Profile:
    if len(table) > MOST_ROWS:
        raise UserError(f"A profile may have {MOST_ROWS:,} rows at most, not {len(table):,}.")
    wanted = list(samples.inputs)
    if needs_rpm and rpm_among(wanted) is None:
        wanted.append(RPM)
    places = [in_metres(column) for column in chainage_columns(table, samples)]
    warnings = []
    placed = np.isfinite(places[0] + places[-1])
    if not placed.any():
        raise UserError("No row of the profile has a chainage.")
    if not placed.all():
        warnings.append(
            f"Left out for want of a chainage: {wording.rows(table.rows[~placed])} of the profile."
        )
    places = [place[placed] for place in places]
    along = alignment.between(*places) if len(places) == 2 else alignment.onwards(places[0])
    if along.length > _MOST_LENGTH:
        raise UserError(
            f"The profile is {along.length / 1000:,.0f} km long; check its chainages and their unit."
        )

    tables = at_bounds(table.take(placed), wanted)
    absent = _absent(tables[1], wanted)
    given = [column for index, column in enumerate(wanted) if index not in absent]
    blank = np.full(placed.sum(), np.nan)
    found = [iter(matching.match(bound, given)) for bound in tables]
    low, likely, high = (
        [replace(column, values=blank) if i in absent else next(own) for i, column in enumerate(wanted)]
        for own in found
    )
    x = matrix(likely)
    # A derived input may fall as its source rises.
    least, greatest = (pick.reduce([matrix(low), x, matrix(high)]) for pick in (np.fmin, np.fmax))

    # A row that says nothing about the ground is a gap, not average ground.
    empty = (np.isfinite(x).sum(axis=1) == 0) & bool(given)
    if empty.all():
        raise UserError(f"The profile has no values of {wording.listing(c.name for c in given)}.")
    along = replace(along, after=np.where(empty, along.first, along.after))
    if along.gaps.all():
        raise UserError("No stretch of the profile has both a length and values.")
    warnings += _faults(tables[1], along, len(places) == 2, empty)
    used = {column.name for column in matching.counterparts(table, given) if column}
    warnings += [note.message for note in table.notes if note.warning and note.column in used]
    for index, column in enumerate(likely):
        if index not in absent and (holes := np.isnan(column.values) & (along.shares > 0)).any():
            warnings.append(
                f"{column.name} is blank in {wording.rows(tables[1].rows[holes])} of the profile, "
                "where the model takes a typical value."
            )
    classes = sorted(filter(_could_be_class, tables[1].columns), key=lambda column: not column.has_levels)
    return Profile(tables[1], along, tuple(likely), least, greatest, absent, tuple(classes), tuple(warnings))


def rpm_among(columns: Sequence[Column]) -> int | None:
    return next(
        (i for i, c in enumerate(columns) if c.quantity == "rpm" or units.dimension(c.unit) == "turning"),
        None,
    )


def chainage_columns(table: Table, samples: Samples) -> list[Column]:
    """From and to, or the one chainage."""

    def having(quantity: str) -> Column | None:
        named = (c for c in table.columns if (c.quantity or vocabulary.recognise(c.name, c.unit)) == quantity)
        return next(named, None)

    start, end = having("chainage-from"), having("chainage-to")
    if start and end:
        return [start, end]
    own = matching.counterparts(table, [samples.chainage]) if samples.chainage else []
    for column in (*own, start, *table.with_role(Role.CHAINAGE), having("chainage")):
        if column and column.kind is not Kind.DATE and not is_count(column):
            return [column, end] if end and end is not column else [column]
    raise UserError('The profile needs columns "From" and "To", or one column "Chainage", in metres.')


def rows_between(table: Table, samples: Samples, start: float | None, end: float | None) -> Mask:
    """The rows that lie between two chainages, in metres. None is that end of the drive."""
    places = np.array([in_metres(column) for column in chainage_columns(table, samples)])
    direction = direction_of(places[0])
    low, high = sorted(
        (-direction * np.inf if start is None else start, direction * np.inf if end is None else end)
    )
    inside = (places.min(axis=0) >= low - 1e-4) & (places.max(axis=0) <= high + 1e-4)
    if not inside.any():
        raise UserError("No row lies between those chainages.")
    return inside


def _could_be_class(column: Column) -> bool:
    values = np.unique(column.known)
    coded = not column.unit and column.role is not Role.CHAINAGE and np.isin(values, range(11)).all()
    return 0 < len(values) <= _MOST_CLASSES and bool(column.has_levels or coded)


def _absent(table: Table, wanted: Sequence[Column]) -> tuple[int, ...]:
    def given(column: Column, found: Column | None) -> bool:
        try:
            values = found.values if found else matching.match(table, [column])[0].values
        except UserError:
            return False
        return not np.isnan(values).all()

    pairs = enumerate(zip(wanted, matching.counterparts(table, wanted), strict=True))
    return tuple(
        index
        for index, (column, found) in pairs
        if column.role is Role.MACHINE and not ((found or column.formula) and given(column, found))
    )


def _faults(table: Table, along: Alignment, has_ends: bool, empty: Mask) -> list[str]:
    faults = []
    # Rows with the same from and to share their stretch by design.
    first, after = np.unique([along.first, along.after], axis=1)
    overlaps = replace(along, first=first, after=after).cover > 1
    if overlaps.any():
        places = along.named(along.edges[list(along.runs(overlaps))])
        faults.append(f"Rows overlap at {places}; they share that ground, which is bored once.")
    if empty.any():
        faults.append(f"There are no values in {wording.rows(table.rows[empty])} of the profile.")
    if has_ends and (flat := (along.first == along.after) & ~empty).any():
        faults.append(
            f"From equals To in {wording.rows(table.rows[flat])} of the profile, which adds no length."
        )
    return faults
