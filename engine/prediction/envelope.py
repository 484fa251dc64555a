"""One material's envelope: shear strength against normal stress, and its secant friction angle."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from engine import wording
from engine.arrays import Mask, Vector
from engine.data import units
from engine.data.table import Column
from engine.errors import UserError
from engine.prediction.case import Cases, seen_range
from engine.prediction.estimates import LEVEL, Estimates
from engine.result import ModelResult
from engine.samples import Samples

POINTS = 40
# A real material's τ/σn is greatest at low stress. Below this share of its median, it has collapsed.
_COLLAPSED = 0.8
_FALL = 0.02  # of the strength's span: a smaller dip is a ripple


@dataclass(frozen=True, eq=False)
class Envelope:
    stress: Column  # the normal stresses swept; the typed one is among them
    typed: int | None  # its place
    target: Column
    strength: Estimates
    # atan(τ/σn) in degrees, from the prediction and each end of its interval. None where the two stresses
    # are in units that do not convert; NaN where σn is not positive.
    angles: tuple[Vector, Vector, Vector] | None

    @property
    def unreal(self) -> list[tuple[float, float]]:
        """The spans of stress where no material could behave so, each out to the next sound point."""
        return self._spans(self._collapsed | self._falling)

    @property
    def warning(self) -> str:
        faults = {
            "the strength collapses": self._collapsed,
            "the strength falls as the stress rises": self._falling,
        }
        if not (found := [fault for fault, where in faults.items() if where.any()]):
            return ""
        where = wording.listing(map(self._told, self.unreal), 3)
        return f"Do not use this envelope {where}: {' or '.join(found)} there, unlike in any real material."

    @property
    def _collapsed(self) -> Mask:
        stress, strength = self.stress.values, self.strength.predicted
        ratio = np.median(strength[stress > 0] / stress[stress > 0]) if (stress > 0).any() else 0.0
        weak = np.logical_and.accumulate(strength <= _COLLAPSED * ratio * stress)
        return (weak | (strength <= 0)) & (stress > 0)

    @property
    def _falling(self) -> Mask:
        strength = self.strength.predicted
        return np.maximum.accumulate(strength) - strength > _FALL * np.ptp(strength)

    def _spans(self, chosen: Mask) -> list[tuple[float, float]]:
        stress, runs = self.stress.values, np.flatnonzero(np.diff(chosen, prepend=False, append=False))
        return [(stress[max(a - 1, 0)], stress[min(b, len(stress) - 1)]) for a, b in runs.reshape(-1, 2)]

    def _told(self, span: tuple[float, float]) -> str:
        low, high = (wording.quantity(end, self.stress.unit, 2) for end in span)
        first, last = span[0] == self.stress.values[0], span[1] == self.stress.values[-1]
        if first:
            return "at any stress" if last else f"below {high}"
        return f"above {low}" if last else f"from {wording.number(span[0], 2)} to {high}"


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
