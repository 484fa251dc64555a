"""Inputs that move together, and so stand in for each other in any measure of importance."""

from collections.abc import Iterable

import numpy as np

from engine import wording
from engine.arrays import spread_rows
from engine.data.statistics import correlations
from engine.samples import Samples

STRONG = 0.7  # the usual mark of collinearity (Dormann et al. 2013)
_MOST_ROWS = 2000


def correlated_pairs(samples: Samples) -> list[tuple[int, int, float]]:
    """Pairs of inputs whose rank correlation is strong, strongest first."""
    places = [i for i, column in enumerate(samples.inputs) if not column.nominal]
    if len(places) < 2:
        return []
    rows = spread_rows(len(samples), _MOST_ROWS)
    correlation = correlations([samples.inputs[i].values[rows] for i in places], by_rank=True)
    strong = zip(*np.nonzero(np.triu(np.abs(correlation) >= STRONG, 1)), strict=True)
    pairs = [(places[a], places[b], float(correlation[a, b])) for a, b in strong]
    return sorted(pairs, key=lambda pair: -abs(pair[2]))


def shared_credit(samples: Samples) -> str:
    """A note for the reader of an importance plot, or nothing."""
    names = [column.name for column in samples.inputs]
    pairs = [
        f"{names[a]} with {names[b]} ({r:.2f})".replace("(-", "(−") for a, b, r in correlated_pairs(samples)
    ]
    if not pairs:
        return ""
    return (
        f"Some inputs move together (rank correlation): {wording.listing(pairs, 3)}. "
        "They share the credit, so each can look less important than it is."
    )


def stand_ins(samples: Samples) -> str:
    """A note for the reader of drop-one errors, or nothing."""
    if not (moving := _moving_together(samples, range(len(samples.inputs)))):
        return ""
    return (
        f"{moving}, so a refit can do without one. Trust Drop one for which test to leave out, and "
        "Importance for what this model uses."
    )


def which_to_trust(samples: Samples, shown: Iterable[int]) -> str:
    """A note for the reader of curves that sweep an input while the others stand still."""
    moving = _moving_together(samples, shown)
    cause = f"{moving}, so these curves include cases that never occur. " if moving else ""
    return f"{cause}Where the local effects differ, trust those." * (len(samples.inputs) > 1)


def marks_position(samples: Samples, index: int) -> str:
    """A note on an input that may only tell the model where along the drive it is, or nothing."""
    column, along = samples.inputs[index], samples.chainage
    if along is None or column.nominal or column.name == along.name:
        return ""
    rows = spread_rows(len(samples), _MOST_ROWS)
    if not abs(correlations([column.values[rows], along.values[rows]], by_rank=True)[0, 1]) >= STRONG:
        return ""
    return f"{column.name} changes steadily with {along.name}, so it may only stand for the position."


def _moving_together(samples: Samples, shown: Iterable[int]) -> str:
    paired = {index for first, second, _ in correlated_pairs(samples) for index in (first, second)}
    names = [samples.inputs[index].name for index in shown if index in paired]
    return f"{wording.listing(names, 4)} {'moves' if len(names) == 1 else 'move'} with other inputs" * bool(
        names
    )
