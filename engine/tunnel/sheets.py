"""A forecast's tables, for the window, the report and the terminal."""

from __future__ import annotations

import numpy as np

from engine import wording
from engine.sheet import Field, Sheet
from engine.tunnel import statements
from engine.tunnel.alignment import metres
from engine.tunnel.calendar import whole_days, written
from engine.tunnel.drive import Rate
from engine.tunnel.forecast import Forecast
from engine.tunnel.schedule import Schedule

NAMES = ("P10", "P50", "P90")
_MEANINGS = ("1 run in 10 is quicker", "Half of the runs are quicker", "1 run in 10 is slower")
_DAYS = "Calendar days from the start, with days off, holidays and stoppages."


def outcome(forecast: Forecast) -> Sheet:
    outlook = forecast.shown
    cases: list[tuple[str, Schedule]] = [("", outlook.schedule)]
    if outlook.reforecast:
        cases = [(" from the face", outlook.reforecast.schedule), (" as first forecast", outlook.schedule)]
    caption = f"Of {forecast.drive.runs:,} simulated drives over {metres(outlook.stretches.length)} m."
    if forecast.rate is Rate.PENETRATION:
        caption += " Hours and days are ranked separately: only the days include the utilisation."
    if outlook.reforecast:
        caption += " From the face, the hours are those still to come; days count from the start."
    return Sheet(
        "Breakthrough",
        (
            Field("Case", [name + case for case, _ in cases for name in NAMES]),
            Field("Meaning", _MEANINGS * len(cases)),
            Field("Date", [day for _, s in cases for day in s.dates], written, "The day of breakthrough."),
            Field(
                forecast.hours_name,
                np.concatenate([s.boring_hours for _, s in cases]),
                help="Σ length ÷ rate.",
            ),
            Field("Calendar days", np.concatenate([s.days for _, s in cases]), _days, _DAYS),
        ),
        caption,
        emphasised=(1,),
    )


def scenarios(forecast: Forecast) -> Sheet:
    schedules, deadline = [outlook.latest for outlook in forecast.outlooks], forecast.drive.deadline
    fields = [
        Field("Scenario", [outlook.scenario.name for outlook in forecast.outlooks]),
        *(Field(n, [s.dates[i] for s in schedules], written, _MEANINGS[i]) for i, n in enumerate(NAMES)),
        Field("Calendar days", [s.days[1] for s in schedules], _days, f"P50. {_DAYS}"),
        Field(forecast.hours_name, [s.boring_hours[1] for s in schedules], help="P50."),
    ]
    if deadline:
        fields.append(
            Field(f"By {written(deadline)}", [s.chance_by(deadline) for s in schedules], statements.chance)
        )
    caption = "Days and hours are P50. Every scenario meets the same random draws."
    return Sheet("Scenarios", tuple(fields), caption, (forecast.drive.current,))


def scenario_settings(forecast: Forecast) -> Sheet:
    """Where the other scenarios differ from the one on show."""
    own = dict(statements.assumptions(forecast))
    rows = [
        (outlook.scenario.name, topic, words)
        for index, outlook in enumerate(forecast.outlooks)
        for topic, words in statements.assumptions(forecast.showing(index))
        if words != own.get(topic) and topic != "As built"
    ]
    title = f"How the scenarios differ from {forecast.shown.scenario.name}"
    return Sheet.of_rows(title, ("Scenario", "Topic", "Assumption"), rows)


def slowest(forecast: Forecast, count: int = 8) -> Sheet:
    stretches, along = forecast.shown.stretches, forecast.profile.along
    found = stretches.slowest(count)
    first, after = (np.array([run[end] for run in found], np.int64) for end in (0, 1))
    hours_a_day = forecast.shown.scenario.calendar.hours_a_day
    before = np.r_[0, stretches.working_hours.cumsum()] / hours_a_day
    lengths, days = along.edges[after] - along.edges[first], before[after] - before[first]
    return Sheet(
        "Slow stretches",
        (
            Field("From (m)", along.chainage(along.edges[first]), metres),
            Field("To (m)", along.chainage(along.edges[after]), metres),
            Field("Length (m)", lengths, metres),
            Field("Advance (m/day)", lengths / days, help="Expected, per working day."),
            Field("Working days", days),
            Field(
                "Working days lost",
                [run[2] / hours_a_day for run in found],
                "{:.1f}".format,
                help="Beyond the drive's average pace.",
            ),
        ),
        f"Stretches slower than the drive's average of {wording.number(stretches.length / before[-1])} m a "
        "working day, before learning and stoppages.",
    )


