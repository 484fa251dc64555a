"""Taylor's diagram: radius is the standard deviation, and angle the correlation."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt

from engine import wording
from engine.arrays import Vector
from gui.plots.canvas import Canvas
from gui.plots.legend import Key

_CORRELATIONS = (0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 0.99)
_FARTHEST = 2  # measured standard deviations; one wild model must not squeeze the rest into a corner


def taylor_place(measured: Vector, predicted: Vector) -> tuple[float, float]:
    """σp·R and σp·√(1 − R²). Its distance from (σa, 0) is the centred RMS error E′."""
    along = np.mean((measured - measured.mean()) * (predicted - predicted.mean())) / (measured.std() or 1)
    return float(along), float(np.sqrt(max(predicted.var() - along**2, 0)))


def draw_taylor(
    canvas: Canvas, measured: Vector, series: Sequence[tuple[str, str, Vector]], unit: str
) -> None:
    """`series` holds each model's name, colour and predictions."""
    plot, theme, spread = (
        canvas.plot(wording.labelled("Standard deviation", unit)),
        canvas.theme,
        measured.std() or 1,
    )
    places = np.array([taylor_place(measured, predicted) for _, _, predicted in series])
    radius = 1.15 * np.clip(np.hypot(*places.T).max(), spread, _FARTHEST * spread)
    beyond = np.hypot(*places.T) > radius
    both_sides = (places[~beyond, 0] < 0).any()
    angles = np.linspace(0, np.pi if both_sides else np.pi / 2, 120)
    canvas.line(plot, radius * np.cos(angles), radius * np.sin(angles), theme.muted, 1.2)
    canvas.line(plot, [-radius * both_sides, radius], [0, 0], theme.muted, 1.2)
    canvas.line(plot, spread * np.cos(angles), spread * np.sin(angles), theme.muted, 1, Qt.PenStyle.DashLine)
    for r in (0, *_CORRELATIONS, *(-r for r in _CORRELATIONS[:5] if both_sides)):
        x, y = r, np.sqrt(1 - r * r)
        canvas.line(plot, [0, radius * x], [0, radius * y], theme.line if r else theme.muted, 1)
        canvas.text(plot, f"{r:g}", radius * x, radius * y, (0.5 - 0.55 * x, 0.5 + 0.5 * y), theme.muted)
    canvas.text(plot, "Correlation", 0.79 * radius, 0.79 * radius, (0, 1), theme.muted)
    turn = np.linspace(0, np.pi, 200)
    for share in (0.25, 0.5, 0.75, 1):
        across, up = spread * (1 + share * np.cos(turn)), spread * share * np.sin(turn)
        shown = (np.hypot(across, up) <= radius) & (across >= -radius * both_sides)
        canvas.line(plot, across, np.where(shown, up, np.nan), theme.muted, 1, Qt.PenStyle.DotLine)
        at = spread * (1 - 0.94 * share), spread * 0.34 * share
        canvas.text(plot, wording.number(share * spread, 2), *at, (0, 0.3), theme.muted)
    canvas.points(plot, np.array([spread]), np.zeros(1), theme.text, lambda _: "The measured values", size=10)
    canvas.legend(
        Key("Measured", theme.text, "dot"), Key("Centred RMS error", theme.muted, style=Qt.PenStyle.DotLine)
    )
    numbered: list[tuple[float, float]] = []
    for index, ((name, colour, _), (x, y)) in enumerate(zip(series, places, strict=True)):
        text = f"{name}\nSD {wording.quantity(np.hypot(x, y), unit)}, R {x / (np.hypot(x, y) or 1):.2f}"
        canvas.legend(Key(f"{index + 1} {name}{' (off the chart)' if beyond[index] else ''}", colour, "dot"))
        if not beyond[index]:
            canvas.points(plot, np.array([x]), np.array([y]), colour, [text].__getitem__, size=8)
            # Numbered, for greyscale; but not where a number would cover a better model's.
            if all(np.hypot(x - a, y - b) > 0.045 * radius for a, b in numbered):
                numbered.append((x, y))
                canvas.text(plot, str(index + 1), x, y, (0, 0.85))
    plot.hideAxis("left")
    plot.getAxis("bottom").setGrid(False)
    plot.getAxis("bottom").shown_between = (0, radius)
    plot.setAspectLocked(True)
    plot.setRange(
        xRange=(-radius * (1.1 if both_sides else 0.05), 1.15 * radius),
        yRange=(0, 1.1 * radius),
        padding=0.02,
    )
