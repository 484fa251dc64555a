"""What a study found. It holds its own recipe and samples, so it outlives changes to the table."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from engine.arrays import Fold, Indices, Matrix, Vector
from engine.data.table import Source, Table
from engine.errors import UserError
from engine.models import catalog
from engine.predictors.encoding import Pipeline
from engine.recipe import ModelChoice, Recipe, Value
from engine.samples import Samples, select
from engine.validation import ranking
from engine.validation.held_out import set_aside
from engine.validation.intervals import Intervals
from engine.validation.layout import Layout
from engine.validation.metrics import Scores

BASELINE = "mean"


class Part(StrEnum):
    """The ways in which a model is scored."""

    CV = "cv"  # out of fold, under the study's scheme
    TRAIN = "train"
    TEST = "test"
    VALIDATION = "validation"  # on `Result.validation_set`, by the model fitted to all samples
    RANDOM_CV = "random_cv"  # random folds beside stretches or groups: optimistic
    RANDOM_TRAIN = "random_train"  # a preset's random split, beside stretches or groups
    RANDOM_TEST = "random_test"
    GROUND_CV = "ground_cv"  # out of fold, without the machine inputs
    WALK_FORWARD = "walk_forward"


@dataclass(frozen=True, eq=False)
class Trials:
    """What tuning tried on all samples, and the cross-validated RMSE of each."""

    settings: tuple[dict[str, Value], ...]
    errors: Vector


@dataclass(frozen=True, eq=False)
class ModelResult:
    key: str
    error: str | None = None  # why it failed; nothing below is set then
    predictor: Pipeline | None = None  # fitted to all samples
    settings: dict[str, Value] = field(default_factory=dict)  # of that fit, after any tuning
    # One value per sample, NaN where the part does not score it. With repeated folds, CV is the first repeat.
    predictions: dict[Part, Vector] = field(default_factory=dict)
    scores: dict[Part, Scores] = field(default_factory=dict)
    fold_scores: tuple[Scores, ...] = ()
    intervals: Intervals | None = None
    importance: Matrix | None = None  # inputs × shuffles: the rise in held-out RMSE
    trials: Trials | None = None
    details: dict[str, Vector] = field(default_factory=dict)  # the estimator's own
    remarks: tuple[str, ...] = ()
    seconds: float = 0.0  # to fit all samples

    @property
    def name(self) -> str:
        return "Mean (baseline)" if self.key == BASELINE else catalog.entry(self.key).name

    @property
    def cv_rmse(self) -> float:
        """What models are ranked by."""
        return self.scores[Part.CV]["rmse"]

    def predict(self, x: Matrix) -> Vector:
        if self.predictor is None:
            raise UserError(f"{self.name} was not fitted: {self.error}")
        return self.predictor.predict(x)


@dataclass(frozen=True, eq=False)
class Result:
    recipe: Recipe
    source: Source
    samples: Samples
    fingerprint: str  # of everything that the recipe selected from the table
    layout: Layout
    method: str  # how the folds were cut and why, in plain words
    baseline: ModelResult  # predicts the mean of its training rows
    models: tuple[ModelResult, ...] = ()  # in the recipe's order; during a run, those finished so far
    validation_set: Samples | None = None
    notes: tuple[str, ...] = ()  # rows left out, blanks filled
    versions: dict[str, str] = field(default_factory=dict)  # of Rockcast and the libraries that fitted it
    table: Table | None = None  # as it was then

    @property
    def fitted(self) -> tuple[ModelResult, ...]:
        return tuple(model for model in self.models if model.error is None)

    @property
    def complete(self) -> bool:
        """Whether every model of the recipe has finished or failed."""
        return len(self.models) == len(self.recipe.models)

    @property
    def recommended(self) -> ModelResult | None:
        """`auto` where it ran: its score is nested, while the best of many scores is a little lucky.

        Otherwise the lowest cross-validated RMSE. Models that obey the user's directions come first.
        """

        def order(model: ModelResult) -> tuple[bool, bool, float]:
            return not self.obeys(model), model.key != "auto", model.cv_rmse

        return min(self.fitted, key=order, default=None)

    def obeys(self, model: ModelResult) -> bool:
        return not self.recipe.monotone or bool(catalog.entry(model.key).monotone)

    def model(self, key: str | None = None) -> ModelResult:
        """The fitted model with this key, or the recommended one."""
        found = next((m for m in self.fitted if m.key == key.lower()), None) if key else self.recommended
        if found is None:
            known = ", ".join(model.key for model in self.fitted) or "none"
            raise UserError(f'The study has no fitted model "{key or "to recommend"}"; it has: {known}.')
        return found

    def choice(self, key: str) -> ModelChoice:
        return next(choice for choice in self.recipe.models if choice.key == key)

    def measured(self, part: Part) -> Samples:
        """The samples that a part's predictions line up with."""
        return self.validation_set if part is Part.VALIDATION and self.validation_set else self.samples

    def scores(self, part: Part) -> dict[str, Scores]:
        return {model.key: model.scores[part] for model in self.fitted if part in model.scores}

    @property
    def rank_scores(self) -> dict[str, int]:
        """Zorlu's totals over the training and test parts."""
        return ranking.totals([self.scores(Part.TRAIN), self.scores(Part.TEST)], self.recipe.metrics)

    @cached_property
    def folds(self) -> list[Fold]:
        return self.layout.folds(self.recipe.validation.folds)

    @property
    def fold_of(self) -> Indices:
        """The fold that scored each sample."""
        fold_of = np.empty(len(self.samples), np.int64)
        for index, (_, scored) in enumerate(self.folds):
            fold_of[scored] = index
        return fold_of

    def is_stale(self, table: Table) -> bool:
        """Whether `table` would now give this recipe other samples."""
        try:
            selected = select(table, self.recipe)
            if selected.fingerprint != self.fingerprint:
                return True
            if self.recipe.withheld and self.table is not None:  # a backtest is judged on those rows
                whole = replace(self.recipe, withheld=None)
                if select(table, whole).fingerprint != select(self.table, whole).fingerprint:
                    return True
            # The column that names the validation set need not be among those selected.
            if self.recipe.validation.held_out:
                return set_aside(table, selected, self.recipe)[0].fingerprint != self.samples.fingerprint
            return False
        except UserError:
            return True
