"""What an estimator may be told beyond its numbers."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.arrays import Fold
from engine.validation.layout import Layout


@dataclass(frozen=True)
class Context:
    """Passed as `fit(X, y, context=...)` to an estimator whose `fit` has that parameter."""

    names: tuple[str, ...]  # of the columns of X
    nominal: tuple[bool, ...]  # the column holds level codes, or is one level's indicator
    # Gives so many folds of the rows of X under the study's own scheme, for choices made by
    # cross-validation. Every row is scored once. Few rows or groups give fewer folds, but at least two.
    folds: Callable[[int], list[Fold]]
    layout: Layout | None = None  # which rows of X belong together
