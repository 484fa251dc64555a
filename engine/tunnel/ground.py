"""From a profile to the time that each metre takes, before model error and utilisation."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Mask, Matrix, Vector, spread_rows
from engine.data.table import Column
from engine.errors import UserError
from engine.progress import Progress
from engine.result import ModelResult
from engine.samples import Samples, matrix
from engine.tunnel.drive import Scenario
from engine.tunnel.log import Log
from engine.tunnel.machine import with_usual_settings
from engine.tunnel.profile import Profile, rpm_among
from engine.tunnel.ranges import triangular

# A row with ranges is predicted at this many equally likely grounds, which the runs then draw from.
LEVELS = 32
SHARES = (np.arange(LEVELS) + 0.5) / LEVELS
_ROWS_AT_ONCE = 128


@dataclass(frozen=True, eq=False)
class Ground:
    """By row of the profile. Rates are in the target's unit."""

    inputs: tuple[Column, ...]  # likely values, with the machine settings that were assumed
    inferred: tuple[int, ...]  # inputs set as in similar ground
    held: tuple[int, ...]  # inputs held at the scenario's setting
    rates: Vector  # on the likely ground
    paces: Matrix  # 1 ÷ rate at each of the LEVELS, ascending; times 1 ÷ RPM for a rate per revolution
    rpm: Vector  # ones, unless the rate is per revolution
    raised: Mask  # the model gave an impossibly low rate


def predict_ground(
    profile: Profile,
    samples: Samples,
    log: Log,
    model: ModelResult,
    scenario: Scenario,
    per_revolution: bool,
    progress: Progress,
) -> Ground:
    width = len(samples.inputs)
    low, likely, high = profile.low.copy(), matrix(profile.inputs), profile.high.copy()
    settings = {
        i: scenario.machine[c.name] for i, c in enumerate(samples.inputs) if c.name in scenario.machine
    }
    if width in profile.absent:
        if scenario.rpm is None:
            raise UserError(
                "A rate per revolution needs the RPM: give one, or add an RPM column to the profile."
            )
        settings[width] = scenario.rpm
    for index, setting in settings.items():
        low[:, index] = likely[:, index] = high[:, index] = setting
    inferred = tuple(index for index in profile.absent if index not in settings)
    speed = rpm_among(profile.inputs) if per_revolution else None
    if speed is not None and speed not in inferred:
        stopped = ~(low[:, speed] > 0) & (profile.along.shares > 0)
        if stopped.any():
            raise UserError(f"Row {profile.table.rows[stopped][0]} of the profile needs an RPM above zero.")

    def completed(x: Matrix) -> Matrix:
        return np.hstack([with_usual_settings(samples, x[:, :width], inferred), x[:, width:]])

    def turning(x: Matrix) -> Vector:
        return np.ones(len(x)) if speed is None else np.fmax(x[:, speed], 0.01)

    x = completed(likely)
    predicted = np.empty(len(x))
    for start in range(0, len(x), _ROWS_AT_ONCE * LEVELS):
        progress(0, "Predicting the ground ahead")
        rows = slice(start, start + _ROWS_AT_ONCE * LEVELS)
        predicted[rows] = model.predict(x[rows, :width])
    rates = np.fmax(predicted, log.slowest_forecast)
    paces = (1 / (rates * turning(x)))[:, None]

    ranged = np.flatnonzero((high > low).any(axis=1))
    if len(ranged):
        paces = np.repeat(paces, LEVELS, axis=1)
        shares = _design(samples, likely.shape[1])
        # Rows that repeat each other, as those of a finely cut profile do, are predicted once.
        bounds = np.stack([low[ranged], likely[ranged], high[ranged]], axis=1)
        keys = np.nan_to_num(bounds, nan=np.inf).reshape(len(ranged), -1)
        _, kept, repeat_of = np.unique(keys, axis=0, return_index=True, return_inverse=True)
        found = []
        for start in range(0, len(kept), _ROWS_AT_ONCE):
            progress(start / len(kept), "Predicting across the ground's ranges")
            batch = bounds[kept[start : start + _ROWS_AT_ONCE], :, None].transpose(1, 0, 2, 3)
            drawn = completed(triangular(shares, *batch).reshape(-1, likely.shape[1]))
            drawn_rates = np.fmax(model.predict(drawn[:, :width]), log.slowest_forecast) * turning(drawn)
            found.append(np.sort(1 / drawn_rates.reshape(-1, LEVELS), axis=1))
        paces[ranged] = np.concatenate(found)[repeat_of.ravel()]
    inputs = tuple(replace(column, values=x[:, index]) for index, column in enumerate(profile.inputs))
    return Ground(inputs, inferred, tuple(settings), rates, paces, turning(x), ~(predicted >= rates))


def _design(samples: Samples, width: int) -> Matrix:
    """A Latin hypercube of shares whose inputs go together as they do in the log.

    Drawn independently, high UCS would meet low BTS, and the ranges would partly cancel.
    """
    x = np.ma.masked_invalid(samples.x[spread_rows(len(samples), 5000)])
    scores = ((x - x.mean(axis=0)) / x.std(axis=0)).filled(0.0)
    correlation = np.eye(width)
    correlation[: x.shape[1], : x.shape[1]] = scores.T @ scores / len(scores)
    np.fill_diagonal(correlation, 1 + 1e-6)
    noise = np.random.default_rng(0).standard_normal((LEVELS, width))
    left, _, right = np.linalg.svd(noise - noise.mean(axis=0), full_matrices=False)
    mixed = left @ right @ np.linalg.cholesky(correlation).T
    return SHARES[mixed.argsort(axis=0).argsort(axis=0)]
