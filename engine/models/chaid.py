"""CHAID (Kass 1980) for a continuous target: multiway splits chosen by the F test."""

import math
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise

import numpy as np
from scipy import special

from engine.arrays import Indices, Matrix, Vector
from engine.models.context import Context
from engine.models.readable import ReadableRegressor, between, least_rows, standardised
from engine.predictors.multiway import MultiwayTree
from engine.predictors.trees import LEAF

# A category with more levels has its rarest ones treated as one, since every pair of levels is tested.
_MOST_LEVELS = 30
_ROUNDING = 1e-12  # of a sum of squares, per row of the standardised target


@dataclass(frozen=True)
class Group:
    """Bins of one input that have been merged, and their rows' target."""

    bins: tuple[int, ...]
    count: float
    mean: float
    squares: float  # about the mean

    def gap(self, other: "Group") -> float:
        """The sum of squares between the two."""
        return (self.mean - other.mean) ** 2 * self.count * other.count / (self.count + other.count)

    def joined(self, other: "Group") -> "Group":
        count = self.count + other.count
        mean = (self.mean * self.count + other.mean * other.count) / count
        return Group(self.bins + other.bins, count, mean, self.squares + other.squares + self.gap(other))


class CHAID(ReadableRegressor):
    """Each number is cut into `bins` intervals of like size. At a node, the most alike pair of an input's
    intervals (neighbours only) or levels (any two) is merged until all pairs differ at `merge_alpha`. The
    input with the smallest Bonferroni-adjusted p then splits the node, if that is at most `split_alpha`.

    Details: the `rows`, `mean` and `p_values` (NaN at a leaf) of each node.
    """

    def __init__(
        self,
        depth: int = 5,
        parent_percent: float = 2.0,
        child_percent: float = 1.0,
        split_alpha: float = 0.05,
        merge_alpha: float = 0.05,
        bonferroni: bool = True,
        bins: int = 10,
    ) -> None:
        self.depth = depth
        self.parent_percent = parent_percent
        self.child_percent = child_percent
        self.split_alpha = split_alpha
        self.merge_alpha = merge_alpha
        self.bonferroni = bonferroni
        self.bins = bins

    def _learn(self, x: Matrix, y: Vector, context: Context) -> MultiwayTree:
        binned = [
            _level_bins(column) if nominal else _interval_bins(column, self.bins)
            for column, nominal in zip(x.T, context.nominal, strict=True)
        ]
        z, smallest = standardised(y), least_rows(self.child_percent, len(y))
        nodes = [(np.arange(len(y)), 0)]
        features, p_values = [], []
        branches: list[tuple[int, int, float, float]] = []
        for node, (rows, depth) in enumerate(nodes):  # grows as it goes
            p, feature, groups = math.nan, LEAF, list[Group]()
            if depth < self.depth and len(rows) >= max(3, least_rows(self.parent_percent, len(y))):
                p, feature, groups = self._best_split([b[rows] for b in binned], z[rows], context, smallest)
            features.append(feature)
            p_values.append(p)
            if groups:
                parts = [rows[np.isin(binned[feature][rows], group.bins)] for group in groups]
                spans = _spans([x[part, feature] for part in parts], context.nominal[feature])
                branches += [(node, len(nodes) + part, low, high) for low, high, part in spans]
                nodes += [(part, depth + 1) for part in parts]
        mean = np.array([y[rows].mean() for rows, _ in nodes])
        sizes = np.array([len(rows) for rows, _ in nodes], float)
        self.details_ = {"rows": sizes, "mean": mean, "p_values": np.array(p_values)}
        parent, child, low, high = np.array(branches, float).reshape(-1, 4).T.copy()
        return MultiwayTree(
            np.array(features, np.int64), mean, parent.astype(np.int64), child.astype(np.int64), low, high
        )

    def _best_split(
        self, binned: list[Indices], z: Vector, context: Context, smallest: int
    ) -> tuple[float, int, list[Group]]:
        z = z - z.mean()
        splits, square = [], z * z
        for feature, (bins, nominal) in enumerate(zip(binned, context.nominal, strict=True)):
            sums = zip(*(np.bincount(bins, weights).tolist() for weights in (None, z, square)), strict=True)
            found = [Group((b,), n, s / n, max(q - s * s / n, 0)) for b, (n, s, q) in enumerate(sums) if n]
            groups = self._merged(found, nominal, smallest)
            if len(groups) > 1:
                gaps, squares = sum(g.count * g.mean**2 for g in groups), sum(g.squares for g in groups)
                p, f = f_test(gaps, squares, len(groups), len(z))
                ways = groupings(len(found), len(groups), nominal) if self.bonferroni else 1
                # On long logs p rounds to zero, and F decides.
                splits.append((min(p * ways, 1.0), -f, feature, groups))
        p, _, feature, groups = min(splits, default=(math.inf, 0, LEAF, []))
        return (p, feature, groups) if p <= self.split_alpha else (math.nan, LEAF, [])

    def _merged(self, groups: list[Group], nominal: bool, smallest: int) -> list[Group]:
        groups = list(groups)
        likeness: dict[tuple[tuple[int, ...], ...], float] = {}

        def p_value(pair: tuple[int, int]) -> float:
            a, b = groups[pair[0]], groups[pair[1]]
            key = a.bins, b.bins
            if key not in likeness:
                likeness[key] = f_test(a.gap(b), a.squares + b.squares, 2, a.count + b.count)[0]
            return likeness[key]

        while len(groups) > 1:
            places = range(len(groups))
            pairs = list(combinations(places, 2) if nominal else pairwise(places))
            pair = max(pairs, key=p_value)
            if len(groups) == 2 or p_value(pair) <= self.merge_alpha:
                small = min(places, key=lambda place: groups[place].count)
                if groups[small].count >= smallest:
                    break
                pair = max((pair for pair in pairs if small in pair), key=p_value)
            groups[pair[0]] = groups[pair[0]].joined(groups.pop(pair[1]))
        return groups


