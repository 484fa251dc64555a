"""One flat form for every model made of binary trees."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Indices, Matrix, Vector
from engine.predictors.base import Axis, Predictor, require, require_array, require_indices

LEAF = -1
_MASK_BITS = 64  # a grid's points are the bits of one word
_ROWS_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class Tree:
    """One tree as a library gives it: nodes in any order after the root, children by index."""

    feature: np.ndarray  # negative at a leaf
    threshold: np.ndarray  # a row goes left when its value is at most this
    left: np.ndarray
    right: np.ndarray
    value: np.ndarray


@dataclass(frozen=True, eq=False)
class Trees(Predictor):
    """`base` plus the sum of the trees' leaves or, with `weights`, their weighted median (AdaBoost).

    Nodes of all trees lie end to end, and a child always follows its parent.
    """

    kind: ClassVar[str] = "trees"
    roots: NDArray[np.int32]
    feature: NDArray[np.int32]  # LEAF at a leaf
    number: Vector  # a leaf's value, or a split's threshold: at most this goes left
    left: NDArray[np.int32]  # the children, as steps forward from the node
    right: NDArray[np.int32]
    base: float = 0.0
    weights: Vector | None = None
    single_precision: bool = True  # most libraries round their inputs to float32 before comparing

    @classmethod
    def join(
        cls,
        trees: Sequence[Tree],
        scale: float = 1.0,
        base: float = 0.0,
        weights: Vector | None = None,
        single_precision: bool = True,
    ) -> Trees:
        def joined(name: str) -> np.ndarray:
            return np.concatenate([getattr(tree, name) for tree in trees])

        sizes = np.array([len(tree.feature) for tree in trees])
        roots = np.cumsum(sizes) - sizes
        place = np.arange(sizes.sum()) - np.repeat(roots, sizes)
        leaf = joined("feature") < 0
        return cls(
            roots.astype(np.int32),
            np.where(leaf, LEAF, joined("feature")).astype(np.int32),
            np.where(leaf, joined("value").astype(np.float64) * scale, joined("threshold")),
            np.where(leaf, 0, joined("left") - place).astype(np.int32),
            np.where(leaf, 0, joined("right") - place).astype(np.int32),
            float(base),
            weights,
            single_precision,
        )

    def predict(self, x: Matrix) -> Vector:
        from engine.predictors import tree_walks  # numba takes a moment to import

        out = np.zeros((len(x), 1 if self.weights is None else len(self.roots)))
        tree_walks.leaves(*self._nodes, self._rounded(x), out)
        if self.weights is None:
            return self.base + out[:, 0]
        order = np.argsort(out, axis=1)
        middle = (np.cumsum(self.weights[order], axis=1) >= self.weights.sum() / 2).argmax(axis=1)
        rows = np.arange(len(x))
        return self.base + out[rows, order[rows, middle]]

    def dependence(self, x: Matrix, axes: Sequence[Axis]) -> Matrix:
        """Exact, without predicting at each grid point: see engine.predictors.tree_walks."""
        shape = [len(axis.values) for axis in axes]
        if len(axes) > 2 or max(shape) > _MASK_BITS:
            return super().dependence(x, axes)
        axis_of, grid = np.full(x.shape[1], -1), np.zeros((x.shape[1], _MASK_BITS))
        for index, axis in enumerate(axes, start=2 - len(axes)):
            axis_of[axis.columns] = index
            grid[axis.columns, : len(axis.values)] = self._rounded(axis.values).T
        total = np.zeros((1, *shape)[-2:])
        for start in range(0, len(x), _ROWS_AT_ONCE):
            self._add_dependence(self._rounded(x[start : start + _ROWS_AT_ONCE]), axis_of, grid, total)
        return self.base + total.reshape(shape) / len(x)

    def _add_dependence(self, x: Matrix, axis_of: Indices, grid: Matrix, total: Matrix) -> None:
        from engine.predictors import tree_walks

        order = np.argsort(x, axis=0).T
        words = -(-len(x) // 64)
        lowest_rows = np.zeros((x.shape[1], len(x) + 1, words), np.uint64)
        bits = np.uint64(1) << (order % 64).astype(np.uint64)
        np.put_along_axis(lowest_rows[:, 1:], order[..., None] // 64, bits[..., None], axis=2)
        np.bitwise_or.accumulate(lowest_rows, axis=1, out=lowest_rows)
        ascending = np.ascontiguousarray(np.sort(x, axis=0).T)
        reached = np.zeros((0 if self.weights is None else len(self.feature), words + 2), np.uint64)
        tree_walks.reach(*self._nodes, ascending, lowest_rows, axis_of, grid, total, reached)
        if self.weights is not None:
            leaves = np.flatnonzero(reached[:, 0])
            leaves = leaves[np.argsort(self.number[leaves])]
            weights = self.weights[np.searchsorted(self.roots, leaves, side="right") - 1]
            half = self.weights.sum() / 2
            tree_walks.add_medians(self.number[leaves], weights, half, reached[leaves], len(x), total)

    def check(self, width: int) -> None:
        require_indices(self.feature, None, LEAF, width)
        size = len(self.feature)
        require(width > 0, "width")
        require_array(self.number, "f", size)
        require_indices(self.roots, None, 0, size)
        require(len(self.roots) and np.isfinite(self.base), "trees")
        splits = np.flatnonzero(self.feature != LEAF)
        children = [self.roots]
        for step in (self.left, self.right):
            require_indices(step, size, 0, size)
            require(np.array_equal(np.flatnonzero(step), splits), "tree")
            children.append(splits + step[splits])
        # Each node is reached in exactly one way, so no walk loops or repeats itself.
        reached = np.bincount(np.concatenate(children), minlength=size)
        require(len(reached) == size and (reached == 1).all(), "tree")
        if self.weights is not None:
            require_array(self.weights, "f", len(self.roots))

    @property
    def _nodes(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        return self.roots, self.feature, self.number, self.left, self.right

    def _rounded(self, x: Matrix) -> Matrix:
        with np.errstate(over="ignore"):
            return np.ascontiguousarray(
                x.astype(np.float32) if self.single_precision else x, dtype=np.float64
            )
