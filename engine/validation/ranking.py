"""Zorlu's ranking (Zorlu et al. 2008): points for each metric on each part of the data, summed."""

import math
from collections.abc import Mapping, Sequence

from engine.validation.metrics import METRICS, Scores


def points(scores: Mapping[str, Scores], metrics: Sequence[str]) -> dict[str, dict[str, int]]:
    """Each model's points per metric on one part of the data.

    The best of n models gets n, ties share their points, and the next gets one less. Values tie when they
    read the same in the table, so that a reader can check the points. An undefined value gets none.
    """
    awarded: dict[str, dict[str, int]] = {model: {} for model in scores}
    for key in metrics:
        metric = METRICS[key]
        shown = {
            model: float(metric.format(own[key]).replace(",", ""))
            for model, own in scores.items()
            if math.isfinite(own[key])
        }
        best_first = sorted(set(shown.values()), reverse=metric.higher_is_better)
        for model in scores:
            awarded[model][key] = len(scores) - best_first.index(shown[model]) if model in shown else 0
    return awarded


def totals(parts: Sequence[Mapping[str, Scores]], metrics: Sequence[str]) -> dict[str, int]:
    """Each model's points, summed over the metrics and over the parts (training and test)."""
    awarded = [points(part, metrics) for part in parts]
    return {model: sum(sum(part[model].values()) for part in awarded) for model in parts[0]}
