"""Cubist's committees of linear rules, and their correction by neighbours (Quinlan 1993)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.arrays import Indices, Mask, Matrix, Vector
from engine.predictors.base import Predictor, require, require_array, require_indices


@dataclass(frozen=True, eq=False)
class Rules(Predictor):
    """The mean over committee members of the mean of each member's rules that cover the row.

    Rule r covers a row that meets all its conditions, and gives intercept[r] + Σ coefficients[r, j] · x[j],
    held between lowest[r] and highest[r]. A member with no such rule gives `default`.
    """

    kind: ClassVar[str] = "rules"
    member: Indices  # of each rule; ascending from 0
    intercept: Vector
    coefficients: Matrix  # rules × features
    lowest: Vector
    highest: Vector
    rule: Indices  # of each condition; ascending
    feature: Indices
    cut: Vector
    above: Mask  # the condition is x > cut, not x ≤ cut
    default: float

    @property
    def members(self) -> int:
        return int(self.member[-1]) + 1

    def conditions(self, rule: int) -> range:
        return range(*np.searchsorted(self.rule, [rule, rule + 1]))

    def predict(self, x: Matrix) -> Vector:
        from engine.predictors import rule_walks  # numba takes a moment to import

        return rule_walks.average_rules(
            np.ascontiguousarray(x.T, dtype=np.float64),
            np.searchsorted(self.member, np.arange(self.members + 1)),
            np.searchsorted(self.rule, np.arange(len(self.member) + 1)),
            self.feature,
            self.cut,
            self.above,
            self.intercept,
            self.coefficients,
            self.lowest,
            self.highest,
            self.default,
        )

    def check(self, width: int) -> None:
        require_array(self.member, "i", None)
        size = len(self.member)
        require(size and self.member[0] == 0 and np.isin(np.diff(self.member), (0, 1)).all(), "committee")
        for array in (self.intercept, self.lowest, self.highest):
            require_array(array, "f", size)
        require_array(self.coefficients, "f", size, width)
        require_indices(self.rule, None, 0, size)
        require_indices(self.feature, len(self.rule), 0, width)
        require_array(self.cut, "f", len(self.rule))
        require_array(self.above, "b", len(self.rule))
        require((self.rule[1:] >= self.rule[:-1]).all() and np.isfinite(self.default), "rules")


@dataclass(frozen=True, eq=False)
class CorrectedRules(Predictor):
    """The rules' value plus the weighted mean of their errors on the `count` nearest training rows.

    The distance is Σ min(1, |Δx[j]| · weights[j]), rounded to sixteenths, and a neighbour's weight is
    1 / (distance + 0.5). Rows tied for the last places share them. Each corrected value is held between
    `lowest` and `highest`. With fewer than half of `count` rows within `reach`, the rules stand alone.
    """

    kind: ClassVar[str] = "corrected-rules"
    rules: Rules
    rows: Matrix
    errors: Vector  # measured minus the rules' value
    weights: Vector  # 1 / (5 standard deviations)
    count: int
    reach: float
    lowest: float
    highest: float

    def predict(self, x: Matrix) -> Vector:
        return self.predict_each(x, np.array([self.count]))[0]

    def predict_each(self, x: Matrix, counts: Indices) -> Matrix:
        """One row of predictions for each number of neighbours, ascending; 0 is the rules alone."""
        from engine.predictors import rule_walks

        centre = self.rows.mean(axis=0)
        return rule_walks.correct(
            np.ascontiguousarray(np.clip((x - centre) * self.weights, -1e30, 1e30), dtype=np.float32),
            np.ascontiguousarray(((self.rows - centre) * self.weights).T, dtype=np.float32),
            self.rules.predict(x),
            self.errors,
            counts,
            self.reach,
            self.lowest,
            self.highest,
        )

    def check(self, width: int) -> None:
        require(isinstance(self.rules, Rules), "rules")
        self.rules.check(width)
        require_array(self.rows, "f", None, width)
        require_array(self.errors, "f", len(self.rows))
        require_array(self.weights, "f", width)
        require(len(self.rows) and 1 <= self.count <= 9 and 0 <= self.reach <= width + 1, "neighbours")
        require(np.isfinite([self.lowest, self.highest]).all(), "limits")
