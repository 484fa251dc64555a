"""Runs a recipe on a table. The window and the command line both call `run`."""

import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cache
from importlib.metadata import version

import numpy as np

from engine import VERSION, recipe_checks
from engine.arrays import Vector
from engine.data.table import Table
from engine.explain import importance
from engine.models import catalog
from engine.progress import Progress, part, silent
from engine.recipe import ModelChoice, Recipe, Scheme
from engine.result import BASELINE, ModelResult, Part, Result
from engine.samples import select
from engine.summary import PART_NAMES
from engine.validation import scheme
from engine.validation.fits import Done, Fit
from engine.validation.held_out import file_notes, set_aside
from engine.validation.intervals import calibrate
from engine.validation.metrics import score
from engine.validation.plan import Plan
from engine.workers import Pool

# Told of the result so far, and of the share of each model's fits that are done, as each fit ends.
Watcher = Callable[[Result, dict[str, float]], None]

# Past this many rows, one random fold measures the optimistic figure well enough.
_AMPLE_ROWS = 20_000


def run(
    table: Table,
    recipe: Recipe,
    progress: Progress = silent,
    pool: Pool | None = None,
    *,
    explain: bool = True,
    watch: Watcher = lambda result, shares: None,
) -> Result:
    """Fits and scores every model. `explain` also measures permutation importance in the folds."""
    result = prepare(table, recipe)
    plan, final = _main_plan(result, explain), _final_fit(result)
    baseline = plan.scored(
        result.baseline, [np.full(len(f.scored), f.samples.y[f.train].mean()) for f in plan.fits]
    )
    baseline = _validated(result, baseline, lambda x: np.full(len(x), result.samples.y.mean()))
    result = replace(result, baseline=baseline)
    beside = _side_plans(result)
    extra = sum(len(side.fits) for side in beside.values())
    share = 1 - extra / (extra + len(recipe.models) * (len(plan.fits) + 1))
    with ExitStack() as stack:
        pool = pool or stack.enter_context(Pool())
        result = _train(result, plan, final, pool, part(progress, 0, share), watch)
        return _check_best(result, beside, pool, part(progress, share, 1))


def prepare(table: Table, recipe: Recipe) -> Result:
    """A result with its samples and folds but no model yet. Raises UserError if the recipe cannot run."""
    selected = select(table, recipe)
    recipe_checks.check(recipe, selected)
    samples, validation_set = set_aside(table, selected, recipe)
    layout, method = scheme.arrange(samples, recipe)
    return Result(
        recipe,
        table.source,
        samples,
        selected.fingerprint,
        layout,
        method,
        ModelResult(BASELINE),
        validation_set=validation_set,
        notes=(*recipe_checks.notes(table, recipe, selected), *file_notes(recipe, validation_set)),
        versions={"Rockcast": VERSION} | _library_versions(),
        table=table,
    )


