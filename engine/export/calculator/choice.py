"""Which of a study's models can be a calculator."""

from engine.errors import UserError
from engine.export.calculator.answers import write_answers
from engine.export.calculator.steps import Steps, Unwritable
from engine.prediction.estimates import LEVEL
from engine.result import ModelResult, Part, Result

_TO_TRAIN = "Train a linear, trend, formula, LGP, CART, CHAID, Cubist or network model to get one."


def refusal(result: Result, model: ModelResult) -> str:
    """Why the model cannot be a calculator; empty if it can."""
    inputs, steps = result.samples.inputs, Steps(first_row=2)
    try:
        write_answers(model, inputs, [steps.add(column.name, "") for column in inputs], LEVEL, steps)
    except Unwritable as cause:
        return f"{model.name} {cause}."
    return ""


def calculator_for(result: Result, wanted: ModelResult) -> tuple[str, ModelResult]:
    """`wanted`; or else why not, and the model with the lowest cross-validated error among those that can."""
    if not (reason := refusal(result, wanted)):
        return "", wanted
    for model in sorted(result.fitted, key=lambda model: model.scores[Part.CV]["rmse"]):
        if not refusal(result, model):
            return reason, model
    raise UserError(f"{reason} {_TO_TRAIN}")
