"""The rows and columns of a table that a recipe learns from."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine import wording
from engine.arrays import Indices, Mask, Matrix, Vector
from engine.data.table import Column, Role, Table, require_target
from engine.errors import UserError
from engine.recipe import Recipe


def matrix(columns: Sequence[Column]) -> Matrix:
    """What every predictor takes: one column per input in the user's units, level indices, NaN for blanks."""
    return np.column_stack([column.values for column in columns])


@dataclass(frozen=True, eq=False)
class Samples:
    inputs: tuple[Column, ...]
    target: Column
    positions: Indices  # of these rows in the table
    rows: Indices  # and in the sheet
    chainage: Column | None = None
    group: Column | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def __getstate__(self) -> dict[str, object]:
        """Workers rebuild `x`, which would double what is sent to them."""
        return {name: value for name, value in vars(self).items() if name != "x"}

    @cached_property
    def x(self) -> Matrix:
        return matrix(self.inputs)

    @property
    def y(self) -> Vector:
        return self.target.values

    @property
    def ground(self) -> list[int]:
        """The inputs that are known before boring."""
        return [i for i, column in enumerate(self.inputs) if column.role is not Role.MACHINE]

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for column in (*self.inputs, self.target, self.chainage, self.group):
            if column is not None:
                digest.update(repr((column.name, column.unit, column.levels, column.ordered)).encode())
                digest.update(np.nan_to_num(column.values, nan=np.inf).tobytes())
        return digest.hexdigest()

    def take(self, rows: Indices | Mask) -> Samples:
        return Samples(
            tuple(column.take(rows) for column in self.inputs),
            self.target.take(rows),
            self.positions[rows],
            self.rows[rows],
            self.chainage and self.chainage.take(rows),
            self.group and self.group.take(rows),
        )

    def with_inputs(self, inputs: Sequence[int]) -> Samples:
        return replace(self, inputs=tuple(self.inputs[i] for i in inputs))

    def describe(self, index: int) -> str:
        """Names one sample, so that the user can find it in the log."""
        places = [c for c in (self.group, self.chainage) if c and not np.isnan(c.values[index])]
        parts = [f"{c.name} {c.text(c.values[index])} {c.unit}".strip() for c in places]
        return ", ".join([f"Row {self.rows[index]}", *parts])


def select(table: Table, recipe: Recipe) -> Samples:
    """The recipe's columns, on every row that has a target and is neither excluded nor withheld."""
    target = require_target(table.column(recipe.target))
    inputs = tuple(dict.fromkeys(table.column(name) for name in recipe.inputs))
    if target in inputs:
        raise UserError(f'"{target.name}" cannot be both the target and an input.')
    if not inputs:
        raise UserError(f'There is no input to predict "{target.name}" from; choose at least one.')
    chainage, group = (
        table.column(name) if name else None for name in (recipe.validation.chainage, recipe.validation.group)
    )
    if chainage and chainage.has_levels:
        raise UserError(f'The chainage must be a number or a date, but "{chainage.name}" holds text.')
    everything = Samples(inputs, target, np.arange(len(table)), table.rows, chainage, group)
    unused = table.excluded | recipe.withheld.rows(table) if recipe.withheld else table.excluded
    samples = everything.take(~unused & ~np.isnan(target.values))
    if not len(samples):
        raise UserError(f'No row has a value of "{target.name}".')
    if np.ptp(samples.y) == 0:
        value = wording.quantity(samples.y[0], target.unit)
        raise UserError(
            f'"{target.name}" is constant ({value} in every row), so there is nothing to predict.'
        )
    return samples
