"""Compiled walks over the flat tree form. They trust `Trees.check`, and test no bounds.

Partial dependence walks each tree once. A node carries the set of rows that can reach it, as bits, and
the grid points of each axis that can. A split on a swept input divides the grid points; any other split
divides the rows. A leaf then counts for every row and grid point that it was reached with.
"""

import numpy as np
from numba import njit

Array = np.ndarray
_kernel = njit(cache=True, nogil=True)
_ONE = np.uint64(1)
_BLOCK = 256  # rows walked through one tree before the next, so that both stay in the cache


@njit(inline="always")
def _step(feature: Array, number: Array, left: Array, right: Array, x: Array, row: int, node: int) -> int:
    """One level down, without a branch. A leaf's steps are zero, so a walk that has ended stays put."""
    to_left = x[row, max(feature[node], 0)] <= number[node]
    return node + right[node] + to_left * (left[node] - right[node])


@_kernel
def leaves(
    roots: Array, feature: Array, number: Array, left: Array, right: Array, x: Array, out: Array
) -> None:
    """Adds each tree's leaf value for each row to `out`, which has one column, or one per tree."""
    nodes = np.empty(_BLOCK, np.uint32)
    rows = np.empty(_BLOCK, np.uint32)
    # Large trees are the greater load on the cache: then each sees many rows before the next is read.
    span = _BLOCK * 64 if len(feature) > 200 * len(roots) else _BLOCK
    for first in range(0, len(x), span):
        for tree in range(len(roots)):
            column = min(tree, out.shape[1] - 1)
            for start in range(first, min(first + span, len(x)), _BLOCK):
                active = min(_BLOCK, len(x) - start)
                for i in range(active):
                    nodes[i], rows[i] = roots[tree], start + i
                # Rows advance together, which lets the processor overlap their memory reads.
                while active:
                    kept = 0
                    for i in range(active):
                        row = rows[i]
                        node = np.uint32(_step(feature, number, left, right, x, row, nodes[i]))
                        ended = feature[node] < 0
                        out[row, column] += ended * number[node]
                        nodes[kept], rows[kept] = node, row
                        kept += 1 - ended
                    active = kept


@njit(inline="always")
def _count_bits(word: np.uint64) -> np.uint64:
    word = word - ((word >> _ONE) & np.uint64(0x5555555555555555))
    word = (word & np.uint64(0x3333333333333333)) + ((word >> np.uint64(2)) & np.uint64(0x3333333333333333))
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return (word * np.uint64(0x0101010101010101)) >> np.uint64(56)


@njit(inline="always")
def _lowest(mask: np.uint64) -> np.uint64:
    """The place of the lowest set bit."""
    return _count_bits((mask & (~mask + _ONE)) - _ONE)


@_kernel
def reach(
    roots: Array,
    feature: Array,
    number: Array,
    left: Array,
    right: Array,
    ascending: Array,
    lowest_rows: Array,
    axis_of: Array,
    grid: Array,
    total: Array,
    reached: Array,
) -> None:
    """Adds leaf value × rows to the grid points of `total`; or, if `reached` has a row per node, records
    there each leaf's two grid masks and its set of rows.

    `ascending[f]` is feature f's sorted values, and `lowest_rows[f, k]` the set of its k lowest rows.
    """
    words = lowest_rows.shape[2]
    stack = np.empty((64, words + 2), np.uint64)
    nodes = np.empty(64, np.int64)
    for root in roots:
        top, nodes[0] = 0, root
        for axis in range(2):
            stack[0, axis] = ~np.uint64(0) >> np.uint64(64 - total.shape[axis])
        for w in range(words):
            stack[0, w + 2] = lowest_rows[0, -1, w]
        while top >= 0:
            node = nodes[top]
            f = feature[node]
            if f < 0:
                rows = np.uint64(0)
                for w in range(words):
                    rows += _count_bits(stack[top, w + 2])
                    if len(reached):
                        reached[node, w + 2] = stack[top, w + 2]
                first = stack[top, 0]
                if len(reached):
                    reached[node, 0], reached[node, 1], first = first, stack[top, 1], np.uint64(0)
                amount = number[node] * rows
                while first:
                    second, i = stack[top, 1], _lowest(first)
                    while second:
                        total[i, _lowest(second)] += amount
                        second &= second - _ONE
                    first &= first - _ONE
                top -= 1
                continue
            if top + 2 > len(nodes):
                stack, nodes = np.concatenate((stack, stack)), np.concatenate((nodes, nodes))
            # The right child takes this node's place on the stack, and the left child the next.
            axis, any_left, any_right = axis_of[f], np.uint64(0), np.uint64(0)
            if axis >= 0:
                for w in range(words + 2):
                    stack[top + 1, w] = stack[top, w]
                for point in range(total.shape[axis]):
                    any_left |= np.uint64(grid[f, point] <= number[node]) << np.uint64(point)
                any_left, any_right = stack[top, axis] & any_left, stack[top, axis] & ~any_left
                stack[top + 1, axis], stack[top, axis] = any_left, any_right
            else:
                below, size = 0, ascending.shape[1]
                while size > 1:
                    half = size // 2
                    below += half * (ascending[f, below + half - 1] <= number[node])
                    size -= half
                below += ascending[f, below] <= number[node]
                stack[top + 1, 0], stack[top + 1, 1] = stack[top, 0], stack[top, 1]
                for w in range(words):
                    to_left = stack[top, w + 2] & lowest_rows[f, below, w]
                    stack[top + 1, w + 2] = to_left
                    stack[top, w + 2] ^= to_left
                    any_left |= to_left
                    any_right |= stack[top, w + 2]
            if not any_right:
                for w in range(words + 2):
                    stack[top, w] = stack[top + 1, w]
                nodes[top] = node + left[node]
            else:
                nodes[top], nodes[top + 1] = node + right[node], node + left[node]
                top += 1 if any_left else 0


@_kernel
def add_medians(values: Array, weights: Array, half: float, reached: Array, rows: int, total: Array) -> None:
    """Adds each row's weighted median to `total`, given the leaves in ascending order of value."""
    weight_below = np.empty(total.shape)
    covers = np.empty((len(values), total.shape[1]))
    for leaf in range(len(values)):
        for j in range(total.shape[1]):
            covers[leaf, j] = weights[leaf] * ((reached[leaf, 1] >> np.uint64(j)) & _ONE)
    for row in range(rows):
        weight_below[:] = 0
        for leaf in range(len(values)):
            if (reached[leaf, 2 + row // 64] >> np.uint64(row % 64)) & _ONE:
                first, value = reached[leaf, 0], values[leaf]
                while first:
                    i = _lowest(first)
                    for j in range(total.shape[1]):
                        before = weight_below[i, j]
                        after = before + covers[leaf, j]
                        total[i, j] += value if (before < half) & (after >= half) else 0.0
                        weight_below[i, j] = after
                    first &= first - _ONE
