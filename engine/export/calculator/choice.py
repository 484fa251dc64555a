"""Which of a study's models can be a calculator, and the model that joins a study which has none."""

from dataclasses import replace

from engine import study, wording
from engine.data.table import Table
from engine.errors import UserError
from engine.export.calculator.answers import write_answers
from engine.export.calculator.steps import Steps, Unwritable
from engine.prediction.estimates import LEVEL
from engine.predictors.rules import CorrectedRules
from engine.progress import Progress, silent
from engine.recipe import ModelChoice
from engine.result import ModelResult, Result
from engine.workers import Pool

# Quick to fit, and none puts the training rows into the workbook.
_STAND_INS = (
    ModelChoice("linear"),
    ModelChoice("cubist", {"neighbours": 0}),
    ModelChoice("cart"),
    ModelChoice("mlp"),
)


def refusal(result: Result, model: ModelResult) -> str:
    """Why the model cannot be a calculator; empty if it can."""
    try:
        count_steps(result, model)
    except Unwritable as cause:
        return f"{model.name} {cause}."
    return ""


def count_steps(result: Result, model: ModelResult) -> int:
    inputs, steps = result.samples.inputs, Steps(first_row=2)
    write_answers(model, inputs, [steps.add(column.name, "") for column in inputs], LEVEL, steps)
    return len(steps.rows)


def rows_held(model: ModelResult) -> int:
    """How many training rows the model's calculator would give away."""
    core = model.predictor.core if model.predictor else None
    return len(core.rows) if isinstance(core, CorrectedRules) else 0


def best_calculator(result: Result) -> ModelResult | None:
    ranked = sorted(result.fitted, key=lambda m: (not result.obeys(m), m.cv_rmse))
    return next((model for model in ranked if not refusal(result, model)), None)


def with_stand_in(result: Result, table: Table, pool: Pool, progress: Progress = silent) -> Result:
    """`result` with one more model: the best of a few that can be calculators, fitted in the same folds."""
    table = table if result.table is None else result.table
    if result.is_stale(table):
        raise UserError("The data has changed since this study was trained. Press Train again first.")
    recipe, model = result.recipe, None
    if choices := tuple(c for c in _STAND_INS if all(c.key != own.key for own in recipe.models)):
        explain = result.model().importance is not None
        tried = study.run(table, replace(recipe, models=choices), progress, pool, explain=explain)
        model = best_calculator(tried)
    if model is None:
        raise UserError("No simpler model of these inputs can be a calculator either; train on fewer.")
    recipe = replace(recipe, models=(*recipe.models, tried.choice(model.key)))
    return replace(result, recipe=recipe, models=(*result.models, model))


def against(result: Result, model: ModelResult, other: ModelResult) -> str:
    """The two models' errors, in words."""
    own, theirs = (wording.quantity(m.cv_rmse, result.samples.target.unit) for m in (model, other))
    told = f"{model.name} has a cross-validated RMSE of {own}, against {theirs} for {other.name}."
    if model.cv_rmse < other.cv_rmse and other is result.recommended:
        cause = (
            "The best of several scores is a little lucky"
            if result.obeys(model)
            else "It ignores the directions"
        )
        told += f" {cause}, so {other.name} stays recommended."
    return told
