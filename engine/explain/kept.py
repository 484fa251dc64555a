"""The explanations that have been computed for a study, and are saved with it."""

from dataclasses import dataclass

from engine.explain.dependence import Dependence


@dataclass(frozen=True, eq=False)
class Explanations:
    dependence: tuple[Dependence, ...] = ()
