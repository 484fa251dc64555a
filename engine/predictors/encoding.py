"""From the user's inputs to the complete, numeric, scaled matrix that a model learns from, and back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.arrays import Indices, Mask, Matrix, Vector
from engine.predictors.base import Axis, Predictor, require, require_array, require_indices

# Entries of `Encoding.level` that are not the index of a category's level.
VALUE = -1
BLANK_FLAG = -2


@dataclass(frozen=True, eq=False)
class Encoding:
    """Each array has one entry per feature. The steps run in the order of the fields."""

    source: Indices  # the input that the feature is made from
    level: Indices  # VALUE; BLANK_FLAG (1 where the cell is blank); or a level (1 where the row has it)
    fill: Vector  # stands in for a blank cell or an unseen level
    power: Vector  # λ of the power transform of (value − origin) / span; NaN for none
    positive: Mask  # that transform is Box–Cox, not Yeo–Johnson
    origin: Vector
    span: Vector
    centre: Vector
    scale: Vector
    rotation: Matrix | None = None  # features × principal components

    @property
    def width(self) -> int:
        return len(self.source) if self.rotation is None else self.rotation.shape[1]

    def apply(self, x: Matrix) -> Matrix:
        features = (self.transformed(self.filled(x)) - self.centre) / self.scale
        return features if self.rotation is None else features @ self.rotation

    def filled(self, x: Matrix) -> Matrix:
        features = np.ascontiguousarray(x[:, self.source], dtype=np.float64)
        blank = np.isnan(features)
        one_hot = self.level >= 0
        for source in np.unique(self.source[one_hot]):
            own = one_hot & (self.source == source)
            blank[:, own] = ~np.isin(x[:, source], self.level[own])[:, None]
            features[:, own] = x[:, [source]] == self.level[own]
        flags = self.level == BLANK_FLAG
        features[:, flags] = blank[:, flags]
        blank[:, flags] = False
        np.copyto(features, self.fill, where=blank)
        return features

    def transformed(self, features: Matrix) -> Matrix:
        for j in np.flatnonzero(~np.isnan(self.power)):
            ratios = (features[:, j] - self.origin[j]) / self.span[j]
            features[:, j] = power_transform(ratios, self.power[j], self.positive[j])
        return features

    def names(self, inputs: Sequence[str], levels: Sequence[Sequence[str]]) -> list[str]:
        """What to call each column of `apply`, given each input's name and levels."""
        if self.rotation is not None:
            return [f"PC{i + 1}" for i in range(self.width)]
        suffix = {VALUE: "", BLANK_FLAG: " is blank"}
        return [
            inputs[source] + (suffix[level] if level < 0 else f" = {levels[source][level]}")
            for source, level in zip(self.source, self.level, strict=True)
        ]

    def check(self, width: int) -> None:
        require_indices(self.source, None, 0, width)
        size = len(self.source)
        require_indices(self.level, size, BLANK_FLAG, 2**31)
        require_array(self.positive, "b", size)
        require_array(self.power, "f", size, finite=False)
        for array in (self.fill, self.origin, self.span, self.centre, self.scale):
            require_array(array, "f", size)
        require((self.span > 0).all() and (self.scale > 0).all(), "scale")
        if self.rotation is not None:
            require_array(self.rotation, "f", size, None)


# Box–Cox has no value at zero: a new value at or below this share of the smallest one seen is held there.
SMALLEST_RATIO = 0.1


def power_transform(values: Vector, power: float, positive: bool) -> Vector:
    """Box–Cox if `positive`, else Yeo–Johnson."""
    if positive:
        return _box_cox(np.log(np.maximum(values, SMALLEST_RATIO)), power)
    size = np.log1p(np.abs(values))
    return np.where(values >= 0, _box_cox(size, power), -_box_cox(size, 2 - power))


def _box_cox(logarithm: Vector, power: float) -> Vector:
    return logarithm if abs(power) < 1e-9 else np.expm1(power * logarithm) / power


@dataclass(frozen=True)
class TargetScale:
    """A model learns (y − centre) / scale, or the same of ln y."""

    centre: float = 0.0
    scale: float = 1.0
    log: bool = False

    def apply(self, y: Vector) -> Vector:
        return ((np.log(y) if self.log else y) - self.centre) / self.scale

    def restore(self, output: Vector) -> Vector:
        y = np.asarray(output, dtype=np.float64) * self.scale + self.centre
        return np.exp(np.minimum(y, 300)) if self.log else y


@dataclass(frozen=True, eq=False)
class Pipeline(Predictor):
    """A model with its preprocessing: the user's inputs in, the user's units out."""

    kind: ClassVar[str] = "pipeline"
    encoding: Encoding
    core: Predictor
    target: TargetScale

    def predict(self, x: Matrix) -> Vector:
        return self.target.restore(self.core.predict(self.encoding.apply(x)))

    def dependence(self, x: Matrix, axes: Sequence[Axis]) -> Matrix:
        if self.target.log or self.encoding.rotation is not None:
            return super().dependence(x, axes)
        encoded = []
        for axis in axes:
            probe = np.repeat(x[:1], len(axis.values), axis=0)
            probe[:, axis.columns] = axis.values
            features = np.flatnonzero(np.isin(self.encoding.source, axis.columns))
            encoded.append(Axis(features, self.encoding.apply(probe)[:, features]))
        return self.target.restore(self.core.dependence(self.encoding.apply(x), encoded))

    def check(self, width: int) -> None:
        self.encoding.check(width)
        require(np.isfinite([self.target.centre, self.target.scale]).all(), "target scale")
        self.core.check(self.encoding.width)
