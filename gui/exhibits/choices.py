"""The cross-validated error of each value that a model tried for one of its own settings."""

import numpy as np

from engine import wording
from engine.arrays import Vector
from engine.sheet import Field, Sheet
from gui.exhibits.exhibit import Figure
from gui.plots.canvas import Canvas


def choice_figure(
    title: str,
    what: str,
    tried: Vector,
    errors: Vector,
    chosen: float,
    error_label: str,
    colour: str,
    *,
    log: bool = False,
) -> Figure:
    """`tried` holds whole numbers or, with `log`, positive ones for a logarithmic axis."""
    places = np.log10(tried) if log else tried

    def describe(index: int) -> str:
        return f"{what}: {tried[index]:g}\n{error_label}: {wording.number(errors[index])}"

    def draw(canvas: Canvas) -> None:
        plot = canvas.plot(f"{what} (logarithmic scale)" if log else what, f"Cross-validated {error_label}")
        if log:
            plot.getAxis("bottom").setTicks([[(at, f"{v:g}") for at, v in zip(places, tried, strict=True)]])
        else:
            plot.getAxis("bottom").setTickSpacing(levels=[(float(np.ceil(np.ptp(tried) / 12)) or 1.0, 0)])
        canvas.line(plot, places, errors, colour)
        canvas.points(plot, places, errors, colour, describe)
        canvas.rule(plot, np.log10(chosen) if log else chosen, vertical=True)

    return Figure(
        title,
        draw,
        f"{what} kept: {chosen:g} (dashed), chosen by cross-validation within the training rows.",
        lambda: Sheet(title, (Field(what, tried if log else tried.astype(int)), Field(error_label, errors))),
        aspect=0.45,
    )
