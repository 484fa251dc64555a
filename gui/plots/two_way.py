"""Dependence on two inputs, as contours and as a surface to turn. What holds no data is grey."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QPainterPath

from engine import wording
from engine.arrays import Mask, Matrix, Vector, spread_rows
from engine.data.table import Column, Role
from engine.explain.dependence import Dependence
from engine.explain.sentences import value_of
from engine.samples import Samples
from gui.plots.canvas import Canvas, faded
from gui.plots.effect_curves import NOT_CAUSAL, mark_deciles, warn_above
from gui.plots.extent import Extent
from gui.plots.legend import Key
from gui.plots.plot import Plot
from gui.plots.rotation import Box
from gui.plots.shapes import Shape, Shapes, outline, ramp, rectangle

_MOST_DOTS = 300  # more would be drawn small and faint


@dataclass(frozen=True)
class _Mesh:
    """The grid as it is drawn: a category's level is a terrace one unit wide."""

    places: tuple[Vector, ...]
    values: Matrix
    near: Mask
    levels: Vector  # of the contours, from below the lowest value to above the highest


def contours(canvas: Canvas, samples: Samples, found: Dependence, near: Mask) -> None:
    columns, target = [samples.inputs[i] for i in found.inputs], samples.target
    mesh = _mesh(columns, found, near)
    plot = canvas.plot(columns[0].label, columns[1].label)
    _mark_machine_inputs(canvas, plot, columns)
    for side, column, grid in zip(("bottom", "left"), columns, found.grids, strict=True):
        if column.has_levels:
            widest = 190 if side == "left" else max(canvas.width() - 200, 400) // len(grid)
            canvas.categories(plot, side, [column.text(level) for level in grid], widest)
    plot.setRange(xRange=mesh.places[0][[0, -1]], yRange=mesh.places[1][[0, -1]], padding=0)
    colours = ramp(np.linspace(0.08, 1, len(mesh.levels) - 1))
    shapes = [
        Shape(_above(mesh.places, mesh.values, level), colour, faded("#000000", 90), 0.6)
        for level, colour in zip(mesh.levels, colours, strict=False)
    ]
    if not near.all():
        empty = _above(mesh.places, np.where(mesh.near, 0.0, 1.0), 0.5)
        shapes.append(Shape(empty, canvas.theme.line, hatch="#7d858f"))
        canvas.legend(Key("No samples nearby", canvas.theme.line, "box"))
    Shapes(canvas, plot, shapes)
    if not any(column.has_levels for column in columns):
        rows = spread_rows(len(samples), _MOST_DOTS)
        x, y = (column.values[rows] for column in columns)
        canvas.points(plot, x, y, "#000000", size=8)
        canvas.points(
            plot, x, y, "#ffffff", lambda i: samples.describe(rows[i]), samples.positions[rows], 5.5
        )
        canvas.legend(Key("Samples", canvas.theme.text, "ring"))
    mark_deciles(canvas, plot, columns[0])
    scale = canvas.plot(" ", f"Predicted {wording.subject(target.label)}", col=1)
    scale.setFixedWidth(96)
    scale.getAxis("bottom").set_names([])
    scale.setMouseEnabled(False, False)
    scale.setRange(xRange=(0, 1), yRange=mesh.levels[[0, -1]], padding=0)
    bands = zip(mesh.levels, mesh.levels[1:], colours, strict=False)
    Shapes(canvas, scale, [Shape(rectangle(0, 1, low, high), colour) for low, high, colour in bands])

    def describe(*place: float) -> str:
        point = tuple(
            int(np.abs((np.arange(len(grid)) if column.has_levels else grid) - at).argmin())
            for column, grid, at in zip(columns, found.grids, place, strict=True)
        )
        where = [
            f"{c.name} = {value_of(c, grid[i])}"
            for c, grid, i in zip(columns, found.grids, point, strict=True)
        ]
        told = f"{wording.subject(target.name)} {wording.quantity(found.values[point], target.unit)}"
        return "\n".join([*where, told if near[point] else f"{told} (no samples nearby)"])

    canvas.hover(plot, describe)


