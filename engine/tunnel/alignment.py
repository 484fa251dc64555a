"""Lays rows out along the drive, and finds the gaps and overlaps between them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine import wording
from engine.arrays import Indices, Mask, Matrix, Vector, direction_of
from engine.errors import UserError

# A step is a gap when it is this many times the upper quartile of the steps. The median would be too
# small a measure for a log sampled in clusters.
GAP_FACTOR = 10
_DECIMALS = 6  # of a metre: a unit conversion must not open a gap


@dataclass(frozen=True, eq=False)
class Alignment:
    """The drive, cut into segments wherever a row starts or ends. Distances are metres from its start."""

    origin: float  # the chainage at the start
    direction: int  # −1 where the chainage descends
    edges: Vector
    first: Indices  # each row covers the segments from `first` to before `after`
    after: Indices
    by_station: bool = False  # the rows have one chainage each

    @property
    def length(self) -> float:
        return float(self.edges[-1])

    @cached_property
    def lengths(self) -> Vector:
        return np.diff(self.edges)

    @cached_property
    def cover(self) -> Vector:
        """How many rows describe each segment."""
        return self._summed(np.ones(len(self.first)))

    @property
    def gaps(self) -> Mask:
        return self.cover == 0

    @property
    def shares(self) -> Vector:
        """The metres that each row stands for. Rows that cover the same ground share it equally."""
        before = np.r_[0, np.cumsum(self.lengths / np.maximum(self.cover, 1))]
        return before[self.after] - before[self.first]

    def chainage(self, distance: np.ndarray) -> Vector:
        return self.origin + self.direction * distance

    def distance(self, chainage: float) -> float:
        return round((chainage - self.origin) * self.direction, _DECIMALS)

    def spread(self, values: np.ndarray) -> np.ndarray:
        """From values by row to their mean on each segment; zero in a gap."""
        return (self._summed(values).T / np.where(self.gaps, np.inf, self.cover)).T

    def leading_rows(self) -> Indices:
        """A row that covers each segment, for labels; −1 in a gap."""
        order = np.lexsort((self.after, self.first))
        order = order[self.after[order] > self.first[order]]
        segments = np.arange(len(self.lengths))
        latest = np.searchsorted(self.first[order], segments, "right") - 1
        longest = np.searchsorted(np.maximum.accumulate(self.after[order]), segments, "right")
        rows = np.where(self.after[order[latest]] > segments, latest, np.minimum(longest, len(order) - 1))
        return np.where(self.gaps, -1, order[rows])

    def runs(self, chosen: Mask) -> tuple[Indices, Indices]:
        """Each unbroken run of chosen segments: its first, and the one after its last."""
        steps = np.diff(np.r_[0, chosen, 0])
        return np.flatnonzero(steps > 0), np.flatnonzero(steps < 0)

    @property
    def gap_ends(self) -> Matrix:
        """Where each gap starts and ends, as the user sees it: between stations, from one to the next."""
        first, after = self.runs(self.gaps)
        return self.edges[[np.maximum(first - self.by_station, 0), after]]

    def named(self, spans: Matrix) -> str:
        """Starts and ends in words, the longest first."""
        starts, ends = spans
        return wording.listing(
            (
                f"{metres(self.chainage(starts[i]))} to {metres(self.chainage(ends[i]))} m "
                f"({metres(ends[i] - starts[i])} m)"
                for i in np.argsort(starts - ends, kind="stable")
            ),
            5,
        )

    def _summed(self, values: np.ndarray) -> np.ndarray:
        steps = np.zeros((len(self.edges), *values.shape[1:]))
        np.add.at(steps, self.first, values)
        np.subtract.at(steps, self.after, values)
        return np.cumsum(steps, axis=0)[:-1]


def metres(value: float | np.ndarray) -> str:
    return f"{value:,.0f}" if np.abs(value) >= 100 else f"{value:.3g}"


def between(starts: Vector, ends: Vector) -> Alignment:
    """Rows with a chainage from and to. The drive runs the way they are listed."""
    middles = (starts + ends) / 2
    backwards = np.sum(ends < starts) > np.sum(ends > starts) or direction_of(middles) < 0
    return _aligned(starts, ends, -1 if backwards else 1)


def onwards(chainage: Vector, last_holds: bool = False) -> Alignment:
    """Rows with one chainage, each of which holds until the next, or for the usual spacing before a gap.

    The last chainage marks the end, unless `last_holds` gives it the usual spacing too.
    """
    direction = direction_of(chainage)
    places, place_of = np.unique(np.round(chainage * direction, _DECIMALS), return_inverse=True)
    if len(places) < 2:
        raise UserError("The profile has no length: give it two different chainages, or From and To columns.")
    steps = np.diff(places)
    usual = np.quantile(steps, 0.5, method="lower")
    steps[steps > GAP_FACTOR * np.quantile(steps, 0.75, method="lower")] = usual
    ends = places + np.r_[steps, usual if last_holds else 0]
    return replace(
        _aligned(places[place_of] * direction, ends[place_of] * direction, direction), by_station=True
    )


def _aligned(starts: Vector, ends: Vector, direction: int) -> Alignment:
    near, far = np.sort(np.round([starts * direction, ends * direction], _DECIMALS), axis=0)
    edges = np.unique([near, far])
    if not (far > near).any():
        raise UserError("The profile has no length: every stretch ends where it starts.")
    origin = float(edges[0] * direction) + 0.0
    return Alignment(origin, direction, edges - edges[0], edges.searchsorted(near), edges.searchsorted(far))
