"""The measures of fit: one entry each, with its formula, direction and format. Undefined is NaN."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine import wording
from engine.arrays import Mask, Vector
from engine.errors import UserError

Scores = dict[str, float]


def rmse(measured: Vector, predicted: Vector) -> float:
    return float(np.sqrt(np.mean((measured - predicted) ** 2)))


def r_squared(measured: Vector, predicted: Vector) -> float:
    """1 − SSE/SST: not the squared correlation, and negative for a model worse than the mean."""
    return 1 - _ratio(np.mean((measured - predicted) ** 2), _variance(measured))


def correlation(measured: Vector, predicted: Vector) -> float:
    covariance = np.mean((measured - measured.mean()) * (predicted - predicted.mean()))
    return _ratio(covariance, np.sqrt(_variance(measured) * _variance(predicted)))


def within_band(measured: Vector, predicted: Vector, band: float = 0.2) -> Mask:
    """Samples whose measured/predicted ratio lies within 1 ± `band`, both ends included."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.abs(measured / predicted - 1) <= band + 1e-12


def _a20(measured: Vector, predicted: Vector) -> float:
    return float(within_band(measured, predicted).mean()) if measured.all() else np.nan


def _relative_errors(measured: Vector, predicted: Vector) -> Vector:
    return (measured - predicted) / np.where(measured == 0, np.nan, measured)


def _willmott(measured: Vector, predicted: Vector) -> float:
    potential = (np.abs(predicted - measured.mean()) + np.abs(measured - measured.mean())) ** 2
    return 1 - _ratio(np.sum((predicted - measured) ** 2), potential.sum())


def _adjusted(measured: Vector, predicted: Vector, inputs: int) -> float:
    freedom = max(len(measured) - inputs - 1, 0)
    return 1 - (1 - r_squared(measured, predicted)) * _ratio(len(measured) - 1, freedom)


def _variance(values: Vector) -> float:
    """Exactly zero for equal values, whose mean may not be exact."""
    return float(values.var()) if np.ptp(values) else 0.0


def _ratio(above: float | np.floating, below: float) -> float:
    return float(above / below) if below else np.nan


@dataclass(frozen=True)
class Metric:
    key: str
    name: str
    definition: str
    compute: Callable[[Vector, Vector, int], float]  # measured, predicted, number of inputs
    higher_is_better: bool
    unit: str | None = ""  # None: the target's
    decimals: int = 3

    def label(self, target_unit: str) -> str:
        return wording.labelled(self.name, target_unit if self.unit is None else self.unit)

    def format(self, value: float) -> str:
        if self.unit is None or not abs(value) < 1e5:
            return wording.number(value)
        return f"{value:z.{self.decimals}f}"


METRICS = {
    metric.key: metric
    for metric in (
        Metric(
            "r2",
            "R²",
            "1 − SSE/SST: the share of the variation explained. 1 is perfect; 0 is no better than the mean.",
            lambda m, p, _: r_squared(m, p),
            True,
        ),
        Metric(
            "rmse",
            "RMSE",
            "Root mean square error: the typical error, with large ones weighing more.",
            lambda m, p, _: rmse(m, p),
            False,
            None,
        ),
        Metric(
            "mae",
            "MAE",
            "Mean absolute error: the average size of an error.",
            lambda m, p, _: float(np.abs(m - p).mean()),
            False,
            None,
        ),
        Metric(
            "vaf",
            "VAF",
            "Variance accounted for: 100 × (1 − var(error) / var(measured)). It ignores a constant bias.",
            lambda m, p, _: 100 * (1 - _ratio(_variance(m - p), _variance(m))),
            True,
            "%",
            1,
        ),
        Metric(
            "a20",
            "a20",
            "The share of samples with measured/predicted from 0.8 to 1.2. Undefined if a measured value is 0.",
            lambda m, p, _: _a20(m, p),
            True,
        ),
        Metric(
            "r",
            "R",
            "Pearson's correlation of measured and predicted values.",
            lambda m, p, _: correlation(m, p),
            True,
        ),
        Metric(
            "adjusted_r2",
            "Adj. R²",
            "R² with a penalty for k inputs: 1 − (1 − R²)(n − 1)/(n − k − 1).",
            _adjusted,
            True,
        ),
        Metric(
            "mape",
            "MAPE",
            "Mean absolute error as a percentage of the measured value. Undefined if a measured value is 0.",
            lambda m, p, _: float(100 * np.abs(_relative_errors(m, p)).mean()),
            False,
            "%",
            1,
        ),
        Metric(
            "aae",
            "AAE",
            "100 × |mean relative error|, as its paper prints it: errors of opposite sign cancel.",
            lambda m, p, _: float(100 * abs(_relative_errors(m, p).mean())),
            False,
            "%",
            2,
        ),
        Metric(
            "si",
            "SI",
            "Scatter index: RMSE divided by the size of the mean measured value.",
            lambda m, p, _: _ratio(rmse(m, p), abs(m.mean())),
            False,
        ),
        Metric(
            "willmott",
            "Willmott's d",
            "Index of agreement: 1 − Σ(P − O)² / Σ(|P − Ō| + |O − Ō|)². 1 is perfect.",
            lambda m, p, _: _willmott(m, p),
            True,
        ),
        Metric(
            "sd",
            "SD",
            "Standard deviation of the errors (with n − 1).",
            lambda m, p, _: float(np.std(m - p, ddof=1)) if len(m) > 1 else np.nan,
            False,
            None,
        ),
    )
}


def metric(key: str) -> Metric:
    if key not in METRICS:
        raise UserError(f'There is no metric "{key}"; the metrics are {", ".join(METRICS)}.')
    return METRICS[key]


def score(measured: Vector, predicted: Vector, inputs: int) -> Scores:
    """Every metric. `predicted` may hold one row per repeat; NaN marks a row that was not predicted."""
    measured = np.broadcast_to(measured, predicted.shape)
    known = ~np.isnan(predicted)
    measured, predicted = measured[known], predicted[known]
    # A model that has memorised a row misses it only by rounding, which would print as 5e-14.
    predicted = np.where(np.abs(predicted - measured) < 1e-11 * np.abs(measured), measured, predicted)
    return {key: metric.compute(measured, predicted, inputs) for key, metric in METRICS.items()}
