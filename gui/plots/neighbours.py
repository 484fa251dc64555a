"""The predictor-space chart: one sample joined to its nearest neighbours, beside their measured values."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from engine import wording
from engine.inside.neighbours import Neighbourhood
from gui.plots.canvas import Canvas, faded
from gui.plots.legend import Key
from gui.plots.plot import Plot

_MOST_NAMED = 15  # bars


class NeighbourChart:
    """It remembers the sample in focus, so that a saved picture shows the one that was clicked."""

    def __init__(self, neighbourhood: Neighbourhood, colour: str) -> None:
        self._neighbourhood, self._samples, self._colour = neighbourhood, neighbourhood.samples, colour
        self.focus = int(np.argsort(self._samples.y, kind="stable")[len(self._samples) // 2])

    def draw(self, canvas: Canvas) -> None:
        samples, (across, up) = self._samples, self._neighbourhood.axes
        if canvas.session and len(
            selected := np.flatnonzero(np.isin(samples.positions, canvas.session.selection))
        ):
            self.focus = int(selected[0])
        space = canvas.plot(across.label, up.label)
        for side, column in (("bottom", across), ("left", up)):
            if column.has_levels:
                canvas.categories(space, side, column.levels, widest=90)
        canvas.points(
            space, across.values, up.values, faded(canvas.theme.muted, 150), self._describe, samples.positions
        )
        links = pg.PlotCurveItem(pen=canvas.pen(faded(self._colour, 170), 1.2), connect="pairs")
        marks = pg.ScatterPlotItem(pen=None, brush=self._colour, size=9, useCache=False)
        ring = pg.ScatterPlotItem(pen=canvas.pen(canvas.theme.text), brush=None, size=17, useCache=False)
        for item in (links, marks, ring):
            item.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
            space.addItem(item, ignoreBounds=True)
        values = canvas.plot(samples.target.label, col=1)
        canvas.grid.layout.setColumnStretchFactor(0, 2)
        listed: list[int] = []

        def show(focus: int) -> None:
            self.focus, near = focus, self._neighbourhood.nearest(focus)[0]
            listed[:] = [focus, *near.tolist()]
            ends = np.column_stack([np.full(len(near), focus), near]).ravel()
            # A blank is filled for the model, but has no place in the chart.
            placed = ~np.isnan(across.values + up.values)
            ends = ends[np.repeat(placed[near] & placed[focus], 2)]
            for item, rows in (
                (links, ends),
                (marks, near[placed[near]]),
                (ring, [focus] * int(placed[focus])),
            ):
                item.setData(x=across.values[rows], y=up.values[rows])
            self._draw_values(canvas, values, listed)

        show(self.focus)
        canvas.on_sample = show
        canvas.hover(
            values, lambda _, y: self._describe(listed[round(y)]) if 0 <= round(y) < len(listed) else ""
        )
        canvas.legend(
            Key("Chosen sample", canvas.theme.text, "ring"),
            Key("Its neighbours, nearest first", self._colour, "dot"),
            Key("Their mean", self._colour, style=Qt.PenStyle.DashLine),
        )

    def _draw_values(self, canvas: Canvas, plot: Plot, listed: list[int]) -> None:
        y, step = self._samples.y[listed], -(-len(listed) // _MOST_NAMED)
        plot.vb.clear()
        names = [f"Row {row}" if i % step == 0 else "" for i, row in enumerate(self._samples.rows[listed])]
        canvas.categories(plot, "left", names)
        plot.setXRange(self._samples.y.min(), self._samples.y.max())
        for item in (
            pg.ScatterPlotItem(
                y[:1], [0], pen=canvas.pen(canvas.theme.text), brush=None, size=11, useCache=False
            ),
            pg.ScatterPlotItem(
                y[1:], np.arange(1, len(y)), pen=None, brush=self._colour, size=8, useCache=False
            ),
        ):
            plot.addItem(item)
        canvas.rule(plot, float(y[1:].mean()), vertical=True, colour=self._colour)

    def _describe(self, index: int) -> str:
        target = self._samples.target
        return f"{self._samples.describe(index)}\n{target.name} {wording.quantity(target.values[index], target.unit)}"
