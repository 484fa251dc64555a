"""The range of an axis that a figure lays out itself, and its ticks."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from engine.arrays import Vector


@dataclass(frozen=True)
class Extent:
    label: str
    low: float
    high: float
    names: tuple[str, ...] = ()  # of a category, whose levels stand at 0, 1, 2, …

    @classmethod
    def of(cls, label: str, values: Vector) -> Extent:
        known = values[np.isfinite(values)]
        low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 1.0)
        return cls(label, low, high) if high > low else cls(label, low - 0.5, high + 0.5)

    def scaled(self, values: Vector) -> Vector:
        """From −0.5 to 0.5."""
        return (values - self.low) / (self.high - self.low) - 0.5

    def words(self) -> list[str]:
        """What is written at each tick."""
        names = [name if len(name) < 18 else f"{name[:16]}…" for name in self.names]
        return names or [f"{tick:,.10g}".replace("-", "−") for tick in self.ticks()]

    def ticks(self) -> Vector:
        if self.names:
            return np.arange(float(len(self.names)))
        rough = (self.high - self.low) / 4.5
        step = next(s for s in 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 2.5, 5, 10]) if s >= rough)
        return step * np.arange(np.ceil(self.low / step), np.floor(self.high / step) + 1) + 0.0
