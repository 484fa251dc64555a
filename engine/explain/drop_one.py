"""Drop-one-input sensitivity: how much worse a model gets when it is refitted without each input."""

from dataclasses import dataclass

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
