"""The Monte Carlo. Time is the sum of length ÷ rate.

Chance is drawn on a fixed grid of cells along the drive, and the profile's time is integrated exactly onto
that grid. So the cost does not grow with the profile, and cutting it finer changes nothing.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from statistics import NormalDist

import numpy as np

from engine.arrays import Matrix, Vector
from engine.tunnel.drive import ErrorModel
from engine.tunnel.ground import LEVELS
from engine.tunnel.ranges import triangular
from engine.tunnel.residuals import variance_of_mean

CELLS = 200
# No log shows how a site investigation errs. Assumed: half of the variance is common to the drive, as from
# a hopeful geologist, and the rest fades over this distance.
GROUND_SHARED = 0.5
GROUND_PERSISTENCE = 500.0  # m
# The shared error's size is itself a rough estimate, so it is drawn from Student's t.
SHARED_FREEDOM = 6
_LEVEL_LIMITS = np.array([NormalDist().inv_cdf(level / LEVELS) for level in range(1, LEVELS)])


class Uncertainty(StrEnum):
    SHARED = "Model error shared by the whole drive"
    LOCAL = "Model error from stretch to stretch"
    RANGES = "Ranges in the profile"
    GAPS = "Unknown ground in gaps"
    UTILISATION = "Utilisation"


@dataclass(frozen=True, eq=False)
class Work:
    """The drive by segment."""

    edges: Vector  # m from its start
    known: Matrix  # boring hours a metre at each level of the ground's ranges, or one column without ranges
    unknown: Matrix  # the same in gaps; each is zero where the other applies
    mix: Matrix  # the share of the segment's time in each class of utilisation
    utilisation: Matrix  # least, likely and greatest × classes


@dataclass(frozen=True, eq=False)
class Chance:
    """The random numbers, which every scenario shares, so that only their real differences show."""

    runs: int
    seed: int
    length: float

    def _random(self, source: Uncertainty) -> np.random.Generator:
        return np.random.default_rng([self.seed, list(Uncertainty).index(source)])

    @cached_property
    def shared(self) -> Vector:
        half = self._random(Uncertainty.SHARED).standard_t(SHARED_FREEDOM, (self.runs + 1) // 2)
        return np.r_[half, -half][: self.runs].clip(-8, 8)

    @cached_property
    def utilisation(self) -> Vector:
        return (self._random(Uncertainty.UTILISATION).permutation(self.runs) + 0.5) / self.runs

    @cached_property
    def levels(self) -> np.ndarray:
        """Runs × cells: which of the ground's levels is met."""
        steps = np.abs(np.subtract.outer(np.arange(CELLS), np.arange(CELLS))) * self.length / CELLS
        correlation = GROUND_SHARED + (1 - GROUND_SHARED) * np.exp(-steps / GROUND_PERSISTENCE)
        return _LEVEL_LIMITS.searchsorted(self._field(Uncertainty.RANGES, correlation)).astype(np.uint8)

    def local(self, errors: ErrorModel) -> Matrix:
        """Runs × cells: factors on the time, of mean one, averaged over each cell."""
        span = 1 / CELLS / errors.persistence * (self.length if errors.in_metres else 1)
        between = np.abs(np.subtract.outer(np.arange(CELLS), np.arange(CELLS))) - 1
        covariance = (np.expm1(-span) / span) ** 2 * np.exp(-span * np.maximum(between, 0))
        own = float(variance_of_mean(np.array(span)))
        np.fill_diagonal(covariance, own)
        variance = np.log1p(errors.local**2 * own)
        return np.exp(np.sqrt(variance) * self._field(Uncertainty.LOCAL, covariance / own) - variance / 2)

    def _field(self, source: Uncertainty, correlation: Matrix) -> Matrix:
        root = np.linalg.cholesky(correlation + 1e-8 * np.eye(CELLS))
        half = self._random(source).standard_normal(((self.runs + 1) // 2, CELLS)) @ root.T
        return np.vstack([half, -half])[: self.runs]


class Simulation:
    """Hours for each run over each piece of the drive: the cells, cut again at `stations`."""

    def __init__(self, work: Work, errors: ErrorModel, chance: Chance, stations: Collection[float]) -> None:
        grid = np.linspace(0, work.edges[-1], CELLS + 1)
        self.edges = np.union1d(grid, list(stations))
        self._cell = grid.searchsorted(self.edges[:-1], "right") - 1
        self._work, self._errors, self._chance = work, errors, chance
        self._known, self._unknown = self._integrated(work.known), self._integrated(work.unknown)
        by_class = self._integrated(work.mix * (work.known.mean(axis=1) + work.unknown.mean(axis=1))[:, None])
        self._mix = by_class / np.maximum(by_class.sum(axis=1, keepdims=True), 1e-300)

    @property
    def sources(self) -> list[Uncertainty]:
        """Those that this drive has."""
        sizes = (
            self._errors.shared,
            self._errors.local,
            np.ptp(self._known, axis=1).max(),
            np.ptp(self._unknown, axis=1).max(),
            np.ptp(self._work.utilisation, axis=0).max(),
        )
        return [source for source, size in zip(Uncertainty, sizes, strict=True) if size > 1e-9]

    def hours(self, sources: Collection[Uncertainty]) -> tuple[Matrix, Matrix]:
        """Boring and working hours, runs × pieces. What is not among the `sources` is held at its middle."""
        hours = np.zeros((self._chance.runs, len(self._cell)))
        for source, levels in ((Uncertainty.RANGES, self._known), (Uncertainty.GAPS, self._unknown)):
            if source in sources:
                hours += levels[np.arange(len(levels)), self._chance.levels[:, self._cell]]
            else:
                hours += levels.mean(axis=1)
        if Uncertainty.LOCAL in sources:
            hours *= self._local
        if Uncertainty.SHARED in sources:
            hours *= np.exp(self._errors.shared * self._chance.shared)[:, None]
        # Utilisation comes from the crew and the logistics, so one draw serves the whole drive.
        shares = self._chance.utilisation if Uncertainty.UTILISATION in sources else np.array([0.5])
        return hours, hours * (1 / triangular(shares[:, None], *self._work.utilisation) @ self._mix.T)

    @cached_property
    def _local(self) -> Matrix:
        return self._chance.local(self._errors)[:, self._cell]

    def _integrated(self, per_metre: Matrix) -> Matrix:
        lengths = np.diff(self._work.edges)
        totals = (np.r_[0, np.cumsum(column * lengths)] for column in per_metre.T)
        return np.column_stack([np.diff(np.interp(self.edges, self._work.edges, total)) for total in totals])
