"""A forecast in words: the answer, what to beware of, and what was assumed."""

from __future__ import annotations

import numpy as np

from engine import wording
from engine.explain.sentences import range_of, value_of
from engine.tunnel import rates
from engine.tunnel.alignment import metres
from engine.tunnel.calendar import written
from engine.tunnel.drive import Rate, Utilisation
from engine.tunnel.forecast import Forecast
from engine.tunnel.log import in_metres, is_count
from engine.tunnel.profile import rpm_among

LEFT_OUT = (
    "Breakdowns, and ground events such as faults, inflows and collapses, unless they were entered "
    "as stoppages or are part of the utilisation or the logged rate."
)
_LITTLE = 0.05  # of the drive


def headline(forecast: Forecast) -> str:
    outlook, drive = forecast.shown, forecast.drive
    if drive.as_built and not outlook.reforecast:
        return f"The drive broke through on {written(max(face.day for face in drive.as_built))}."
    early, likely, late = map(written, outlook.latest.dates)
    band = f"; 8 times in 10, between {early} and {late}" if early != late else ""
    words = f"Expect breakthrough around {likely}{band}."
    if drive.deadline:
        share = outlook.latest.chance_by(drive.deadline)
        words += f" The chance of meeting {written(drive.deadline)} is {chance(share)}."
    return words


def chance(share: float) -> str:
    """The runs cannot show that anything is certain."""
    return "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"


def progress_so_far(forecast: Forecast) -> str:
    found = forecast.shown.reforecast
    if found is None:
        return ""
    days = wording.count(round(abs(found.days_late)), "day")
    standing = (
        f"{days} {'behind' if found.days_late > 0 else 'ahead of'}"
        if round(found.days_late)
        else "level with"
    )
    words = (
        f"On {written(found.face.day)} the face was at chainage {metres(found.face.chainage)} m, {standing} "
        "the first forecast's P50. The rest is forecast from there"
    )
    if abs(found.factor - 1) < 0.005:
        return f"{words}."
    change = f"{abs(found.factor - 1):.0%} {'more' if found.factor > 1 else 'less'}"
    return f"{words}, allowing {change} time in view of that progress."


def basis(forecast: Forecast) -> str:
    """What the dates rest on, for a reader who sees no settings."""
    outlook = forecast.shown
    words = f"The forecast is for {_extent(forecast)}. {outlook.scenario.calendar.describe()}"
    if forecast.rate is Rate.PENETRATION:
        words += f" Utilisation is assumed to be {_utilisation(forecast)}"
    if len(outlook.spreads) > 1:
        words += f" The largest uncertainty is {next(iter(outlook.spreads)).lower()}."
    return f"{words} {progress_so_far(forecast)}".strip()


def against_the_log(forecast: Forecast) -> str:
    """How the forecast did, where the profile has measured rates; else empty."""
    stretches = forecast.shown.stretches
    if stretches.miss is None:
        return ""
    expected, taken = stretches.compared_hours
    share, opening = expected / stretches.boring_hours.sum(), "At"
    if forecast.result.recipe.withheld and _trained_share(forecast) <= _LITTLE:
        kind = "Hindcast with the logged machine settings" if _is_hindcast(forecast) else "Backtest"
        opening = f"{kind}, trained on {wording.count(len(forecast.result.samples), 'other row')}: at"
    words = (
        f"{opening} the measured rates {'it' if share > 0.999 else 'the logged part'} took {wording.number(taken)} "
        f"hours where {wording.number(expected)} were expected. The forecast was {abs(stretches.miss):.1%} too "
        f"{'slow' if stretches.miss > 0 else 'quick'}"
    )
    # The band is that of the whole drive, and says little about a part of it.
    low, _, high = forecast.shown.schedule.boring_hours * share
    if share < 1 - _LITTLE or np.isclose(low, high):
        return f"{words}."
    verdict = "held" if low <= taken <= high else "missed"
    return f"{words}, and P10–P90 ({wording.number(low)} to {wording.number(high)} hours) {verdict}."


def outside(forecast: Forecast) -> str:
    """With the input that is outside over the greatest length."""
    stretches = forecast.shown.stretches
    share, worst = stretches.outside_share, int(stretches.beyond_shares.argmax())
    amount = f"{share:.0%}" if share >= 0.01 else "Under 1%" if share else "None"
    words = f"{amount} of the length is outside what the model has seen"
    if not share:
        return f"{words}."
    if share - stretches.beyond_shares.sum() > stretches.beyond_shares[worst]:
        return f"{words}, above all in how its inputs combine."
    name, (here, seen) = forecast.result.samples.inputs[worst].name, ranges(forecast, worst)
    return f"{words}, above all in {name}: {here} here, against {seen} in training."


