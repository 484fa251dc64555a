"""Finds what is wrong with a recipe before anything is fitted, and what the user should know of its rows."""

import numpy as np

from engine import wording
from engine.data.table import Table
from engine.errors import UserError
from engine.models import catalog
from engine.models.preprocessing import MOST_LEVELS
from engine.recipe import Recipe
from engine.samples import Samples
from engine.validation.metrics import metric

LARGEST_SEED = 2**31 - 1
MOST_FOLDS = 100
MOST_REPEATS = 20


def check(recipe: Recipe, samples: Samples) -> None:
    if not recipe.models:
        raise UserError("Choose at least one model.")
    for choice in recipe.models:
        catalog.entry(choice.key).resolved(choice.settings)
        if choice.tuning:
            for name, values in choice.tuning.grid.items():
                for value in values:
                    catalog.entry(choice.key).resolved({name: value})
            _within("The number of trials", choice.tuning.trials, 2, 10_000)
    for key in recipe.metrics:
        metric(key)
    validation, steps, target = recipe.validation, recipe.preprocessing, samples.target
    _within("The number of folds", validation.folds, 2, MOST_FOLDS)
    _within("The number of repeats", validation.repeats, 1, MOST_REPEATS)
    _within("The test share", validation.test_share, 0.01, 0.9)
    _within("The seed", recipe.seed, 0, LARGEST_SEED)
    if steps.pca_share is not None:
        _within("The share that PCA explains", steps.pca_share, 0.01, 1)
        if recipe.monotone:
            raise UserError("PCA mixes the inputs, so it cannot be used with a direction for one of them.")
    if steps.log_target and samples.y.min() <= 0:
        row = samples.rows[samples.y.argmin()]
        raise UserError(
            f"A log target needs values above zero, but {target.name} is {samples.y.min():g} in row {row}."
        )
    directed = {c.name for c in samples.inputs if not c.nominal}
    for name in recipe.monotone.keys() - directed:
        raise UserError(
            f'Only an input that is a number or a grade can have a direction, and "{name}" is not.'
        )
    if not any(len(np.unique(column.values)) > 1 for column in samples.inputs):
        raise UserError(f'No input varies, so there is nothing to predict "{target.name}" from.')


def notes(table: Table, recipe: Recipe, samples: Samples) -> tuple[str, ...]:
    """Every row that was not used, and every cell that was filled."""
    found = []
    blank = np.isnan(table.column(samples.target.name).values) & ~table.excluded
    unused = [(blank, f"no {samples.target.name}"), (table.excluded, "excluded")]
    if stretch := recipe.withheld:
        unused.append((stretch.rows(table) & ~blank & ~table.excluded, f"{stretch.text}, for the backtest"))
    for rows, why in unused:
        if amount := int(rows.sum()):
            listed = f"sheet {wording.rows(table.rows[rows])}"
            found.append(f"{wording.count(amount, 'row')} not used ({why}): {listed}.")
    if gaps := [f"{c.name} ({c.missing:,})" for c in samples.inputs if c.missing]:
        found.append(f"Blank cells are filled from each fit's own training rows: {wording.listing(gaps)}.")
    for column in samples.inputs:
        if column.nominal and len(column.levels) > MOST_LEVELS:
            found.append(f"Only the {MOST_LEVELS} commonest values of {column.name} are told apart.")
    return tuple(found)


def _within(what: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise UserError(f"{what} must be from {low:,} to {high:,}, not {value:,}.")
