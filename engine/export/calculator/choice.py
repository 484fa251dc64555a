"""Which of a study's models can be a calculator."""

from engine.export.calculator.formulas import write_pipeline
from engine.export.calculator.steps import Steps, Unwritable
from engine.result import ModelResult, Part, Result

TO_TRAIN = "Train a linear, trend, formula, LGP, CART, CHAID, Cubist or network model to get one."


def refusal(result: Result, model: ModelResult) -> str:
    """Why the model cannot be a calculator; empty if it can."""
    assert model.predictor is not None
    inputs, steps = result.samples.inputs, Steps(first_row=2)
    try:
        write_pipeline(model.predictor, inputs, [steps.add(column.name, "") for column in inputs], steps)
    except Unwritable as cause:
        return f"{model.name} {cause}."
    return ""


def best_calculator(result: Result) -> ModelResult | None:
    """The model with the lowest cross-validated error among those that can."""
    ranked = sorted(result.fitted, key=lambda model: model.scores[Part.CV]["rmse"])
    return next((model for model in ranked if not refusal(result, model)), None)