def uncertainties(forecast: Forecast) -> Sheet:
    spreads = forecast.shown.spreads
    return Sheet(
        "Uncertainties",
        (
            Field("Uncertainty", [str(source) for source in spreads]),
            Field(
                "P10 to P90 (calendar days)", list(spreads.values()), help="Were this the only uncertainty."
            ),
        ),
        "The band that each would give by itself, over the whole drive. They combine to less than their sum.",
    )


def unseen(forecast: Forecast) -> Sheet:
    stretches, inputs = forecast.shown.stretches, forecast.result.samples.inputs
    shares = stretches.beyond_shares
    order = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)].tolist()
    rows = [(inputs[i].name, shares[i], *statements.ranges(forecast, i)) for i in order]
    if combined := forecast.profile.along.lengths[stretches.outside & ~stretches.beyond.any(axis=1)].sum():
        rows.append(("Only their combination", combined / stretches.length, "", ""))
    return Sheet.of_rows(
        "Outside what the model has seen",
        ("Input", "Length (%)", "In the profile", "In training"),
        [(name, 100 * share, *ranges) for name, share, *ranges in rows],
        "One stretch may be outside in several inputs.",
    )


def assumed(forecast: Forecast) -> Sheet:
    return Sheet.of_rows(
        "What the forecast assumes", ("Topic", "Assumption"), statements.assumptions(forecast)
    )


def as_built(forecast: Forecast) -> Sheet:
    schedule, along = forecast.shown.schedule, forecast.profile.along
    records = sorted(forecast.drive.as_built, key=lambda face: face.day)
    distances = np.array([along.distance(face.chainage) for face in records])
    taken = np.array([(face.day - schedule.calendar.start).days + 1.0 for face in records])
    planned = schedule.days_to(distances)
    return Sheet(
        "Progress against the forecast",
        (
            Field("Date", [face.day for face in records], written),
            Field("Chainage (m)", [face.chainage for face in records], metres),
            Field("Days taken", taken, help=_DAYS),
            *(Field(f"Days, {name}", planned[i], help="As first forecast.") for i, name in enumerate(NAMES)),
            Field("Days behind P50", taken - planned[1], "{:+z.1f}".format),
        ),
        "Calendar days from the start to each face: as built, and as first forecast.",
    )


def by_stretch(forecast: Forecast) -> Sheet:
    stretches, along, schedule = forecast.shown.stretches, forecast.profile.along, forecast.shown.schedule
    reached = schedule.days_to(along.edges[1:])
    remarks = np.where(along.gaps, "Gap", np.where(stretches.outside, "In combination", "")).astype(object)
    named = np.zeros(len(remarks), bool)
    for column, beyond in zip(forecast.result.samples.inputs, stretches.beyond.T, strict=True):
        remarks[beyond & named] += f", {column.name}"
        remarks[beyond & ~named] = column.name
        named |= beyond
    name = wording.subject(forecast.result.samples.target.name)
    return Sheet(
        "Forecast by stretch",
        (
            Field("From (m)", along.chainage(along.edges[:-1]), metres),
            Field("To (m)", along.chainage(along.edges[1:]), metres),
            Field(
                wording.labelled(name, forecast.unit),
                stretches.rates[1],
                help="Predicted, on the likely ground.",
            ),
            Field(forecast.hours_name, stretches.boring_hours, help="Expected."),
            *(Field(f"Day, {n}", reached[i], help="When its end is reached.") for i, n in enumerate(NAMES)),
            Field("Unseen inputs", remarks, help="Those outside what the model has seen."),
        ),
    )


def _days(days: float) -> str:
    return f"{whole_days(days):,}"
