"""From simulated hours to dates: learning, stoppages, the calendar, and progress so far."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from engine.arrays import Matrix, Vector
from engine.errors import UserError
from engine.tunnel.alignment import Alignment, metres
from engine.tunnel.calendar import Calendar, written
from engine.tunnel.drive import Face, Stoppage

PERCENTILES = (0.1, 0.5, 0.9)
# Progress says less about the ground than it seems to, as it holds breakdowns and other events too.
# Assumed: they blur it by this share, and by this many working days.
_EVENT_SHARE, _EVENT_DAYS = 0.05, 5.0


@dataclass(frozen=True, eq=False)
class Schedule:
    """Triples are P10, P50 and P90, where P10 is the short one. Days count from the calendar's start."""

    calendar: Calendar
    boring_hours: Vector  # from the face, in a reforecast
    distances: Vector  # m from the start of the drive; repeated at a stoppage
    curves: Matrix  # 3 × distances: calendar days to get there
    finishes: Vector  # every run's working hours, ascending

    @property
    def days(self) -> Vector:
        return self.curves[:, -1]

    @property
    def dates(self) -> list[date]:
        return [self.calendar.date_after(days) for days in self.days]

    def days_to(self, distances: Vector) -> Matrix:
        """On arriving at each place: before any stoppage there."""
        return np.array([np.interp(distances - 1e-9, self.distances, curve) for curve in self.curves])

    def chance_by(self, day: date) -> float:
        """Of breaking through on or before that day."""
        hours = self.calendar.hours_until(day) * (1 + 1e-9)
        return float(self.finishes.searchsorted(hours, "right") / len(self.finishes))


@dataclass(frozen=True, eq=False)
class Reforecast:
    face: Face
    schedule: Schedule
    days_late: float  # against the first forecast's P50 at the face; negative when ahead
    factor: float  # on the rest of the drive, learnt from the progress so far


@dataclass(frozen=True, eq=False)
class Evidence:
    """The hours that each run needed to reach the face, and those that were really worked."""

    simulated: Vector
    observed: float
    blur: float  # of the observation, as a share

    def corrections(self, rest: Vector) -> Vector:
        """Factors on each run's `rest`. Runs that were slow so far tend to stay slow, so each is corrected by
        its miss at the face: a square-root ensemble Kalman update of log time."""
        logs = np.log(self.simulated)
        (variance, covariance), _ = np.cov(logs, np.log(rest))
        total = variance + self.blur**2
        # A first stretch may scatter less than the rest, which must not magnify its miss.
        gain = min(covariance / total, 1.0)
        narrowing = gain / (1 + self.blur / np.sqrt(total))
        return np.exp(gain * (np.log(self.observed) - logs.mean()) - narrowing * (logs - logs.mean()))


class Timetable:
    def __init__(self, calendar: Calendar, stoppages: Sequence[Stoppage], along: Alignment) -> None:
        self.calendar, self._along = calendar, along
        placed = [(along.distance(stoppage.chainage), stoppage) for stoppage in stoppages]
        self.elsewhere = [stoppage for distance, stoppage in placed if not 0 <= distance <= along.length]
        inside = [(d, s.days * calendar.hours_a_day) for d, s in placed if 0 <= d <= along.length]
        self.stations, self._hours = np.array(inside).reshape(-1, 2).T

    def stopped(self, distances: np.ndarray, leaving: bool = True) -> Vector:
        """Hours of stoppage on leaving each place, or on arriving at it."""
        return (np.greater_equal if leaving else np.greater).outer(distances, self.stations) @ self._hours

    def schedule(self, edges: Vector, boring: Vector, working: Matrix, face: Face | None = None) -> Schedule:
        """`working` holds runs × pieces between `edges`, which begin at the `face` if there is one."""
        calendar = self.calendar
        practised = self._practised(face) if face else 0.0
        reached = practised + np.cumsum(working, axis=1)
        # Every step from here on keeps the runs in order, so it is enough to take three of them along.
        hours = calendar.with_learning(
            np.c_[np.full(3, practised), np.quantile(reached, PERCENTILES, axis=0)]
        )
        offset = 0.0
        if face:
            offset = calendar.hours_until(face.day) - hours[0, 0] - self.stopped(edges[:1], leaving=False)[0]
        both = np.stack([hours + self.stopped(edges, leaving) for leaving in (False, True)], axis=2)
        kept = np.c_[np.isin(edges, self.stations), np.ones(len(edges), bool)].ravel()
        curves = calendar.days(both.reshape(3, -1)[:, kept] + offset)
        finishes = calendar.with_learning(np.sort(reached[:, -1])) + self.stopped(edges[-1:]) + offset
        return Schedule(
            calendar, np.quantile(boring, PERCENTILES), np.repeat(edges, 2)[kept], curves, finishes
        )

    def evidence(self, edges: Vector, working: Matrix, face: Face) -> Evidence | None:
        so_far = working[:, : edges.searchsorted(self._along.distance(face.chainage))].sum(axis=1)
        taken = self._practised(face)
        if taken <= 0 or so_far.min() <= 0:
            return None
        return Evidence(
            so_far, taken, np.hypot(_EVENT_SHARE, _EVENT_DAYS * self.calendar.hours_a_day / taken)
        )

    def reforecast(
        self, edges: Vector, boring: Matrix, working: Matrix, face: Face, evidence: Evidence | None
    ) -> Reforecast:
        done = int(edges.searchsorted(self._along.distance(face.chainage)))
        so_far, rest = working[:, :done].sum(axis=1), working[:, done:]
        hours, factors = boring[:, done:].sum(axis=1), np.ones(len(rest))
        if evidence and hours.min() > 0:
            factors, hours = evidence.corrections(rest.sum(axis=1)), hours * evidence.corrections(hours)
        planned = self.calendar.with_learning(np.median(so_far, keepdims=True))
        planned = self.calendar.days(planned + self.stopped(edges[done : done + 1], leaving=False))
        late = (face.day - self.calendar.start).days + 1 - planned[0]
        schedule = self.schedule(edges[done:], hours, rest * factors[:, None], face)
        # On a day off, the last working hour lies before the day of the record.
        curves = np.maximum(schedule.curves, (face.day - self.calendar.start).days + 1)
        return Reforecast(face, replace(schedule, curves=curves), float(late), float(np.median(factors)))

    def latest(self, as_built: Sequence[Face]) -> Face | None:
        """The newest record, once the records are known to make sense."""
        records = sorted(as_built, key=lambda face: (face.day, self._along.distance(face.chainage)))
        reached = 0.0
        for face in records:
            distance, place = self._along.distance(face.chainage), f"The progress on {written(face.day)}"
            if face.day < self.calendar.start:
                raise UserError(f"{place} is before the start, {written(self.calendar.start)}.")
            if not 0 <= distance <= self._along.length:
                raise UserError(f"{place} is at chainage {metres(face.chainage)} m, outside the profile.")
            if distance < reached:
                raise UserError(f"{place} is behind that of an earlier day.")
            reached = distance
        return records[-1] if records else None

    def _practised(self, face: Face) -> float:
        """The hours that a practised crew would have worked to get this far."""
        stopped = self.stopped(np.array([self._along.distance(face.chainage)]), leaving=False)[0]
        return self.calendar.without_learning(max(self.calendar.hours_until(face.day) - stopped, 0))
