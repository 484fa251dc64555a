"""The machine settings to assume where a profile gives none."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Matrix, commonest, spread_rows
from engine.data.table import Column, Kind, Role
from engine.samples import Samples

_MOST_ROWS = 5000
_MOST_LEVELS = 20
_RIDGE = 1.0  # in rows: enough to settle inputs that repeat each other


def settable_inputs(samples: Samples) -> list[Column]:
    return [column for column in samples.inputs if column.role is Role.MACHINE and column.kind is Kind.NUMBER]


def with_usual_settings(log: Samples, x: Matrix, assumed: Sequence[int]) -> Matrix:
    """`x` with its `assumed` inputs set as the operators set them in such ground.

    Operators answer the ground, so one typical setting would pair hard rock with the thrust of soft. Each
    setting is a straight-line fit on the log's ground inputs, kept within the settings that were logged.
    """
    if not assumed:
        return x
    log = log.take(spread_rows(len(log), _MOST_ROWS))
    seen, ahead = _ground(log, log.x), _ground(log, x)
    x = x.copy()
    for index in assumed:
        known = ~np.isnan(log.x[:, index])
        settings = log.x[known, index]
        if not len(settings):
            x[:, index] = np.nan
        elif log.inputs[index].has_levels:
            x[:, index] = commonest(settings, 1)[0]
        else:
            centre = seen[known].mean(axis=0)
            ground = seen[known] - centre
            slopes = np.linalg.solve(ground.T @ ground + _RIDGE * np.eye(len(centre)), ground.T @ settings)
            x[:, index] = np.clip(settings.mean() + (ahead - centre) @ slopes, settings.min(), settings.max())
    return x


def _ground(log: Samples, x: Matrix) -> Matrix:
    """The ground inputs in the log's standard deviations, with a column for each class."""
    features = [np.empty((len(x), 0))]
    for index in log.ground:
        values = log.inputs[index].known
        if log.inputs[index].has_levels:
            features.append(x[:, [index]] == commonest(values, _MOST_LEVELS))
        elif len(values) and np.ptp(values):
            features.append(np.nan_to_num((x[:, [index]] - values.mean()) / values.std()))
    return np.hstack(features)
