"""Chooses the validation that fits the ground, and says why."""

import numpy as np

from engine import wording
from engine.arrays import Indices, Vector, direction_of, numbered
from engine.data import repeats, statistics
from engine.data.table import Column
from engine.errors import UserError
from engine.recipe import Recipe, Scheme
from engine.samples import Samples
from engine.validation.layout import Layout

_CLEAR_RESEMBLANCE = 0.3  # between neighbouring residuals; it must also be four standard errors
_FADED_RESEMBLANCE = 0.3  # the gap reaches as far as the resemblance is above this
_MOST_GAP_SHARE = 0.03  # of the drive, on each side of a stretch
_MOST_ROWS_TESTED = 10_000


def arrange(samples: Samples, recipe: Recipe) -> tuple[Layout, str]:
    """The layout of the study's folds, and a sentence or two that describe it."""
    wanted, folds = recipe.validation.scheme, recipe.validation.folds
    if len(samples) < folds:
        raise UserError(f"{wording.count(len(samples), 'row')} with a target are too few for {folds} folds.")
    # Numbered in order of first appearance, so that no value decides a fold.
    twins, _ = numbered(repeats.first_rows((*samples.inputs, samples.target)))
    repeated = twins if twins.max() + 1 < len(samples) else None
    together = " Identical rows are never on both sides." if repeated is not None else ""
    group, chainage = samples.group, samples.chainage
    groups = np.unique(group.values, return_inverse=True)[1] if group else np.zeros(1, np.int64)
    stations = _stations(chainage) if chainage else np.zeros(1, np.int64)
    if wanted is Scheme.GROUPED and not groups.any():
        raise UserError(
            f'Validation by group needs two groups or more, but "{group.name}" has one.'
            if group
            else "Validation by group needs a group column, such as the borehole or site."
        )
    if wanted is Scheme.BLOCKED and chainage and not stations.any():
        raise UserError(
            f'Validation by stretches needs a chainage that varies, but "{chainage.name}" does not.'
        )
    # Two groups alone would leave each model half the data: stretches then do better.
    by_group = groups.max() >= (2 if stations.any() else 1)
    if group and (wanted is Scheme.GROUPED or (wanted is Scheme.AUTO and by_group)):
        layout = Layout(Scheme.GROUPED, groups, seed=recipe.seed, twins=repeated)
        blanks = f" Rows with no {group.name} count as one." if group.missing else ""
        return layout, (
            f"{min(folds, layout.size)} folds of whole groups by {group.name} ({layout.size:,} in all), each "
            f"predicted by a model that never saw them.{blanks}{together}"
        )
    why = ""
    if wanted in (Scheme.AUTO, Scheme.BLOCKED):
        along = chainage if stations.any() else None
        units = stations if along else np.arange(len(samples))
        resemblance = _resemblance(samples, units)
        clear = resemblance[0] > max(_CLEAR_RESEMBLANCE, 4 / np.sqrt(len(samples)))
        # In a table sorted by its target neighbours are alike too, but no ground is the cause.
        by_target = abs(np.corrcoef(_ranks(samples.y), units)[0, 1]) > 0.98
        if along or wanted is Scheme.BLOCKED or (clear and not by_target):
            reach = int(np.argmax(np.append(resemblance, 0) <= _FADED_RESEMBLANCE))
            layout = Layout(Scheme.BLOCKED, units, reach, recipe.seed, twins=repeated)
            if not along and wanted is Scheme.AUTO:
                why = (
                    f" There is no chainage, but neighbouring rows resemble each other (their errors correlate "
                    f"at {resemblance[0]:.2f}), so the order of the rows is used."
                )
            unit = "station" if along else "row"
            nearest = f"{reach:,} {unit}s" if reach > 1 else unit
            unseen = f"saw neither it nor the next {nearest} on either side" if reach else "never saw it"
            blanks = (
                f" A row with no {along.name} goes with the row above." if along and along.missing else ""
            )
            return layout, (
                f"{min(folds, layout.size)} contiguous stretches by {along.name if along else 'row order'}, each "
                f"predicted by a model that {unseen}.{why}{blanks}{together}"
            )
        why = (
            " The rows are sorted by the target, so their order is not used."
            if by_target
            else " There is no chainage or group, and no clear resemblance between neighbouring rows."
        )
    stratified = recipe.validation.stratified
    units = twins if twins.max() + 1 >= folds else np.arange(len(samples))
    layout = Layout(Scheme.RANDOM, units, seed=recipe.seed, strata=samples.y if stratified else None)
    kind = "stratified random" if stratified else "random"
    return layout, f"{folds} {kind} folds, each predicted by a model that never saw it.{why}{together}"


def shuffled(samples: Samples, recipe: Recipe) -> Layout:
    """The field's usual method: rows dealt at random, with no regard to where they came from."""
    strata = samples.y if recipe.validation.stratified else None
    return Layout(Scheme.RANDOM, np.arange(len(samples)), seed=recipe.seed, strata=strata)


def drive_order(samples: Samples) -> Layout:
    """Rows along the drive, by chainage or else as they stand, whatever the study's own scheme."""
    stations = _stations(samples.chainage) if samples.chainage else np.zeros(1, np.int64)
    return Layout(Scheme.BLOCKED, stations if stations.any() else np.arange(len(samples)))


def _stations(chainage: Column) -> Indices:
    """Each row's place along the drive, which runs the way that the rows mostly do."""
    known = ~np.isnan(chainage.values)
    if not known.any():
        return np.zeros(len(known), np.int64)
    values = chainage.values[np.maximum.accumulate(np.where(known, np.arange(len(known)), known.argmax()))]
    return np.unique(direction_of(values) * values, return_inverse=True)[1]


def _resemblance(samples: Samples, units: Indices) -> Vector:
    """Rank correlation, at lags of 1, 2, … units, of what a simple additive model leaves unexplained."""
    lags = max(1, int(_MOST_GAP_SHARE * (units.max() + 1)))
    rows = np.argsort(units, kind="stable")[:_MOST_ROWS_TESTED]
    ranks = [_ranks(np.nan_to_num(c.values[rows], nan=-np.inf)) for c in samples.inputs]
    degrees = (1, 2, 3) if len(rows) > 15 * len(ranks) else (1,)
    terms = np.column_stack([np.ones(len(rows)), *(r**degree for r in ranks for degree in degrees)])
    y = _ranks(samples.y[rows])
    errors = y - terms @ np.linalg.solve(terms.T @ terms + 0.01 * np.eye(terms.shape[1]), terms.T @ y)
    series = _ranks(np.bincount(units[rows], errors) / np.bincount(units[rows]))
    power = np.abs(np.fft.rfft(series, 2 * len(series))) ** 2
    covariance = np.fft.irfft(power)[: min(lags, len(series) - 1) + 1]
    # An almost exact fit leaves only the model's own smooth misfit, which says nothing about the ground.
    return (
        covariance[1:] / covariance[0] if covariance[0] > 0 and errors.var() > 0.01 * y.var() else np.zeros(1)
    )


def _ranks(values: Vector) -> Vector:
    """From −1 to 1, ties sharing their mean rank."""
    return (2 * statistics.ranks(values) - 1) / len(values) - 1
