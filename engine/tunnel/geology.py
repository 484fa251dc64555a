"""The strip under a drive's diagrams: one column of the profile, in a few classes."""

from dataclasses import dataclass

import numpy as np

from engine import wording
from engine.arrays import Indices, Vector, spread_rows
from engine.data.table import Column, Kind, Role
from engine.tunnel.forecast import Forecast

_MOST_NAMES, _GRADES = 8, 4


@dataclass(frozen=True, eq=False)
class Geology:
    column: Column
    values: Vector  # by segment
    classes: Indices  # into `names`; −1 where there is none
    names: tuple[str, ...]
    graded: bool
    series: tuple[int, ...]  # each name's place among the column's levels, which gives it its colour

    def describe(self, segment: int) -> str:
        value = self.column.text(self.values[segment])
        return f"{self.column.name}: {value} {self.column.unit}".strip() if value else "Not known"


def choices(forecast: Forecast) -> list[Column]:
    """The class that sets the utilisation, other classes, then the model's inputs, the ground's first."""
    profile, setting = forecast.profile, forecast.shown.scenario.utilisation.column
    classes = [column for column in profile.classes if column.has_levels or column.name == setting]
    inputs = sorted(forecast.shown.stretches.ground.inputs, key=lambda column: column.role is Role.MACHINE)
    # The model's own copy of a class has its grades in order.
    by_name = {column.name: column for column in (*classes, *inputs) if column.kind is not Kind.DATE}
    some = spread_rows(len(profile.table), 500)
    return sorted(by_name.values(), key=lambda c: (c.name != setting, len(np.unique(c.values[some])) < 2))


def geology(forecast: Forecast, name: str = "") -> Geology:
    offered, along = choices(forecast), forecast.profile.along
    column = next((column for column in offered if column.name == name), offered[0])
    values = np.where(along.gaps, np.nan, column.values[along.leading_rows()])
    known = ~np.isnan(values)
    classes = np.full(len(values), -1)
    distinct, codes = np.unique(values[known], return_inverse=True)
    if len(distinct) <= (_MOST_NAMES if column.has_levels else _GRADES):
        classes[known] = codes
        names = [_named(column, value) for value in distinct]
    elif column.has_levels:
        longest = np.argsort(-np.bincount(codes, along.lengths[known]), kind="stable")
        classes[known] = np.minimum(longest.argsort()[codes], _MOST_NAMES - 1)
        names = [*map(column.text, distinct[longest[: _MOST_NAMES - 1]]), "Other"]
    else:
        limits = np.linspace(distinct[0], distinct[-1], _GRADES + 1)
        classes[known] = limits[1:-1].searchsorted(values[known], "right")
        spans = (f"{wording.number(limits[i])}–{wording.number(limits[i + 1])}" for i in range(_GRADES))
        names = [f"{column.name} {span} {column.unit}".strip() for span in spans]
    graded = not column.nominal and len(names) <= _GRADES + 1
    few = column.has_levels and len(column.levels) <= _MOST_NAMES
    series = map(int, distinct) if few else range(len(names))
    return Geology(column, values, classes, tuple(names), graded, tuple(series))


def _named(column: Column, value: float) -> str:
    return column.text(value) if column.has_levels else f"{column.name} {value:.4g} {column.unit}".strip()
