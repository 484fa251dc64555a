"""One fit of a study, as a worker process carries it out."""

import time
from dataclasses import dataclass

import numpy as np

from engine.arrays import Indices, Matrix, Vector
from engine.errors import UserError
from engine.explain.importance import shuffled_errors
from engine.models import catalog
from engine.models.fitting import fit
from engine.progress import Progress, silent
from engine.recipe import ModelChoice, Recipe
from engine.result import ModelResult
from engine.samples import Samples
from engine.validation.blanks import BlankErrors, blank_errors
from engine.validation.layout import Layout
from engine.validation.tuning import tune
from engine.workers import Task


@dataclass(frozen=True, eq=False)
class Fit:
    samples: Samples
    layout: Layout  # of all the samples; tuning and blending cut the training rows by it
    train: Indices
    scored: Indices
    shuffled: Indices | None = None  # held-out rows on which to measure importance
    keep: bool = False  # return the fitted model itself

    def task(self, choice: ModelChoice, recipe: Recipe) -> Task:
        message = f"Training {catalog.entry(choice.key).name}"
        return Task(carry_out, (self, choice, recipe), message, reports=True)


@dataclass(frozen=True, eq=False)
class Done:
    predicted: Vector  # of the fit's scored rows
    shuffled_errors: Matrix | None = None
    model: ModelResult | None = None
    blanks: BlankErrors | None = None


def carry_out(plan: Fit, choice: ModelChoice, recipe: Recipe, progress: Progress = silent) -> Done:
    entry, start = catalog.entry(choice.key), time.perf_counter()
    train, layout = plan.samples.take(plan.train), plan.layout.take(plan.train)
    settings, trials = tune(choice, train, layout, recipe, progress)
    fitted = fit(choice.key, settings, train, layout, recipe)
    seconds = time.perf_counter() - start
    predicted = fitted.predict(plan.samples.x[plan.scored]) if len(plan.scored) else np.empty(0)
    if not np.isfinite(predicted).all():
        raise UserError("It gave predictions that are not finite numbers.")
    errors = model = blanks = None
    if plan.shuffled is not None:
        errors = shuffled_errors(fitted.predict, plan.samples, plan.shuffled, entry.explain_rows, recipe.seed)
    if plan.keep:
        blanks = blank_errors(fitted.predict, train.x, entry.explain_rows)
        remarks = fitted.remarks()
        if entry.most_rows and len(train) > entry.most_rows:
            remarks += (f"Fitted to a random {entry.most_rows:,} of the {len(train):,} rows, for speed.",)
        if choice.tuning and not trials:
            remarks += ("It has no free setting to tune.",)
        model = ModelResult(
            choice.key,
            predictor=fitted.predictor(),
            settings=entry.resolved(settings),
            trials=trials,
            details=fitted.details(),
            remarks=remarks,
            seconds=seconds,
        )
    return Done(predicted, errors, model, blanks)
