"""Forecasts a drive. The window, the command line and the report all come through here."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Vector
from engine.errors import UserError
from engine.progress import Progress, part, silent
from engine.result import ModelResult, Result
from engine.tunnel import rates
from engine.tunnel.drive import FEWEST_RUNS, Drive, ErrorModel, Rate, Scenario, Utilisation
from engine.tunnel.ground import predict_ground
from engine.tunnel.log import Log, log_of
from engine.tunnel.profile import Profile, read_profile
from engine.tunnel.ranges import Range
from engine.tunnel.residuals import learn_errors
from engine.tunnel.schedule import PERCENTILES, Reforecast, Schedule, Timetable
from engine.tunnel.simulation import Chance, Simulation, Uncertainty
from engine.tunnel.stretches import Stretches, lay_out
from engine.workers import Pool

_ALWAYS_WORKING = Utilisation(Range.exactly(1.0))
# Up to this many, each end of a stretch gets a date of its own; beyond, dates are interpolated within cells.
_MOST_EXACT_STRETCHES = 100


@dataclass(frozen=True, eq=False)
class Outlook:
    """One scenario's forecast."""

    scenario: Scenario
    model: ModelResult
    errors: ErrorModel
    stretches: Stretches
    timetable: Timetable
    schedule: Schedule  # from the start of the profile
    reforecast: Reforecast | None  # from the face
    spreads: dict[Uncertainty, float]  # days from P10 to P90 were it the only uncertainty, widest first
    measured: Schedule | None  # one run at the rates that the profile logged, and the median utilisation

    @property
    def latest(self) -> Schedule:
        return self.reforecast.schedule if self.reforecast else self.schedule


@dataclass(frozen=True, eq=False)
class Forecast:
    result: Result
    drive: Drive
    rate: Rate
    unit: str
    log: Log
    profile: Profile
    outlooks: tuple[Outlook, ...]  # one per scenario

    @property
    def shown(self) -> Outlook:
        return self.outlooks[self.drive.current]

    def showing(self, index: int) -> Forecast:
        return replace(self, drive=replace(self.drive, current=index))

    @property
    def hours_name(self) -> str:
        """An advance rate does not tell boring from waiting."""
        return "Boring hours" if self.rate is Rate.PENETRATION else "Working hours"


def unlearnt(result: Result, drive: Drive) -> list[ModelResult]:
    """The scenarios' models whose errors the drive does not hold yet."""
    models = {model.key: model for model in (result.model(scenario.model) for scenario in drive.scenarios)}
    return [model for key, model in models.items() if key not in drive.errors]


def vet(result: Result, drive: Drive, progress: Progress = silent) -> None:
    """Finds whatever the user has to mend, before the wait for refits."""
    forecast(result, replace(drive, runs=FEWEST_RUNS), progress, stand_in=ErrorModel())


def with_errors(result: Result, drive: Drive, pool: Pool, progress: Progress = silent) -> Drive:
    """The drive, holding the errors of every model that it uses. This refits, once for each model."""
    drive.check()
    lacking = unlearnt(result, drive)
    if lacking:
        vet(result, drive)
    learnt = {
        model.key: learn_errors(result, model, pool, part(progress, i / len(lacking), (i + 1) / len(lacking)))
        for i, model in enumerate(lacking)
    }
    return replace(drive, errors=drive.errors | learnt)


def profile_of(result: Result, drive: Drive) -> Profile:
    needs_rpm = rates.per_revolution(result.samples.target.unit or drive.unit)
    return read_profile(drive.profile, result.samples, needs_rpm)


def forecast(
    result: Result, drive: Drive, progress: Progress = silent, stand_in: ErrorModel | None = None
) -> Forecast:
    """Needs a drive that has been through `with_errors`, and no refit."""
    drive.check()
    samples = result.samples
    unit = rates.unit_of(samples.target, drive.unit)
    rate = drive.rate or rates.implied_rate(samples.target, unit)
    if rate is None:
        raise UserError(
            f'Say whether "{samples.target.name}" is a penetration rate (while boring) '
            "or an advance rate (over all working time)."
        )
    if rate is Rate.ADVANCE and rates.per_revolution(unit):
        raise UserError(f"A rate in {unit} is a penetration rate, not an advance rate.")
    profile = profile_of(result, drive)
    found = Forecast(result, drive, rate, unit, log_of(samples), profile, ())
    chance = Chance(drive.runs, drive.seed, profile.along.length)
    count = len(drive.scenarios)
    outlooks = []
    for index, scenario in enumerate(drive.scenarios):
        try:
            steps = part(progress, index / count, (index + 1) / count)
            outlooks.append(_outlook(found, scenario, chance, stand_in, steps))
        except UserError as error:
            raise UserError(f"{scenario.name}: {error}") if count > 1 else error from None
    return replace(found, outlooks=tuple(outlooks))


