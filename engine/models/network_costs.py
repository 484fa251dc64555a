"""The compiled error of many candidate networks, for the population searches."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from engine.arrays import Indices, Matrix, Vector

_ROWS_AT_ONCE = 512
_F = np.float32


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def mean_squared_errors(
    candidates: Matrix, sizes: Indices, columns: NDArray[np.float32], y: NDArray[np.float32]
) -> Vector:
    """One error for each row of weights, laid out as in engine.models.training. `columns` is inputs × rows.

    A search only ranks candidates, so single precision and a rational tanh (within 1e-4) are enough.
    They let the processor take many rows in one instruction.
    """
    totals = np.zeros(len(candidates))
    signals = np.empty((sizes.sum(), _ROWS_AT_ONCE), np.float32)  # a row for each input and unit
    for start in range(0, len(y), _ROWS_AT_ONCE):
        rows = min(_ROWS_AT_ONCE, len(y) - start)
        measured = y[start : start + rows]
        for j in range(sizes[0]):
            column = columns[j, start : start + rows]
            for r in range(rows):
                signals[j, r] = column[r]
        for c in range(len(candidates)):
            weights, at, first = candidates[c], 0, 0
            for layer in range(1, len(sizes)):
                inputs, units = sizes[layer - 1], sizes[layer]
                for unit in range(units):
                    own, bias = signals[first + inputs + unit], _F(weights[at + inputs * units + unit])
                    for r in range(rows):
                        own[r] = bias
                    for j in range(inputs):
                        source, weight = signals[first + j], _F(weights[at + j * units + unit])
                        for r in range(rows):
                            own[r] += weight * source[r]
                    if layer < len(sizes) - 1:
                        for r in range(rows):
                            # Lambert's continued fraction, cut after seven terms.
                            z = min(max(own[r], _F(-4.97)), _F(4.97))
                            s = z * z
                            above = z * (_F(135135) + s * (_F(17325) + s * (_F(378) + s)))
                            own[r] = above / (_F(135135) + s * (_F(62370) + s * (_F(3150) + s * _F(28))))
                at, first = at + (inputs + 1) * units, first + inputs
            output, total = signals[first], _F(0)
            for r in range(rows):
                miss = output[r] - measured[r]
                total += miss * miss
            totals[c] += total
    return totals / len(y)
