"""The figures and tables that explain a model, each with its sentence."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from engine import wording
from engine.arrays import Mask, Vector
from engine.data.table import Column
from engine.explain import sentences
from engine.explain.correlated import shared_credit
from engine.explain.curves import LEK_LEVELS, Curves
from engine.explain.dependence import Dependence, grid, supported
from engine.explain.drop_one import DropOne
from engine.explain.effects import LocalEffect
from engine.explain.overview import ranked_inputs
from engine.explain.shapley import Contributions
from engine.result import Result
from engine.samples import Samples
from engine.sheet import Field, Sheet
from engine.validation.metrics import METRICS
from gui import theme
from gui.exhibits.exhibit import Figure
from gui.plots import contributions, effect_curves, two_way
from gui.plots import importance as importance_plots
from gui.plots.effect_curves import Line, Panel
from gui.plots.legend import Key

MOST_PANELS = 6
_MOST_BARS = 15
_MOST_COLUMNS = 6
_MOST_SPOKES = 12
_MOST_LEVELS = 10
_DECILES = "Ticks mark the deciles of the samples."


def importance(result: Result, key: str, most: int = _MOST_BARS) -> Figure:
    samples, model = result.samples, result.model(key)
    assert model.importance is not None
    shown = ranked_inputs(result, key)[:most]
    names, rises = [samples.inputs[i].name for i in shown], model.importance[shown]
    return Figure(
        f"Permutation importance, {model.name}{_top(samples, shown)}",
        lambda canvas: importance_plots.bars(canvas, key, names, rises, samples.target),
        _importance_caption(result, key),
        partial(importance_sheet, result),
        aspect=_aspect_of_rows(len(shown), 24),
    )


def importance_of_all(result: Result) -> Figure:
    samples, best = result.samples, result.model().key
    shown = ranked_inputs(result, best)[:_MOST_COLUMNS]
    found = [(m, m.importance[shown]) for m in result.fitted if m.importance is not None]
    models, rises = [(m.key, m.name) for m, _ in found], np.array([own for _, own in found])
    names, agreed = (
        [samples.inputs[i].name for i in shown],
        sum(ranked_inputs(result, k)[0] == shown[0] for k, _ in models),
    )
    return Figure(
        f"Permutation importance, all models{_top(samples, shown)}",
        lambda canvas: importance_plots.side_by_side(canvas, models, names, rises, samples.target),
        _joined(
            f"{names[0]} comes first in {agreed} of the {len(models)} models.",
            "Each model's bars are scaled to its largest; lines show ± one standard deviation.",
            shared_credit(samples),
        ),
        partial(importance_sheet, result),
        aspect=_aspect_of_rows(len(models), 20),
        least_height=17 * len(models) + 50,
    )


def importance_sheet(result: Result) -> Sheet:
    samples, order = result.samples, ranked_inputs(result, result.model().key)
    fields = [Field("Input", [samples.inputs[i].name for i in order])]
    for model in result.fitted:
        if model.importance is not None:
            rises = model.importance[order]
            fields += [Field(model.name, rises.mean(axis=1)), Field(f"{model.name}, SD", rises.std(axis=1))]
    caption = wording.labelled("The rise in held-out RMSE when the input is shuffled", samples.target.unit)
    return Sheet("Permutation importance", tuple(fields), f"{caption}.")


def dependence(result: Result, found: Sequence[Dependence], individual: Sequence[Curves] = ()) -> Figure:
    """A panel per input, with a curve for each model that `found` holds."""
    samples = result.samples
    panels = _model_panels(result, [(d.model, d.inputs[0], d.grids[0], d.values) for d in found], individual)
    return _curves_figure(
        samples,
        f"Partial dependence, {_whose(result, found)}",
        panels,
        f"Predicted {wording.subject(samples.target.name)}",
    )


def local_effects(result: Result, found: Sequence[LocalEffect]) -> Figure:
    samples = result.samples
    # A model slow to predict is explained on fewer rows, and so has other bin edges.
    grids = {effect.inputs: effect.grid for effect in sorted(found, key=lambda effect: len(effect.grid))}
    curves = [
        (e.model, e.inputs[0], grids[e.inputs], np.interp(grids[e.inputs], e.grid, e.values)) for e in found
    ]
    title = f"Accumulated local effects, {_whose(result, found)}"
    return _curves_figure(
        samples,
        title,
        _model_panels(result, curves),
        f"Effect on {wording.subject(samples.target.name)}",
        zero=True,
    )


def lek(result: Result, found: Sequence[Curves]) -> Figure:
    samples, dash = result.samples, Qt.PenStyle
    styles = (dash.DotLine, dash.DashLine, dash.SolidLine, dash.DashDotLine, dash.DashDotDotLine)
    keys = [
        Key(f"Others at {name.lower()}", theme.series_colour(colour), style=style)
        for name, colour, style in zip(LEK_LEVELS, (0, 5, 2, 1, 4), styles, strict=True)
    ]
    panels = {}
    for profile in found:
        column = samples.inputs[profile.inputs[0]]
        kept = _shown_points(column, profile.grid)
        lines = [Line(key, values[kept], 1.5) for key, values in zip(keys, profile.values, strict=True)]
        median = lines.pop(len(lines) // 2)
        panels[profile.inputs[0]] = Panel(
            column, profile.grid[kept], (*lines[::-1], Line(median.key, median.values, 2.4))
        )
    title, height = (
        f"Lek's profiles, {_whose(result, found)}",
        f"Predicted {wording.subject(samples.target.name)}",
    )
    return _curves_figure(samples, title, panels, height, given="with the other inputs at their medians, ")


def pair(result: Result, found: Dependence, as_surface: bool = False) -> Figure:
    samples = result.samples
    columns, near = [samples.inputs[i] for i in found.inputs], supported(found, samples)
    kind, draw = ("Surface", two_way.surface) if as_surface else ("Dependence", two_way.contours)

    def data() -> Sheet:
        grids = np.meshgrid(*found.grids, indexing="ij")
        fields = [_input_field(c, values.ravel()) for c, values in zip(columns, grids, strict=True)]
        fields += [Field(samples.target.label, found.values.ravel()), Field("Samples nearby", near.ravel())]
        return Sheet("Two-way dependence", tuple(fields))

    return Figure(
        f"{kind} over {columns[0].name} and {columns[1].name}, {_whose(result, [found])}",
        lambda canvas: draw(canvas, samples, found, near),
        _joined(sentences.surface(samples, found), sentences.not_causal(columns)),
        data,
        aspect=0.6,
    )


def drop_one_sheet(result: Result, found: DropOne) -> Sheet:
    samples, order = result.samples, np.argsort(found.rises, kind="stable")[::-1]
    scores = [found.full, *(found.without[i] for i in order)]
    fields = [Field("Inputs", ["All", *(f"Without {samples.inputs[i].name}" for i in order)])]
    for metric in (METRICS[key] for key in dict.fromkeys(("rmse", *result.recipe.metrics))):
        values = [own[metric.key] for own in scores]
        fields.append(Field(metric.label(samples.target.unit), values, metric.format, metric.definition))
    changes = [100 * (own["rmse"] / (found.full["rmse"] or np.nan) - 1) for own in scores[1:]]
    fields.append(
        Field(
            "Change in RMSE (%)", [None, *changes], lambda value: f"{value:+z.1f}" if value == value else "–"
        )
    )
    title = f"Drop-one-input sensitivity, {_whose(result, [found])}"
    return Sheet(title, tuple(fields), sentences.drop_one(samples, found), emphasised=(0,))


def drop_one_spider(result: Result, found: DropOne) -> Figure:
    samples, shown = result.samples, np.argsort(found.rises, kind="stable")[::-1][:_MOST_SPOKES].tolist()
    names, errors = (
        [samples.inputs[i].name for i in shown],
        np.array([found.without[i]["rmse"] for i in shown]),
    )
    return Figure(
        f"Error without each input, {_whose(result, [found])}{_top(samples, shown)}",
        lambda canvas: importance_plots.spider(
            canvas, found.model, names, errors, found.full["rmse"], samples.target
        ),
        sentences.drop_one(samples, found),
        partial(drop_one_sheet, result, found),
    )


def why(samples: Samples, found: Contributions, title: str = "Why this prediction") -> Figure:
    return Figure(
        title,
        lambda canvas: contributions.steps(canvas, samples, found),
        _joined(
            sentences.one_prediction(samples, found), sentences.not_causal(samples.inputs), _estimated(found)
        ),
        partial(_contributions_sheet, samples, found),
        aspect=_aspect_of_rows(min(len(samples.inputs), contributions.MOST_STEPS) + 2, 26),
    )


def all_contributions(result: Result, found: Contributions) -> Figure:
    samples = result.samples
    shown = range(len(samples.inputs))[: contributions.MOST_SWARMS]
    dots = f"Each dot is one of {wording.count(len(found.x), 'sample')}."
    return Figure(
        f"Shapley contributions, {_whose(result, [found])}{_top(samples, shown)}",
        lambda canvas: contributions.swarms(canvas, samples, found),
        _joined(
            sentences.all_predictions(samples, found),
            dots,
            sentences.not_causal(samples.inputs),
            _estimated(found),
        ),
        partial(_contributions_sheet, samples, found),
        aspect=_aspect_of_rows(len(shown) + 1, 36),
    )


def _importance_caption(result: Result, key: str) -> str:
    model = result.model(key)
    assert model.importance is not None
    spread = f"Lines show ± one standard deviation of {model.importance.shape[1]} shuffles."
    return _joined(
        sentences.importance(result.samples, model.name, model.importance),
        spread,
        shared_credit(result.samples),
    )


def _model_panels(
    result: Result, curves: Sequence[tuple[str, int, Vector, Vector]], individual: Sequence[Curves] = ()
) -> dict[int, Panel]:
    """From (model, input, grid, values). The recommended model is drawn last, and boldest."""
    samples, best = result.samples, result.model().key
    panels = {}
    for index, points in {index: points for _, index, points, _ in curves}.items():
        column = samples.inputs[index]
        kept = _shown_points(column, points)
        own = sorted(
            ((key, values) for key, i, _, values in curves[::-1] if i == index), key=lambda c: c[0] == best
        )
        lines = []
        for key, values in own:
            main = key == own[-1][0]
            style = Qt.PenStyle.SolidLine if main else theme.model_dashes(key)
            lines.append(
                Line(
                    Key(result.model(key).name, theme.model_colour(key), style=style),
                    values[kept],
                    2.6 if main else 1.2,
                )
            )
        single = next((found for found in individual if found.inputs == (index,)), None)
        if single is None or single.samples is None:
            panels[index] = Panel(column, points[kept], tuple(lines))
        else:
            names = [samples.describe(row) for row in single.samples]
            panels[index] = Panel(
                column, points[kept], tuple(lines), single.values[:, kept], names.__getitem__
            )
    return panels


def _curves_figure(
    samples: Samples, title: str, panels: dict[int, Panel], height: str, zero: bool = False, given: str = ""
) -> Figure:
    shown, unit = list(panels.values()), samples.target.unit
    curves = [(index, panel.grid, panel.lines[-1].values) for index, panel in panels.items()]
    if len(shown[0].lines) > 1 and not given:
        given = f"according to {shown[0].lines[-1].key.name}, "

    def data() -> Sheet:
        rows = [
            (
                p.column.label,
                p.column.text(at) if p.column.has_levels else at,
                *(line.values[i] for line in p.lines[::-1]),
            )
            for p in shown
            for i, at in enumerate(p.grid)
        ]
        return Sheet.of_rows(
            title, ("Input", "Value", *(line.key.name for line in shown[0].lines[::-1])), rows
        )

    rows = -(-len(shown) // effect_curves.columns_for(len(shown)))
    return Figure(
        title + (_top(samples, list(panels)) if len(shown) > 1 else ""),
        lambda canvas: effect_curves.draw(canvas, shown, height, unit, zero),
        _joined(
            sentences.strongest_curve(samples, curves, given),
            _DECILES * any(not panel.column.has_levels for panel in shown),
            sentences.not_causal([panel.column for panel in shown]),
        ),
        data,
        aspect=max(0.275 * rows, 0.36) + 0.026 * (1 + len(shown[0].lines) // 4),
    )


def _contributions_sheet(samples: Samples, found: Contributions) -> Sheet:
    fields = [] if found.samples is None else [Field("Row", samples.rows[found.samples])]
    fields.append(Field("Average prediction", np.full(len(found.x), found.base)))
    fields += [
        Field(column.name, values) for column, values in zip(samples.inputs, found.values.T, strict=True)
    ]
    return Sheet(
        "Shapley contributions",
        (*fields, Field(f"Predicted {wording.subject(samples.target.label)}", found.predictions)),
    )


def _input_field(column: Column, values: Vector) -> Field:
    return Field(column.label, [column.text(value) for value in values] if column.has_levels else values)


def _shown_points(column: Column, points: Vector) -> Mask:
    """A panel has room for a category's commonest levels only."""
    return np.isin(points, grid(column, _MOST_LEVELS) if column.has_levels else points)


def _whose(
    result: Result, found: Sequence[Dependence | LocalEffect | Curves | DropOne | Contributions]
) -> str:
    keys = {one.model for one in found}
    if len(keys) == 1:
        return result.model(found[0].model).name
    return "all models" if len(keys) == len(result.fitted) else wording.count(len(keys), "model")


def _top(samples: Samples, shown: Sequence[int]) -> str:
    return f" (top {len(shown)} of {len(samples.inputs)} inputs)" * (len(shown) < len(samples.inputs))


def _estimated(found: Contributions) -> str:
    return "" if found.exact else "The split between the inputs is estimated; their sum is exact."


def _aspect_of_rows(rows: int, pixels: int) -> float:
    return (rows * pixels + 56) / 640


def _joined(*told: str) -> str:
    return " ".join(filter(None, told))
