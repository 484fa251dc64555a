"""Which fits a set of scores needs, and the scores that come of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Fold, Indices, Matrix, Vector
from engine.result import ModelResult, Part
from engine.samples import Samples
from engine.validation.fits import Fit
from engine.validation.layout import Layout
from engine.validation.metrics import score


class Plan:
    """Collects fits for a model, making only once a fit that several parts share."""

    def __init__(self, samples: Samples) -> None:
        self.samples = samples
        self.fits: list[Fit] = []
        self._uses: list[tuple[Part, int, int, Indices]] = []  # part, repeat, fit, the rows that it scores

    def add(
        self,
        part: Part,
        layout: Layout,
        folds: Sequence[Fold],
        repeat: int = 0,
        samples: Samples | None = None,
        importance: bool = False,
    ) -> None:
        samples = samples or self.samples
        for train, scored in folds:
            same = (
                index
                for index, fit in enumerate(self.fits)
                if fit.samples is samples and fit.layout is layout and np.array_equal(fit.train, train)
            )
            index = next(same, len(self.fits))
            if index == len(self.fits):
                self.fits.append(Fit(samples, layout, train, scored, scored if importance else None))
            self.fits[index] = replace(self.fits[index], scored=np.union1d(self.fits[index].scored, scored))
            self._uses.append((part, repeat, index, scored))

    def add_split(self, parts: tuple[Part, Part], layout: Layout, test_share: float) -> None:
        train, test = layout.split(test_share)
        self.add(parts[0], layout, [(train, train)])
        self.add(parts[1], layout, [(train, test)])

    def scored(self, model: ModelResult, predicted: Sequence[Vector]) -> ModelResult:
        """`model` with this plan's predictions and scores added, given each fit's predictions."""
        y, width = self.samples.y, len(self.samples.inputs)
        repeats = 1 + max((repeat for _, repeat, _, _ in self._uses), default=0)
        parts: dict[Part, Matrix] = {}
        fold_scores = model.fold_scores
        for part, repeat, index, rows in self._uses:
            values = predicted[index][np.searchsorted(self.fits[index].scored, rows)]
            parts.setdefault(part, np.full((repeats, len(y)), np.nan))[repeat, rows] = values
            if part is Part.CV:
                fold_scores += (score(y[rows], values, width),)
        return replace(
            model,
            predictions=model.predictions | {part: values[0].copy() for part, values in parts.items()},
            scores=model.scores | {part: score(y, values, width) for part, values in parts.items()},
            fold_scores=fold_scores,
        )
