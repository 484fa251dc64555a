"""Forecasts a drive. The window, the command line and the report all come through here."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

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
    found: Forecast, scenario: Scenario, chance: Chance, errors: ErrorModel | None, progress: Progress
) -> Outlook:
    drive, samples, profile, calendar = found.drive, found.result.samples, found.profile, scenario.calendar
    model = found.result.model(scenario.model)
    if errors is None and model.key not in drive.errors:
        raise UserError(f"The drive has not been forecast with {model.name} yet; open the Tunnel screen.")
    timetable = Timetable(calendar, scenario.stoppages, profile.along)
    face = timetable.latest(drive.as_built)
    ground = predict_ground(
        profile, samples, found.log, model, scenario, rates.per_revolution(found.unit), part(progress, 0, 0.6)
    )
    if errors is None:
        both = drive.errors[model.key]
        errors = both.settings_assumed if ground.inferred else both.settings_known
    speed = rates.metres_an_hour(found.unit, found.rate, calendar.hours_a_day)
    utilisation = scenario.utilisation if found.rate is Rate.PENETRATION else _ALWAYS_WORKING
    stretches = lay_out(
        profile, ground, samples, found.log, errors, speed, utilisation, scenario.leave_out_gaps
    )

    progress(0.7, f"Boring the tunnel {drive.runs:,} times")
    stations = [*timetable.stations, *([profile.along.distance(face.chainage)] if face else [])]
    simulation = Simulation(stretches.work, errors, chance, stations)
    sources = simulation.sources
    boring = simulation.boring(sources)
    working = simulation.working(boring, sources)
    schedule = timetable.schedule(simulation.edges, boring.sum(axis=1), working)
    reforecast = None
    if face and stations[-1] < profile.along.length:
        reforecast = timetable.reforecast(simulation.edges, boring, working, face, drive.learn_from_progress)

    spreads = {}
    for source in sources:
        progress(0.9, "Weighing the uncertainties")
        totals = simulation.working(simulation.boring([source]), [source]).sum(axis=1)
        days = calendar.days(calendar.with_learning(np.quantile(totals, PERCENTILES)))
        spreads[source] = float(days[2] - days[0])
    spreads = dict(sorted(spreads.items(), key=lambda pair: -pair[1]))
    return Outlook(scenario, model, errors, stretches, timetable, schedule, reforecast, spreads)
