"""How one model was fitted: its settings, what tuning tried, and the out-of-bag curve."""

import numpy as np

from engine import wording
from engine.models import catalog
from engine.models.catalog.entry import Setting
from engine.recipe import Value
from engine.result import ModelResult, Result, Trials
from engine.sheet import Field, Sheet
from gui import theme
from gui.exhibits.exhibit import Exhibit, Figure
from gui.plots.canvas import Canvas
from gui.plots.legend import Key

_MOST_LINES = 14


def exhibits(result: Result, model: ModelResult) -> list[Exhibit]:
    found: list[Exhibit] = []
    if model.key == "bagged-trees":
        found.append(_out_of_bag(result, model))
    if model.trials:
        found.append(_tuning(result, model, model.trials))
    return found


def settings_sheet(model: ModelResult) -> Sheet:
    entry = catalog.entry(model.key)
    rows = [(s.label, s.text(model.settings.get(s.name, s.default)), s.help) for s in entry.settings]
    caption = " ".join((entry.description, *model.remarks))
    return Sheet.of_rows(f"Settings: {model.name}", ("Setting", "Value", "Meaning"), rows, caption)


def _out_of_bag(result: Result, model: ModelResult) -> Figure:
    assert model.predictor is not None
    target = model.predictor.target
    errors = model.details["out_of_bag_rmse"] * target.scale
    unit = "in the logarithm" if target.log else result.samples.target.unit
    trees, name = np.arange(1, len(errors) + 1), wording.labelled("Out-of-bag RMSE", unit)
    return Figure(
        f"Out-of-bag error: {model.name}",
        lambda canvas: canvas.line(canvas.plot("Trees", name), trees, errors, theme.model_colour(model.key)),
        f"With all {len(errors)} trees, the error on rows that each left out is {wording.quantity(errors[-1], unit)}.",
        lambda: Sheet(name, (Field("Trees", trees), Field(name, errors))),
        0.42,
    )


def _tuning(result: Result, model: ModelResult, trials: Trials) -> Figure:
    settings = [catalog.entry(model.key).setting(name) for name in trials.settings[0]]
    name = wording.labelled("RMSE in the inner folds", result.samples.target.unit)
    tuning = result.choice(model.key).tuning
    texts = [_described(settings, tried) for tried in trials.settings]

    def draw(canvas: Canvas) -> None:
        if tuning and tuning.search == "grid":
            _draw_profile(canvas, settings, trials, name, texts)
            return
        plot, colour = canvas.plot("Trial", name), theme.model_colour(model.key)
        steps = np.arange(1.0, len(texts) + 1)
        canvas.points(plot, steps, trials.errors, colour, texts.__getitem__)
        canvas.line(plot, steps, np.minimum.accumulate(trials.errors), colour)
        canvas.legend(Key("Trial", colour, "dot"), Key("Best so far", colour))

    def sheet() -> Sheet:
        fields = [Field(s.label, [s.text(tried[s.name]) for tried in trials.settings]) for s in settings]
        return Sheet("Tuning", (*fields, Field(name, trials.errors)))

    caption = (
        f"The best of {len(texts)} was: {texts[trials.errors.argmin()]}. The study's scores come from repeating "
        "this search inside each fold."
    )
    return Figure(f"Tuning: {model.name}", draw, caption, sheet, 0.5)


def _draw_profile(
    canvas: Canvas, settings: list[Setting], trials: Trials, name: str, texts: list[str]
) -> None:
    """The error along the setting with most values, with a line for each combination of the others."""

    def values(setting: Setting) -> list[Value]:
        return list(dict.fromkeys(tried[setting.name] for tried in trials.settings))

    across = max(settings, key=lambda setting: len(values(setting)))
    plot, places = canvas.plot(across.label, name), values(across)
    canvas.categories(plot, "bottom", [across.text(value) for value in places])
    lines: dict[str, list[int]] = {}
    for index, tried in enumerate(trials.settings):
        lines.setdefault(_described([s for s in settings if s is not across], tried), []).append(index)
    shown = sorted(lines, key=lambda others: trials.errors[lines[others]].min())[:_MOST_LINES]
    for number, others in enumerate(others for others in lines if others in shown):
        own, colour, style = lines[others], theme.series_colour(number), theme.series_dashes(number)
        x = np.array([places.index(trials.settings[index][across.name]) for index in own], float)
        canvas.line(plot, x, trials.errors[own], colour, style=style)
        canvas.points(plot, x, trials.errors[own], colour, [texts[index] for index in own].__getitem__)
        if others:
            canvas.legend(Key(others, colour, style=style))


def _described(settings: list[Setting], tried: dict[str, Value]) -> str:
    return ", ".join(f"{setting.label} {setting.text(tried[setting.name])}" for setting in settings)
