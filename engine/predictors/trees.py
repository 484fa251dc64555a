"""One flat form for every model made of binary trees."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Matrix, Vector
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

        if self.weights is None:
            return self.base + tree_walks.sum_leaves(*self._nodes, self._rounded(x))
        return self.base + tree_walks.median_leaves(*self._nodes, self._rounded(x), self.weights)

    def dependence(self, x: Matrix, axes: Sequence[Axis]) -> Matrix:
        """Exact, without predicting at each grid point: see engine.predictors.tree_walks."""
        from engine.predictors import tree_walks

        shape = [len(axis.values) for axis in axes]
        if len(axes) > 2 or max(shape) > _MASK_BITS:
            return super().dependence(x, axes)
        axis_of, grid = np.full(x.shape[1], -1), np.zeros((x.shape[1], _MASK_BITS))
        for index, axis in enumerate(axes):
            axis_of[axis.columns] = index
            grid[axis.columns, : len(axis.values)] = self._rounded(axis.values).T
        total = np.zeros((*shape, 1)[:2])
        for start in range(0, len(x), _ROWS_AT_ONCE):
            rows = self._rounded(x[start : start + _ROWS_AT_ONCE])
            order = np.ascontiguousarray(np.argsort(rows, axis=0).T)
            tree_walks.add_dependence(
                *self._nodes,
                rows,
                order,
                axis_of,
                grid,
                np.empty(0) if self.weights is None else self.weights,
                total,
            )
        return self.base + total.reshape(shape) / len(x)

    def check(self, width: int) -> None:
        require_indices(self.feature, None, LEAF, width)
        size = len(self.feature)
        require_array(self.number, "f", size)
        require_indices(self.roots, None, 0, size)
        require(len(self.roots) and np.isfinite(self.base), "trees")
        splits = np.flatnonzero(self.feature != LEAF)
        children = [self.roots]
        for step in (self.left, self.right):
            require_indices(step, size, 0, size)
            require(step[splits].all(), "tree")
            children.append(splits + step[splits])
        # Each node is reached in exactly one way, so no walk loops or repeats itself.
        reached = np.bincount(np.concatenate(children), minlength=size)
        require(len(reached) == size and (reached == 1).all(), "tree")
        if self.weights is not None:
            require_array(self.weights, "f", len(self.roots))

    @property
    def _nodes(self) -> tuple[np.ndarray, ...]:
        return self.roots, self.feature, self.number, self.left, self.right

    def _rounded(self, x: Matrix) -> Matrix:
        with np.errstate(over="ignore"):
            return np.ascontiguousarray(
                x.astype(np.float32) if self.single_precision else x, dtype=np.float64
            )
