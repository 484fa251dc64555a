"""A trend line in one input, and the user's own formula."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from engine.arrays import Matrix, Vector
from engine.data import expression
from engine.data.trends import Form, Trend
from engine.errors import UserError
from engine.predictors.base import Predictor, require


@dataclass(frozen=True, eq=False)
class TrendLine(Predictor):
    """`trend` at x[feature] held between `lowest` and `highest`.

    Those lie far outside the training rows, and only keep a logarithm defined and a power finite.
    """

    kind: ClassVar[str] = "trend-line"
    feature: int
    trend: Trend
    lowest: float
    highest: float

    def predict(self, x: Matrix) -> Vector:
        return self.trend.predict(np.clip(x[:, self.feature], self.lowest, self.highest))

    def check(self, width: int) -> None:
        require(0 <= self.feature < width and self.lowest <= self.highest, "trend input")
        require(len(self.trend.coefficients) == (3 if self.trend.form is Form.POLYNOMIAL else 2), "trend")
        require(np.isfinite(self.trend.predict(np.array([self.lowest, self.highest]))).all(), "trend")


@dataclass(frozen=True, eq=False)
class Formula(Predictor):
    """`text` in the language of engine.data.expression, or `fallback` where that has no finite value."""

    kind: ClassVar[str] = "formula"
    text: str
    features: dict[str, int]  # each name in the text is here or among the constants
    constants: dict[str, float]
    fallback: float

    @cached_property
    def expression(self) -> expression.Expression:
        return expression.parse(self.text)

    def values(self, x: Matrix) -> Vector:
        """NaN where the formula is undefined."""
        columns = {name: x[:, feature] for name, feature in self.features.items()}
        return self.expression.evaluate({**columns, **self.constants}) + np.zeros(len(x))

    def predict(self, x: Matrix) -> Vector:
        return np.nan_to_num(self.values(x), nan=self.fallback)

    def check(self, width: int) -> None:
        try:
            names = self.expression.names
        except UserError as error:
            raise ValueError("invalid formula") from error
        require(sorted(names) == sorted([*self.features, *self.constants]), "formula names")
        require(all(0 <= feature < width for feature in self.features.values()), "formula input")
        require(np.isfinite([self.fallback, *self.constants.values()]).all(), "formula constants")
