"""The rows on which inputs are chosen."""

from dataclasses import dataclass, replace

import numpy as np

from engine import study, wording
from engine.arrays import Indices, Matrix, Vector, spread_rows
from engine.data.table import Table
from engine.errors import UserError
from engine.models.preprocessing import fit_encoding, fit_target_scale
from engine.recipe import ModelChoice, Recipe, Scaling

FEWEST_ROWS = 6
MOST_FEATURES = 600


@dataclass(frozen=True, eq=False)
class Rows:
    """Complete numbers: blanks are filled, and a category is one indicator for each level."""

    names: tuple[str, ...]  # of the inputs
    features: Matrix
    owner: Indices  # each feature's input
    y: Vector
    unit: str  # of y
    basis: str  # which rows these are, and what that means for the later scores


def choice_rows(table: Table, recipe: Recipe, training_only: bool, most: int) -> Rows:
    """The study's samples, or only the training part of its split; never its validation set."""
    prepared = study.prepare(table, replace(recipe, models=(ModelChoice("linear"),)))
    samples = prepared.samples
    if training_only:
        samples = samples.take(prepared.layout.split(recipe.validation.test_share)[0])
        basis = (
            f"Chosen on the {wording.count(len(samples), 'row')} of the training part, without the test rows. "
            "The folds reuse these rows, so the cross-validated score will be slightly flattered."
        )
    else:
        basis = f"Chosen on all {wording.count(len(samples), 'row')}, so every later score will be slightly flattered."
    if len(samples) < FEWEST_ROWS:
        raise UserError(f"Choosing inputs needs {FEWEST_ROWS} rows or more, but there are {len(samples)}.")
    if len(samples) > most:
        samples = samples.take(spread_rows(len(samples), most, recipe.seed))
        basis += f" A random {most:,} of them were used, for speed."
    if np.ptp(samples.y) == 0:
        raise UserError(f'"{samples.target.name}" is constant in these rows, so no input can explain it.')
    nominal = [column.nominal for column in samples.inputs]
    encoding = fit_encoding(samples.x, nominal, Scaling.STANDARD)
    if encoding.width > MOST_FEATURES:
        raise UserError(
            f"Choosing inputs takes at most {MOST_FEATURES}, counting each level of a category as one, "
            f"but there are {encoding.width:,}."
        )
    log = recipe.preprocessing.log_target
    return Rows(
        tuple(column.name for column in samples.inputs),
        encoding.apply(samples.x),
        encoding.source,
        fit_target_scale(samples.y, log=log).apply(samples.y),
        "" if log else samples.target.unit,
        basis + f" The target is ln({samples.target.name})." * log,
    )
