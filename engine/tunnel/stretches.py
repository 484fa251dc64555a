"""One scenario's drive, segment by segment: its rates, its utilisation and where it is new to the model."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine import wording
from engine.arrays import Indices, Mask, Matrix, Vector
from engine.data import matching
from engine.data.table import Column
from engine.errors import UserError
from engine.samples import Samples
from engine.tunnel.drive import ErrorModel, Utilisation
from engine.tunnel.ground import LEVELS, SHARES, Ground
from engine.tunnel.log import Log
from engine.tunnel.profile import Profile
from engine.tunnel.ranges import Range, triangular
from engine.tunnel.residuals import P90_DEVIATIONS
from engine.tunnel.simulation import Work
from engine.validation.novelty import Novelty


@dataclass(frozen=True, eq=False)
class Stretches:
    """Every array has one entry per segment of the profile's alignment."""

    profile: Profile
    ground: Ground
    work: Work
    rates: Matrix  # P10, likely and P90 × segments, in the target's unit; NaN in a gap
    measured: Vector | None  # where the profile is a log that has the target
    speeds: Vector  # one unit of the target in m/h
    reasons: list[str]  # why a segment is outside what the model has seen
    beyond: Mask  # segments × inputs: the inputs that are outside it by themselves

    @cached_property
    def outside(self) -> Mask:
        return np.array([bool(reason) for reason in self.reasons])

    @cached_property
    def boring_hours(self) -> Vector:
        """Expected."""
        return (self.work.known.mean(axis=1) + self.work.unknown.mean(axis=1)) * self.profile.along.lengths

    @cached_property
    def working_hours(self) -> Vector:
        return self.at_work(self.boring_hours)

    def at_work(self, boring_hours: Vector) -> Vector:
        """Working hours at the median utilisation, as in P50."""
        return boring_hours * (self.work.mix @ (1 / triangular(np.array(0.5), *self.work.utilisation)))

    @property
    def length(self) -> float:
        """Of what is forecast: without any gaps that are left out."""
        return float(self.profile.along.lengths[self.boring_hours > 0].sum())

    @property
    def outside_share(self) -> float:
        return float(self.profile.along.lengths[self.outside].sum() / self.length)

    @cached_property
    def beyond_shares(self) -> Vector:
        """By input: the share of the length over which it is outside what was seen."""
        return self.profile.along.lengths @ self.beyond / self.length

    @cached_property
    def measured_hours(self) -> Vector:
        """Boring time at the measured rate; NaN where there is none."""
        rates = np.nan if self.measured is None else np.where(self.measured > 0, self.measured, np.nan)
        return self.profile.along.lengths / rates / self.speeds

    @property
    def compared_hours(self) -> tuple[float, float]:
        """Expected and true boring time, over the segments whose rate was measured."""
        known = ~np.isnan(self.measured_hours)
        return float(self.boring_hours[known].sum()), float(self.measured_hours[known].sum())

    @property
    def miss(self) -> float | None:
        """Expected ÷ true boring time − 1."""
        expected, true = self.compared_hours
        return expected / true - 1 if true else None

    def slowest(self, count: int) -> list[tuple[int, int, float]]:
        """Runs of segments slower than the drive's average: first, after last, and working hours lost."""
        along = self.profile.along
        lost = self.working_hours - along.lengths * self.working_hours.sum() / self.length
        first, after = along.runs(lost > 1e-6 * self.working_hours)
        before = np.r_[0, lost.cumsum()]
        hours = before[after] - before[first]
        return [(int(first[i]), int(after[i]), float(hours[i])) for i in np.argsort(-hours)[:count]]


def lay_out(
    profile: Profile,
    ground: Ground,
    samples: Samples,
    log: Log,
    errors: ErrorModel,
    speed: float,
    utilisation: Utilisation,
    leave_out_gaps: bool,
) -> Stretches:
    """`speed` is one unit of the target in m/h."""
    along = profile.along
    known = along.spread(ground.paces) * errors.allowance / speed
    unknown = np.zeros((len(known), 1))
    if along.gaps.any() and not leave_out_gaps:
        unknown = np.zeros((len(known), LEVELS))
        rpm = np.average(ground.rpm, weights=along.shares)
        # Gaps within a tenth of each other's length are treated alike.
        sizes = np.where(along.gaps, np.round(10 * np.log(along.lengths)), np.nan)
        for size in np.unique(sizes[along.gaps]):
            unknown[sizes == size] = log.paces(np.exp(size / 10), SHARES) / rpm / speed
    classes, shares = _classes(profile, utilisation)
    paces = ground.paces.mean(axis=1)
    mix = along.spread((classes[:, None] == np.arange(len(shares))) * paces[:, None])
    # Unknown ground has the classes of the rest of the drive, in the same proportions.
    mix[along.gaps] = along.lengths @ mix
    bounds = np.array([(share.low, share.likely, share.high) for share in shares]).T
    work = Work(along.edges, known, unknown, np.abs(mix) / np.abs(mix).sum(axis=1, keepdims=True), bounds)

    model_error = np.hypot(errors.scatter, errors.shared)
    spread = P90_DEVIATIONS * np.hypot(np.log(ground.paces).std(axis=1), model_error)
    band = np.exp(np.outer([-1, 0, 1], along.spread(spread)))
    rates = _mean_rate(profile, ground.rates) * band
    novelty, inputs = Novelty(samples), ground.inputs[: len(samples.inputs)]
    by_row = novelty.reasons(inputs)
    flagged = np.array([bool(reason) for reason in by_row])
    marked = replace(along, after=np.where(flagged, along.after, along.first))
    rows = marked.leading_rows() if not marked.gaps.all() else np.full(len(known), -1)
    reasons = [by_row[row] if row >= 0 else "" for row in rows.tolist()]
    speeds = speed * _mean_rate(profile, ground.rpm)
    beyond = novelty.beyond(inputs)[rows] & (rows >= 0)[:, None]
    return Stretches(
        profile, ground, work, rates, _measured(profile, samples.target), speeds, reasons, beyond
    )


def _classes(profile: Profile, utilisation: Utilisation) -> tuple[Indices, list[Range]]:
    """Each row's class, and each class's utilisation."""
    column = profile.table.column(utilisation.column) if utilisation.column and utilisation.by_class else None
    values, classes = np.unique(
        column.values if column else np.zeros(len(profile.table)), return_inverse=True
    )
    names = [column.text(value) if column else "" for value in values]
    given = {matching.spelling(name): share for name, share in utilisation.by_class.items() if column}
    shares = [given.get(matching.spelling(name), utilisation.overall) for name in names]
    used = np.unique(classes[profile.along.shares > 0])
    if lacking := [names[index] or "blank" for index in used if shares[index] is None]:
        where = f" where {column.name} is {wording.listing(lacking)}" if column else ""
        raise UserError(
            f"A penetration rate needs a utilisation{where}: the share of working time spent boring."
        )
    distinct = list(dict.fromkeys(filter(None, shares)))
    return np.array([distinct.index(share) if share else 0 for share in shares])[classes], distinct


def _mean_rate(profile: Profile, rates: Vector) -> Vector:
    """By segment. Rows that share one take their times in turn, so their mean is harmonic."""
    along, known = profile.along, rates > 0
    counted = along.spread(known.astype(np.float64))
    paces = along.spread(1 / np.where(known, rates, np.inf))
    return counted / np.where(counted > 0, paces, np.nan)


def _measured(profile: Profile, target: Column) -> Vector | None:
    try:
        return _mean_rate(profile, matching.match(profile.table, [target])[0].values)
    except UserError:
        return None
