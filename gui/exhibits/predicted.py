"""One model's predictions against what was measured."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine import summary, wording
from engine.arrays import Indices, Vector, spread_rows
from engine.result import ModelResult, Part, Result
from engine.samples import Samples
from engine.sheet import Field, Sheet
from engine.validation.metrics import METRICS, within_band
from gui.exhibits.exhibit import Figure
from gui.plots.canvas import Canvas
from gui.plots.parity import describe_prediction, draw_parity
from gui.plots.series import along, draw_series
from gui.theme import model_colour

_MOST_LINE_POINTS = 3000  # more than a screen has pixels across


@dataclass(frozen=True)
class Predicted:
    result: Result
    model: ModelResult
    part: Part = Part.CV

    @property
    def samples(self) -> Samples:
        return self.result.measured(self.part)

    @property
    def values(self) -> Vector:
        return self.model.predictions[self.part]

    @cached_property
    def known(self) -> Indices:
        return np.flatnonzero(~np.isnan(self.values))

    def parity(self, band: float = 0.2) -> Figure:
        share = within_band(self.samples.y, self.values, band)[self.known].mean()
        scores, unit = self.model.scores[self.part], self.samples.target.unit
        caption = (
            f"{share:.0%} of {wording.count(len(self.known), 'sample')} lie inside the band. "
            f"R² is {METRICS['r2'].format(scores['r2'])} and RMSE {wording.quantity(scores['rmse'], unit)}."
        )
        return Figure(
            self._title("Predicted against measured"),
            lambda canvas: draw_parity(
                canvas, self.samples, self.values, self._colour, band, self._positions
            ),
            caption,
            self.sheet,
            aspect=0.62,
        )

    def series(self) -> Figure:
        rows = self.known[spread_rows(len(self.known), _MOST_LINE_POINTS)]
        bounds, caption = self._bounds(rows), ""
        if bounds and self.model.intervals:
            inside = (bounds[0] <= self.samples.y[rows]) & (self.samples.y[rows] <= bounds[1])
            caption = f"The band holds {inside.mean():.0%} of the samples. "
            if self.part is Part.CV:
                caption += (
                    "Their own errors set its width; set by the other folds alone, it held "
                    f"{self.model.intervals.coverage:.0%}. "
                )
        if len(rows) < len(self.known):
            caption += f"Predictions are drawn for a random {len(rows):,} of them."
        return Figure(
            self._title("Measured and predicted"),
            lambda canvas: draw_series(
                canvas, self.samples, self.values, rows, bounds, self._colour, self._positions
            ),
            caption,
            self.sheet,
            aspect=0.45,
        )

    def residuals(self) -> Figure:
        target, errors = self.samples.target, self.samples.y - self.values
        worst, bias = self.known[np.abs(errors[self.known]).argmax()], errors[self.known].mean()
        caption = (
            f"On average the model predicts {wording.quantity(abs(bias), target.unit, 2)} too "
            f"{'low' if bias > 0 else 'high'}. The largest miss is {wording.quantity(abs(errors[worst]), target.unit)}"
            f" ({self.samples.describe(worst)})."
        )
        axes = (
            f"Predicted {wording.subject(target.label)}",
            wording.labelled("Measured − predicted", target.unit),
        )
        return self._scatter("Residuals", axes, self.values, errors, caption)

    def relative_deviation(self) -> Figure | str:
        measured = self.samples.y
        if not measured[self.known].any():
            return "Relative deviation is undefined where the measured value is zero."
        percent = 100 * (measured - self.values) / np.where(measured == 0, np.nan, measured)
        low, high = np.nanpercentile(percent, [5, 95])
        caption = f"Nine in ten samples deviate by {low:+.0f}% to {high:+.0f}%."
        if zeros := int((measured[self.known] == 0).sum()):
            caption += f" It is undefined for {wording.count(zeros, 'sample')} measured as zero."
        axes = (
            f"Measured {wording.subject(self.samples.target.label)}",
            "(Measured − predicted) / measured (%)",
        )
        return self._scatter("Relative deviation", axes, measured, percent, caption)

    def sheet(self) -> Sheet:
        samples, rows = self.samples, self.known
        place, title = along(samples)
        fields = [Field("Sheet row", samples.rows[rows])]
        fields += [Field(title, place[rows])] if samples.chainage and title == samples.chainage.label else []
        fields += [Field(f"Measured {wording.subject(samples.target.label)}", samples.y[rows])]
        fields += [Field(f"Predicted {wording.subject(samples.target.label)}", self.values[rows])]
        ends = zip(("lower", "upper"), self._bounds(rows) or (), strict=False)
        fields += [Field(wording.labelled(f"90% {end}", samples.target.unit), at) for end, at in ends]
        return Sheet(self._title("Predictions"), tuple(fields))

    def _bounds(self, rows: Indices) -> tuple[Vector, Vector] | None:
        if self.model.intervals is None or self.part in (Part.TRAIN, Part.RANDOM_TRAIN):
            return None
        return self.model.intervals.bounds(self.samples.take(rows).x, self.values[rows])

    @property
    def _colour(self) -> str:
        return model_colour(self.model.key)

    @property
    def _positions(self) -> Indices | None:
        """Another file's rows are not the table's."""
        elsewhere = self.part is Part.VALIDATION and self.result.recipe.validation.other_table is not None
        return None if elsewhere else self.samples.positions

    def _title(self, what: str) -> str:
        return f"{what}: {self.model.name}, {summary.PART_NAMES[self.part].lower()}"

    def _scatter(self, what: str, axes: tuple[str, str], x: Vector, y: Vector, caption: str) -> Figure:
        def draw(canvas: Canvas) -> None:
            plot = canvas.plot(*axes)
            canvas.rule(plot, 0)
            describe = lambda index: describe_prediction(self.samples, self.values, index)  # noqa: E731
            canvas.points(plot, x, y, self._colour, describe, self._positions)

        return Figure(self._title(what), draw, caption, self.sheet, aspect=0.45)
