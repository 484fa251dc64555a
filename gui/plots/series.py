"""Measured and predicted values along the drive or the rows."""

import numpy as np

from engine.arrays import Indices, Vector
from engine.data.table import Kind
from engine.samples import Samples
from gui.plots.canvas import Canvas, faded
from gui.plots.legend import Key
from gui.plots.parity import describe_prediction


def along(samples: Samples) -> tuple[Vector, str]:
    """Where each sample lies, and that axis's title. Depths of several boreholes would overlap."""
    chainage = samples.chainage
    if chainage and chainage.kind is Kind.NUMBER and not chainage.missing and samples.group is None:
        return chainage.values, chainage.label
    distinct = (np.diff(samples.rows) > 0).all()
    return (
        (samples.rows.astype(np.float64), "Sheet row")
        if distinct
        else (samples.positions.astype(np.float64) + 1, "Row of the table")
    )


def draw_series(
    canvas: Canvas,
    samples: Samples,
    predicted: Vector,
    rows: Indices,
    bounds: tuple[Vector, Vector] | None,
    colour: str,
    positions: Indices | None,
) -> None:
    """The line and its `bounds` are of `rows`; every sample that has a prediction gets its dot."""
    x, title = along(samples)
    plot = canvas.plot(title, samples.target.label)
    order = np.argsort(x[rows], kind="stable")
    measured = np.where(np.isnan(predicted), np.nan, samples.y)
    canvas.legend(Key("Measured", canvas.theme.muted, "dot"), Key("Predicted", colour))
    if bounds:
        canvas.band(plot, x[rows[order]], bounds[0][order], bounds[1][order], colour)
        canvas.legend(Key("90% interval", faded(colour, 60), "box"))
    describe = lambda index: describe_prediction(samples, predicted, index)  # noqa: E731
    canvas.points(plot, x, measured, canvas.theme.muted, describe, positions, size=5.5)
    line = x[rows[order]], predicted[rows[order]]
    if samples.group and 2 * len(ends := np.flatnonzero(np.diff(samples.group.values[rows[order]]))) < len(
        rows
    ):
        line = np.insert(line[0], ends + 1, line[0][ends]), np.insert(line[1], ends + 1, np.nan)
        canvas.points(plot, x[rows], predicted[rows], colour, size=3)  # a group may have one sample
    canvas.line(plot, *line, colour, 1.5)
