"""One material's envelope: shear strength against normal stress, and its secant friction angle."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from engine.arrays import Vector
from engine.data import units
from engine.data.table import Column
from engine.errors import UserError
from engine.prediction.case import Cases, seen_range
from engine.prediction.estimates import LEVEL, Estimates
from engine.result import ModelResult
from engine.samples import Samples

POINTS = 40


@dataclass(frozen=True, eq=False)
class Envelope:
    stress: Column  # the normal stresses swept; the typed one is among them
    typed: int | None  # its place
    target: Column
    strength: Estimates
    # atan(τ/σn) in degrees, from the prediction and each end of its interval. None where the two stresses
    # are in units that do not convert; NaN where σn is not positive.
    angles: tuple[Vector, Vector, Vector] | None


def normal_stress(samples: Samples) -> int | None:
    """Its place among the inputs of a shear strength model; None for any other model."""
    if samples.target.quantity != "shear-strength":
        return None
    usable = (not c.has_levels and c.missing < len(samples) for c in samples.inputs)
    found = (i for i, fit in enumerate(usable) if fit and samples.inputs[i].quantity == "normal-stress")
    return next(found, None)


def envelope(cases: Cases, model: ModelResult, row: Vector, level: float = LEVEL) -> Envelope | None:
    """Over the normal stresses that were tested, and out to the row's own if it lies beyond them."""
    place, target = normal_stress(cases.samples), cases.samples.target
    if place is None:
        return None
    column, own = cases.samples.inputs[place], row[place]
    reach = [*seen_range(column), own]
    # Closer together at low stress, where a rockfill's envelope curves most.
    low, high = np.nanmin(reach), np.nanmax(reach)
    stresses = np.minimum(low + (high - low) * np.linspace(0, 1, POINTS) ** 1.5, high)
    stresses = np.unique(stresses if np.isnan(own) else np.append(stresses, own))
    x = np.repeat(row[None], len(stresses), axis=0)
    x[:, place] = stresses
    strength, angles = cases.estimate(model, x, level), None
    with suppress(UserError):
        normal = units.convert(stresses, column.unit, target.unit)
        normal = np.where(normal > 0, normal, np.nan)
        middle, lower, upper = np.degrees(
            np.arctan([strength.predicted, strength.lower, strength.upper] / normal)
        )
        angles = middle, lower, upper
    typed = None if np.isnan(own) else int(np.searchsorted(stresses, own))
    return Envelope(Column(column.name, stresses, unit=column.unit), typed, target, strength, angles)