def ranges(forecast: Forecast, index: int) -> tuple[str, str]:
    """An input's values that are outside what was seen, and those that were seen."""
    stretches, seen = forecast.shown.stretches, forecast.result.samples.inputs[index]
    own = stretches.ground.inputs[index].take(forecast.profile.along.shares > 0)
    if not len(seen.known):
        return "given", "always blank"
    low, high = seen.known.min(), seen.known.max()
    if seen.has_levels:
        new = [f'"{own.text(value)}"' for value in np.setdiff1d(own.known, seen.known)]
        parts, usual = new[:3], wording.count(len(np.unique(seen.known)), "other value")
    else:
        ends = (own.known.min(), own.known.max()) if len(own.known) else (low, high)
        parts = [f"down to {value_of(seen, ends[0], 4)}"] * bool(ends[0] < low)
        parts += [f"up to {value_of(seen, ends[1], 4)}"] * bool(ends[1] > high)
        usual = range_of(seen)
    return wording.listing(parts + ["blank"] * bool(own.missing)), usual


def warnings(forecast: Forecast) -> list[str]:
    outlook, profile = forecast.shown, forecast.profile
    along, stretches = profile.along, outlook.stretches
    found = list(profile.warnings)
    if stretches.outside.any():
        found.append(f"{outside(forecast)} The band may be too narrow for it.")
    if (raised := along.shares[stretches.ground.raised].sum()) > 0:
        floor = wording.quantity(forecast.log.slowest_forecast, forecast.unit)
        found.append(
            f"Over {metres(raised)} m the model gives an impossibly low rate; {floor}, half the slowest "
            "in the log, is used there."
        )
    if (seen := _trained_share(forecast)) > _LITTLE:
        found.append(
            f"The model was trained on {seen:.0%} of this chainage. If it is the same tunnel, this is no "
            "test of the forecast: train without those rows."
        )
    if along.gaps.any():
        gaps = wording.count(len(along.runs(along.gaps)[0]), "gap")
        fate = (
            "Gaps are left out, so the time does not include boring them."
            if outlook.scenario.leave_out_gaps
            else "Gaps are forecast as unknown ground: like any stretch of the log."
        )
        found.append(f"The profile has {gaps}, from chainage {along.named(along.gap_ends)}. {fate}")
    if forecast.rate is Rate.ADVANCE and outlook.scenario.utilisation != Utilisation():
        found.append("The utilisation is not applied, because an advance rate already includes it.")
    if elsewhere := outlook.timetable.elsewhere:
        places = wording.listing(metres(stoppage.chainage) for stoppage in elsewhere)
        found.append(f"Stoppages outside the profile are not counted: chainage {places} m.")
    if not forecast.log.in_metres:
        found.append(
            "The study has no chainage in metres, so its rows are taken to be in the order of boring, over a "
            "drive as long as this one."
        )
    given = outlook.scenario.utilisation
    shares = [share for share in (given.overall, *given.by_class.values()) if share]
    if forecast.rate is Rate.PENETRATION and all(share.low == share.high for share in shares):
        found.append(
            "The utilisation is taken as certain, which narrows the band: give least / likely / greatest."
        )
    return found


def assumptions(forecast: Forecast) -> list[tuple[str, str]]:
    """Each with its topic."""
    outlook, along, target = forecast.shown, forecast.profile.along, forecast.result.samples.target
    source = forecast.drive.profile.source
    profile = _extent(forecast)
    profile += f", from {source.label}." if source.file else f", as typed{' (simulated)' * source.simulated}."
    if along.by_station:
        profile += " Each row holds until the next, and the last marks the end."
    kind = "a penetration" if forecast.rate is Rate.PENETRATION else "an advance"
    rate = f"{outlook.model.name} predicts {wording.subject(target.name)} in {forecast.unit}, taken as {kind} rate"
    if forecast.rate is Rate.ADVANCE and rates.per_day(forecast.unit):
        rate += " per working day, whatever its hours"
    if forecast.result.source.simulated:
        rate += ", from simulated data"
    stoppages = [s for s in outlook.scenario.stoppages if s not in outlook.timetable.elsewhere]
    planned = "; ".join(
        f"{s.days:g} working days at chainage {metres(s.chainage)} m" + (f" ({s.reason})" if s.reason else "")
        for s in stoppages
    )
    found = [
        ("Profile", profile),
        ("Rate", f"{rate}."),
        ("Machine settings", _settings(forecast)),
        ("Utilisation", _utilisation(forecast)),
        ("Calendar", outlook.scenario.calendar.describe()),
        ("Stoppages", f"{planned}." if planned else "None is planned."),
        ("Model error", _errors(forecast)),
        ("As built", progress_so_far(forecast)),
        ("Left out", LEFT_OUT),
    ]
    return [(topic, words) for topic, words in found if words]


