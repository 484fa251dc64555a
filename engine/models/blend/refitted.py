"""The members that come from the catalog, and are fitted again in each fold."""

from collections.abc import Callable
from typing import Any

import numpy as np

from engine.arrays import Matrix, Vector, spread_rows
from engine.models.blend.member import Lesson, Member, tempered
from engine.models.blend.warping import Warping
from engine.models.fitting import build
from engine.models.preprocessing import fit_encoding, fit_target_scale
from engine.predictors.encoding import Pipeline
from engine.recipe import Scaling, Scheme, Value

_MOST_SUPPORT_ROWS = 1500
_MOST_FOLD_ROWS = 25_000
_MOST_ROWS_IN_TREES = 500_000  # trees × rows, which bounds the size of a project file


def extra_trees(lesson: Lesson) -> Member:
    encoding = fit_encoding(lesson.sample.x, scaling=Scaling.STANDARD)
    target = fit_target_scale(lesson.y, standardise=True)
    x, y = encoding.apply(lesson.x), target.apply(lesson.y)
    # In random folds of a dense log, the nearest few rows are the best guide. On new ground they are not.
    fine = lesson.layout.scheme is Scheme.RANDOM
    rows = spread_rows(len(y), _MOST_FOLD_ROWS, lesson.seed) if fine else lesson.sampled
    trees = min(_MOST_ROWS_IN_TREES // len(rows), 100)

    def forest(count: int) -> Any:
        settings: dict[str, Value] = {
            "n_estimators": count,
            "min_samples_leaf": 2 if fine else max(2, len(rows) // 1000),
            "max_features": min(max(1, round(0.7 * x.shape[1])), 20),
        }
        directions = lesson.directions if lesson.directions.any() else None
        return build("extra-trees", settings, lesson.seed).set_params(monotonic_cst=directions)

    held_out = target.restore(_held_out(lesson, lambda: forest(max(trees // 4, 8)), x, y, len(rows)))
    # The mean of measured values needs no limits.
    return Member(Pipeline(encoding, forest(trees).fit(x[rows], y[rows]).predictor(), target), held_out)


def boosted_trees(lesson: Lesson) -> Member:
    """The one member that learns from all of a long log."""
    encoding = fit_encoding(lesson.sample.x, scaling=Scaling.STANDARD)
    target = fit_target_scale(lesson.y, standardise=True)
    x, y = encoding.apply(lesson.x), target.apply(lesson.y)

    trees, rate = (250, 0.05) if len(y) < 5000 else (250, 0.07) if len(y) < 50_000 else (150, 0.1)

    def booster(haste: int = 1) -> Any:
        settings: dict[str, Value] = {
            "n_estimators": trees // haste,
            "learning_rate": haste * rate,
            "num_leaves": int(np.clip(np.sqrt(len(y)) / 3, 4, 48)),
            "min_child_samples": int(np.clip(len(y) // 200, 3, 30)),
        }
        return build("lightgbm", settings, lesson.seed).set_params(
            subsample=0.7 if len(y) > 20 else 1.0,
            subsample_freq=1,
            colsample_bytree=0.7,
            max_bin=127,
            monotone_constraints=lesson.directions.tolist() if lesson.directions.any() else None,
        )

    # Half the trees with steps twice as long judge it just as well.
    held_out = _held_out(lesson, lambda: booster(haste=2), x, y, _MOST_FOLD_ROWS)
    return tempered(lesson, encoding, booster().fit(x, y).predictor(), target, held_out)


def support_vectors(whole: Lesson) -> Member:
    lesson = whole.sample
    encoding = Warping(lesson.x).encoding(np.full(lesson.x.shape[1], 0.4))
    target = fit_target_scale(lesson.y, standardise=True)
    x, y = encoding.apply(lesson.x), target.apply(lesson.y)

    def machine() -> Any:
        return build("svm", {"C": 2.0, "epsilon": 0.1, "gamma": 1 / x.shape[1]}, lesson.seed)

    held_out = _held_out(lesson, machine, x, y, _MOST_SUPPORT_ROWS)
    rows = spread_rows(len(y), _MOST_SUPPORT_ROWS, lesson.seed)
    return tempered(whole, encoding, machine().fit(x[rows], y[rows]).predictor(), target, held_out)


def _held_out(lesson: Lesson, make: Callable[[], Any], x: Matrix, y: Vector, most_rows: int) -> Vector:
    predicted = np.empty(len(y))
    for train, scored in lesson.folds:
        train = train[spread_rows(len(train), most_rows, lesson.seed)]
        scored = np.intersect1d(scored, lesson.sampled)
        if len(scored):
            predicted[scored] = (
                make().fit(x[train], y[train]).predict(x[scored]) if len(train) > 1 else y[train]
            )
    return predicted[lesson.sampled]
