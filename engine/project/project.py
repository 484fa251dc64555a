"""All of a user's work, as one immutable value."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from engine import wording
from engine.data.table import Table
from engine.errors import UserError
from engine.explain.kept import Explanations
from engine.project.report_settings import ReportSettings
from engine.result import Result
from engine.tunnel.drive import Drive
from engine.validation.learning import LearningCurve

_LONGEST_NAME = 80


@dataclass(frozen=True, eq=False)
class Study:
    name: str
    result: Result
    explanations: Explanations = field(default_factory=Explanations)
    drive: Drive | None = None  # the forecast made with this study's models
    batch: Table | None = None  # rows that the user asked it to predict
    learning: LearningCurve | None = None


@dataclass(frozen=True, eq=False)
class Project:
    table: Table
    studies: tuple[Study, ...] = ()
    current: int = 0  # the study on show
    report: ReportSettings = field(default_factory=ReportSettings)

    @property
    def study(self) -> Study | None:
        return self.studies[self.current] if self.studies else None

    def study_named(self, name: str | None = None) -> Study:
        """The study with this name, in any case; without a name, the one on show."""
        if self.study is None:
            raise UserError("The project has no trained model; train one and save it first.")
        found = [s for s in self.studies if s.name.casefold() == name.casefold()] if name else [self.study]
        if not found:
            names = wording.listing(f'"{study.name}"' for study in self.studies)
            raise UserError(f'The project has no study "{name}"; it has {names}.')
        return found[0]

    def with_new_study(self, result: Result) -> Project:
        names = {study.name for study in self.studies}
        candidates = (f"{result.samples.target.name} study {n}" for n in range(1, len(names) + 2))
        name = next(name for name in candidates if name not in names)
        if stretch := result.recipe.withheld:
            name = f"Backtest {stretch.text}"
            name = wording.unused_name(f"{name}, study {len(names) + 1}", names) if name in names else name
        study = Study(name, result)
        return replace(self, studies=(*self.studies, study), current=len(self.studies))

    def with_study(self, study: Study) -> Project:
        """This project with `study` in place of the one that has the same result, if it is still there."""
        return replace(self, studies=tuple(study if s.result is study.result else s for s in self.studies))

    def with_result(self, old: Result, new: Result) -> Project:
        """For a result that has gained a model: all that its study holds still applies."""
        studies = (replace(s, result=new) if s.result is old else s for s in self.studies)
        return replace(self, studies=tuple(studies))

    def with_name(self, index: int, name: str) -> Project:
        study, name = self.studies[index], " ".join(name.split())
        if not 0 < len(name) <= _LONGEST_NAME:
            raise UserError(f"A study needs a name of 1 to {_LONGEST_NAME} characters.")
        if any(other is not study and other.name.casefold() == name.casefold() for other in self.studies):
            raise UserError(f'There is already a study "{name}"; choose another name.')
        return self.with_study(replace(study, name=name))

    def without_study(self, index: int) -> Project:
        """The study on show stays on show, unless it is the one that goes."""
        studies = self.studies[:index] + self.studies[index + 1 :]
        current = self.current - 1 if self.current > index else min(self.current, len(studies) - 1)
        return replace(self, studies=studies, current=max(current, 0))
