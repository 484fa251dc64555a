"""Keeps the forecast of the study on show up to date, in the background."""

from dataclasses import fields, replace

from PySide6.QtCore import QObject

from engine.errors import UserError
from engine.progress import Progress
from engine.result import Result
from engine.tunnel.drive import Drive, ModelErrors
from engine.tunnel.forecast import Forecast, forecast, profile_of, unlearnt, vet
from engine.tunnel.profile import Profile
from engine.tunnel.residuals import learn_errors
from gui.jobs import Runner
from gui.session import Session


class Forecaster(QObject):
    """Refits have a runner of their own, so that a change of settings does not start them again."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.simulating, self.refitting = Runner(self), Runner(self)
        self.profile: Profile | None = None
        self.forecast: Forecast | None = None  # the last one made, which is stale while a runner is busy
        self.problem = ""  # what the user has to supply or mend
        self._asked: tuple[Result, Drive] | None = None
        self._learning: tuple[Result, str] | None = None

    @property
    def busy(self) -> bool:
        return self.simulating.busy or self.refitting.busy

    @property
    def current(self) -> Forecast | None:
        """The forecast, if it is that of the drive as it stands."""
        found = self.forecast
        return found if found and self._asked == (found.result, found.drive) else None

    def follow(self, result: Result, drive: Drive | None, again: bool = False) -> None:
        if drive is None:
            self.forget()
            return
        if self._asked == (result, drive) and not again:
            return
        before = self.current
        if not (self._asked and self._asked[0] is result and self._asked[1].profile is drive.profile):
            self.profile = self.forecast = None
        self._asked, self.problem = (result, drive), ""
        if before and before.result is result and _same_runs(before.drive, drive):
            self.forecast = replace(before, drive=drive)
        else:
            self.simulating.start(lambda progress: _attempt(result, drive, progress), self._finish)

    def forget(self) -> None:
        self._asked = self.profile = self.forecast = None
        self.problem = ""
        self.simulating.cancel()
        self.refitting.cancel()

    def _finish(self, outcome: tuple[Profile | None, Forecast | None, str]) -> None:
        assert self._asked is not None
        (result, drive), (self.profile, self.forecast, self.problem) = self._asked, outcome
        if not self.problem and not self.forecast:
            self._refit(result, unlearnt(result, drive)[0].key)

    def _refit(self, result: Result, key: str) -> None:
        session = self._session
        if self.refitting.busy and self._learning == (result, key):
            return
        self._learning = result, key

        def keep(errors: ModelErrors) -> None:
            if (study := session.study_of(result)) and (drive := study.drive):
                session.update_study(result, drive=replace(drive, errors=drive.errors | {key: errors}))

        self.refitting.start(
            lambda progress: learn_errors(result, result.model(key), session.pool, progress), keep
        )


def _attempt(result: Result, drive: Drive, progress: Progress) -> tuple[Profile | None, Forecast | None, str]:
    profile = None
    try:
        profile = profile_of(result, drive)
        if unlearnt(result, drive):
            vet(result, drive, progress)
            return profile, None, ""
        return profile, forecast(result, drive, progress), ""
    except UserError as error:
        return profile, None, str(error)


def _same_runs(one: Drive, other: Drive) -> bool:
    names = (field.name for field in fields(Drive) if field.name not in ("current", "deadline"))
    return all(getattr(one, name) == getattr(other, name) for name in names)
