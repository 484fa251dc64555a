"""`auto`: fits unlike models, and blends them by how well each predicts rows that it has not seen."""

from collections.abc import Callable
from functools import partial
from typing import Self

import numpy as np

from engine import wording
from engine.arrays import Matrix, Vector
from engine.models.blend import refitted
from engine.models.blend.evidence import Style
from engine.models.blend.member import Lesson, Member
from engine.models.blend.process import fit_process
from engine.models.blend.weights import blend_weights
from engine.models.catalog.members import MEMBERS, MemberKey, detail_name
from engine.models.context import Context
from engine.models.estimator import Regressor
from engine.predictors.blend import Blend
from engine.predictors.kernels import Kernel

_STYLES = {
    MemberKey.PROCESS: Style(blocks=2),
    MemberKey.LOG_PROCESS: Style(log_target=True, power=0, layer_doubt=0.4, robust=True),
    MemberKey.ROBUST_PROCESS: Style(
        (Kernel.MATERN_32,), rate_doubt=0.2, layer_doubt=0.3, robust=True, places=True
    ),
    MemberKey.SELECTIVE_PROCESS: Style(
        (Kernel.MATERN_52,), power=None, power_doubt=0.3, rate_doubt=2.0, swell_doubt=0.01, trend=-6, blocks=2
    ),
    MemberKey.POWER_LAW: Style((), log_target=True, power=0, power_doubt=0.1, swell_doubt=0.01),
    MemberKey.TREND: Style((), power=0.9, power_doubt=0.3, swell_doubt=0.01),
}
FITTERS: dict[MemberKey, Callable[[Lesson], Member]] = {
    **{
        key: partial(fit_process, style=style, draw=draw) for draw, (key, style) in enumerate(_STYLES.items())
    },
    MemberKey.EXTRA_TREES: refitted.extra_trees,
    MemberKey.BOOSTED_TREES: refitted.boosted_trees,
    MemberKey.SUPPORT_VECTORS: refitted.support_vectors,
}
_DISSENT = 1.5  # of the blend's out-of-fold RMSE


class Automatic(Regressor):
    """See docs/auto.md. `directions` holds −1, 0 or +1 per column, and the blend obeys them exactly."""

    def __init__(self, directions: tuple[int, ...] | None = None, random_state: int = 0) -> None:
        self.directions = directions
        self.random_state = random_state

    def fit(self, X: Matrix, y: Vector, context: Context | None = None) -> Self:
        lesson = Lesson.of(*self._training(X, y), context, self.directions, self.random_state)
        absent, self.remarks_ = _sitting_out(lesson)
        members = {key: fit(lesson) for key, fit in FITTERS.items() if key not in absent}
        errors = np.column_stack([member.held_out - lesson.sample.y for member in members.values()])
        weights = blend_weights(errors, lesson.sample.layout, self.random_state)
        self.predictor_ = Blend(
            tuple(
                member.predictor for member, weight in zip(members.values(), weights, strict=True) if weight
            ),
            weights[weights > 0],
            _DISSENT * float(np.sqrt(np.mean((errors @ weights) ** 2))),
        )
        self.details_ = dict(members[MemberKey.SELECTIVE_PROCESS].details)
        for key, weight, own in zip(members, weights, errors.T, strict=True):
            self.details_[detail_name(key)] = np.array([weight, np.sqrt(np.mean(own**2))])
        return self

    def details(self) -> dict[str, Vector]:
        """Each member's weight and out-of-fold RMSE, and the selective Gaussian process's details."""
        return self.details_

    def remarks(self) -> list[str]:
        return self.remarks_


def _sitting_out(lesson: Lesson) -> tuple[list[MemberKey], list[str]]:
    """The members that cannot serve, and what the user should know of that."""
    absent: list[MemberKey] = []
    remarks = []

    def excuse(keys: list[MemberKey], reason: str) -> None:
        if keys := [key for key in keys if key not in absent]:
            absent.extend(keys)
            remarks.append(f"{wording.listing(MEMBERS[key][0] for key in keys)} sat out: {reason}.")

    if lesson.y.min() <= 0:
        excuse([MemberKey.LOG_PROCESS, MemberKey.POWER_LAW], "the target is not always above zero")
    if len(lesson.y) < 2:
        excuse([MemberKey.BOOSTED_TREES], "they need two rows")
    if lesson.directions.any():
        excuse([MemberKey.SUPPORT_VECTORS], "they cannot obey a direction")
    if len(lesson.sampled) < len(lesson.y):
        excuse(
            [MemberKey.PROCESS, MemberKey.ROBUST_PROCESS, MemberKey.SUPPORT_VECTORS],
            "they would add little on so long a log",
        )
        remarks.append(
            f"Boosted trees learnt from all {len(lesson.y):,} rows; the other members, for speed, "
            f"from random samples of {len(lesson.sampled):,} or more."
        )
    return absent, remarks