def f_test(gaps: float, squares: float, groups: int, rows: float) -> tuple[float, float]:
    """p and F of a one-way analysis of variance, from the sums of squares between and within the groups."""
    if rows <= groups or gaps <= _ROUNDING * rows:
        return 1.0, 0.0
    f = gaps / (groups - 1) / (max(squares, _ROUNDING * rows) / (rows - groups))
    return float(special.fdtrc(groups - 1, rows - groups, f)), f


@cache
def groupings(bins: int, groups: int, nominal: bool) -> int:
    """Bonferroni's multiplier: the ways in which so many bins can be merged into so many groups."""
    return int(special.stirling2(bins, groups, exact=True)) if nominal else math.comb(bins - 1, groups - 1)


def _interval_bins(column: Vector, count: int) -> Indices:
    values, bins = np.unique(column, return_inverse=True)
    if len(values) <= count:
        return bins
    ends = np.sort(column)[np.ceil(np.arange(1, count) * len(column) / count).astype(int) - 1]
    # Where the largest value fills the top bins, the cut goes below it.
    return np.searchsorted(np.unique(np.minimum(ends, values[-2])), column)


def _level_bins(column: Vector) -> Indices:
    _, bins, counts = np.unique(column, return_inverse=True, return_counts=True)
    return np.minimum(np.argsort(-counts, kind="stable").argsort(), _MOST_LEVELS)[bins]


def _spans(parts: list[Vector], nominal: bool) -> list[tuple[float, float, int]]:
    """The intervals of an input that lead to each part, in ascending order."""
    if nominal:
        return sorted((v - 0.5, v + 0.5, i) for i, part in enumerate(parts) for v in np.unique(part))
    cuts = [-math.inf, *(between(a.max(), b.min()) for a, b in pairwise(parts)), math.inf]
    return [(low, high, i) for i, (low, high) in enumerate(pairwise(cuts))]
