"""The loops behind engine.predictors.rules. Inner loops run along rows, which the compiler vectorises."""

import numba
import numpy as np

from engine.arrays import Indices, Mask, Matrix, Vector

_BLOCK = 512  # rows whose sums stay in the processor's cache
_STEPS = 16  # Cubist rounds distances to sixteenths


@numba.njit(cache=True, nogil=True)
def average_rules(
    columns: Matrix,
    first_rule: Indices,
    first_condition: Indices,
    feature: Indices,
    cut: Vector,
    above: Mask,
    intercept: Vector,
    coefficients: Matrix,
    lowest: Vector,
    highest: Vector,
    default: float,
) -> Vector:
    width, size = columns.shape
    members = len(first_rule) - 1
    output, work = np.zeros(size), np.zeros((4, _BLOCK))
    covered, value, total, count = work[0], work[1], work[2], work[3]
    for start in range(0, size, _BLOCK):
        rows = min(_BLOCK, size - start)
        for member in range(members):
            for i in range(rows):
                total[i] = count[i] = 0.0
            for rule in range(first_rule[member], first_rule[member + 1]):
                for i in range(rows):
                    covered[i], value[i] = 1.0, intercept[rule]
                for c in range(first_condition[rule], first_condition[rule + 1]):
                    column, limit, side = columns[feature[c], start:], cut[c], above[c]
                    for i in range(rows):
                        covered[i] *= (column[i] > limit) == side
                for j in range(width):
                    column, slope = columns[j, start:], coefficients[rule, j]
                    if slope != 0:
                        for i in range(rows):
                            value[i] += slope * column[i]
                low, high = lowest[rule], highest[rule]
                for i in range(rows):
                    total[i] += covered[i] * min(high, max(low, value[i]))
                    count[i] += covered[i]
            for i in range(rows):
                output[start + i] += (total[i] / count[i] if count[i] else default) / members
    return output


@numba.njit(cache=True, nogil=True)
def correct(
    x: np.ndarray,
    known: np.ndarray,
    base: Vector,
    errors: Vector,
    counts: Indices,
    reach: float,
    lowest: float,
    highest: float,
) -> Matrix:
    """`known` is features × training rows. Distances are whole sixteenths, so rows are binned, not sorted."""
    width, size = known.shape
    bins = int(reach * _STEPS) + 1
    output, distance = np.zeros((len(counts), len(x))), np.zeros(size, np.float32)
    total, found = np.zeros(bins), np.zeros(bins)
    for row in range(len(x)):
        for i in range(size):
            distance[i] = 0
        for j in range(width):
            column, value = known[j], x[row, j]
            for i in range(size):
                distance[i] += min(np.float32(1), abs(column[i] - value))
        for step in range(bins):
            total[step] = found[step] = 0.0
        last, within = bins - 1, 0.0  # the farthest bin still needed, and the rows up to it
        for i in range(size):
            if distance[i] * _STEPS < last + 0.5:
                step = int(distance[i] * _STEPS + 0.5)
                total[step] += min(highest, max(lowest, base[row] + errors[i]))
                found[step] += 1
                within += 1
                while last > 0 and within - found[last] >= counts[-1]:
                    within -= found[last]
                    last -= 1
        for k in range(len(counts)):
            places, weighted, weights = float(min(counts[k], size)), 0.0, 0.0
            for step in range(last + 1):
                if found[step] and places:
                    taken = min(places, found[step])
                    weight = taken / (step / _STEPS + 0.5)
                    weighted += weight * total[step] / found[step]
                    weights += weight
                    places -= taken
            enough = weights > 0 and within >= (counts[k] + 1) // 2
            output[k, row] = weighted / weights if enough else base[row]
    return output