def cross_validate(
    result: Result, key: str, input_sets: Sequence[Sequence[int]], pool: Pool, progress: Progress = silent
) -> list[Vector]:
    """Out-of-fold predictions of one model, refitted in the study's folds on each set of inputs."""
    subsets = [result.samples.with_inputs(inputs) for inputs in input_sets]
    fits = [Fit(samples, result.layout, *fold) for samples in subsets for fold in result.folds]
    done = pool.map([fit.task(result.choice(key), result.recipe) for fit in fits], progress)
    predicted = np.empty((len(subsets), len(result.samples)))
    for index, fit in enumerate(fits):
        predicted[index // len(result.folds), fit.scored] = done[index].predicted
    return list(predicted)


@cache
def _library_versions() -> dict[str, str]:
    xgboost = "xgboost" if sys.platform == "darwin" else "xgboost-cpu"
    return {
        name: version(name) for name in ("numpy", "scikit-learn", xgboost, "lightgbm", "catboost", "cubist")
    }


def _main_plan(result: Result, explain: bool) -> Plan:
    plan, layout, validation = Plan(result.samples), result.layout, result.recipe.validation
    # Stretches are the same however often they are cut.
    for repeat in range(1 if layout.scheme is Scheme.BLOCKED else validation.repeats):
        plan.add(
            Part.CV, layout, layout.folds(validation.folds, repeat), repeat, importance=explain and not repeat
        )
    plan.add_split((Part.TRAIN, Part.TEST), layout, validation.test_share)
    if result.recipe.preset and layout.scheme is not Scheme.RANDOM:
        shuffled = scheme.shuffled(result.samples, result.recipe)
        plan.add_split((Part.RANDOM_TRAIN, Part.RANDOM_TEST), shuffled, validation.test_share)
    if validation.walk_forward:
        drive = scheme.drive_order(result.samples)
        plan.add(Part.WALK_FORWARD, drive, drive.walk_forward(validation.folds))
    return plan


def _final_fit(result: Result) -> Fit:
    rows = np.arange(len(result.samples))
    return Fit(result.samples, result.layout, rows, rows[:0], keep=True)


def _side_plans(result: Result) -> dict[Part, Plan]:
    """The figures that stand beside the headline, for the recommended model alone."""
    samples, plans = result.samples, {}
    if result.layout.scheme is not Scheme.RANDOM:
        shuffled = scheme.shuffled(samples, result.recipe)
        folds = shuffled.folds(result.recipe.validation.folds)
        plans[Part.RANDOM_CV] = plan = Plan(samples)
        plan.add(Part.RANDOM_CV, shuffled, folds[:1] if len(samples) > _AMPLE_ROWS else folds)
    if 0 < len(samples.ground) < len(samples.inputs):
        plans[Part.GROUND_CV] = plan = Plan(samples)
        plan.add(Part.GROUND_CV, result.layout, result.folds, samples=samples.with_inputs(samples.ground))
    return plans


def _check_best(result: Result, plans: dict[Part, Plan], pool: Pool, progress: Progress) -> Result:
    if (best := result.recommended) is None:
        return result
    tasks = [fit.task(result.choice(best.key), result.recipe) for plan in plans.values() for fit in plan.fits]
    tasks = [replace(task, message=f"Checking {best.name} further") for task in tasks]
    outcomes = iter(sorted(pool.run(tasks, progress), key=lambda outcome: outcome.index))
    checked = best
    for scored, plan in plans.items():
        own = [next(outcomes) for _ in plan.fits]
        if error := next((outcome.error for outcome in own if outcome.error), None):
            checked = replace(checked, remarks=(*checked.remarks, f"{PART_NAMES[scored]}: no score. {error}"))
        else:
            checked = plan.scored(checked, [outcome.value.predicted for outcome in own])
    return replace(result, models=tuple(checked if model is best else model for model in result.models))


def _train(result: Result, plan: Plan, final: Fit, pool: Pool, progress: Progress, watch: Watcher) -> Result:
    def cost(choice: ModelChoice) -> float:
        return catalog.entry(choice.key).cost * (50 if choice.tuning else 1)

    recipe, fits = result.recipe, [final, *plan.fits]
    choices = sorted(recipe.models, key=cost, reverse=True)
    done: dict[str, dict[int, Done]] = {choice.key: {} for choice in choices}
    finished: dict[str, ModelResult] = {}
    with closing(
        pool.run([fit.task(choice, recipe) for choice in choices for fit in fits], progress)
    ) as outcomes:
        for outcome in outcomes:
            key = choices[outcome.index // len(fits)].key
            if key in finished:
                continue
            done[key][outcome.index % len(fits)] = outcome.value
            if outcome.error is not None:
                finished[key] = ModelResult(key, outcome.error)
            elif len(done[key]) == len(fits):
                finished[key] = _assembled(result, plan, [done[key][index] for index in range(len(fits))])
            if key in finished:
                result = replace(
                    result, models=tuple(finished[c.key] for c in recipe.models if c.key in finished)
                )
            watch(result, {key: 1 if key in finished else len(own) / len(fits) for key, own in done.items()})
    return result


def _assembled(result: Result, plan: Plan, done: list[Done]) -> ModelResult:
    final, *rest = done
    assert final.model is not None
    model = plan.scored(final.model, [fit.predicted for fit in rest])
    shuffled = [fit.shuffled_errors for fit in rest if fit.shuffled_errors is not None]
    samples = result.samples
    intervals = calibrate(
        samples.x, samples.y, model.predictions[Part.CV], result.fold_of, result.layout.scheme
    )
    model = replace(
        model,
        intervals=replace(intervals, blanks=final.blanks),
        importance=importance.pooled(shuffled) if shuffled else None,
    )
    return _validated(result, model, model.predict)


def _validated(result: Result, model: ModelResult, predict: Callable[[np.ndarray], Vector]) -> ModelResult:
    if (rows := result.validation_set) is None:
        return model
    predicted = predict(rows.x)
    return replace(
        model,
        predictions=model.predictions | {Part.VALIDATION: predicted},
        scores=model.scores | {Part.VALIDATION: score(rows.y, predicted, len(rows.inputs))},
    )
