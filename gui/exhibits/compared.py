"""The models of a study against each other."""

from collections.abc import Callable

import numpy as np

from engine import summary, wording
from engine.result import ModelResult, Part, Result
from engine.sheet import Field, Sheet
from engine.validation import comparison
from engine.validation.learning import LearningCurve
from engine.validation.metrics import METRICS
from gui.exhibits.exhibit import Figure
from gui.plots.bars import draw_bars, draw_stacked
from gui.plots.canvas import Canvas, faded
from gui.plots.distributions import draw_violins
from gui.plots.legend import Key
from gui.plots.taylor import draw_taylor, taylor_place
from gui.theme import model_colour, model_dashes

_MOST_CURVES = 8


def errors(result: Result) -> Figure:
    models, unit = [*summary.by_error(result, Part.CV), result.baseline], result.samples.target.unit
    level = [model.name for model in models[1 : len(comparison.level_with_best(result))]]

    def draw(canvas: Canvas) -> None:
        plot = canvas.plot(wording.labelled("Cross-validated RMSE ± standard error", unit))
        values = [model.scores[Part.CV]["rmse"] for model in models]
        spreads = [comparison.rmse_uncertainty(result, model) for model in models]
        draw_bars(
            canvas, plot, [m.name for m in models], values, [model_colour(m.key) for m in models], spreads
        )

    caption = f"{models[0].name} has the lowest error"
    caption += f", but {wording.listing(level, 5)} cannot be told from it." if level else "."
    return _rows_figure(
        "Error of each model", draw, caption, lambda: summary.score_sheet(result, Part.CV), len(models)
    )


def ranking(result: Result, on: tuple[Part, ...] = (Part.TRAIN, Part.TEST)) -> Figure:
    points, sheet = summary.rank_points(result, on), summary.ranking_sheet(result, on)
    alphas = (110, 255)[-len(on) :]

    def draw(canvas: Canvas) -> None:
        layers = [[sum(own[part].values()) for own in points.values()] for part in on]
        colours = [[faded(model_colour(key), alpha) for key in points] for alpha in alphas]
        names = [result.model(key).name for key in points]
        draw_stacked(canvas, canvas.plot("Points"), names, layers, colours, lambda total: f"{total:.0f}")
        for part, alpha in zip(on, alphas, strict=True):
            canvas.legend(Key(summary.PART_NAMES[part], faded(canvas.theme.muted, alpha), "box"))

    totals = sheet.fields[1].values
    leaders = [name for name, total in zip(sheet.fields[0].values, totals, strict=True) if total == totals[0]]
    caption = f"The most points, {totals[0]}, go to {wording.listing(leaders)}."
    if len(on) > 1:
        caption += (
            f" Points reward memorising, so the recommendation ({result.model().name}) does not use them."
        )
    return _rows_figure(sheet.title, draw, caption, lambda: sheet, len(points))


def by_fold(result: Result, key: str = "rmse") -> Figure:
    metric, models = METRICS[key], [*_ranked(result, Part.CV), result.baseline]
    title = metric.label(result.samples.target.unit)
    values = np.array([[fold[key] for fold in model.fold_scores] for model in models])

    def draw(canvas: Canvas) -> None:
        plot = canvas.plot(f"{title} in each fold")
        canvas.categories(plot, "left", [model.name for model in models])
        for place, (model, own) in enumerate(zip(models, values, strict=True)):
            colour, texts = (
                model_colour(model.key),
                [f"Fold {i + 1}: {metric.format(v)}" for i, v in enumerate(own)],
            )
            canvas.line(plot, np.sort(own), np.full(len(own), place), faded(colour, 110), 1.4)
            canvas.points(plot, own, np.full(len(own), place), colour, texts.__getitem__, size=8)

    def sheet() -> Sheet:
        folds = [Field(f"Fold {index + 1}", own, metric.format) for index, own in enumerate(values.T)]
        return Sheet(f"{title} by fold", (Field("Model", [model.name for model in models]), *folds))

    low, high = np.fmin.reduce(values[0]), np.fmax.reduce(values[0])
    caption = (
        f"{models[0].name}'s {title} runs from {metric.format(low)} to {metric.format(high)} between folds."
    )
    return _rows_figure("Scores by fold", draw, caption, sheet, len(models))


