"""One run of steady-state linear genetic programming. See engine.models.register_machine for the programs."""

import numpy as np
from numpy.random import Generator

from engine.arrays import Indices, Vector
from engine.models.register_machine import (
    FIRST_INPUT,
    REGISTERS,
    execute,
    find_effective,
    kernel,
    pack,
    unexplained,
    unpack,
)

_LONGEST_BLOCK = 6
EXACT = 1e-6  # an unexplained share below this is rounding error


@kernel
def _below(random: Generator, count: int) -> int:
    return int(random.random() * count)


@kernel
def _operand(random: Generator, inputs: int) -> int:
    kind = random.random()
    if kind < 0.4:
        return _below(random, REGISTERS)
    if kind < 0.85:
        return FIRST_INPUT + _below(random, inputs)
    return REGISTERS + _below(random, FIRST_INPUT - REGISTERS)


@kernel
def _instruction(random: Generator, operations: Indices, inputs: int) -> int:
    operation = operations[_below(random, len(operations))]
    return pack(operation, _below(random, REGISTERS), _operand(random, inputs), _operand(random, inputs))


@kernel
def _resize(program: Indices, length: int, place: int, change: int) -> None:
    """Moves everything from `place` on by `change` places."""
    for step in range(length - place):
        source = length - 1 - step if change > 0 else place + step
        program[source + change] = program[source]


@kernel
def cross(
    random: Generator, child: Indices, length: int, donor: Indices, donor_length: int, homologous: bool
) -> int:
    """Puts a stretch of `donor` into `child`, and gives its new length.

    Homologous crossover keeps the stretch's size and its distance from the end, where the output is.
    """
    if homologous:
        shared = min(length, donor_length)
        first = _below(random, shared)
        for back in range(first, first + 1 + _below(random, shared - first)):
            child[length - 1 - back] = donor[donor_length - 1 - back]
        return length
    start, source = _below(random, length), _below(random, donor_length)
    removed = 1 + _below(random, length - start)
    added = min(1 + _below(random, donor_length - source), len(child) - length + removed)
    _resize(child, length, start + removed, added - removed)
    for step in range(added):
        child[start + step] = donor[source + step]
    return length + added - removed


@kernel
def _mutate(
    random: Generator,
    program: Indices,
    length: int,
    place: int,
    rates: Vector,
    operations: Indices,
    inputs: int,
) -> int:
    """Changes the instruction at `place` or the block that ends there, and gives the new length."""
    operation, register, a, b = unpack(program[place])
    new_operation, new_register, new_a, new_b = unpack(_instruction(random, operations, inputs))
    kind, choice = random.random(), random.random()
    if kind < rates[0]:
        size = 1 + _below(random, min(_LONGEST_BLOCK, place + 1))
        if choice < 0.5 and size < length:
            _resize(program, length, place + 1, -size)
            return length - size
        for step in range(size):
            program[place - step] = _instruction(random, operations, inputs)
    elif kind < rates[0] + rates[1]:
        if choice < 0.75 and length < len(program):
            # A further operation on the result, so that the new instruction is not an intron.
            _resize(program, length, place + 1, 1)
            a, b = (register, new_b) if choice < 0.5 else (new_a, register)
            program[place + 1] = pack(new_operation, register, a, b)
            return length + 1
        program[place] = pack(new_operation, register, new_a, new_b)
    else:
        program[place] = pack(
            new_operation if choice < 0.25 else operation,
            new_register if 0.25 <= choice < 0.3 else register,
            new_a if 0.3 <= choice < 0.65 else a,
            new_b if choice >= 0.65 else b,
        )
    return length


@kernel
def evolve(
    random: Generator,
    memory: np.ndarray,
    z: Vector,
    operations: Indices,
    programs: np.ndarray,
    first_size: int,
    frequencies: Vector,
    rates: Vector,
    parsimony: float,
    curve: Vector,
) -> tuple[Indices, int]:
    """The effective instructions of the best program, and how many programs were run.

    `programs` (population × longest size) is working space, and `curve` receives the best program's
    unexplained share of variance in each generation. `frequencies` are of mutation, crossover and
    homologous crossover; `rates` of block and instruction mutation, the rest being data mutation.
    """
    population, inputs = len(programs), len(memory) - FIRST_INPUT - REGISTERS
    lengths, cost = np.zeros(population, np.int64), np.zeros(population)
    places, row_of = np.zeros(programs.shape[1], np.int64), np.zeros(REGISTERS, np.int64)
    codes, errors = np.zeros(population, np.int64), np.zeros(population)
    pairs, best, evaluations = np.zeros(4, np.int64), 0, 0
    for birth in range(population * len(curve)):
        child = parent = birth
        if birth < population:
            length = 1 + _below(random, first_size)
            for place in range(length):
                programs[child, place] = _instruction(random, operations, inputs)
        else:
            if birth % 2 == 0:
                # A tournament of four different programs: the winner of each pair replaces its loser.
                start, stride = _below(random, population), 1 + _below(random, population // 4)
                for k in range(0, 4, 2):
                    one, other = (start + k * stride) % population, (start + (k + 1) * stride) % population
                    won = one == best or (other != best and cost[one] <= cost[other])
                    pairs[k], pairs[k + 1] = (one, other) if won else (other, one)
            side = 2 * (birth % 2)
            parent, child, mate = pairs[side], pairs[side + 1], pairs[2 - side]
            length = lengths[parent]
            for place in range(length):
                programs[child, place] = programs[parent, place]
            if random.random() < frequencies[1]:
                homologous = random.random() < frequencies[2]
                length = cross(random, programs[child], length, programs[mate], lengths[mate], homologous)
            if random.random() < frequencies[0]:
                count = find_effective(programs[child], length, places)
                place = places[_below(random, count)] if count else _below(random, length)
                length = _mutate(random, programs[child], length, place, rates, operations, inputs)
        count, code = find_effective(programs[child], length, places), 0
        for step in range(count):
            code = code * 0x5851F42D4C957F2D + programs[child, places[step]] + 1
        if child != parent and code == codes[parent]:  # only introns changed
            errors[child] = errors[parent]
        else:
            errors[child] = unexplained(memory, execute(programs[child], places, count, memory, row_of), z)
            evaluations += 1
        lengths[child], codes[child] = length, code
        cost[child] = (errors[child] + EXACT) * (1 + parsimony * count)
        if cost[child] < cost[best]:
            best = child
        curve[birth // population] = errors[best]
    count = find_effective(programs[best], lengths[best], places)
    effective = np.zeros(count, np.int64)
    for step in range(count):
        effective[step] = programs[best, places[count - 1 - step]]
    return effective, evaluations
