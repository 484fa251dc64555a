"""Learns how wrong a forecast tends to be by making forecasts inside the log.

The model is refitted on the drive up to several points, and each refit predicts everything after it.
Folds that train on both sides of a stretch would hide the drift that a forecast suffers from.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from engine.arrays import Fold, Matrix, Vector
from engine.errors import UserError
from engine.progress import Progress, silent
from engine.recipe import ModelChoice, Recipe, Scheme
from engine.result import ModelResult, Result
from engine.samples import Samples
from engine.tunnel.drive import ErrorModel, ModelErrors
from engine.tunnel.log import Log, log_of
from engine.tunnel.machine import with_usual_settings
from engine.validation.layout import Layout
from engine.workers import Pool, Task

# The log is cut into eighths and the last five are predicted: a fit to less says little of the final model.
_PARTS, _REFITS = 8, 5
_FEWEST_PLACES = 8
# One log holds about one observation of a drive-wide error, and may show none by luck.
SHARED_FLOOR = 0.25  # of the ordinary scatter
P90_DEVIATIONS = 1.2816
_MOST_CELLS = 8192


def learn_errors(result: Result, model: ModelResult, pool: Pool, progress: Progress) -> ModelErrors:
    log = log_of(result.samples)
    samples, layout = result.samples.take(log.order), result.layout.take(log.order)
    folds = walk(log)
    message = f"Replaying the drive with {model.name}"
    tasks = [
        Task(refit, (result.choice(model.key), samples, layout, result.recipe, len(before)), message)
        for before, _ in folds
    ]
    known, assumed = zip(*pool.map(tasks, progress), strict=True)
    geometric = model.predictor is not None and model.predictor.target.log
    return ModelErrors(estimate(log, known, geometric), estimate(log, assumed, geometric))


def walk(log: Log) -> list[Fold]:
    along = Layout(Scheme.BLOCKED, log.places)
    if along.size < _FEWEST_PLACES:
        raise UserError(f"A forecast needs a log of at least {_FEWEST_PLACES} places along the drive.")
    return along.walk_forward(_PARTS - 1)[-_REFITS:]


def refit(choice: ModelChoice, samples: Samples, layout: Layout, recipe: Recipe, bored: int) -> Matrix:
    """Predictions beyond the first `bored` rows: with the machine's settings, and with assumed ones."""
    from engine.models.fitting import fit  # only a worker may import the model libraries
    from engine.validation.tuning import tune

    rows = np.arange(bored)
    before, behind, ahead = samples.take(rows), layout.take(rows), samples.x[bored:]
    settings, _ = tune(choice, before, behind, recipe, silent)
    fitted = fit(choice.key, settings, before, behind, recipe)
    known = fitted.predict(ahead)
    machine = [index for index in range(len(samples.inputs)) if index not in samples.ground]
    return np.array(
        [known, fitted.predict(with_usual_settings(before, ahead, machine)) if machine else known]
    )


def estimate(log: Log, forecasts: Sequence[Vector], geometric: bool = False) -> ErrorModel:
    """Each of `forecasts` predicts the log from some row to its end; the longest comes first.

    `geometric` is for a model of the rate's logarithm, which aims at the geometric mean.
    """
    forecasts = [np.fmax(forecast, log.slowest_forecast) for forecast in forecasts]
    # The freshest prediction of each row.
    predicted = forecasts[0].copy()
    for forecast in forecasts[1:]:
        predicted[-len(forecast) :] = forecast
    lengths, measured = log.lengths[-len(predicted) :], log.rates[-len(predicted) :]

    def overrun(forecast: Vector) -> float:
        rows = slice(-len(forecast), None)
        return float(np.sum(lengths[rows] / measured[rows]) / np.sum(lengths[rows] / forecast))

    # The overrun that would remain had the rate been right on average. The rest of it is drift, which the
    # final model has learnt from and which may go either way next, so it widens the band without moving it.
    if geometric:
        drift = np.exp(np.average(np.log(predicted / measured), weights=lengths))
    else:
        drift = (lengths @ predicted) / (lengths @ measured)
    allowance = overrun(predicted) / drift

    ratios = predicted / measured
    errors = ratios / np.average(ratios, weights=lengths) - 1
    local = float(np.sqrt(np.average(errors**2, weights=lengths)))
    persistence = _persistence(errors, lengths)
    # From percentiles, as one collapsed zone may swell `local` fivefold and says nothing of a drive-wide error.
    scatter = float(np.ptp(np.quantile(np.log(ratios), (0.1, 0.9))) / (2 * P90_DEVIATIONS))

    horizons = np.array([lengths[-len(forecast) :].sum() for forecast in forecasts])
    misses = np.log([overrun(forecast) / allowance for forecast in forecasts])
    unexplained = misses**2 - local**2 * variance_of_mean(horizons / persistence)
    seen = float(np.average(unexplained, weights=horizons))
    # The model's own level is the mean of the log's errors, and is no surer than that mean.
    floor = max(
        local**2 * float(variance_of_mean(log.lengths.sum() / persistence)), (SHARED_FLOOR * scatter) ** 2
    )
    shared = float(np.sqrt(max(seen, floor)))
    return ErrorModel(float(allowance), local, persistence, shared, seen < floor, log.in_metres, scatter)


def variance_of_mean(span: np.ndarray) -> np.ndarray:
    """Of a unit process with correlation exp(−distance), averaged over `span`."""
    span = np.maximum(span, 1e-6)
    return 2 * (span + np.expm1(-span)) / span**2


def _persistence(errors: Vector, lengths: Vector) -> float:
    """The area under the errors' autocorrelation, up to where it first falls to zero."""
    cells = min(4 * len(errors), _MOST_CELLS)
    edges, step = np.linspace(0, lengths.sum(), cells + 1, retstep=True)
    means = (
        np.diff(np.interp(edges, np.r_[0, lengths.cumsum()], np.r_[0, (errors * lengths).cumsum()])) / step
    )
    covariance = np.fft.irfft(np.abs(np.fft.rfft(means, 2 * cells)) ** 2)[:cells] / cells
    variance = np.average(errors**2, weights=lengths)
    if not covariance[0] > 0:
        return float(step)
    positive = covariance[: np.argmax(covariance <= 0)]
    return float(step * (positive.sum() - covariance[0] / 2) / variance)
