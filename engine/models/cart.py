"""CART: one binary tree, pruned by cost and complexity (Breiman et al. 1984)."""

from dataclasses import replace

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from engine.arrays import Matrix, Vector, spread_rows
from engine.models.context import Context
from engine.models.forests import flat_tree
from engine.models.readable import ReadableRegressor, between, least_rows, standardised
from engine.predictors.trees import Trees

_FOLDS = 5
_MOST_PENALTIES = 200


class CART(ReadableRegressor):
    """Grows to the limits, then keeps the subtree with the lowest cross-validated error.

    Details: the `rows` and `mean` of each node; after pruning, the `leaves` of each subtree tried and
    their `pruning_errors` (RMSE).
    """

    def __init__(
        self,
        depth: int = 5,
        parent_percent: float = 2.0,
        child_percent: float = 1.0,
        least_gain: float = 1e-4,
        prune: bool = True,
    ) -> None:
        self.depth = depth
        self.parent_percent = parent_percent
        self.child_percent = child_percent
        self.least_gain = least_gain
        self.prune = prune

    def _learn(self, x: Matrix, y: Vector, context: Context) -> Trees:
        # The library rounds to single precision, which a coordinate does not survive. Only order matters.
        ranks = np.column_stack([np.unique(column, return_inverse=True)[1] for column in x.T])
        ranks, z = ranks.astype(np.float32), standardised(y)
        tree = self._grow(ranks, z)
        if self.prune and tree.get_n_leaves() > 1:
            tree = self._grow(ranks, z, self._best_penalty(tree, ranks, z, float(y.std()), context))
        flat, reached = flat_tree(tree), tree.decision_path(ranks).tocsc()
        rows = np.split(reached.indices, reached.indptr[1:-1])
        threshold, mean = np.zeros(len(rows)), np.array([y[node].mean() for node in rows])
        for node in np.flatnonzero(flat.feature >= 0):
            column = x[:, flat.feature[node]]
            threshold[node] = between(
                column[rows[flat.left[node]]].max(), column[rows[flat.right[node]]].min()
            )
        self.details_ |= {"rows": np.diff(reached.indptr).astype(float), "mean": mean}
        return Trees.join([replace(flat, threshold=threshold, value=mean)], single_precision=False)

    def _grow(self, x: np.ndarray, z: Vector, penalty: float = 0.0) -> DecisionTreeRegressor:
        return DecisionTreeRegressor(
            max_depth=self.depth,
            min_samples_split=max(2, least_rows(self.parent_percent, len(z))),
            min_samples_leaf=least_rows(self.child_percent, len(z)),
            min_impurity_decrease=self.least_gain,
            ccp_alpha=penalty,
            random_state=0,  # only breaks ties between inputs
        ).fit(x, z)

    def _best_penalty(
        self, full: DecisionTreeRegressor, x: np.ndarray, z: Vector, unit: float, context: Context
    ) -> float:
        steps = np.unique(np.maximum(full.cost_complexity_pruning_path(x, z).ccp_alphas, 0))
        # One penalty inside the span of each subtree, the root alone first so that a tie goes to the smaller.
        penalties = np.r_[2.0, np.sqrt(steps[:-1] * steps[1:])[::-1]]
        penalties = penalties[np.union1d(0, spread_rows(len(penalties), _MOST_PENALTIES))]
        squares = np.zeros(len(penalties))
        for train, scored in context.folds(_FOLDS):
            tree = self._grow(x[train], z[train])
            reached, value = tree.decision_path(x[scored]).T, tree.tree_.value.ravel()
            count, total, square = (reached @ z[scored] ** power for power in range(3))
            squares += _over_leaves(tree, square - 2 * value * total + count * value**2, penalties)
        self.details_ = {
            "leaves": _over_leaves(full, np.ones(full.tree_.node_count), penalties),
            "pruning_errors": unit * np.sqrt(np.maximum(squares, 0) / len(z)),
        }
        return float(penalties[squares.argmin()])


def _over_leaves(fitted: DecisionTreeRegressor, amount: Vector, penalties: Vector) -> Vector:
    """For each penalty on a leaf, the sum of `amount` over the leaves of the best subtree."""
    tree = fitted.tree_
    cost = (tree.impurity * tree.n_node_samples / tree.n_node_samples[0])[:, None] + penalties
    total = np.repeat(amount[:, None], len(penalties), axis=1)
    for node in np.flatnonzero(tree.feature >= 0)[::-1]:
        left, right = tree.children_left[node], tree.children_right[node]
        split = cost[left] + cost[right] < cost[node]
        cost[node, split] = (cost[left] + cost[right])[split]
        total[node, split] = (total[left] + total[right])[split]
    return total[0]
