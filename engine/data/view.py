"""The rows of a table that are not excluded, as the statistics and plots take them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine import wording
from engine.arrays import Indices, commonest, spread_rows
from engine.data import statistics
from engine.data.table import Column, Kind, Role, Table
from engine.samples import Samples
from engine.sheet import Field, Sheet

MOST_LEVELS = 8


def sheet_of(columns: Sequence[Column], rows: Indices | None = None) -> Sheet:
    """Columns to show, copy or save, after their rows' numbers if those are given."""

    fields = [
        Field(c.label, c.values, wording.measured)
        if c.kind is Kind.NUMBER
        else Field(c.label, [*map(c.text, c.values)])
        for c in columns
    ]
    return Sheet("Data", tuple(fields if rows is None else [Field("Row", rows), *fields]))


@dataclass(frozen=True, eq=False)
class View:
    table: Table

    @cached_property
    def positions(self) -> Indices:
        return np.flatnonzero(~self.table.excluded)

    def column(self, name: str) -> Column:
        column = self.table.column(name)
        return column if len(self.positions) == len(self.table) else column.take(self.positions)

    def parts(self, name: str | None) -> list[tuple[str, Indices]]:
        """The rows of each level of a category, the rarest pooled. With no name, all rows as one part."""
        if name is None:
            return [("", np.arange(len(self.positions)))]
        column = self.column(name)
        values = np.unique(column.known)
        pooled = len(values) + bool(column.missing) > MOST_LEVELS
        if pooled:
            values = np.sort(commonest(column.known, MOST_LEVELS - 1))
        parts = [(column.text(value), np.flatnonzero(column.values == value)) for value in values]
        rest = np.flatnonzero(~np.isin(column.values, values))
        return [*parts, ("All others" if pooled else "Blank", rest)] if len(rest) else parts

    def describe(self, index: int, *columns: Column) -> str:
        """Names one row, with its values of `columns`."""
        layout = map(self.table.first, (Role.CHAINAGE, Role.GROUP))
        samples = Samples((), columns[0], self.positions, self.table.rows, *layout)
        lines = [samples.describe(int(self.positions[index]))]
        for column in columns:
            value = column.values[index]
            number = column.kind is Kind.NUMBER
            lines.append(
                f"{column.name}: {wording.quantity(value, column.unit, 4) if number else column.text(value)}"
            )
        return "\n".join(lines)

    def leading(self, most: int) -> list[str]:
        """The target, then the numeric inputs; of too many, those that follow the target most closely."""
        numbers = [c for c in self.table.columns if c.kind is Kind.NUMBER]
        chosen = [*self.table.with_role(Role.TARGET), *(c for c in numbers if c.is_input)] or numbers
        if len(chosen) > most:
            rows = self.positions[spread_rows(len(self.positions), 500)]
            closeness = np.nan_to_num(np.abs(statistics.correlations([c.values[rows] for c in chosen])[0]))
            closeness[0] = 2
            chosen = [chosen[i] for i in np.sort(np.argsort(-closeness, kind="stable")[:most])]
        return [column.name for column in chosen]

    def categories(self) -> list[str]:
        """Columns that can split or colour a plot: categories, and numbers with few values."""

        def few(column: Column) -> bool:
            sample = column.values[:: len(column.values) // 1000 + 1]
            return (
                column.kind is Kind.NUMBER and 1 < len(np.unique(statistics.present(sample))) <= MOST_LEVELS
            )

        named = [c for c in self.table.columns if c.kind is Kind.CATEGORY and len(c.levels) > 1]
        named.sort(key=lambda column: (not column.is_input, len(column.levels) > MOST_LEVELS))
        return [column.name for column in (*named, *filter(few, self.table.columns))]
