"""The findings of best subsets and Boruta, as tables."""

import numpy as np

from engine import wording
from engine.selection.boruta import Relevance
from engine.selection.subsets import BEAM, BestSubsets
from engine.sheet import Field, Sheet


def subset_sheet(found: BestSubsets) -> Sheet:
    def criterion(key: str, name: str, decimals: int, text: str) -> Field:
        def written(value: float) -> str:
            return f"{value:z,.{decimals}f}" if decimals and np.isfinite(value) else wording.number(value)

        return Field(name, [getattr(subset.criteria, key) for subset in found.subsets], written, text)

    squared = f"({found.unit})²" if "/" in found.unit else found.unit and f"{found.unit}²"
    fields = (
        Field("Size", [len(subset.inputs) for subset in found.subsets], help="The number of inputs."),
        criterion(
            "mse", wording.labelled("MSE", squared), 0, "SSE / (n − k − 1), with k slopes. Lower is better."
        ),
        criterion("r2", "R²", 3, "The share of the variation explained. It never falls as inputs are added."),
        criterion("adjusted_r2", "Adj. R²", 3, "R² with a penalty for each input. Higher is better."),
        criterion("cp", "Cp", 1, "Mallows's Cp. Near k + 1, nothing that matters has been left out."),
        criterion("aic", "AIC", 1, "Akaike's criterion, n·ln(SSE/n) + 2(k + 1). Lower is better."),
        criterion("pc", "PC", 3, "Amemiya's criterion, (1 − R²)(n + k)/(n − k). Lower is better."),
        Field("Inputs", [", ".join(subset.inputs) for subset in found.subsets]),
    )
    caption = (
        "The best straight-line fits of each size, with the lowest AIC in bold. Curved effects can be missed."
    )
    if not found.exhaustive:
        caption += f" There are too many subsets to try all: each size grew from the {BEAM} best of the last."
    return Sheet("Best subsets", fields, caption, (found.subsets.index(found.best),))


def relevance_sheet(found: Relevance) -> Sheet:
    order = np.argsort(-found.ratios, kind="stable")
    fields = (
        Field("Input", [found.names[j] for j in order]),
        Field(
            "Importance ÷ best shadow",
            found.ratios[order],
            "{:.2f}".format,
            "The median over its rounds. A shadow is a shuffled copy of an input; above 1 beats them all.",
        ),
        Field("Hits", found.hits[order], help="Rounds in which it beat every shadow."),
        Field("Rounds", found.rounds[order], help="Rounds in which it took part."),
        Field("Verdict", [found.verdicts[j].title() for j in order], help="By a binomial test of its hits."),
    )
    caption = "An input is rejected when a random forest gains less from it than from shuffled copies of the inputs."
    kept = tuple(row for row, j in enumerate(order) if found.names[j] in found.kept)
    return Sheet("Boruta", fields, caption + " The rest, in bold, are kept.", kept)
