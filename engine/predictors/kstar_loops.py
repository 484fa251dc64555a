"""The compiled loops of K*."""

import numpy as np
from numba import njit

from engine.arrays import Matrix, Vector

# Rates are tabled in steps of 2^¼, in units of 1 / the input's range. Twice a rate is then four steps on.
_OCTAVE = 4
_STEPS = 36 * _OCTAVE
_SLOWEST = 2.0**-7
_FEW = 20  # for so few asked values, summing afresh is quicker than making the running sums
_TIE = 1e-7  # distances that differ by less than this share of the range are equal


@njit(cache=True, nogil=True)
def rates(values: Vector, counts: Vector, asked: Vector, blend: float) -> Vector:
    """The rate for each asked value, given an input's sorted distinct values and how often each occurs.

    A sum of exp(−rate × distance) over all samples is the running sums at the two nearest values, faded
    over the last gap. So after one pass over the samples, a rate costs only a bisection of the table.
    """
    size, found = len(values), np.zeros(len(asked))
    if size < 2:
        return found
    span, total = values[-1] - values[0], counts.sum()
    table = np.empty(_STEPS)
    for g in range(_STEPS):
        table[g] = _SLOWEST * 2.0 ** (g / _OCTAVE)
    tabled = len(asked) > _FEW
    below, above = (
        _running_sums(values, counts, table / span) if tabled else (np.empty((0, 0)), np.empty((0, 0)))
    )
    i = 0
    for a in range(len(asked)):  # they are sorted too
        while i < size - 2 and values[i + 1] <= asked[a]:
            i += 1
        down, up = (asked[a] - values[i]) / span, (values[i + 1] - asked[a]) / span
        least = min(down, up)
        down, up = down - least, up - least
        nearest = counts[i] * (down < _TIE) + counts[i + 1] * (up < _TIE)
        wanted = nearest + blend * (total - nearest)
        slow, fast, slow_miss, fast_miss = -1, _STEPS - _OCTAVE, 0.0, 0.0
        while fast - slow > 1:
            g = (slow + fast) // 2
            if tabled:
                left, right = np.exp(-table[g] * down), np.exp(-table[g] * up)
                plain = below[i, g] * left + above[i + 1, g] * right
                squared = below[i, g + _OCTAVE] * left * left + above[i + 1, g + _OCTAVE] * right * right
            else:
                plain, squared = 0.0, 0.0
                for other in range(size):
                    p = np.exp(-min(table[g] * (abs(values[other] - asked[a]) / span - least), 100.0))
                    plain, squared = plain + counts[other] * p, squared + counts[other] * p * p
            miss = np.log(plain * plain / squared / wanted)
            if miss > 0:
                slow, slow_miss = g, miss
            else:
                fast, fast_miss = g, miss
        if slow >= 0 and nearest < total:
            found[a] = table[slow] * 2.0 ** (slow_miss / (slow_miss - fast_miss) / _OCTAVE) / span
    return found


@njit(cache=True, nogil=True)
def _running_sums(values: Vector, counts: Vector, table: Vector) -> tuple[Matrix, Matrix]:
    """Values × rates: Σ exp(−rate × distance) over the samples at or below each value, and at or above."""
    size = len(values)
    fade = np.empty((size - 1, _STEPS))
    for i in range(size - 1):
        for g in range(_OCTAVE):
            fade[i, g] = np.exp(-table[g] * (values[i + 1] - values[i]))
        for g in range(_OCTAVE, _STEPS):
            half = fade[i, g - _OCTAVE]
            fade[i, g] = half * half if half > 1e-50 else 0.0
    below, above = np.empty((size, _STEPS)), np.empty((size, _STEPS))
    for g in range(_STEPS):
        below[0, g], above[-1, g] = counts[0], counts[-1]
    for i in range(1, size):
        back = size - 1 - i
        for g in range(_STEPS):
            below[i, g] = counts[i] + below[i - 1, g] * fade[i - 1, g]
            above[back, g] = counts[back] + above[back + 1, g] * fade[back, g]
    return below, above


@njit(cache=True, nogil=True)
def log_weights(x: Matrix, rates: Matrix, columns: Matrix, farthest: Vector) -> Matrix:
    """Rows × samples: −Σ rate × distance over the inputs."""
    logs = np.zeros((len(x), columns.shape[1]))
    for row in range(len(x)):
        own = logs[row]
        for j in range(len(columns)):
            value, rate, most, column = x[row, j], rates[row, j], farthest[j], columns[j]
            for i in range(len(own)):
                own[i] -= rate * min(abs(value - column[i]), most)
    return logs
