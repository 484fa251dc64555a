"""Shapley contributions: the steps from the average to one prediction, and their spread over many."""

from itertools import pairwise

import numpy as np

from engine import wording
from engine.arrays import Indices, Vector
from engine.data.statistics import ranks
from engine.explain.sentences import value_of
from engine.explain.shapley import Contributions
from engine.samples import Samples
from gui import theme
from gui.plots.canvas import Canvas
from gui.plots.legend import Key
from gui.plots.shapes import Shape, Shapes, Tag, rectangle

MOST_STEPS = 9
MOST_SWARMS = 12


def steps(canvas: Canvas, samples: Samples, found: Contributions) -> None:
    values, target = found.values[0], samples.target
    order = np.argsort(-np.abs(values), kind="stable")
    shown, rest = np.split(order, [MOST_STEPS - (len(order) > MOST_STEPS)])
    names = [f"{samples.inputs[i].name} = {value_of(samples.inputs[i], found.x[0, i])}" for i in shown]
    moves = list(values[shown])
    if len(rest):
        names.append(wording.count(len(rest), "other input"))
        moves.append(values[rest].sum())
    places = found.base + np.cumsum([0, *moves])
    span = np.ptp(places) or abs(found.base) or 1.0
    # The same decimals throughout, so that the reader can add them up.
    decimals = int(np.clip(2 - np.floor(np.log10(span)), 0, 10))
    plot = canvas.plot(f"Predicted {wording.subject(target.label)}")
    canvas.categories(
        plot,
        "left",
        ["Average prediction", *names, "This prediction"],
        widest=230,
    )
    shapes, tags = [], []
    for row, (start, end) in enumerate(pairwise(places), 1):
        shapes.append(
            Shape(
                rectangle(start, end, row - 0.32, row + 0.32), theme.RISING if end > start else theme.FALLING
            )
        )
        tags.append(Tag(f"{end - start:+z,.{decimals}f}".replace("-", "−"), max(start, end), row))
    for row, place in enumerate(places):
        shapes.insert(
            0, Shape(rectangle(place, place, row, row + 1), edge=canvas.theme.muted, edge_width=0.7)
        )
    ends = np.array([0, len(places)])
    tags += [Tag(f" {at:,.{decimals}f}", at, row) for at, row in zip(places[[0, -1]], ends, strict=True)]
    Shapes(canvas, plot, shapes, tags)
    canvas.points(plot, places[[0, -1]], ends, canvas.theme.text, size=8)
    plot.setXRange(places.min() - 0.06 * span, places.max() + 0.25 * span, padding=0)


def swarms(canvas: Canvas, samples: Samples, found: Contributions) -> None:
    shown = np.argsort(-np.abs(found.values).mean(axis=0), kind="stable")[:MOST_SWARMS]
    plot = canvas.plot(
        wording.labelled(
            f"Contribution to predicted {wording.subject(samples.target.name)}", samples.target.unit
        )
    )
    canvas.categories(plot, "left", [samples.inputs[i].name for i in shown])
    canvas.rule(plot, 0, vertical=True)
    values = found.values[:, shown]
    heights = np.column_stack([row + _piled(own, np.ptp(values)) for row, own in enumerate(values.T)])
    thirds = np.column_stack([_third(found.x[:, i], samples.inputs[i].nominal) for i in shown])
    keys = (
        Key("Input in its lowest third", theme.FALLING, "ring"),
        Key("Middle third, category or blank", "#a5adb6", "dot"),
        Key("Highest third", theme.RISING, "dot"),
    )
    assert found.samples is not None
    for third in (1, 0, 2):
        rows, places = np.nonzero(thirds == third)

        def describe(
            point: int, rows: Indices = rows, inputs: Indices = shown[places], own: Indices = found.samples
        ) -> str:
            row, column = rows[point], samples.inputs[inputs[point]]
            return (
                f"{samples.describe(own[row])}\n{column.name} = {value_of(column, found.x[row, inputs[point]])}\n"
                f"contributes {wording.quantity(found.values[row, inputs[point]], samples.target.unit)}"
            )

        positions = samples.positions[found.samples[rows]]
        at = values[rows, places], heights[rows, places]
        size = 7.5 if len(rows) > 300 else 5.2  # crowded dots are drawn smaller than asked
        canvas.points(plot, *at, keys[third].colour, describe, positions, size, hollow=third == 0)
    canvas.legend(*keys)


def _third(values: Vector, nominal: bool) -> Indices:
    shares = (ranks(values) - 0.5) / max(np.isfinite(values).sum(), 1)
    return np.ones(len(values), np.int64) if nominal else 1 + (shares > 2 / 3) - (shares < 1 / 3)


def _piled(values: Vector, span: float) -> Vector:
    """Offsets that stack like values to either side of their line."""
    bins = np.round(70 * values / (span or 1))
    turn = np.tril(bins[:, None] == bins, -1).sum(axis=1)
    return np.ceil(turn / 2) * (-1.0) ** turn * min(0.08, 0.76 / (turn.max() + 1))
