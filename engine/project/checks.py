"""What must hold between the parts of a project before any of it is used. Each check raises ValueError."""

import numpy as np

from engine.arrays import Vector
from engine.data.table import Column, Kind, Table
from engine.errors import UserError
from engine.explain.kept import Explanations
from engine.models import catalog
from engine.predictors.base import require, require_array, require_indices
from engine.project.codec import UnknownContent
from engine.project.project import Project, Study
from engine.result import BASELINE, ModelResult, Part, Result
from engine.samples import Samples
from engine.validation.metrics import METRICS

_LARGEST_DAY = 3e6  # the year 9999, in days from 1970


def check_project(project: Project) -> None:
    require(0 <= project.current < max(len(project.studies), 1), "current study")
    for study in project.studies:
        check_study(study)


def check_table(table: Table) -> None:
    require_array(table.rows, "i", None)
    require_array(table.excluded, "b", len(table))
    require(table.columns and len({c.name for c in table.columns}) == len(table.columns), "column names")
    for column in table.columns:
        _check_column(column, len(table))


def check_study(study: Study) -> None:
    _check_result(study.result)
    _check_explanations(study.explanations, study.result)
    if study.learning is not None:
        require(study.learning.model in (model.key for model in study.result.fitted), "learning curve")
        require_array(study.learning.rows, "f", None)
        require_array(study.learning.errors, "f", len(study.learning.rows), finite=False)
    if study.drive is not None:
        try:
            study.drive.check()
        except UserError as error:
            raise ValueError(str(error).removesuffix(".")) from error


def _check_explanations(kept: Explanations, result: Result) -> None:
    inputs, size = result.samples.inputs, len(result.samples)
    explained = {question.model for question in kept.answers}
    require(explained <= {model.key for model in result.fitted}, "explained model")

    def check_grids(places: tuple[int, ...], grids: tuple[Vector, ...]) -> None:
        for place, grid in zip(places, grids, strict=True):
            require(0 <= place < len(inputs) and len(places) <= 2 and grid.size, "explained input")
            require_array(grid, "f", None)
            _check_values(inputs[place], grid)

    for dependence in kept.dependence:
        check_grids(dependence.inputs, dependence.grids)
        require_array(dependence.values, "f", *map(len, dependence.grids), finite=False)
    for effect in kept.local_effects:
        check_grids(effect.inputs, (effect.grid,))
        require_array(effect.values, "f", len(effect.grid), finite=False)
    for curves in (*kept.individual, *kept.lek_profiles):
        check_grids(curves.inputs, (curves.grid,))
        require_array(curves.values, "f", None, len(curves.grid), finite=False)
        if curves.samples is not None:
            require_indices(curves.samples, len(curves.values), 0, size)
    for shares in kept.shapley:
        require_array(shares.x, "f", None, len(inputs), finite=False)
        require_array(shares.values, "f", *shares.x.shape, finite=False)
        for column, values in zip(inputs, shares.x.T, strict=True):
            _check_values(column, values)
        if shares.samples is not None:
            require_indices(shares.samples, len(shares.x), 0, size)
    for dropped in kept.drop_one:
        require(len(dropped.without) == len(inputs), "sensitivity")
        require(all("rmse" in scores for scores in (dropped.full, *dropped.without)), "sensitivity")


def _check_column(column: Column, size: int) -> None:
    require_array(column.values, "f", size, finite=False)
    _check_values(column, column.values)


def _check_values(column: Column, values: np.ndarray) -> None:
    if column.has_levels:
        codes = values[~np.isnan(values)]
        require(((codes >= 0) & (codes < len(column.levels)) & (codes == np.floor(codes))).all(), "level")
    elif column.kind is Kind.DATE:
        require(not (np.abs(values) > _LARGEST_DAY).any(), "date")


def _check_samples(samples: Samples) -> None:
    require_array(samples.rows, "i", None)
    require_indices(samples.positions, len(samples), 0, 2**31)
    require(len(samples) and samples.inputs and samples.target.kind is Kind.NUMBER, "samples")
    require_array(samples.y, "f", len(samples))
    for column in (*samples.inputs, samples.chainage, samples.group):
        if column is not None:
            _check_column(column, len(samples))


def _check_result(result: Result) -> None:
    recipe, layout, size = result.recipe, result.layout, len(result.samples)
    _check_samples(result.samples)
    if result.validation_set is not None:
        _check_samples(result.validation_set)
        require(len(result.validation_set.inputs) == len(result.samples.inputs), "validation set")
    require_array(layout.units, "i", size)
    require(0 <= layout.gap < 2**31 and layout.seed >= 0 and recipe.seed >= 0, "layout")
    if layout.strata is not None:
        require_array(layout.strata, "f", size)
    require(recipe.validation.folds >= 2 and 0 < recipe.validation.test_share < 1, "validation")
    keys = [model.key for model in result.models]
    require(len(set(keys)) == len(keys) and result.baseline.key == BASELINE, "models")
    if not {*keys, *(choice.key for choice in recipe.models)} <= catalog.ENTRIES.keys():
        raise UnknownContent("a kind of model")
    if not set(recipe.metrics) <= METRICS.keys():
        raise UnknownContent("a metric")
    scored = result.baseline.scores.keys()
    require(Part.CV in scored and all(scored <= model.scores.keys() for model in result.fitted), "scores")
    for model in (result.baseline, *result.models):
        _check_model(model, result)


def _check_model(model: ModelResult, result: Result) -> None:
    width = len(result.samples.inputs)
    if model.error is None and model is not result.baseline:
        require(model.predictor and model.intervals and Part.CV in model.predictions, "model")
    if model.predictor is not None:
        model.predictor.check(width)
    for part, predictions in model.predictions.items():
        require_array(predictions, "f", len(result.measured(part)), finite=False)
    for scores in (*model.scores.values(), *model.fold_scores):
        require({"rmse", *result.recipe.metrics} <= scores.keys(), "scores")
    if model.importance is not None:
        require_array(model.importance, "f", width, None, finite=False)
    if model.trials is not None:
        require_array(model.trials.errors, "f", len(model.trials.settings), finite=False)
    if model.intervals is not None:
        model.intervals.check(width)