def taylor(result: Result, part: Part = Part.CV) -> Figure:
    models, unit = _ranked(result, part), result.samples.target.unit
    known = ~np.isnan(models[0].predictions[part])
    measured = result.measured(part).y[known]
    series = [(m.name, model_colour(m.key), m.predictions[part][known]) for m in models]
    x, y = np.array([taylor_place(measured, predicted) for _, _, predicted in series]).T
    centred = np.hypot(x - measured.std(), y)
    fields = (
        Field("Model", [model.name for model in models]),
        Field(wording.labelled("SD", unit), np.hypot(x, y)),
        Field("R", [model.scores[part]["r"] for model in models]),
        Field(wording.labelled("Centred RMS error", unit), centred),
    )
    caption = (
        f"The nearer a model lies to the measured point, the better: {models[centred.argmin()].name} is nearest, "
        f"at {wording.quantity(centred.min(), unit)}."
    )
    title = f"Taylor diagram, {summary.PART_NAMES[part].lower()}"
    return Figure(
        title, lambda c: draw_taylor(c, measured, series, unit), caption, lambda: Sheet(title, fields), 0.66
    )


def cumulative_error(result: Result, part: Part = Part.CV) -> Figure:
    """Of the relative error, as in the papers, unless a measured value is zero."""
    models, samples = _ranked(result, part)[:_MOST_CURVES], result.measured(part)
    relative, shares = bool(samples.y.all()), np.linspace(0, 100, 201)
    unit, scale = ("%", 100 / np.abs(samples.y)) if relative else (samples.target.unit, 1)
    sizes = [np.nanpercentile(np.abs(m.predictions[part] - samples.y) * scale, shares) for m in models]
    name = wording.labelled("Absolute relative error" if relative else "Absolute error", unit)

    def draw(canvas: Canvas) -> None:
        plot = canvas.plot(name, "Samples within that error (%)")
        for model, own in zip(models, sizes, strict=True):
            canvas.line(plot, own, shares, model_colour(model.key), style=model_dashes(model.key))
            canvas.legend(Key(model.name, model_colour(model.key), style=model_dashes(model.key)))
        plot.setRange(xRange=(0, 1.3 * max(own[190] for own in sizes) or 1), yRange=(0, 102), padding=0)

    half, most = (wording.quantity(sizes[0][place], unit, 2).replace(" %", "%") for place in (100, 180))
    caption = f"{models[0].name} is within {half} for half of the samples, and within {most} for nine in ten."
    caption += f" The {_MOST_CURVES} best models are drawn." if len(result.fitted) > _MOST_CURVES else ""
    fields = (
        Field("Samples (%)", shares),
        *(Field(m.name, own) for m, own in zip(models, sizes, strict=True)),
    )
    title = f"Cumulative error, {summary.PART_NAMES[part].lower()}"
    return Figure(title, draw, caption, lambda: Sheet(name, fields), 0.5)


def violins(result: Result, part: Part = Part.CV) -> Figure:
    models, samples = _ranked(result, part)[:_MOST_CURVES], result.measured(part)
    known = ~np.isnan(models[0].predictions[part])
    names = ["Measured", *(model.name for model in models)]
    values = [samples.y[known], *(model.predictions[part][known] for model in models)]

    def draw(canvas: Canvas) -> None:
        colours = [canvas.theme.muted, *(model_colour(model.key) for model in models)]
        draw_violins(canvas, canvas.plot("", samples.target.label), names, values, colours)

    ratio = values[1].std() / (values[0].std() or np.nan)
    caption = (
        f"{models[0].name}'s predictions spread {wording.number(ratio, 2)} times as widely as the measured."
    )
    title = f"Spread of the predictions, {summary.PART_NAMES[part].lower()}"
    return Figure(title, draw, caption, lambda: Sheet(title, tuple(map(Field, names, values))), 0.5)


def learning(result: Result, curve: LearningCurve) -> Figure:
    name = wording.labelled("Cross-validated RMSE", result.samples.target.unit)

    def draw(canvas: Canvas) -> None:
        plot, colour = canvas.plot("Rows trained on", name), model_colour(curve.model)
        texts = [f"{n:,.0f} rows: {wording.number(e)}" for n, e in zip(curve.rows, curve.errors, strict=True)]
        canvas.line(plot, curve.rows, curve.errors, colour)
        canvas.points(plot, curve.rows, curve.errors, colour, texts.__getitem__, size=8)
        plot.setRange(xRange=(0, 1.05 * curve.rows[-1]), yRange=(0, 1.12 * curve.errors.max()), padding=0)

    title = f"Learning curve: {result.model(curve.model).name}"
    sheet = Sheet(title, (Field("Rows trained on", curve.rows), Field(name, curve.errors)))
    return Figure(title, draw, curve.verdict, lambda: sheet, 0.45)


def _ranked(result: Result, part: Part) -> list[ModelResult]:
    """The recommended model, of which the captions speak, and then the rest by their error."""
    return sorted(summary.by_error(result, part), key=lambda model: model is not result.recommended)


def _rows_figure(
    title: str, draw: Callable[[Canvas], None], caption: str, data: Callable[[], Sheet], rows: int
) -> Figure:
    """A figure with one line for each model."""
    return Figure(title, draw, caption, data, aspect=0.14 + 0.032 * rows, least_height=70 + 16 * rows)
