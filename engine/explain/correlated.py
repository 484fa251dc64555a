"""Inputs that move together, and so stand in for each other in any measure of importance."""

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
    x = samples.x[spread_rows(len(samples), _MOST_ROWS)]
    correlation = correlations([x[:, i] for i in places], by_rank=True)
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
