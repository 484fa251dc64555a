"""Between hours of work and dates."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from datetime import date, timedelta

import numpy as np

from engine import wording
from engine.arrays import Vector
from engine.errors import UserError

EARLIEST, LATEST = date(1900, 1, 1), date(2200, 12, 31)
_MOST_WORKING_DAYS = 100_000
_ROUNDING = 1e-9  # of a day: work that ends exactly with a shift must not spill into the next day


def check_date(day: date) -> None:
    if not EARLIEST <= day <= LATEST:
        raise UserError(f"The date {day} is not between {EARLIEST.year} and {LATEST.year}.")


def parse_date(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise UserError(f'"{text}" is not a date written as year-month-day, such as 2027-03-31.') from None


@dataclass(frozen=True)
class Holiday:
    first: date
    last: date


def parse_holiday(text: str) -> Holiday:
    """One date, or the first and last joined by two dots."""
    first, _, last = text.partition("..")
    return Holiday(parse_date(first), parse_date(last or first))


@dataclass(frozen=True)
class Calendar:
    start: date = field(default_factory=date.today)
    hours_a_day: float = 24.0
    days_a_week: int = 7  # counted from Monday
    holidays: tuple[Holiday, ...] = ()
    learning_days: float = 0.0  # working days over which output rises evenly to its full level
    learning_output: float = 0.5  # the share of full output on the first day

    def check(self) -> None:
        check_date(self.start)
        if not 0.5 <= self.hours_a_day <= 24:
            raise UserError(f"Hours a day must be from 0.5 to 24, not {self.hours_a_day:g}.")
        if not 1 <= self.days_a_week <= 7:
            raise UserError(f"Days a week must be from 1 to 7, not {self.days_a_week}.")
        if not 0 <= self.learning_days <= 3650 or not 0.01 <= self.learning_output <= 1:
            raise UserError(
                "A learning period lasts up to 3,650 working days, from 1% to 100% of full output."
            )
        for holiday in self.holidays:
            check_date(holiday.first)
            if not 0 <= (holiday.last - holiday.first).days <= 366:
                raise UserError(f"The holiday from {holiday.first} must end on that day or within a year.")

    @property
    def _working_days(self) -> np.busdaycalendar:
        spans = [np.arange(np.datetime64(h.first), np.datetime64(h.last) + 1) for h in self.holidays]
        return np.busdaycalendar(
            [day < self.days_a_week for day in range(7)], np.concatenate(spans) if spans else []
        )

    def days(self, hours: Vector) -> Vector:
        """Calendar days from the start until these working hours are done. Half a shift is half a day."""
        shifts = hours / self.hours_a_day
        if not np.all(shifts < _MOST_WORKING_DAYS):
            raise UserError("The drive would take centuries; check the units of the rate and the chainage.")
        whole = np.maximum(np.ceil(shifts - _ROUNDING) - 1, 0).astype(np.int64)
        last = np.busday_offset(self.start, whole, "forward", busdaycal=self._working_days)
        return (last - np.datetime64(self.start)).astype(np.float64) + shifts - whole

    def date_after(self, days: float) -> date:
        """The date on which that many calendar days run out."""
        return self.start + timedelta(max(whole_days(days) - 1, 0))

    def hours_until(self, day: date) -> float:
        """Working hours from the start to the end of `day`."""
        end = max(day + timedelta(1), self.start)
        return self.hours_a_day * int(np.busday_count(self.start, end, busdaycal=self._working_days))

    def with_learning(self, hours: Vector) -> Vector:
        """The hours that a new crew needs for what takes a practised one `hours`."""
        period, first = self.learning_days * self.hours_a_day, self.learning_output
        if not period:
            return hours
        during = np.minimum(hours, period * (1 + first) / 2)
        # The root of first·t + (1 − first)·t² / (2·period) = during.
        return hours - during + 2 * during / (first + np.sqrt(first**2 + 2 * (1 - first) * during / period))

    def without_learning(self, hours: float) -> float:
        period, first = self.learning_days * self.hours_a_day, self.learning_output
        during = min(hours, period)
        return hours - during + first * during + (1 - first) * during**2 / (2 * period) if period else hours

    def describe(self) -> str:
        parts = [f"{self.hours_a_day:g} hours a day", f"{wording.count(self.days_a_week, 'day')} a week"]
        if self.holidays:
            days = sum((holiday.last - holiday.first).days + 1 for holiday in self.holidays)
            parts.append(f"{wording.count(days, 'day')} of holiday")
        if self.learning_days:
            parts.append(
                f"{self.learning_days:g} working days of learning from {self.learning_output:.0%} output"
            )
        return f"Boring starts on {written(self.start)}, with {wording.listing(parts)}."


def whole_days(days: float) -> int:
    """A day that is begun counts, so that counts and dates agree."""
    return math.ceil(days - _ROUNDING)


def written(day: date) -> str:
    """A date that reads the same in every country."""
    month = "JanFebMarAprMayJunJulAugSepOctNovDec"[3 * day.month - 3 : 3 * day.month]
    return f"{day.day} {month} {day.year}"
