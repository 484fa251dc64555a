"""The validation set: rows that take no part in fitting, folds or the choice of a model."""

import numpy as np

from engine import wording
from engine.data.matching import match
from engine.data.table import Table
from engine.errors import UserError
from engine.recipe import Recipe
from engine.samples import Samples


def set_aside(table: Table, samples: Samples, recipe: Recipe) -> tuple[Samples, Samples | None]:
    """The samples to learn from, and the validation set if the recipe has one."""
    held_out, other = recipe.validation.held_out, recipe.validation.other_table
    if held_out and other:
        raise UserError("Choose one validation set: either a held-out category or another file.")
    if other:
        *inputs, target = match(other, (*samples.inputs, samples.target))
        measured = ~other.excluded & ~np.isnan(target.values)
        if not measured.any():
            raise UserError(f'No row of {other.source.file} has a value of "{target.name}" to validate on.')
        return samples, Samples(tuple(inputs), target, np.arange(len(other)), other.rows).take(measured)
    if not held_out:
        return samples, None
    column, level = table.column(held_out[0]).take(samples.positions), held_out[1]
    present = {column.text(value): value for value in np.unique(column.values) if not np.isnan(value)}
    found = [value for text, value in present.items() if text.casefold() == level.strip().casefold()]
    if not found:
        raise UserError(f'No row has {column.name} = "{level}"; its values are {wording.listing(present)}.')
    chosen = np.isin(column.values, found)
    if chosen.all() or np.ptp(samples.y[~chosen]) == 0:
        raise UserError(f'Holding out {column.name} = "{level}" leaves nothing to learn from.')
    return samples.take(~chosen), samples.take(chosen)
