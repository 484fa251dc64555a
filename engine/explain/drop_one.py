"""Drop-one-input sensitivity: how much worse a model gets when it is refitted without each input."""

from dataclasses import dataclass

from engine import wording
from engine.validation.metrics import Scores


@dataclass(frozen=True, eq=False)
class DropOne:
    model: str
    full: Scores  # cross-validated, with every input
    without: tuple[Scores, ...]  # on the same folds, one per input

    @property
    def rises(self) -> list[float]:
        """Of the RMSE."""
        return [scores["rmse"] - self.full["rmse"] for scores in self.without]


def duration(seconds: float, inputs: int, folds: int, workers: int) -> str:
    """How long the refits take, for a model that took `seconds` to fit all samples. Each leaves a fold out."""
    total = seconds * inputs * (folds - 1) / workers
    if total < 55:
        return "a few seconds" if total < 8 else f"about {round(total, -1):.0f} seconds"
    return "about a minute" if total < 90 else f"about {wording.count(round(total / 60), 'minute')}"
