"""All of a user's work, as one immutable value."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from engine.data.table import Table
from engine.explain.kept import Explanations
from engine.project.report_settings import ReportSettings
from engine.result import Result
from engine.tunnel.drive import Drive


@dataclass(frozen=True, eq=False)
class Study:
    name: str
    result: Result
    explanations: Explanations = field(default_factory=Explanations)
    drive: Drive | None = None  # the forecast made with this study's models
    batch: Table | None = None  # rows that the user asked it to predict


@dataclass(frozen=True, eq=False)
class Project:
    table: Table
    studies: tuple[Study, ...] = ()
    current: int = 0  # the study on show
    report: ReportSettings = field(default_factory=ReportSettings)

    @property
    def study(self) -> Study | None:
        return self.studies[self.current] if self.studies else None

    def with_new_study(self, result: Result) -> Project:
        names = {study.name for study in self.studies}
        candidates = (f"{result.samples.target.name} study {n}" for n in range(1, len(names) + 2))
        study = Study(next(name for name in candidates if name not in names), result)
        return replace(self, studies=(*self.studies, study), current=len(self.studies))

    def with_study(self, study: Study) -> Project:
        """This project with `study` in place of the one that has the same result, if it is still there."""
        return replace(self, studies=tuple(study if s.result is study.result else s for s in self.studies))
