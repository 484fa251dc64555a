"""What kind of rate a target is, and how it becomes metres an hour."""

from __future__ import annotations

import numpy as np

from engine.data import units, vocabulary
from engine.data.table import Column, Table
from engine.errors import UserError
from engine.tunnel.drive import Rate

UNITS = ("m/h", "mm/min", "m/day", "mm/rev")
_PENETRATION = ("penetration-rate", "penetration")


def unit_of(target: Column, stated: str = "") -> str:
    """The target's unit, or else the `stated` one. Refuses a target that is not a boring rate."""
    unit = target.unit or stated
    if not could_be_rate(target):
        raise UserError(
            f'"{target.label}" is not a penetration or advance rate in m/h, mm/min, m/day or mm/rev, '
            "so it cannot forecast a drive."
        )
    if not _is_rate_unit(unit):
        raise UserError(
            f'Say whether "{target.name}" is in m/h, mm/min, m/day or mm/rev: its header does not.'
        )
    return unit


def could_be_rate(target: Column) -> bool:
    named_so = target.quantity in ("", "advance-rate", *_PENETRATION)
    return named_so and (not target.unit or _is_rate_unit(target.unit))


def implied_rate(target: Column, unit: str) -> Rate | None:
    """None where it is open. Logs use "AR" for both, and an "advance rate" in mm/min may be penetration."""
    words = vocabulary.words(target.name)
    if per_revolution(unit) or target.quantity in _PENETRATION or {"pr", "rop", "penetration"} & set(words):
        return None if "advance" in words and not per_revolution(unit) else Rate.PENETRATION
    if "advance" in words and units.expression(unit).endswith(("/hour", "/day")):
        return Rate.ADVANCE
    return None


def per_revolution(unit: str) -> bool:
    return units.expression(unit).endswith("/rev")


def per_day(unit: str) -> bool:
    return units.expression(unit).endswith("/day")


def metres_an_hour(unit: str, rate: Rate, hours_a_day: float) -> float:
    """What one `unit` is in m/h; for a rate per revolution, at 1 RPM.

    A daily advance is what one working day achieves, however long: the shift is in it already.
    """
    length, period = units.expression(unit).split("/")
    hours = {"s": 1 / 3600, "min": 1 / 60, "rev": 1 / 60, "hour": 1, "day": 24}[period]
    if period == "day" and rate is Rate.ADVANCE:
        hours = hours_a_day
    return units.SIZES["length"][length] / hours


def usual_rpm(table: Table) -> float | None:
    """The log's median, to assume for a rate per revolution until the user gives another."""
    turning = next((c.values[c.values > 0] for c in table.columns if c.quantity == "rpm"), ())
    return float(np.median(turning)) if len(turning) else None


def _is_rate_unit(unit: str) -> bool:
    length, _, period = units.expression(unit).partition("/")
    if period == "s":
        return length == "mm"  # m/s is a wave's speed
    return length in units.SIZES["length"] and period in ("min", "hour", "day", "rev")
