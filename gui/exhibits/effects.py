"""How the inputs act on a prediction: dependence, local effects and Lek's profiles, each with its sentence."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt

from engine import wording
from engine.arrays import Mask, Vector
from engine.data.table import Column
from engine.explain import sentences
from engine.explain.correlated import which_to_trust
from engine.explain.curves import LEK_LEVELS, Curves
from engine.explain.dependence import Dependence, grid, supported
from engine.explain.effects import LocalEffect
from engine.result import Result
from engine.samples import Samples
from engine.sheet import Field, Sheet
from gui import theme
from gui.exhibits.exhibit import Figure
from gui.exhibits.explanations import joined, top_of, whose
from gui.plots import effect_curves, two_way
from gui.plots.canvas import columns_for
from gui.plots.effect_curves import Line, Panel
from gui.plots.legend import Key

MOST_PANELS = 6
_MOST_LEVELS = 10
_DECILES = "Ticks mark the deciles of the samples."


def dependence(result: Result, found: Sequence[Dependence], individual: Sequence[Curves] = ()) -> Figure:
    """A panel per input, with a curve for each model that `found` holds."""
    samples = result.samples
    panels = _model_panels(result, [(d.model, d.inputs[0], d.grids[0], d.values) for d in found], individual)
    return _curves_figure(
        samples,
        f"Partial dependence, {whose(result, found)}",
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
    title = f"Accumulated local effects, {whose(result, found)}"
    return _curves_figure(
        samples,
        title,
        _model_panels(result, curves),
        f"Effect on {wording.subject(samples.target.name)}",
        local=True,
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
        f"Lek's profiles, {whose(result, found)}",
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
        f"{kind} over {columns[0].name} and {columns[1].name}, {whose(result, [found])}",
        lambda canvas: draw(canvas, samples, found, near),
        joined(sentences.surface(samples, found), sentences.not_causal(columns)),
        data,
        aspect=0.55,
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
    samples: Samples, title: str, panels: dict[int, Panel], height: str, local: bool = False, given: str = ""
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

    rows = -(-len(shown) // columns_for(len(shown)))
    return Figure(
        title + (top_of(samples, list(panels)) if len(shown) > 1 else ""),
        lambda canvas: effect_curves.draw(canvas, shown, height, unit, zero=local),
        joined(
            sentences.strongest_curve(samples, curves, given),
            "" if local else which_to_trust(samples, panels),
            _DECILES * any(not panel.column.has_levels for panel in shown),
            sentences.not_causal([panel.column for panel in shown]),
        ),
        data,
        aspect=max(0.275 * rows, 0.36) + 0.026 * (1 + len(shown[0].lines) // 4),
    )


def _input_field(column: Column, values: Vector) -> Field:
    return Field(column.label, [column.text(value) for value in values] if column.has_levels else values)


def _shown_points(column: Column, points: Vector) -> Mask:
    """A panel has room for a category's commonest levels only."""
    return np.isin(points, grid(column, _MOST_LEVELS) if column.has_levels else points)
