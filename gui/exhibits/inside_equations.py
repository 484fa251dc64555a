"""Inside the models that are one equation."""

import numpy as np

from engine import wording
from engine.arrays import Vector
from engine.inside import equations
from engine.inside.features import Features
from engine.inside.programs import program_text
from engine.predictors.equations import Formula, TrendLine
from engine.predictors.linear import Linear
from engine.predictors.program import Program
from engine.result import ModelResult, Result
from engine.sheet import Field, Sheet
from gui import theme
from gui.exhibits.exhibit import Exhibit, Figure, Passage
from gui.plots.canvas import Canvas, faded
from gui.plots.legend import Key


def exhibits(result: Result, model: ModelResult) -> list[Exhibit]:
    if model.predictor is None or model.key not in ("linear", "trend", "formula", "lgp"):
        return []
    core, details, colour = model.predictor.core, model.details, theme.model_colour(model.key)
    features, found = Features(model.predictor, result.samples), list[Exhibit]()
    match core:
        case Linear():
            found.append(equations.coefficient_sheet(core, details, features))
            found.append(Passage("Equation", *equations.linear_text(core, features)))
        case TrendLine() if details:
            found += [_trend(core, features, colour), equations.trend_sheet(details, core, features)]
        case Formula():
            found.append(Passage("Equation", *equations.formula_text(core, features)))
            found += [equations.constant_sheet(core, details)] if details else []
        case Program():
            found.append(Passage("Equation", *program_text(core, features)))
            found.append(_convergence(details, features, colour))
    return found


def _trend(line: TrendLine, features: Features, colour: str) -> Figure:
    samples, j = features.samples, line.feature
    across = features.label(j)
    x = features.columns[j].values
    if (level := features.encoding.level[j]) >= 0:
        x = np.where(np.isnan(x), np.nan, x == level)
    grid = np.linspace(np.nanmin(x), np.nanmax(x), 200)

    def describe(index: int) -> str:
        measured = f"{samples.target.label}: {wording.number(samples.y[index])}"
        return f"{samples.describe(index)}\n{across}: {wording.number(x[index])}\n{measured}"

    def draw(canvas: Canvas) -> None:
        plot = canvas.plot(across, samples.target.label)
        canvas.points(plot, x, samples.y, canvas.theme.muted, describe, samples.positions)
        canvas.line(plot, grid, line.trend.predict(grid), colour, 2.4)

    return Figure(
        "Trend line",
        draw,
        f"{equations.trend_equation(line, features)}, with R² {line.trend.r2:.2f} on the rows it was fitted to.",
        lambda: Sheet(
            "Trend line", (Field(across, grid), Field(samples.target.label, line.trend.predict(grid)))
        ),
    )


def _convergence(details: dict[str, Vector], features: Features, colour: str) -> Figure:
    curves = details["convergence"].reshape(int(details["runs"][0]), -1)
    generations, winner = np.arange(curves.shape[1]), int(details["winner"][0])

    def draw(canvas: Canvas) -> None:
        plot, grey = canvas.plot("Generation", f"Training {features.error_label}"), canvas.theme.muted
        for curve in np.delete(curves, winner, axis=0):
            canvas.line(plot, generations, curve, faded(grey, 130), 1)
        canvas.line(plot, generations, curves[winner], colour, 2.4)
        canvas.legend(Key("The run kept", colour), *[Key("Other runs", grey)] * (len(curves) > 1))

    def data() -> Sheet:
        runs = (Field(f"Run {run + 1}", curve) for run, curve in enumerate(curves))
        return Sheet("Convergence", (Field("Generation", generations), *runs))

    caption = (
        f"The best program of each run, out of {details['evaluations'][0]:,.0f} tried. Runs learn from "
        "different rows and are compared on all of them, so the one kept need not end lowest."
    )
    return Figure("Convergence", draw, caption, data, aspect=0.45)
