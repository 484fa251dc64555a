"""Which samples a nearest-neighbour model finds alike."""

from functools import cached_property

import numpy as np

from engine.arrays import Indices, Matrix, Vector, spread_rows
from engine.explain.overview import ranked_inputs
from engine.models import catalog
from engine.result import ModelResult, Result


class Neighbourhood:
    """The samples that a KNN model holds, in the space where it measures distance."""

    def __init__(self, result: Result, model: ModelResult, k: int) -> None:
        assert model.predictor is not None
        rows = len(result.samples)
        held = spread_rows(rows, catalog.entry(model.key).most_rows or rows, result.recipe.seed)
        self.samples, self.k = result.samples.take(held), min(k, len(held) - 1)
        self._encoding = model.predictor.encoding
        order = ranked_inputs(result, model.key)
        # The inputs to chart: numbers before categories, and the most important first.
        ranked = sorted((self.samples.inputs[j] for j in order), key=lambda column: column.has_levels)
        usable = [column for column in ranked if column.missing < len(held)]
        self.axes = (*usable, self.samples.target)[:2]

    def nearest(self, sample: int) -> tuple[Indices, Vector]:
        """The k other samples that are nearest to this one, and their distances."""
        distances = np.linalg.norm(self._points - self._points[sample], axis=1)
        distances[sample] = np.inf
        found = np.argsort(distances, kind="stable")[: self.k]
        return found, distances[found]

    @cached_property
    def _points(self) -> Matrix:
        return self._encoding.apply(self.samples.x)
