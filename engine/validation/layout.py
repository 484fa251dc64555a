"""Cuts rows into folds that respect the ground."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Fold, Indices, Vector
from engine.recipe import Scheme

# A gap, or the twins of scored rows, may cost a fold at most this share of its training rows.
_MOST_LEFT_OUT = 0.5


@dataclass(frozen=True, eq=False)
class Layout:
    """How rows belong together. Rows of one unit are never on both sides of a split.

    A unit is a group, the rows at one chainage, or a set of duplicates. Under the blocked scheme the
    units are numbered along the drive.
    """

    scheme: Scheme
    units: Indices
    gap: int = 0  # units left out of training on either side of a scored stretch
    seed: int = 0
    strata: Vector | None = None  # the target, where random folds are stratified
    twins: Indices | None = None  # equal for identical rows, where those may lie in different units

    def take(self, rows: Indices) -> Layout:
        strata = None if self.strata is None else self.strata[rows]
        twins = None if self.twins is None else self.twins[rows]
        return replace(self, units=self.units[rows], strata=strata, twins=twins)

    @property
    def size(self) -> int:
        """The number of units."""
        return len(np.unique(self.units))

    def folds(self, count: int, repeat: int = 0) -> list[Fold]:
        """`count` folds, or one per unit where there are fewer. Every row is scored once."""
        if self.size < 2:
            # Inside a fold one group may be all that is left: cut it in order.
            return Layout(Scheme.BLOCKED, np.arange(max(len(self.units), 2))).folds(count)
        parts = self._parts(min(count, self.size), repeat)
        return [self._fold(parts == part) for part in range(parts.max() + 1)]

    def split(self, test_share: float) -> Fold:
        """The papers' single split. Along a drive, the test part is its last stretch."""
        count = round(1 / test_share)
        if abs(count * test_share - 1) < 1e-9 and count <= self.size:
            # One of the folds, so that the study fits it only once.
            return self.folds(count)[-1]
        unit, sizes = self._units()
        order = self._order(0)
        if self.strata is not None:
            # Units in the order of their targets, taken at even steps.
            steps = np.floor((np.arange(len(order) + 1) + 0.5) * test_share)
            chosen = order[np.diff(steps) > 0]
        else:
            from_end = np.cumsum(sizes[order][::-1])[:-1]
            chosen = order[-1 - np.abs(from_end - test_share * len(unit)).argmin() :]
        return self._fold(np.isin(unit, chosen if 0 < len(chosen) < len(order) else order[-1:]))

    def walk_forward(self, count: int) -> list[Fold]:
        """Each of `count` later stretches, predicted from the drive before it alone."""
        parts = replace(self, scheme=Scheme.BLOCKED)._parts(min(count + 1, self.size), 0)
        return [(np.flatnonzero(parts < p), np.flatnonzero(parts == p)) for p in range(1, parts.max() + 1)]

    def _units(self) -> tuple[Indices, Indices]:
        _, unit, sizes = np.unique(self.units, return_inverse=True, return_counts=True)
        return unit, sizes

    def _order(self, repeat: int) -> Indices:
        unit, sizes = self._units()
        if self.scheme is Scheme.BLOCKED:
            return np.arange(len(sizes))
        generator = np.random.default_rng([self.seed, repeat])
        order = generator.permutation(len(sizes))
        if self.strata is None:
            return order
        rank = (np.bincount(unit, self.strata) / sizes)[order].argsort(kind="stable").argsort()
        # Jitter by a few places, so that each seed and repeat deals differently.
        return order[np.argsort(rank + generator.uniform(0, 3, len(order)))]

    def _parts(self, count: int, repeat: int) -> Indices:
        unit, sizes = self._units()
        order = self._order(repeat)
        part = np.empty(len(sizes), np.int64)
        if self.scheme is Scheme.BLOCKED:
            before = np.cumsum(sizes) - sizes
            starts = np.searchsorted(before * count // len(unit), np.arange(count))
            # One long unit may swallow a stretch: every part keeps at least one unit.
            steps = np.arange(count)
            starts = np.minimum(np.maximum.accumulate(starts - steps), len(sizes) - count) + steps
            part = np.searchsorted(starts, order, side="right") - 1
        elif self.scheme is Scheme.GROUPED:
            loads = np.zeros(count)
            # Large groups first, each to the lightest fold; like sizes in random order.
            for group in order[np.argsort(-np.floor(np.log2(sizes[order])), kind="stable")]:
                part[group] = loads.argmin()
                loads[part[group]] += sizes[group]
        else:
            part[order] = np.arange(len(order)) % count
        return part[unit]

    def _fold(self, scored: np.ndarray) -> Fold:
        train, too_close = ~scored, []
        if self.twins is not None:
            too_close.append(np.isin(self.twins, self.twins[scored]))
        if self.gap:
            first, last = self.units[scored].min(), self.units[scored].max()
            too_close.append((self.units >= first - self.gap) & (self.units <= last + self.gap))
        for rows in too_close:
            if (train & ~rows).sum() >= (1 - _MOST_LEFT_OUT) * train.sum():
                train = train & ~rows
        return np.flatnonzero(train), np.flatnonzero(scored)
