"""Boruta (Kursa and Rudnicki, 2010): which inputs tell a forest more than shuffled copies of them do."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from engine.arrays import Indices, Vector
from engine.data.table import Table
from engine.progress import Progress, silent
from engine.recipe import Recipe
from engine.selection.rows import Rows, choice_rows
from engine.workers import Task

MOST_ROUNDS = 60
ALPHA = 0.01  # divided among the inputs (Bonferroni)
_FEWEST_SHADOWS = 5
_MOST_ROWS = 5000
_ROWS_PER_TREE = 600


class Verdict(StrEnum):
    CONFIRMED = "confirmed"
    UNDECIDED = "undecided"
    REJECTED = "rejected"


@dataclass(frozen=True, eq=False)
class Relevance:
    """One entry for each input."""

    names: tuple[str, ...]
    verdicts: tuple[Verdict, ...]
    hits: Indices  # rounds in which it beat every shadow
    rounds: Indices  # that it took part in
    ratios: Vector  # the median of its importance over the best shadow's
    basis: str

    @property
    def kept(self) -> tuple[str, ...]:
        """An undecided input stays: nothing has been shown against it."""
        return tuple(n for n, v in zip(self.names, self.verdicts, strict=True) if v is not Verdict.REJECTED)


def task(table: Table, recipe: Recipe, training_only: bool = True) -> Task:
    return Task(_carry_out, (table, recipe, training_only), "Running Boruta", reports=True)


def _carry_out(table: Table, recipe: Recipe, training_only: bool, progress: Progress) -> Relevance:
    return boruta(choice_rows(table, recipe, training_only, _MOST_ROWS), recipe.seed, progress)


def boruta(rows: Rows, seed: int = 0, progress: Progress = silent) -> Relevance:
    """Rounds go on until a binomial test of its hits has settled every input. A rejected one leaves."""
    from scipy.stats import binom

    count, generator = len(rows.names), np.random.default_rng(seed)
    hits, rounds = np.zeros(count, np.int64), np.zeros(count, np.int64)
    confirmed, rejected = np.zeros(count, bool), np.zeros(count, bool)
    ratios = np.full((MOST_ROUNDS, count), np.nan)
    for turn in range(MOST_ROUNDS):
        undecided = ~(confirmed | rejected)
        if not undecided.any():
            break
        progress(turn / MOST_ROUNDS, f"Boruta, round {turn + 1}: {undecided.sum()} undecided")
        playing = np.flatnonzero(~rejected)
        ratios[turn, playing] = _against_shadows(rows, playing, generator)
        hits += ratios[turn] > 1
        rounds[playing] += 1
        confirmed |= undecided & (binom.sf(hits - 1, rounds, 0.5) < ALPHA / count)
        rejected |= undecided & (binom.cdf(hits, rounds, 0.5) < ALPHA / count)
    verdicts = tuple(
        Verdict.CONFIRMED if good else Verdict.REJECTED if bad else Verdict.UNDECIDED
        for good, bad in zip(confirmed, rejected, strict=True)
    )
    return Relevance(rows.names, verdicts, hits, rounds, np.nanmedian(ratios, axis=0), rows.basis)


def _against_shadows(rows: Rows, playing: Indices, generator: np.random.Generator) -> Vector:
    """Each input's share of one forest's fall in squared error, over that of the best shadow."""
    from sklearn.ensemble import RandomForestRegressor

    blocks = [rows.features[:, rows.owner == j] for j in playing]
    # Shadows of the rejected inputs stay too, or the last chance correlation would face too easy a test.
    copied = np.resize(np.arange(len(rows.names)), max(len(rows.names), _FEWEST_SHADOWS))
    blocks += [generator.permutation(rows.features[:, rows.owner == j]) for j in copied]
    forest = RandomForestRegressor(
        60,
        max_depth=7,
        max_features=1 / 3,
        max_samples=min(len(rows.y), _ROWS_PER_TREE),
        random_state=int(generator.integers(2**31)),
    ).fit(np.hstack(blocks), (rows.y - rows.y.mean()) / rows.y.std())
    owner = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
    importance = np.bincount(owner, forest.feature_importances_)
    return importance[: len(playing)] / max(importance[len(playing) :].max(), 1e-6)
