"""A drive along its chainage: the time–chainage diagram, the rate, and the geology under both."""

from datetime import date, timedelta
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from engine import wording
from engine.arrays import Mask, Vector
from engine.tunnel.alignment import Alignment, metres
from engine.tunnel.calendar import written
from engine.tunnel.forecast import Forecast
from engine.tunnel.geology import Geology
from engine.tunnel.schedule import Schedule
from gui import theme
from gui.plots.canvas import Canvas, faded
from gui.plots.legend import Key
from gui.plots.plot import Plot

_STRIP_PIXELS = 62
_MOST_BLOCKS = 800  # about one to a pixel
_MOST_DATES = 8
_MOST_BANDS = 60  # between gaps; shorter ones are too thin to see
_RAMP = ("#f3e7c4", "#dcc58a", "#b99a5b", "#8c6d3f", "#5a4326")
_DASH = Qt.PenStyle.DashLine


def time_chainage(canvas: Canvas, forecast: Forecast, geology: Geology) -> None:
    outlook, along = forecast.shown, forecast.profile.along
    start, colour = outlook.scenario.calendar.start, theme.series_colour(0)
    plot = _above_geology(canvas, along, geology, "Date")
    first = canvas.theme.muted if outlook.reforecast else colour
    keys = [
        Key("First forecast" if outlook.reforecast else "P50", first),
        Key("P10 to P90", faded(colour, 70), "box"),
    ]
    _schedule(canvas, plot, along, outlook.schedule, first)
    if outlook.reforecast:
        _schedule(canvas, plot, along, outlook.reforecast.schedule, colour)
        keys.insert(1, Key("P50 from the face", colour))
    days = [outlook.schedule.days[2], outlook.latest.days[2]]
    if measured := outlook.measured:
        canvas.line(plot, along.chainage(measured.distances), measured.curves[1], canvas.theme.text, 1.4)
        keys.append(Key("At the measured rates", canvas.theme.text))
        days.append(measured.days[1])
    if records := sorted(forecast.drive.as_built, key=lambda face: face.day):
        x = np.array([face.chainage for face in records])
        y = np.array([(face.day - start).days + 1.0 for face in records])
        canvas.line(plot, np.r_[along.origin, x], np.r_[0, y], theme.series_colour(4))
        canvas.points(
            plot, x, y, theme.series_colour(4), lambda i: f"{metres(x[i])} m, {written(records[i].day)}"
        )
        keys.append(Key("As built", theme.series_colour(4), "dot"))
        days.append(y.max())
    _dates(canvas, plot, start, max(days), forecast.drive.deadline)
    canvas.legend(*keys, *_deadline_key(canvas, forecast), *_geology_keys(geology, along))

    def describe(chainage: float, _: float) -> str:
        distance = along.distance(chainage)
        if not 0 <= distance <= along.length:
            return ""
        schedule = outlook.latest if distance > outlook.latest.distances[0] else outlook.schedule
        reached = (
            written(schedule.calendar.date_after(d)) for d in schedule.days_to(np.array([distance]))[:, 0]
        )
        return "Chainage {} m\nP10 {}\nP50 {}\nP90 {}".format(metres(chainage), *reached)

    canvas.hover(plot, describe)


def scenarios(canvas: Canvas, forecast: Forecast) -> None:
    """The chance of having broken through, date by date."""
    plot = canvas.plot("Date", "Chance of breakthrough by then (%)")
    start = min(outlook.latest.calendar.start for outlook in forecast.outlooks)
    shares = np.linspace(0.005, 0.995, 199)
    curves = []
    for index, outlook in enumerate(forecast.outlooks):
        schedule, colour = outlook.latest, theme.series_colour(index)
        days = (
            schedule.calendar.days(np.quantile(schedule.finishes, shares))
            + (schedule.calendar.start - start).days
        )
        canvas.line(plot, days, 100 * shares, colour, 2.4 if index == forecast.drive.current else 1.6)
        canvas.legend(Key(outlook.scenario.name, colour))
        curves.append(days)
    low, high = float(np.min(curves)) - 1, float(np.max(curves)) + 1
    if deadline := forecast.drive.deadline:
        day = (deadline - start).days + 1
        canvas.rule(plot, day, vertical=True, colour=canvas.theme.danger)
        canvas.legend(*_deadline_key(canvas, forecast))
        low, high = min(low, max(day, 2 * low - high)), max(high, min(day, 2 * high - low))
    plot.getAxis("bottom").setTicks([_date_ticks(start, low, high, 6)])
    plot.setRange(xRange=(low, high), yRange=(0, 100), padding=0.03)

    def describe(day: float, _: float) -> str:
        when = start + timedelta(int(np.clip(day, low, high)))
        chances = (f"{o.scenario.name}: {o.latest.chance_by(when):.0%}" for o in forecast.outlooks)
        return "\n".join([f"By {written(when)}", *chances])

    canvas.hover(plot, describe)


