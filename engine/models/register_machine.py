"""Runs register programs on all rows at once.

An instruction is one integer of four 16-bit fields: operation, the register written, and two operands.
Operands are numbered: the registers, then the constants, then the inputs. Registers start at 1, and register
0 is the output.

The sine, logarithm and exponential are series in single precision, good to about 1e-6. Unlike the C
library's they vectorise, and give the same bits on every machine, which a chaotic search needs.
"""

import numba
import numpy as np

from engine.arrays import Indices, Matrix, Vector
from engine.predictors.program import LIMIT, SMALLEST_BASE, SMALLEST_DIVISOR, Operation

REGISTERS = 4
CONSTANTS = np.array(
    [1, 2, 3, 4, 5, 6, 8, 10, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.2, 1.5, 2.5, -1]
)
FIRST_INPUT = REGISTERS + len(CONSTANTS)
ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER, ROOT, SINE, COSINE = map(int, Operation)

kernel = numba.njit(cache=True, nogil=True, error_model="numpy")
single = np.float32


def memory_for(x: Matrix) -> np.ndarray:
    """A row of values for each operand, then a spare row for each register."""
    registers = np.ones((REGISTERS, len(x)))
    rows = [registers, np.repeat(CONSTANTS[:, None], len(x), axis=1), x.T, registers]
    return np.ascontiguousarray(np.vstack(rows), dtype=np.float32)


@kernel
def pack(operation: int, register: int, a: int, b: int) -> int:
    return operation << 48 | register << 32 | a << 16 | b


@kernel
def unpack(instruction: int) -> tuple[int, int, int, int]:
    return instruction >> 48, instruction >> 32 & 0xFFFF, instruction >> 16 & 0xFFFF, instruction & 0xFFFF


@kernel
def find_effective(program: Indices, length: int, places: Indices) -> int:
    """Intron removal (Brameier and Banzhaf 2007): the instructions that reach the output, last first."""
    needed, count = 1, 0  # a bit for each register
    for place in range(length - 1, -1, -1):
        operation, register, a, b = unpack(program[place])
        if needed >> register & 1:
            needed &= ~(1 << register)
            if a < REGISTERS:
                needed |= 1 << a
            if b < REGISTERS and operation < ROOT:
                needed |= 1 << b
            places[count] = place
            count += 1
            if not needed:
                break
    return count


@kernel
def _held(value: np.float32) -> np.float32:
    return min(max(value, single(-LIMIT)), single(LIMIT))


@kernel
def _sine(turns: np.float32) -> np.float32:
    turns -= np.rint(turns)
    angle = np.copysign(min(abs(turns), single(0.5) - abs(turns)), turns) * single(2 * np.pi)
    s = angle * angle
    tail = single(-1 / 5040) + s * (single(1 / 362880) - s * single(1 / 39916800))
    return angle * (single(1) + s * (single(-1 / 6) + s * (single(1 / 120) + s * tail)))


@kernel
def _power(base: np.float32, exponent: np.float32) -> np.float32:
    bits = single(max(abs(base), single(SMALLEST_BASE))).view(np.int32)
    twos = np.int32(np.int32(bits - 0x3F3504F3) >> 23)  # leaves a mantissa between √½ and √2
    mantissa = np.int32(bits - (twos << 23)).view(np.float32)
    u = (mantissa - single(1)) / (mantissa + single(1))
    s = u * u
    series = single(1) + s * (single(1 / 3) + s * (single(1 / 5) + s * single(1 / 7)))
    wanted = exponent * (single(twos) + u * series * single(2 / np.log(2.0)))
    wanted = min(max(wanted, single(-40)), single(40))
    whole = np.rint(wanted)
    r = (wanted - whole) * single(np.log(2.0))
    tail = single(1 / 6) + r * (single(1 / 24) + r * (single(1 / 120) + r * single(1 / 720)))
    scale = np.int32((np.int32(whole) + 127) << 23).view(np.float32)
    return scale * (single(1) + r * (single(1) + r * (single(0.5) + r * tail)))


@kernel
def execute(program: Indices, places: Indices, count: int, memory: np.ndarray, row_of: Indices) -> int:
    """Runs the instructions at `places`, and gives the row of `memory` that holds the output."""
    size, spare = memory.shape[1], len(memory) - REGISTERS
    for register in range(REGISTERS):
        row_of[register] = REGISTERS  # the constant 1
    for step in range(count - 1, -1, -1):
        operation, register, a, b = unpack(program[places[step]])
        a, b = row_of[a] if a < REGISTERS else a, row_of[b] if b < REGISTERS else b
        # A register alternates between two rows: a loop that reads what it writes is not vectorised.
        out = row_of[register] = spare + register if row_of[register] == register else register
        if operation <= SUBTRACT:
            sign = single(1 if operation == ADD else -1)
            for i in range(size):
                memory[out, i] = _held(memory[a, i] + sign * memory[b, i])
        elif operation == MULTIPLY:
            for i in range(size):
                memory[out, i] = _held(memory[a, i] * memory[b, i])
        elif operation == DIVIDE:
            for i in range(size):
                ratio = _held(memory[a, i] / memory[b, i])
                memory[out, i] = single(1) if abs(memory[b, i]) < single(SMALLEST_DIVISOR) else ratio
        elif operation == POWER:
            for i in range(size):
                memory[out, i] = _held(_power(memory[a, i], memory[b, i]))
        elif operation == ROOT:
            for i in range(size):
                memory[out, i] = np.sqrt(abs(memory[a, i]))
        else:
            phase = single(0 if operation == SINE else 0.25)
            for i in range(size):
                memory[out, i] = _sine(memory[a, i] * single(0.5 / np.pi) + phase)
    return row_of[0]


@kernel
def unexplained(memory: np.ndarray, row: int, z: Vector) -> float:
    """1 − R² of the best straight line from a row of `memory` to `z`, whose mean is 0 and variance 1."""
    first, total, squares, products = np.float64(memory[row, 0]), 0.0, 0.0, 0.0
    for i in range(len(z)):
        value = memory[row, i] - first
        total += value
        squares += value * value
        products += value * z[i]
    spread = squares - total * total / len(z)
    if not spread > len(z) * (1e-8 * first * first + 1e-12):  # it varies by rounding error alone
        return 1.0
    return max(1 - products * products / (spread * len(z)), 0.0)
