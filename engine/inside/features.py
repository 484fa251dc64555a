"""Undoes a model's preprocessing, so that what it learnt can be told in the user's names and units."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from engine import wording
from engine.arrays import Matrix, Vector
from engine.data.expression import reference
from engine.data.table import Column, Kind
from engine.predictors.encoding import BLANK_FLAG, VALUE, Pipeline
from engine.samples import Samples


class Text(NamedTuple):
    lines: tuple[str, ...]
    caption: str


def figure(value: float, digits: int = 4) -> str:
    """A number for an equation: no thousands separator, no trailing zeros."""
    return wording.short(float(value), digits).replace(",", "").replace("-", "−")


def signed(value: float, digits: int = 4) -> str:
    return f"{'−' if value < 0 else '+'} {figure(abs(value), digits)}"


def digits_for(size: float, spread: float) -> int:
    """Enough significant figures for a number of this size to be right to a thousandth of `spread`."""
    return min(15, 3 + math.ceil(math.log10(max(abs(size) / (spread or 1.0), 10))))


class Features:
    """The columns that a model saw, and the *variables* that its equations are written in.

    A variable is an input in its own unit, an indicator, or T(input) after a power transform.
    """

    def __init__(self, pipeline: Pipeline, samples: Samples) -> None:
        self.encoding, self.target, self.samples = pipeline.encoding, pipeline.target, samples
        encoding = self.encoding
        self.columns = [samples.inputs[source] for source in encoding.source]
        self.rotated = encoding.rotation is not None
        self.powered = ~np.isnan(encoding.power)
        self.variables = [self._variable(j) for j in range(len(self.columns))]
        self.output = f"ln({samples.target.name})" if self.target.log else samples.target.name
        # The axis of an error that the model measured itself.
        self.error_label = (
            f"RMSE of {self.output}" if self.target.log else wording.labelled("RMSE", samples.target.unit)
        )
        self._ranges: dict[Column, tuple[float, float]] = {}
        self.output_spread = float(self.target.apply(samples.y).std())

    def label(self, j: int) -> str:
        """Variable `j` in a table or on an axis. A level comes first, since a long label is cut short."""
        column, level = self.columns[j], self.encoding.level[j]
        if level == VALUE:
            return self.variables[j] if self.powered[j] else column.label
        return f"{column.name} is blank" if level == BLANK_FLAG else f"{column.levels[level]} ({column.name})"

    def value(self, output: float) -> float:
        """One of the model's outputs, in the target's unit."""
        return float(self.target.restore(np.array(output)))

    def conversion(self) -> Matrix:
        """Takes (intercept, coefficients) of the model's columns to those of the variables."""
        encoding = self.encoding
        rotation = np.eye(encoding.width) if encoding.rotation is None else encoding.rotation
        slopes = np.column_stack([np.zeros(len(rotation)), rotation / encoding.scale[:, None]])
        return np.vstack([np.eye(1, encoding.width + 1) - encoding.centre @ slopes, slopes])

    def terms(self, numbers: Vector) -> list[str]:
        """The parts of an equation with this intercept and these coefficients of the variables."""
        # A large intercept cancels a large term, as with a coordinate, so both need more digits.
        digits = digits_for(numbers[0], self.output_spread)
        products = (f"{signed(c, digits)}·{v}" for c, v in zip(numbers[1:], self.variables, strict=True) if c)
        return [figure(numbers[0], digits), *products]

    def name(self, j: int) -> str:
        """What a question about the model's column `j` is about."""
        return f"PC{j + 1}" if self.rotated else self.columns[j].name

    def answer(self, j: int, spans: list[tuple[float, float]]) -> str:
        """Words for low < column j ≤ high, to follow its name. Only a category has several spans."""
        low, high = spans[0]
        if self.rotated:
            return _interval(low, high, figure(low), figure(high), "")
        column, level = self.columns[j], self.encoding.level[j]
        if level != VALUE:
            what = "blank" if level == BLANK_FLAG else column.levels[level]
            return f"is {what}" if high >= 1 else f"is not {what}"
        spans = [(self._restored(j, low), self._restored(j, high)) for low, high in spans]
        if column.has_levels:
            codes = enumerate(column.levels)
            return "is " + " or ".join(n for i, n in codes if any(a < i - 1e-9 <= b for a, b in spans))
        low, high = spans[0]
        return _interval(low, high, self._cut(column, low), self._cut(column, high), column.unit)

    def transforms(self, equations: Iterable[str]) -> list[str]:
        """The definition of each T(input) in these equations."""
        written = " ".join(equations)
        return [
            self._transform(j) for j, name in enumerate(self.variables) if self.powered[j] and name in written
        ]

    def text(self, lines: Sequence[str], *lead: str, equations: Sequence[str] = ()) -> Text:
        """`lines` with their transforms below, a line each. `equations` are those lines that use variables."""
        defined = [f"    {line}" for line in self.transforms(equations or lines)]
        below = ["", "T is a transform that makes an input less skewed:", *defined] if defined else []
        return Text((*lines, *below), " ".join([*lead, *self.notes(equations or lines)]))

    def notes(self, equations: Iterable[str] = ()) -> list[str]:
        """What the reader must know to use the model, and these equations of it, by hand."""
        notes, encoding, written = [], self.encoding, " ".join(equations)
        if self.rotated:
            notes.append("The model was fitted to principal components (PC) of the standardised inputs.")
        used = [j for j, variable in enumerate(self.variables) if variable in written]
        numbers = [self.columns[j] for j in used if encoding.level[j] == VALUE]
        if units := [f"{c.name} in {c.unit}" for c in (self.samples.target, *numbers) if c.unit and written]:
            notes.append(f"Units: {wording.listing(units, 12)}.")
        if len(numbers) < len(used):
            notes.append("A statement in square brackets is 1 when true and 0 when false.")
        for column in numbers:
            if column.has_levels:
                grades = (f"{name} = {code}" for code, name in enumerate(column.levels))
                notes.append(f"{column.name} counts {wording.listing(grades, 12)}.")
            elif column.kind is Kind.DATE:
                notes.append(f"{column.name} counts days since 1970-01-01.")
        filled = [
            f"{column.name} as {self._cut(column, fill)} {column.unit}".strip()
            for column, level, fill in zip(self.columns, encoding.level, encoding.fill, strict=True)
            if level == VALUE and column.missing
        ]
        return notes + ([f"A blank cell counts: {wording.listing(filled)}."] if filled else [])

    def _cut(self, column: Column, value: float) -> str:
        if math.isinf(value):
            return ""
        if column.has_levels:
            return column.text(value)
        if column.kind is Kind.DATE:
            return column.text(round(value * 1440) / 1440)
        if column not in self._ranges:
            self._ranges[column] = np.nanmin(column.values), np.nanmax(column.values)
        low, high = self._ranges[column]
        # A cut lies a hair past the middle of two values, which shows where the middle is zero.
        value = 0.0 if low < 0 and abs(value) < 2e-6 * (high - low) else value
        return figure(value, digits_for(value, (high - low) / 10))

    def _variable(self, j: int) -> str:
        column, level = self.columns[j], self.encoding.level[j]
        if level == VALUE:
            return f"T({column.name})" if self.powered[j] else reference(column.name)
        return (
            f"[{column.name} is blank]"
            if level == BLANK_FLAG
            else f"[{column.name} = {column.levels[level]}]"
        )

    def _transform(self, j: int) -> str:
        encoding, name = self.encoding, self.columns[j].name
        power, span = encoding.power[j], figure(encoding.span[j], 6)
        if encoding.positive[j]:
            return f"T({name}) = (({name}/{span})^λ − 1)/λ with λ = {figure(power, 6)}."
        origin = signed(-encoding.origin[j], digits_for(encoding.origin[j], encoding.span[j]))
        return (
            f"T({name}) is the Yeo–Johnson transform of ({name} {origin})/{span} with λ = {figure(power, 6)}."
        )

    def _restored(self, j: int, value: float) -> float:
        encoding = self.encoding
        value = value * encoding.scale[j] + encoding.centre[j]
        if not self.powered[j] or math.isinf(value):
            return value
        power = encoding.power[j]
        if encoding.positive[j]:
            value = math.exp(_logarithm(value, power))
        else:
            value = math.copysign(
                math.expm1(_logarithm(abs(value), power if value >= 0 else 2 - power)), value
            )
        return encoding.origin[j] + encoding.span[j] * value


def _logarithm(transformed: float, power: float) -> float:
    """ln x, from the Box–Cox transform of x."""
    return transformed if abs(power) < 1e-9 else math.log(max(1 + power * transformed, 1e-12)) / power


def _interval(low: float, high: float, low_text: str, high_text: str, unit: str) -> str:
    sides = [f"> {low_text}"] * math.isfinite(low) + [f"≤ {high_text}"] * math.isfinite(high)
    return f"{', '.join(sides)} {unit}".strip()