def rate_along(canvas: Canvas, forecast: Forecast, geology: Geology) -> None:
    stretches, along, colour = forecast.shown.stretches, forecast.profile.along, theme.series_colour(0)
    name = wording.subject(forecast.result.samples.target.name)
    plot = _above_geology(canvas, along, geology, wording.labelled(name, forecast.unit))
    x = np.repeat(along.chainage(along.edges), 2)[1:-1]
    low, likely, high = np.repeat(stretches.rates, 2, axis=1)
    logged = sorted(zip(*along.runs(~along.gaps), strict=True), key=lambda run: run[0] - run[1])
    for first, after in logged[:_MOST_BANDS]:
        run = slice(2 * first, 2 * after)
        canvas.band(plot, x[run], low[run], high[run], colour)
    keys = [Key("On the likely ground", colour), Key("P10 to P90", faded(colour, 70), "box")]
    bottom, top = np.nanmin(low), np.nanmax(high)
    if stretches.measured is not None and not np.isnan(stretches.measured).all():
        middles = along.chainage((along.edges[:-1] + along.edges[1:]) / 2)
        known = ~np.isnan(stretches.measured)
        canvas.points(plot, middles[known], stretches.measured[known], canvas.theme.text, size=5)
        keys.append(Key("Measured", canvas.theme.text, "dot"))
        least, most = np.nanquantile(stretches.measured, [0.001, 0.999])
        bottom, top = min(bottom, least), max(top, most)
    canvas.line(plot, x, likely, colour)
    margin = 0.08 * max(top - bottom, 0.1 * top)
    if stretches.outside.any():
        _blocks(plot, along, stretches.outside, canvas.theme.danger, 0.2 * margin, top + 0.7 * margin)
        keys.append(Key("Outside what was seen", canvas.theme.danger))
    plot.setYRange(max(bottom - margin, 0), top + margin, padding=0)
    canvas.legend(*keys, *_geology_keys(geology, along))

    def describe(chainage: float, _: float) -> str:
        index = _segment_at(along, chainage)
        if index is None or along.gaps[index]:
            return "" if index is None else "A gap in the profile"
        slow, usual, quick = map(wording.number, stretches.rates[:, index])
        words = f"Chainage {metres(chainage)} m\n{name} {usual} {forecast.unit} ({slow} to {quick})"
        return f"{words}\n{stretches.reasons[index]}".strip()

    canvas.hover(plot, describe)


def _schedule(canvas: Canvas, plot: Plot, along: Alignment, schedule: Schedule, colour: str) -> None:
    x, (early, likely, late) = along.chainage(schedule.distances), schedule.curves
    canvas.band(plot, x, early, late, colour)
    canvas.line(plot, x, likely, colour, 2)


