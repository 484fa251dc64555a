"""A tree whose nodes may have more than two branches."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.arrays import Indices, Matrix, Vector
from engine.predictors.base import Predictor, require, require_array, require_indices
from engine.predictors.trees import LEAF


@dataclass(frozen=True, eq=False)
class MultiwayTree(Predictor):
    """From node 0, a row follows the branch b of its node with low[b] < x[feature[node]] ≤ high[b].

    It takes the value of the node where there is none: a leaf, or a split that never saw its level.
    Each level of a category has a branch of its own (its code ± 0.5), and several may share a child.
    """

    kind: ClassVar[str] = "multiway-tree"
    feature: Indices  # of each node; LEAF at a leaf
    value: Vector
    parent: Indices  # of each branch; ascending, and before its child
    child: Indices
    low: Vector  # may be −∞
    high: Vector  # may be +∞

    def predict(self, x: Matrix) -> Vector:
        node = np.zeros(len(x), np.int64)
        waiting = {0: np.arange(len(x))}
        splits, starts, counts = np.unique(self.parent, return_index=True, return_counts=True)
        for split, start, count in zip(splits, starts, counts, strict=True):
            rows = waiting.pop(split, None)
            if rows is None or not len(rows):
                continue
            values, branches = x[rows, self.feature[split]], slice(start, start + count)
            branch = start + np.minimum(np.searchsorted(self.high[branches], values), count - 1)
            inside = (self.low[branch] < values) & (values <= self.high[branch])
            node[rows] = reached = np.where(inside, self.child[branch], split)
            waiting |= {child: rows[reached == child] for child in set(self.child[branches])}
        return self.value[node]

    def check(self, width: int) -> None:
        require_indices(self.feature, None, LEAF, width)
        size = len(self.feature)
        require_array(self.value, "f", size)
        require_indices(self.parent, None, 0, size)
        require_indices(self.child, len(self.parent), 1, size)
        for bound in (self.low, self.high):
            require_array(bound, "f", len(self.parent), finite=False)
        require(size and (self.parent < self.child).all() and (np.diff(self.parent) >= 0).all(), "tree")
        require(np.array_equal(np.unique(self.parent), np.flatnonzero(self.feature != LEAF)), "tree")
        # Every node but the root has one parent.
        links = np.unique(np.column_stack([self.child, self.parent]), axis=0)
        require(np.array_equal(links[:, 0], np.arange(1, size)), "tree")
        in_order = (self.high[:-1] <= self.low[1:]) | (np.diff(self.parent) > 0)
        require((self.low < self.high).all() and in_order.all(), "branches")
