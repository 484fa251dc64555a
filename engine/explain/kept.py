"""The explanations that have been computed for a study, and are saved with it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from engine.explain.curves import Curves
from engine.explain.dependence import Dependence
from engine.explain.drop_one import DropOne
from engine.explain.effects import LocalEffect
from engine.explain.shapley import Contributions


class Method(StrEnum):
    """Each value names the field of `Explanations` that keeps its answers."""

    DEPENDENCE = "dependence"
    INDIVIDUAL = "individual"
    LOCAL_EFFECT = "local_effects"
    LEK = "lek_profiles"
    SHAPLEY = "shapley"
    DROP_ONE = "drop_one"


@dataclass(frozen=True)
class Question:
    method: Method
    model: str
    inputs: tuple[int, ...] = ()  # places in the samples' inputs; none for a method that covers them all


@dataclass(frozen=True, eq=False)
class Explanations:
    dependence: tuple[Dependence, ...] = ()
    individual: tuple[Curves, ...] = ()
    local_effects: tuple[LocalEffect, ...] = ()
    lek_profiles: tuple[Curves, ...] = ()
    shapley: tuple[Contributions, ...] = ()
    drop_one: tuple[DropOne, ...] = ()

    @cached_property
    def answers(self) -> dict[Question, Any]:
        return {
            Question(method, answer.model, getattr(answer, "inputs", ())): answer
            for method in Method
            for answer in getattr(self, method)
        }

    def missing(self, questions: Iterable[Question]) -> list[Question]:
        return [question for question in dict.fromkeys(questions) if question not in self.answers]

    def with_answers(self, answers: dict[Question, Any]) -> Explanations:
        merged = self.answers | answers
        kept: dict[str, Any] = {m: tuple(a for q, a in merged.items() if q.method is m) for m in Method}
        return replace(self, **kept)
