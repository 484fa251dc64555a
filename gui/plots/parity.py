"""Predicted against measured, with the 1:1 line and the band that a20 counts."""

import numpy as np

from engine import wording
from engine.arrays import Indices, Vector
from engine.samples import Samples
from engine.validation.metrics import within_band
from gui.plots.canvas import Canvas, faded
from gui.plots.legend import Key


def describe_prediction(samples: Samples, predicted: Vector, index: int) -> str:
    unit = samples.target.unit
    measured, made = wording.quantity(samples.y[index], unit), wording.quantity(predicted[index], unit)
    return f"{samples.describe(index)}\nMeasured {measured}, predicted {made}"


def draw_parity(
    canvas: Canvas, samples: Samples, predicted: Vector, colour: str, band: float, positions: Indices | None
) -> None:
    """Rows whose prediction is NaN are not drawn."""
    plot = canvas.plot(
        f"Measured {wording.subject(samples.target.label)}",
        f"Predicted {wording.subject(samples.target.label)}",
    )
    known = ~np.isnan(predicted)
    low, high = (
        min(samples.y[known].min(), predicted[known].min()),
        max(samples.y[known].max(), predicted[known].max()),
    )
    margin = 0.05 * (high - low or 1)
    low, high = low - margin, high + margin
    ends = np.array([low, np.clip(0, low, high), high])
    # The ratio is measured/predicted, so the band's edges are at measured/1.2 and measured/0.8.
    canvas.band(plot, ends, ends / (1 + band), ends / (1 - band), colour, 30)
    canvas.line(plot, ends, ends, canvas.theme.muted, 1.2)
    inside = within_band(samples.y, predicted, band)
    for chosen, ink, hollow in ((inside, colour, False), (~inside, canvas.theme.muted, True)):
        shown = np.where(chosen, predicted, np.nan)
        describe = lambda index: describe_prediction(samples, predicted, index)  # noqa: E731
        canvas.points(plot, samples.y, shown, ink, describe, positions, hollow=hollow)
    plot.setRange(xRange=(low, high), yRange=(low, high), padding=0)
    canvas.legend(
        Key("1:1", canvas.theme.muted),
        Key(f"Measured/predicted {1 - band:g}–{1 + band:g}", faded(colour, 50), "box"),
        Key("Inside the band", colour, "dot"),
        Key("Outside", canvas.theme.muted, "ring"),
    )
