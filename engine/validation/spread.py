"""How large a model's errors are likely to be on a given row, relative to its others."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from engine.arrays import Indices, Matrix, Vector, spread_rows
from engine.predictors.base import require, require_array

MOST_OVERSHOOT = 3.0  # ranges of an input
MOST_EFFECT = 3.0  # of the prediction and the inputs together, on the logarithm of the spread
_MOST_ROWS = 5000
_MOST_INPUTS = 2
_CONVINCING = 3.5  # standard errors; chance reaches it for one of 75 inputs about once in 30 tables
_CUSHION = 0.1  # of the mean error, added to each, so that exact fits cannot shrink a spread to nothing
_DOUBT = 0.35  # the prior standard deviation of a slope, per standard deviation of its term


@dataclass(frozen=True, eq=False)
class Spread:
    """exp(base + power · ln(prediction − origin) + Σ slopes · inputs) × (1 + overshoot).

    The prediction is held above `least` and the inputs within their ranges. The overshoot is the farthest
    that any input lies outside its range, in such ranges. A blank adds nothing.
    """

    base: float
    power: float
    origin: float
    least: float
    slopes: Vector  # per unit of each input from its centre; most are zero
    centres: Vector
    low: Vector
    high: Vector

    def __post_init__(self) -> None:
        require_array(self.slopes, "f", None)
        for array in (self.centres, self.low, self.high):
            require_array(array, "f", len(self.slopes))
        require(np.isfinite([self.base, self.power, self.origin, self.least]).all(), "spread")
        require(self.least > self.origin and (self.low <= self.high).all(), "spread")

    @property
    def per_range(self) -> Vector:
        """One over each input's range, or zero for an input that never varied."""
        span = self.high - self.low
        return np.divide(1, span, out=np.zeros_like(span), where=span > 1e-300)

    def of(self, x: Matrix, predicted: Vector) -> Vector:
        x = np.where(np.isnan(x), self.centres, x)
        inside = np.clip(x, self.low, self.high)
        size = np.log(np.maximum(predicted, self.least) - self.origin)
        effect = self.base + self.power * size + (inside - self.centres) @ self.slopes
        with np.errstate(over="ignore"):
            overshoot = np.minimum((np.abs(x - inside) * self.per_range).max(axis=1), MOST_OVERSHOOT)
        return np.exp(np.clip(effect, -MOST_EFFECT, MOST_EFFECT)) * (1 + overshoot)


def fit_spread(x: Matrix, measured: Vector, predicted: Vector, batches: Indices) -> Spread:
    """A gamma regression of the errors' sizes. The errors of one batch of rows may go together."""
    known = np.ma.masked_invalid(x)
    low, high = known.min(axis=0).filled(0.0), known.max(axis=0).filled(0.0)
    rows = spread_rows(len(x), _MOST_ROWS)
    known, errors, batches = known[rows], np.abs(measured - predicted)[rows], batches[rows]
    centres, scales = np.clip(known.mean(axis=0).filled(low), low, high), known.std(axis=0).filled(0.0)
    scales[scales <= 1e-300] = np.inf
    inputs = (known.filled(centres) - centres) / scales

    span = float(max(np.ptp(measured), 1e-9 * abs(measured[0]))) or 1.0
    origin = 0.0 if 0 <= measured.min() < span else float(measured.min()) - span
    least = max(float(np.quantile(predicted, 0.1)), origin + span / 100)
    size = np.log(np.maximum(predicted[rows], least) - origin)
    size_scale = size.std() if size.std() > 1e-9 else np.inf
    terms = np.column_stack([np.ones(len(rows)), (size - size.mean()) / size_scale])

    errors = errors / (errors.mean() or 1.0) + _CUSHION
    chosen: list[int] = []
    fitted, surprise = _regress(terms, errors, batches)
    while len(chosen) < _MOST_INPUTS:
        rest = inputs - terms @ np.linalg.lstsq(terms, inputs)[0]
        sums = np.array([np.bincount(batches, column * surprise) for column in rest.T])
        evidence = np.abs(sums.sum(axis=1)) / np.sqrt((sums**2).sum(axis=1) + 1)
        if evidence.max() < _CONVINCING:
            break
        chosen.append(int(evidence.argmax()))
        terms = np.column_stack([terms, inputs[:, chosen[-1]]])
        fitted, surprise = _regress(terms, errors, batches)

    slopes, power = np.zeros(len(low)), float(fitted[1] / size_scale)
    slopes[chosen] = fitted[2:] / scales[chosen]
    return Spread(-power * float(size.mean()), power, origin, least, slopes, centres, low, high)


def _regress(terms: Matrix, errors: Vector, batches: Indices) -> tuple[Vector, Vector]:
    """Coefficients of ln E[error] by Fisher scoring, and each row's relative excess over that."""
    fitted, penalty = np.zeros(terms.shape[1]), np.zeros((terms.shape[1],) * 2)
    information = terms.T @ terms
    for _ in range(12):
        surprise = np.minimum(errors * np.exp(-np.clip(terms @ fitted, -20, 20)) - 1, 4)
        # Errors that go together tell less than their number suggests, so the prior counts for more.
        dispersion = max((np.bincount(batches, surprise) ** 2).sum() / len(errors), 0.5)
        np.fill_diagonal(penalty[1:, 1:], dispersion / _DOUBT**2)
        fitted += 0.7 * np.linalg.solve(information + penalty, surprise @ terms - penalty @ fitted)
    return fitted, surprise
