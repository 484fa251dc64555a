"""A drive to forecast, as it is kept in a project."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum

from engine import wording
from engine.data.table import Table
from engine.errors import UserError
from engine.tunnel.calendar import Calendar, check_date
from engine.tunnel.ranges import Range

FEWEST_RUNS, MOST_RUNS = 100, 50_000
MOST_SCENARIOS = 8
MOST_STOPPAGES = 200


class Rate(StrEnum):
    PENETRATION = "penetration"  # while the cutterhead turns
    ADVANCE = "advance"  # over all working time: utilisation is already in it


@dataclass(frozen=True)
class Utilisation:
    """The share of working time spent boring."""

    overall: Range | None = None  # wherever `by_class` does not say
    column: str = ""  # of the profile, holding the ground class
    by_class: dict[str, Range] = field(default_factory=dict)

    def check(self) -> None:
        for share in filter(None, (self.overall, *self.by_class.values())):
            if not 0.01 <= share.low <= share.likely <= share.high <= 1:
                raise UserError(f"Utilisation must lie between 1% and 100%, not {share.text(100)}%.")


@dataclass(frozen=True)
class Stoppage:
    chainage: float  # m
    days: float  # working days
    reason: str = ""


@dataclass(frozen=True)
class Scenario:
    name: str = "Base case"
    model: str | None = None  # None: the recommended one
    utilisation: Utilisation = field(default_factory=Utilisation)
    calendar: Calendar = field(default_factory=Calendar)
    stoppages: tuple[Stoppage, ...] = ()
    machine: dict[str, float] = field(default_factory=dict)  # inputs held at one setting for the whole drive
    rpm: float | None = None  # for a rate in mm/rev, where neither the model nor the profile has an RPM
    leave_out_gaps: bool = False  # otherwise they are forecast as unknown ground

    def check(self) -> None:
        self.utilisation.check()
        self.calendar.check()
        if len(self.stoppages) > MOST_STOPPAGES:
            raise UserError(
                f"A scenario may have {MOST_STOPPAGES} stoppages; put routine ones into utilisation."
            )
        for stoppage in self.stoppages:
            if not (math.isfinite(stoppage.chainage) and 0 <= stoppage.days <= 3650):
                raise UserError("A stoppage needs a chainage, and from 0 to 3,650 working days.")
        if not all(map(math.isfinite, self.machine.values())):
            raise UserError("A machine setting must be a number.")
        if self.rpm is not None and not 0 < self.rpm < math.inf:
            raise UserError("The RPM must be above zero.")


@dataclass(frozen=True)
class Face:
    """Where the face stood at the end of a day."""

    day: date
    chainage: float  # m


@dataclass(frozen=True)
class ErrorModel:
    """How the true time per metre differs from 1 ÷ predicted rate. Spreads are shares of that time."""

    allowance: float = 1.0  # mean of 1/rate ÷ 1/(mean rate): slow patches cost more than fast ones save
    local: float = 0.0  # standard deviation at one place
    persistence: float = 1.0  # the distance over which a local error lasts
    shared: float = 0.0  # standard deviation of the error common to the whole drive
    floored: bool = False  # the log showed less shared error than is allowed for
    in_metres: bool = True  # otherwise the log has no chainage, and `persistence` is a share of its length
    scatter: float = 0.0  # like `local`, for ordinary ground: rare extremes do not count

    def check(self) -> None:
        sizes = (self.allowance, self.local, self.persistence, self.shared, self.scatter)
        if not all(0 <= size < 1e12 for size in sizes) or not self.allowance or not self.persistence:
            raise UserError("The forecast's stored errors are not valid.")


@dataclass(frozen=True)
class ModelErrors:
    settings_known: ErrorModel  # the model was given the machine's settings
    settings_assumed: ErrorModel  # they were inferred from the ground, as they are when a profile has none


@dataclass(frozen=True, eq=False)
class Drive:
    profile: Table
    rate: Rate | None = None  # None: the user has yet to say
    scenarios: tuple[Scenario, ...] = field(default_factory=lambda: (Scenario(),))
    current: int = 0  # the scenario on show
    unit: str = ""  # of a target whose header gives none
    deadline: date | None = None
    as_built: tuple[Face, ...] = ()
    learn_from_progress: bool = True
    errors: dict[str, ModelErrors] = field(default_factory=dict)  # by model key, so that nothing is refitted
    runs: int = 10_000
    seed: int = 0

    @property
    def scenario(self) -> Scenario:
        return self.scenarios[self.current]

    def with_scenario(self, scenario: Scenario) -> Drive:
        """This drive with `scenario` in place of the one on show."""
        before, after = self.scenarios[: self.current], self.scenarios[self.current + 1 :]
        return replace(self, scenarios=(*before, scenario, *after))

    def check(self) -> None:
        if not 0 <= self.current < len(self.scenarios) <= MOST_SCENARIOS:
            raise UserError(f"A drive has from 1 to {wording.count(MOST_SCENARIOS, 'scenario')}.")
        if not FEWEST_RUNS <= self.runs <= MOST_RUNS:
            raise UserError(f"The number of runs must be from {FEWEST_RUNS} to {MOST_RUNS:,}.")
        if self.seed < 0:
            raise UserError("The seed cannot be negative.")
        for scenario in self.scenarios:
            scenario.check()
        for day in filter(None, (self.deadline, *(face.day for face in self.as_built))):
            check_date(day)
        if not all(math.isfinite(face.chainage) for face in self.as_built):
            raise UserError("Every record of progress needs a chainage.")
        for errors in self.errors.values():
            errors.settings_known.check()
            errors.settings_assumed.check()
