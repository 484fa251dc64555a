"""The whole calculation: a model's prediction, and the two ends of its interval."""

from collections.abc import Sequence

from engine.data.table import Column
from engine.export.calculator.formulas import write_pipeline
from engine.export.calculator.steps import Steps, held, number, weighted
from engine.result import ModelResult
from engine.validation.intervals import normal_multiple
from engine.validation.spread import MOST_EFFECT, MOST_OVERSHOOT, Spread


def write_answers(
    model: ModelResult, inputs: Sequence[Column], cells: Sequence[str], level: float, steps: Steps
) -> tuple[str, str, str]:
    """The addresses of the three."""
    assert model.predictor is not None and model.intervals is not None
    predicted, intervals = write_pipeline(model.predictor, inputs, cells, steps), model.intervals
    spread = _spread(intervals.spread, predicted, inputs, cells, steps)
    half = f"{number(intervals.multiple(level))}*{spread}"
    if blanks := intervals.blanks:
        total = weighted(0, blanks.each, [f"IF(ISNUMBER({cell}),0,1)" for cell in cells])
        added = steps.add("Error that blanks add", f"MIN({total},{number(blanks.most)})")
        half = f"SQRT(SUMSQ({half},{number(normal_multiple(level))}*{added}))"
    half = steps.add("Half the interval", half)
    lower = f"{predicted}-{half}"
    if intervals.positive:
        predicted, lower = steps.add("Prediction, not below zero", f"MAX(0,{predicted})"), f"MAX(0,{lower})"
    return predicted, steps.add("Lower end", lower), steps.add("Upper end", f"{predicted}+{half}")


def _spread(
    spread: Spread, predicted: str, inputs: Sequence[Column], cells: Sequence[str], steps: Steps
) -> str:
    terms, beyond = [f"LN(MAX({predicted},{number(spread.least)})-{number(spread.origin)})"], []
    for j, (column, cell) in enumerate(zip(inputs, cells, strict=True)):
        inside = held(cell, spread.low[j], spread.high[j])
        terms.append(f"IF(ISNUMBER({cell}),{inside}-{number(spread.centres[j])},0)")
        overshoot = f"IF(ISNUMBER({cell}),ABS({cell}-{inside})*{number(spread.per_range[j])},0)"
        beyond.append(steps.add(f"{column.name}, ranges beyond those seen", overshoot))
    effect = held(weighted(spread.base, [spread.power, *spread.slopes], terms), -MOST_EFFECT, MOST_EFFECT)
    widening = f"1+MIN(MAX({beyond[0]}:{beyond[-1]}),{number(MOST_OVERSHOOT)})"
    return steps.add("Spread of the errors", f"EXP({effect})*({widening})")