def _extent(forecast: Forecast) -> str:
    along = forecast.profile.along
    start, end = (metres(chainage) for chainage in along.chainage(along.edges[[0, -1]]))
    words = f"{metres(forecast.shown.stretches.length)} m, from chainage {start} to {end} m"
    rings = next((c for c in forecast.profile.table.columns if is_count(c) and len(c.known)), None)
    return f"{words} (rings {rings.outline})" if rings else words


def _settings(forecast: Forecast) -> str:
    ground, shares = forecast.shown.stretches.ground, forecast.profile.along.shares
    samples = forecast.result.samples
    parts = []
    for index, column in enumerate(ground.inputs):
        used = (shares > 0) & ~np.isnan(column.values)
        if (index in samples.ground and index != rpm_among(ground.inputs)) or not used.any():
            continue
        values = column.values[used]
        if column.has_levels:
            size = wording.listing(map(column.text, np.unique(values)))
        else:
            ends = dict.fromkeys(map(wording.number, (values.min(), values.max())))
            size = f"{' to '.join(ends)} {column.unit}".strip()
        origin = "as in the profile"
        if index in ground.held:
            origin = "held for the whole drive"
        elif index in ground.inferred:
            origin = "as the operators set it in such ground" if samples.ground else "the log's average"
        parts.append(f"{column.name} {size}, {origin}")
    if not parts:
        return "The model has no machine inputs: it assumes the machine is driven as it was in the log."
    caveat = " The forecast holds only if the machine is driven so." if not ground.inferred else ""
    if _is_hindcast(forecast):
        caveat = " The profile is a log, and these were read during boring, so this is a hindcast."
    if ground.held:
        caveat += " The log does not show what changing a setting causes, as operators answer the ground."
    return f"{'; '.join(parts)}.{caveat}"


def _is_hindcast(forecast: Forecast) -> bool:
    stretches, samples = forecast.shown.stretches, forecast.result.samples
    logged = stretches.miss is not None and not (stretches.ground.inferred or stretches.ground.held)
    return logged and len(samples.ground) < len(samples.inputs)


def _utilisation(forecast: Forecast) -> str:
    if forecast.rate is Rate.ADVANCE:
        return "Already part of the advance rate."
    given = forecast.shown.scenario.utilisation
    parts = [f"{share.text(100)}% where {given.column} is {name}" for name, share in given.by_class.items()]
    if given.overall:
        parts.append(f"{given.overall.text(100)}% {'elsewhere' if parts else 'of working time'}")
    ranged = any(share.low < share.high for share in (given.overall, *given.by_class.values()) if share)
    return f"{'; '.join(parts)}{' (least / likely / greatest)' * ranged}."


def _errors(forecast: Forecast) -> str:
    errors, log = forecast.shown.errors, forecast.log
    reach = (
        f"{metres(errors.persistence)} m" if errors.in_metres else f"{errors.persistence:.1%} of the drive"
    )
    words = (
        f"From replaying the log: ±{errors.local:.1%} at any one place, lasting about {reach}, and "
        f"±{errors.shared:.1%} shared by the whole drive{' (the least allowed)' if errors.floored else ''}; "
        f"both are standard deviations. Time is {errors.allowance:.3f} × length ÷ predicted rate, which "
        "allows for slow patches costing more than fast ones save."
    )
    if log.standstills:
        words += (
            f" {wording.count(log.standstills, 'row')} of the log at a near standstill counted as "
            f"{wording.quantity(log.rates.min(), forecast.unit)}."
        )
    return words


def _trained_share(forecast: Forecast) -> float:
    """Of the profile's rows, by length: those within which a sample was logged."""
    chainage, along = forecast.result.samples.chainage, forecast.profile.along
    rings = next(filter(is_count, forecast.profile.table.columns), None)
    if chainage and is_count(chainage) and rings:
        return float(np.average(np.isin(rings.values, chainage.known), weights=along.shares))
    if chainage is None or not forecast.log.in_metres:
        return 0.0
    logged = np.sort(np.round((in_metres(chainage) - along.origin) * along.direction, 6))
    holds = np.diff(logged.searchsorted(along.edges)) > 0
    return float(along.lengths[holds & ~along.gaps].sum() / along.lengths[~along.gaps].sum())