def _outlook(
    found: Forecast, scenario: Scenario, chance: Chance, stand_in: ErrorModel | None, progress: Progress
) -> Outlook:
    drive, along, calendar = found.drive, found.profile.along, scenario.calendar
    model = found.result.model(scenario.model)
    timetable = Timetable(calendar, scenario.stoppages, along)
    face = timetable.latest(drive.as_built)
    errors, stretches = _stretches(found, scenario, stand_in, part(progress, 0, 0.6))

    progress(0.7, f"Boring the tunnel {drive.runs:,} times")
    stations = [*timetable.stations, *([along.distance(face.chainage)] if face else [])]
    if len(along.edges) <= _MOST_EXACT_STRETCHES:
        stations += along.edges.tolist()
    simulation = Simulation(stretches.work, errors, chance, stations)
    boring, working = simulation.hours(simulation.sources)
    schedule = timetable.schedule(simulation.edges, boring.sum(axis=1), working)
    reforecast = None
    if face and along.distance(face.chainage) < along.length:
        evidence = None
        if drive.learn_from_progress and scenario is drive.scenarios[0]:
            evidence = timetable.evidence(simulation.edges, working, face)
        elif drive.learn_from_progress:
            # The first scenario is how the drive has been run. A longer week from now on must not make
            # the past look slow.
            past = replace(drive.scenarios[0], model=model.key)
            past_errors, bored = _stretches(found, past, stand_in, part(progress, 0.7, 0.9))
            replay = Simulation(bored.work, past_errors, chance, [along.distance(face.chainage)])
            kept = Timetable(past.calendar, past.stoppages, along)
            evidence = kept.evidence(replay.edges, replay.hours(replay.sources)[1], face)
        reforecast = timetable.reforecast(simulation.edges, boring, working, face, evidence)

    spreads = {}
    for source in simulation.sources:
        progress(0.9, "Weighing the uncertainties")
        totals = simulation.hours([source])[1].sum(axis=1)
        days = calendar.days(calendar.with_learning(np.quantile(totals, PERCENTILES)))
        spreads[source] = float(days[2] - days[0])
    spreads = dict(sorted(spreads.items(), key=lambda pair: -pair[1]))
    measured = _as_measured(stretches, timetable, simulation.edges)
    return Outlook(scenario, model, errors, stretches, timetable, schedule, reforecast, spreads, measured)


def _as_measured(stretches: Stretches, timetable: Timetable, edges: Vector) -> Schedule | None:
    """A stretch with no measured rate takes the time that was expected."""
    if stretches.miss is None:
        return None
    hours = np.where(np.isnan(stretches.measured_hours), stretches.boring_hours, stretches.measured_hours)
    reached = np.interp(edges, stretches.work.edges, np.r_[0, stretches.at_work(hours).cumsum()])
    return timetable.schedule(edges, hours.sum(keepdims=True), np.diff(reached)[None])


def _stretches(
    found: Forecast, scenario: Scenario, errors: ErrorModel | None, progress: Progress
) -> tuple[ErrorModel, Stretches]:
    samples, profile, log = found.result.samples, found.profile, found.log
    model = found.result.model(scenario.model)
    ground = predict_ground(
        profile, samples, log, model, scenario, rates.per_revolution(found.unit), progress
    )
    if errors is None:
        if (both := found.drive.errors.get(model.key)) is None:
            raise UserError(f"The drive has not been forecast with {model.name} yet; open the Tunnel screen.")
        errors = both.settings_assumed if ground.inferred else both.settings_known
    speed = rates.metres_an_hour(found.unit, found.rate, scenario.calendar.hours_a_day)
    utilisation = scenario.utilisation if found.rate is Rate.PENETRATION else _ALWAYS_WORKING
    return errors, lay_out(profile, ground, samples, log, errors, speed, utilisation, scenario.leave_out_gaps)
