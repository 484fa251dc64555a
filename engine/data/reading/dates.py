"""Dates, times of day and durations."""

from __future__ import annotations

import re
from datetime import date, datetime, time, timedelta

import numpy as np

from engine.arrays import Vector
from engine.data.reading.grid import Cell, Cells

_EPOCH = datetime(1970, 1, 1)
_EXCEL_EPOCH = 25_569  # the number that Excel gives to that day
_MONTHS = {
    name: number
    for number, names in enumerate(
        (
            "jan",
            "feb",
            "mar mär mrz",
            "apr",
            "may mai",
            "jun",
            "jul",
            "aug",
            "sep",
            "oct okt",
            "nov",
            "dec dez",
        ),
        1,
    )
    for name in names.split()
}
_DATE = re.compile(
    r"(?:[a-z]{3,9},? (?=\w+\W+\w+\W+\d{4}))?"  # the day of the week
    r"(\d{1,4}|[a-zä]{3,9})(?:st|nd|rd|th)?([-/. 年]) ?(\d{1,2}|[a-zä]{3,9})(?:st|nd|rd|th)?[-/., 月]+(\d{1,4})日?"
    r"(?:[t, ]+(\d{1,2}:\d\d.*))?"
)
_CLOCK = re.compile(r"(\d{1,4}):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? ?([ap]m)? ?(z|utc|[-+]\d\d:?\d\d)?")
_SPELT = re.compile(r"(?:(\d+) ?h(?:rs?|ours?)? ?)(\d+) ?m(?:ins?)?")


def days(cell: Cell, order: str) -> float | None:
    """Days since 1970, as the clock read on site. `order` ("dmy" or "mdy") applies where the year is last."""
    if isinstance(cell, date):
        moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
        return (moment.replace(tzinfo=None) - _EPOCH) / timedelta(days=1)
    if not isinstance(cell, str) or len(cell) > 60 or not (found := _DATE.fullmatch(cell.strip().lower())):
        return None
    first, mark, second, third, clock = found.groups()
    if len(first) == 4 and first.isdigit():
        year, month, day = first, second, third
    elif first.isalpha() or (order == "mdy" and second.isdigit() and mark != "."):
        month, day, year = first, second, third
    else:
        day, month, year = first, second, third
    time_of_day = hours(clock) if clock else 0
    if len(year) not in (2, 4) or time_of_day is None or (mark == " " and month.isdigit()):
        return None
    try:
        century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
        start = datetime(century + int(year), _MONTHS.get(month[:3]) or int(month), int(day))
    except ValueError:
        return None
    return (start - _EPOCH).days + time_of_day / 24


def all_stored(cells: Cells) -> Vector | None:
    """The days of a column in which the workbook stores every value as a date, which needs no parsing."""
    if not isinstance(next((cell for cell in cells if cell != ""), ""), date):
        return None
    filled = cells != ""
    moments = cells[filled].tolist()
    if not set(map(type, moments)) <= {date, datetime}:
        return None
    values = np.full(len(cells), np.nan)
    values[filled] = [
        (m - _EPOCH).total_seconds() / 86400 if type(m) is datetime else days(m, "") for m in moments
    ]
    return values


def from_serials(numbers: Vector) -> Vector:
    """Days since 1970 from Excel's day numbers, Unix seconds, or 20240304; NaN from any other number."""
    found = np.where((numbers > 20_000) & (numbers < 80_000), numbers - _EXCEL_EPOCH, np.nan)
    found = np.where((numbers > 6e8) & (numbers < 4e9), numbers / 86400, found)
    for number in np.unique(numbers[(numbers > 19e6) & (numbers < 21e6)]):
        digits = f"{number:.0f}"
        found[numbers == number] = days(f"{digits[:4]}-{digits[4:6]}-{digits[6:]}", "") or np.nan
    return found


def are_serials(numbers: Vector) -> bool:
    known = numbers[~np.isnan(numbers)]
    return len(known) > 0 and not np.isnan(from_serials(known)).any()


def hours(cell: Cell) -> float | None:
    """A duration, or a time of day, in hours."""
    if isinstance(cell, timedelta):
        return cell / timedelta(hours=1)
    if isinstance(cell, time):
        return cell.hour + cell.minute / 60 + (cell.second + cell.microsecond / 1e6) / 3600
    if not isinstance(cell, str):
        return None
    if spelt := _SPELT.fullmatch(cell.strip().lower()):
        return int(spelt[1]) + int(spelt[2]) / 60
    if not (found := _CLOCK.fullmatch(cell.strip().lower())):
        return None
    whole = int(found[1]) % 12 + 12 * (found[4] == "pm") if found[4] else int(found[1])
    return whole + int(found[2]) / 60 + float((found[3] or "0").replace(",", ".")) / 3600


def is_date_or_time(cell: Cell) -> bool:
    if isinstance(cell, str):
        return (
            any(map(str.isdigit, cell[-4:]))
            and (days(cell, "dmy"), days(cell, "mdy"), hours(cell)) != (None,) * 3
        )
    return isinstance(cell, date | time | timedelta)
