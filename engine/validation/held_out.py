"""The validation set: rows that take no part in fitting, folds or the choice of a model."""

from dataclasses import replace

import numpy as np

from engine import wording
from engine.data.matching import match
from engine.data.repeats import first_rows
from engine.data.screening import import_notes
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
        pairs = zip((*samples.inputs, samples.target), (*inputs, target), strict=True)
        both = [replace(own, values=np.r_[own.values, theirs.values]) for own, theirs in pairs]
        new = measured & (first_rows(both)[len(samples) :] >= len(samples))
        if not new.any():
            raise UserError(f"Every row of {other.source.file} is a training row too, so it tests nothing.")
        return samples, Samples(tuple(inputs), target, np.arange(len(other)), other.rows).take(new)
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


def file_notes(recipe: Recipe, validation_set: Samples | None) -> list[str]:
    """What to know of the validation file: its doubtful cells, and the rows that were not used."""
    if (other := recipe.validation.other_table) is None or validation_set is None:
        return []
    found = [note.message for note in import_notes(other) if note.warning]
    if len(unused := np.delete(other.rows, validation_set.positions)):
        why = f"no {recipe.target}, or the same as a training row"
        found.append(f"{wording.count(len(unused), 'row')} not used ({why}): sheet {wording.rows(unused)}.")
    return [f"{other.source.file}: {note}" for note in found]