def surface(canvas: Canvas, samples: Samples, found: Dependence, near: Mask) -> None:
    columns = [samples.inputs[i] for i in found.inputs]
    mesh, plot = _mesh(columns, found, near), canvas.plot()
    _mark_machine_inputs(canvas, plot, columns)
    extents = [
        Extent(c.label, places[0], places[-1], tuple(c.text(v)[:18] for v in grid) if c.has_levels else ())
        for c, places, grid in zip(columns, mesh.places, found.grids, strict=True)
    ]
    heights = Extent(wording.subject(samples.target.label), mesh.levels[0], mesh.levels[-1])
    box = Box(plot, [*extents, heights], canvas.theme.text, canvas.theme.line)
    tiles = Shapes(canvas, plot)
    x, y = np.meshgrid(*mesh.places, indexing="ij")
    colours = ramp(0.54 + 0.92 * heights.scaled(_corners(mesh.values).mean(axis=1)))
    fills = [
        c if known else canvas.theme.line
        for c, known in zip(colours, _corners(mesh.near).sum(axis=1) > 1, strict=True)
    ]
    edge = faded("#000000", 55)

    def redraw() -> None:
        across, up, _ = map(_corners, box.project(x, y, mesh.values))
        # By the floor's depth alone: a tile can be hidden only by one that stands in front of it.
        order = np.argsort(_corners(box.project(x, y, np.zeros_like(x))[2]).sum(axis=1)).tolist()
        rings = np.stack([across, up], axis=-1).tolist()
        tiles.shapes = [Shape(outline(rings[i]), fills[i], edge, 0.5) for i in order]
        tiles.update()

    box.turned.connect(redraw)
    # From the low corner, so that the high ground hides nothing.
    rises = [
        mesh.values[-1].mean() > mesh.values[0].mean(),
        mesh.values[:, -1].mean() > mesh.values[:, 0].mean(),
    ]
    box.turn_to([[145, 35], [215, 325]][int(rises[0])][int(rises[1])], 26)
    if not near.all():
        canvas.legend(Key("No samples nearby", canvas.theme.line, "box"))


def _mark_machine_inputs(canvas: Canvas, plot: Plot, columns: list[Column]) -> None:
    if names := [canvas.shortened(c.name, 180) for c in columns if c.role is Role.MACHINE]:
        warn_above(canvas, plot, f"{wording.listing(names)}: {NOT_CAUSAL}")


def _mesh(columns: list[Column], found: Dependence, near: Mask) -> _Mesh:
    places, values = [], found.values
    for axis, (column, grid) in enumerate(zip(columns, found.grids, strict=True)):
        if column.has_levels or len(grid) == 1:
            middles = np.arange(len(grid)) if column.has_levels else grid
            grid = (middles[:, None] + [-0.5, 0.499]).ravel()
            values, near = np.repeat(values, 2, axis), np.repeat(near, 2, axis)
        places.append(grid)
    seen = Extent.of("", values.round(12))
    step = np.diff(seen.ticks()[:2]).sum() / 2 or seen.high - seen.low
    levels = step * np.arange(np.ceil(seen.low / step - 1e-6) - 1, np.floor(seen.high / step) + 2)
    return _Mesh(tuple(places), values, near, levels)


def _above(places: tuple[Vector, ...], values: Matrix, level: float) -> QPainterPath:
    """The region above `level`. A low border closes every contour, and is drawn on the grid's edge."""
    bordered = np.pad(values, 1, constant_values=level - 1 - abs(level))
    rings = [np.array(ring).T - 1.5 for ring in pg.isocurve(bordered, level, connected=True)]
    return outline(
        *(
            zip(*(np.interp(at, range(len(p)), p) for at, p in zip(ring, places, strict=True)), strict=True)
            for ring in rings
        )
    )


def _corners(grid: np.ndarray) -> np.ndarray:
    """Tiles × their four corners, in turn."""
    return np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=-1).reshape(-1, 4)