def _above_geology(canvas: Canvas, along: Alignment, geology: Geology, title: str) -> Plot:
    plot, strip = canvas.plot(y=title), canvas.plot("Chainage (m)", row=1)
    canvas.grid.setSpacing(2)
    strip.setFixedHeight(_STRIP_PIXELS)
    strip.setXLink(plot)
    strip.setYRange(0, 1, padding=0)
    strip.setMouseEnabled(y=False)
    strip.hideAxis("left")
    strip.getAxis("bottom").setGrid(False)
    plot.getAxis("bottom").setStyle(showValues=False)
    plot.getAxis("bottom").setMaximumHeight(2)
    axis = plot.getAxis("left")
    axis.geometryChanged.connect(lambda: strip.layout.setContentsMargins(axis.width() + 1, 1, 1, 1))
    for index, colour in enumerate(_colours(geology)):
        _blocks(strip, along, geology.classes == index, colour, 1)
    _blocks(strip, along, along.gaps, faded(theme.LIGHT.muted, 90), 1)
    for part in (plot, strip):
        part.vb.invertX(along.direction < 0)
    plot.setXRange(*sorted(along.chainage(along.edges[[0, -1]])), padding=0.01)

    def describe(chainage: float, _: float) -> str:
        index = _segment_at(along, chainage)
        return "" if index is None else f"Chainage {metres(chainage)} m\n{geology.describe(index)}"

    canvas.hover(strip, describe)
    return plot


def _blocks(plot: Plot, along: Alignment, chosen: Mask, colour: Any, height: float, base: float = 0) -> None:
    starts, ends = (along.edges[index] for index in along.runs(chosen))
    if len(starts) > _MOST_BLOCKS:
        grid: Vector = np.linspace(0, along.length, 2 * _MOST_BLOCKS + 1)
        sampled = chosen[along.edges.searchsorted((grid[:-1] + grid[1:]) / 2) - 1]
        starts, ends = (grid[index] for index in along.runs(sampled))
    left, right = np.sort([along.chainage(starts), along.chainage(ends)], axis=0)
    blocks = pg.BarGraphItem(x0=left, x1=right, y0=base, height=height, brush=colour, pen=pg.mkPen(None))
    if len(starts):
        plot.addItem(blocks, ignoreBounds=True)


def _colours(geology: Geology) -> list[str]:
    if geology.graded:
        return [_RAMP[round(i * 4 / max(len(geology.names) - 1, 1))] for i in range(len(geology.names))]
    return [theme.series_colour(place) for place in geology.series]


def _geology_keys(geology: Geology, along: Alignment) -> list[Key]:
    keys = [Key(name, colour, "box") for name, colour in zip(geology.names, _colours(geology), strict=True)]
    return keys + [Key("Gap", faded(theme.LIGHT.muted, 90), "box")] * bool(along.gaps.any())


def _deadline_key(canvas: Canvas, forecast: Forecast) -> list[Key]:
    deadline = forecast.drive.deadline
    return [Key(f"Target, {written(deadline)}", canvas.theme.danger, style=_DASH)] if deadline else []


def _segment_at(along: Alignment, chainage: float) -> int | None:
    distance = along.distance(chainage)
    return int(along.edges.searchsorted(distance, "right")) - 1 if 0 <= distance < along.length else None


def _dates(canvas: Canvas, plot: Plot, start: date, days: float, deadline: date | None) -> None:
    if deadline:
        canvas.rule(plot, (deadline - start).days + 1, colour=canvas.theme.danger)
        days = max(days, min((deadline - start).days + 1, 2 * days))
    plot.getAxis("left").setTicks([_date_ticks(start, 0, 1.04 * days, _MOST_DATES)])
    plot.setYRange(0, 1.04 * days, padding=0)
    plot.setMouseEnabled(y=False)


def _date_ticks(start: date, low: float, high: float, most: int) -> list[tuple[float, str]]:
    """Days from `start`: the firsts of months, or evenly spaced days over a short span."""
    if high - low < 100:
        step = next(step for step in (1, 2, 7, 14, 21) if (high - low) / step <= most)
        return [
            (day, written(start + timedelta(day))) for day in range(int(np.ceil(low)), int(high) + 1, step)
        ]
    step = next(s for s in (1, 2, 3, 6, 12, 24, 60, 120, 600, 6000) if (high - low) / 30.4 / s <= most)
    months = range(12 * start.year, 12 * (start + timedelta(high)).year + 12)
    firsts = (date(month // 12, month % 12 + 1, 1) for month in months if month % step == 0)
    return [((day - start).days, written(day)) for day in firsts if low <= (day - start).days <= high]
