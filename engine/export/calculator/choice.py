"""Which of a study's models can be a calculator."""

from dataclasses import dataclass, replace

from engine import study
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


@dataclass(frozen=True, eq=False)
class Calculator:
    result: Result
    model: ModelResult
    refusal: str = ""  # why this is not the model that was asked for


def refusal(result: Result, model: ModelResult) -> str:
    """Why the model cannot be a calculator; empty if it can."""
    inputs, steps = result.samples.inputs, Steps(first_row=2)
    try:
        write_answers(model, inputs, [steps.add(column.name, "") for column in inputs], LEVEL, steps)
    except Unwritable as cause:
        return f"{model.name} {cause}."
    return ""


def rows_held(model: ModelResult) -> int:
    """How many training rows the model's calculator would give away."""
    core = model.predictor.core if model.predictor else None
    return len(core.rows) if isinstance(core, CorrectedRules) else 0


def calculator_for(
    result: Result, wanted: ModelResult, table: Table, pool: Pool, progress: Progress = silent
) -> Calculator:
    """`wanted`, or else the best model that can be one: of the study's, or of a few fitted for the purpose."""
    if not (reason := refusal(result, wanted)):
        return Calculator(result, wanted)
    if not (model := _best(result)):
        if result.is_stale(table):
            raise UserError(
                f"{reason} A simpler model can stand in for it once you have pressed Train again."
            )
        result = study.run(table, replace(result.recipe, models=_STAND_INS), progress, pool, explain=False)
        model = _best(result)
    if model is None:
        raise UserError(f"{reason} Nor can a simpler model of these inputs; train on fewer.")
    return Calculator(result, model, reason)


def _best(result: Result) -> ModelResult | None:
    ranked = sorted(result.fitted, key=lambda m: (not result.obeys(m), m.cv_rmse))
    return next((model for model in ranked if not refusal(result, model)), None)
