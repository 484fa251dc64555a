"""CatBoost, and its flat form."""

import tempfile
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
from catboost import CatBoostRegressor

from engine.arrays import Indices, Matrix, Vector
from engine.models.estimator import Regressor
from engine.predictors.trees import LEAF, Tree, Trees


class CatBoost(Regressor):
    """Prokhorenkova et al. (2018). Wrapped, since CatBoost's own class is not a scikit-learn estimator."""

    def __init__(
        self,
        iterations: int = 1000,
        learning_rate: float | None = None,
        depth: int = 6,
        monotone_constraints: tuple[int, ...] | None = None,
        random_state: int = 0,
    ) -> None:
        self.iterations = iterations
        self.learning_rate = learning_rate
        self.depth = depth
        self.monotone_constraints = monotone_constraints
        self.random_state = random_state

    def fit(self, X: Matrix, y: Vector) -> "CatBoost":
        x, y = self._training(X, y)
        self.mean_, self.booster_ = float(y.mean()), None
        # CatBoost refuses rows that hold nothing to learn, which one fold of a small table may.
        if np.ptp(y) and np.ptp(x, axis=0).any():
            settings = self.get_params() | {
                "monotone_constraints": list(self.monotone_constraints or ()) or None
            }
            quiet = {"thread_count": 1, "allow_writing_files": False, "logging_level": "Silent"}
            # Only the last tree's training error is ever needed.
            self.booster_ = CatBoostRegressor(**settings, **quiet, metric_period=self.iterations).fit(x, y)
        return self

    def predict(self, X: Matrix) -> Vector:
        x = self._inputs(X)
        return (
            np.full(len(x), self.mean_) if self.booster_ is None else self.booster_.predict(x, thread_count=1)
        )

    def predictor(self) -> Trees:
        if self.booster_ is None:
            return Trees.join([_symmetric([], [self.mean_])])
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.json")
            self.booster_.save_model(str(path), format="json")
            model = msgspec.json.decode(path.read_bytes())
        trees = [_symmetric(tree["splits"] or [], tree["leaf_values"]) for tree in model["oblivious_trees"]]
        scale, bias = self.booster_.get_scale_and_bias()
        return Trees.join(trees, scale=scale, base=bias)


def _symmetric(splits: list[dict[str, float]], values: list[float]) -> Tree:
    """Every node of a level asks the same question. The last split is the highest bit of a leaf's index."""
    level, left = _full_tree(len(splits))
    feature = np.array([split["float_feature_index"] for split in reversed(splits)] + [LEAF])
    threshold = np.array([split["border"] for split in reversed(splits)] + [0], np.float32)
    return Tree(feature[level], threshold[level], left, left + 1, np.array([0] * (len(values) - 1) + values))


@cache
def _full_tree(depth: int) -> tuple[Indices, Indices]:
    """Each node's level and left child, in heap order."""
    level = np.repeat(np.arange(depth + 1), 2 ** np.arange(depth + 1))
    return level, 2 * np.arange(len(level)) + 1
