"""Values that their quantity cannot have, and values that look as if they are in another unit."""

from __future__ import annotations

import math

import numpy as np

from engine import wording
from engine.arrays import Mask
from engine.data import units
from engine.data.table import Column, Kind
from engine.data.vocabulary import QUANTITIES, Quantity

# Quantities that span under three orders of magnitude in any one table.
_NARROW = ("ucs", "bts", "vp", "vs", "density", "unit-weight", "modulus", "is50", "thrust", "torque")


def doubts(column: Column) -> list[tuple[Mask, str]]:
    """The cells that look wrong, and why. Nothing is changed."""
    quantity = QUANTITIES.get(column.quantity)
    if quantity is None or column.kind is not Kind.NUMBER or not (column.values > 0).any():
        return []
    values, found = column.values, []
    low, high = quantity.possible
    if (impossible := (values < low) | (values > high)).any():
        allowed = f"cannot be below {low:g}" if math.isinf(high) else f"runs from {low:g} to {high:g}"
        found.append(
            (impossible, f"impossible, but kept ({values[impossible][0]:g}): {quantity.name} {allowed}")
        )
    middle = float(np.median(values[values > 0]))
    if slip := _unit_slip(column, quantity, middle):
        found.append((~np.isnan(values), slip))
    elif (
        quantity.key in _NARROW
        and (far := (values > 300 * middle) | ((values > 0) & (values < middle / 300))).any()
    ):
        usual = wording.quantity(middle, column.unit)
        found.append((far, f"perhaps in another unit, but kept ({values[far][0]:g}, where {usual} is usual)"))
    return found


def _unit_slip(column: Column, quantity: Quantity, middle: float) -> str:
    low, high = quantity.usual
    factor = units.rough_factor(column.unit, quantity.unit)
    if factor is None or low <= middle * factor <= high:
        return ""
    others = units.SIZES[units.dimension(column.unit)]
    likely = [u for u in others if low <= middle * (units.rough_factor(u, quantity.unit) or 0) <= high]
    likely.sort(
        key=lambda u: round(math.log10(others[u] / others[units.expression(column.unit)]), 3) % 3 != 0
    )
    instead = likely[0].replace("**3", "³").replace("**2", "²").replace("hour", "h") if likely else ""
    hint = (
        f"could they be in {instead}"
        if instead
        else "could they be fractions"
        if column.unit == "%"
        else "is the unit right"
    )
    return f"values near {wording.quantity(middle, column.unit)} are unlikely, but kept ({hint}?)"
