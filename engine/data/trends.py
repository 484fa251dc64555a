"""The five trend lines of one column against another, fitted as Excel fits them."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.polynomial import Polynomial

from engine import wording
from engine.arrays import Vector

_DIGITS = 4


class Form(StrEnum):
    LINEAR = "linear"  # a + b·x
    EXPONENTIAL = "exponential"  # a·exp(b·x)
    LOGARITHMIC = "logarithmic"  # a + b·ln(x)
    POLYNOMIAL = "polynomial"  # a + b·x + c·x²
    POWER = "power"  # a·x^b

    @property
    def log_x(self) -> bool:
        return self in (Form.LOGARITHMIC, Form.POWER)

    @property
    def log_y(self) -> bool:
        return self in (Form.EXPONENTIAL, Form.POWER)


@dataclass(frozen=True)
class Trend:
    """A polynomial in (x or ln x) − `centre`, giving y or ln y. Centring keeps a far-off chainage exact."""

    form: Form
    centre: float
    coefficients: tuple[float, ...]  # lowest power first
    r2: float  # 1 − SSE/SST in the units of y, so that the five forms compare
    count: int

    def predict(self, x: Vector) -> Vector:
        """NaN where x is blank or the form is undefined."""
        with np.errstate(all="ignore"):
            y = Polynomial(self.coefficients)((np.log(x) if self.form.log_x else x) - self.centre)
            y = np.exp(y) if self.form.log_y else y
        return np.where(np.isfinite(y), y, np.nan)

    def equation(self, x: str = "x", y: str = "y") -> str:
        """The line in words. Far from the origin, x is counted from a round number so that few digits do."""

        def signed(value: float) -> str:
            return f"{'−' if value < 0 else '+'} {wording.number(abs(value), _DIGITS)}"

        def plain(value: float) -> str:
            return wording.number(value, _DIGITS).replace("-", "−")

        terms = self._about(0.0)
        if abs(terms[0]) > 30 * max(abs(self.coefficients[0]), self.form.log_y):
            origin = float(f"{np.exp(self.centre) if self.form.log_x else self.centre:.7g}")
            terms = self._about(np.log(origin) if self.form.log_x else origin)
            sign = "/" if self.form.log_x else " + " if origin < 0 else " − "
            x = f"{x}{sign}{abs(origin):.7g}"
            x = x if self.form is Form.LOGARITHMIC else f"({x})"
        a, b = terms[:2]
        match self.form:
            case Form.LINEAR:
                return f"{y} = {plain(b)}·{x} {signed(a)}"
            case Form.LOGARITHMIC:
                return f"{y} = {plain(b)}·ln({x}) {signed(a)}"
            case Form.POLYNOMIAL:
                return f"{y} = {plain(terms[2])}·{x}² {signed(b)}·{x} {signed(a)}"
            case Form.EXPONENTIAL:
                return f"{y} = {plain(np.exp(a))}·exp({plain(b)}·{x})"
            case Form.POWER:
                return f"{y} = {plain(np.exp(a))}·{x}^{plain(b)}"

    def _about(self, origin: float) -> list[float]:
        shifted = Polynomial(self.coefficients)(Polynomial([origin - self.centre, 1.0]))
        return [*map(float, shifted.coef), 0.0, 0.0]


def fit(form: Form, x: Vector, y: Vector) -> Trend | None:
    """Least squares on the rows that have both values.

    None where the form does not apply: a logarithm of a value that is not positive, or too few values.
    """
    both = np.isfinite(x) & np.isfinite(y)
    x, y = x[both], y[both]
    degree = 2 if form is Form.POLYNOMIAL else 1
    if len(x) <= degree or (form.log_x and x.min() <= 0) or (form.log_y and y.min() <= 0):
        return None
    u, v = np.log(x) if form.log_x else x, np.log(y) if form.log_y else y
    if np.ptp(u) == 0 or np.ptp(y) == 0:
        return None
    centre, scale = float(u.mean()), float(u.std())
    terms, _, rank, _ = np.linalg.lstsq(np.vander((u - centre) / scale, degree + 1, increasing=True), v)
    if rank <= degree:
        return None
    coefficients = tuple(float(term / scale**power) for power, term in enumerate(terms))
    error = Trend(form, centre, coefficients, 0.0, len(x)).predict(x) - y
    return Trend(form, centre, coefficients, float(1 - np.mean(error**2) / y.var()), len(x))


def fit_all(x: Vector, y: Vector) -> list[Trend]:
    """Every form that applies, in the order of `Form`."""
    return [trend for form in Form if (trend := fit(form, x, y))]
