"""A profile as cells to type in, and back. A cell of a number holds a value or a range."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.data.table import Column, Kind, Role, Source, Table
from engine.errors import UserError
from engine.samples import Samples
from engine.tunnel.profile import ENDS, Profile
from engine.tunnel.ranges import Range, parse_number, parse_range

MOST_ROWS = 5000
_CLASS = Column("Ground class", np.zeros(0), Kind.CATEGORY)


def columns_to_type(samples: Samples, profile: Profile | None) -> list[Column]:
    """From, to, the model's inputs, and the classes that utilisation may depend on."""
    inputs = profile.inputs if profile else samples.inputs
    names = {column.name for column in (*ENDS, *inputs)}
    classes = [c for c in profile.classes if c.has_levels and c.name not in names] if profile else []
    return [*ENDS, *inputs, *(classes or ([] if _CLASS.name in names else [_CLASS]))]


def cells_of(profile: Profile, columns: Sequence[Column]) -> list[list[str]]:
    if len(profile.table) > MOST_ROWS:
        raise UserError(
            f"A profile of more than {MOST_ROWS:,} rows cannot be typed in; change its file instead."
        )
    along = profile.along
    rows = np.flatnonzero(along.after > along.first)
    cells = [
        [f"{value:.10g}" for value in along.chainage(along.edges[end[rows]])]
        for end in (along.first, along.after)
    ]
    for index, column in enumerate(columns[2:]):
        values = column.values[rows] if len(column.values) else np.full(len(rows), np.nan)
        if column.kind is Kind.NUMBER:
            bounds = zip(profile.low[rows, index], values, profile.high[rows, index], strict=True)
            cells.append(["" if np.isnan(bound[1]) else Range(*bound).text() for bound in bounds])
        else:
            cells.append([column.text(value) for value in values])
    return [list(row) for row in zip(*cells, strict=True)]


def table_of(columns: Sequence[Column], cells: Sequence[Sequence[str]], simulated: bool = False) -> Table:
    if not cells:
        raise UserError("Type at least one stretch.")
    made = []
    for index, like in enumerate(columns):
        texts = [row[index] for row in cells]
        like = replace(like, header="", formula="")
        if like.has_levels:
            levels = {text: code for code, text in enumerate(dict.fromkeys(filter(None, texts)))}
            codes = np.array([levels.get(text, np.nan) for text in texts], dtype=np.float64)
            made.append(replace(like, values=codes, levels=tuple(levels), ordered=False))
            continue
        low, likely, high = np.array([_bounds(text, row, like) for row, text in enumerate(texts, 1)]).T
        made.append(replace(like, values=likely))
        if (high > low).any():
            made += [
                Column(f"{like.name} {word}", v, unit=like.unit) for word, v in (("min", low), ("max", high))
            ]
    return replace(Table.of(*made, source=Source(simulated=simulated)), rows=np.arange(1, len(cells) + 1))


def _bounds(text: str, row: int, column: Column) -> tuple[float, ...]:
    try:
        if column.role is Role.CHAINAGE:
            return (parse_number(text),) * 3
        found = parse_range(text) if text else Range.exactly(np.nan)
    except UserError as error:
        raise UserError(f"Row {row}, {column.name}: {error}") from None
    return found.low, found.likely, found.high
