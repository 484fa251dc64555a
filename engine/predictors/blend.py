"""The consensus of several predictors."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.arrays import Matrix, Vector
from engine.predictors.base import Predictor, require, require_array


@dataclass(frozen=True, eq=False)
class Blend(Predictor):
    """The members' weighted mean, each first held within `dissent` of their weighted median.

    So one member that runs away on an odd row cannot take the blend with it. Raising any member never
    lowers the blend: it is monotone wherever all its members are.
    """

    kind: ClassVar[str] = "blend"
    members: tuple[Predictor, ...]
    weights: Vector
    dissent: float

    def predict(self, x: Matrix) -> Vector:
        with np.errstate(over="ignore"):  # the power of a wild input, which its member then holds in range
            votes = np.column_stack([member.predict(x) for member in self.members])
        return consensus(votes, self.weights, self.dissent)

    def check(self, width: int) -> None:
        require_array(self.weights, "f", len(self.members))
        require((self.weights > 0).all() and abs(self.weights.sum() - 1) < 1e-9, "weights")
        require(0 <= self.dissent < np.inf, "dissent")
        for member in self.members:
            member.check(width)


def consensus(votes: Matrix, weights: Vector, dissent: float) -> Vector:
    """`votes` is rows × members."""
    rows, order = np.arange(len(votes)), votes.argsort(axis=1)
    median = votes[rows, order[rows, (weights[order].cumsum(axis=1) < 0.5).sum(axis=1)]][:, None]
    return (np.clip(votes, median - dissent, median + dissent) * weights).sum(axis=1)
