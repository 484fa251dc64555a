"""A study's samples as a drive: in the order they were bored, each with the length it stands for."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from engine.arrays import Indices, Vector
from engine.data.table import Column, Kind
from engine.data.units import convert
from engine.errors import UserError
from engine.samples import Samples
from engine.tunnel import alignment
from engine.validation.scheme import drive_order

# A row slower than this share of the median is a standstill, which belongs to utilisation. One of them
# could otherwise outweigh the whole log in Σ length ÷ rate.
_STANDSTILL = 0.05
_WINDOWS = 256


@dataclass(frozen=True, eq=False)
class Log:
    order: Indices  # into the samples
    places: Indices  # rows at one chainage have one number, rising along the drive
    lengths: Vector
    rates: Vector  # in the target's unit, raised to `_STANDSTILL` where they are below it
    in_metres: bool  # otherwise there is no chainage, and the lengths add up to one
    standstills: int

    @property
    def slowest_forecast(self) -> float:
        """A prediction below this, such as a negative one from an equation, is raised to it."""
        return float(self.rates.min() / 2)

    def paces(self, length: float, shares: Vector) -> Vector:
        """Quantiles of the mean 1/rate over any `length` of the log, scaled to have the whole log's mean."""
        edges, time = np.r_[0, self.lengths.cumsum()], np.r_[0, (self.lengths / self.rates).cumsum()]
        # Longer windows would nearly all be the same ground, and show no spread.
        window = min(length, edges[-1] / 4) if self.in_metres else 0.1
        starts = np.linspace(0, edges[-1] - window, _WINDOWS)
        found = np.quantile(np.interp(starts + window, edges, time) - np.interp(starts, edges, time), shares)
        return found / found.mean() * time[-1] / edges[-1]


def in_metres(chainage: Column) -> Vector:
    """A chainage without a unit is taken to be in metres."""
    if chainage.kind is not Kind.NUMBER:
        raise UserError(f'The chainage must be a number, but "{chainage.name}" is a {chainage.kind} column.')
    return convert(chainage.values, chainage.unit, "m") if chainage.unit else chainage.values


def log_of(samples: Samples) -> Log:
    usual = np.median(samples.y)
    if usual <= 0:
        raise UserError(f'"{samples.target.name}" is zero or less in most rows, so it gives no boring time.')
    places = drive_order(samples).units
    order = np.argsort(places, kind="stable")
    distance = _distance(samples.chainage)
    if distance is None:
        lengths = np.full(len(order), 1 / len(order))
    else:
        # A row with no chainage has the place of the row above.
        of_place = np.full(places.max() + 1, np.nan)
        np.fmax.at(of_place, places, distance)
        lengths = alignment.onwards(of_place[places[order]], last_holds=True).shares
    rates, least = samples.y[order], _STANDSTILL * usual
    return Log(
        order,
        places[order],
        lengths,
        np.maximum(rates, least),
        distance is not None,
        int(np.sum(rates < least)),
    )


def _distance(chainage: Column | None) -> Vector | None:
    """None where the column only puts rows in order: a date, a time or a ring number."""
    if chainage is None or is_count(chainage) or len(np.unique(chainage.known)) < 2:
        return None
    try:
        return in_metres(chainage)
    except UserError:
        return None


def is_count(chainage: Column) -> bool:
    return not chainage.unit and chainage.quantity == "ring"
