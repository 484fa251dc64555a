"""Turns an evolved register program into the fewest steps that do its work."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from engine.arrays import Indices, Matrix, Vector
from engine.models.register_machine import CONSTANTS, REGISTERS, unpack
from engine.predictors.program import Operation, operate


@dataclass(frozen=True, eq=False)
class Term:
    """An input, a constant, or an operation on two terms. Equal terms are one object: see Algebra."""

    values: Vector  # in every row; one number for a constant
    input: int | None = None
    operation: Operation | None = None
    operands: tuple["Term", ...] = ()

    @property
    def constant(self) -> float | None:
        return None if self.operands or self.input is not None else float(self.values)

    def parts(self) -> list["Term"]:
        """Every term that this one is made from, each after its operands, and this one last."""
        found: dict[Term, None] = {}
        waiting = [self]
        while waiting:
            missing = [operand for operand in waiting[-1].operands if operand not in found]
            if missing:
                waiting.append(missing[0])
            else:
                found[waiting.pop()] = None
        return list(found)

    def steps(self) -> list["Term"]:
        return [part for part in self.parts() if part.operands]


class Algebra:
    """Builds terms over the columns of `x`, folding constants and identities and sharing repeats."""

    def __init__(self, x: Matrix) -> None:
        self.inputs = [Term(np.ascontiguousarray(column), j) for j, column in enumerate(x.T)]
        self._known: dict[object, Term] = {}

    def constant(self, value: float) -> Term:
        return self._known.setdefault(value, Term(np.array(value)))

    def apply(self, operation: Operation, a: Term, b: Term) -> Term:
        if operation >= Operation.ROOT:
            b = a
        if a.constant is not None and b.constant is not None:
            return self.constant(float(operate(operation, a.values, b.values)))
        match operation, a.constant, b.constant:
            case (Operation.ADD | Operation.SUBTRACT, _, 0) | (Operation.MULTIPLY | Operation.DIVIDE, _, 1):
                return a
            case (Operation.ADD, 0, _) | (Operation.MULTIPLY, 1, _):
                return b
            case (Operation.MULTIPLY, 0, _) | (Operation.MULTIPLY, _, 0):
                return self.constant(0.0)
            case (Operation.POWER | Operation.DIVIDE, _, 0) | (Operation.POWER, 1, _):
                return self.constant(1.0)
            case (Operation.SUBTRACT | Operation.DIVIDE, _, _) if a is b:
                return self.constant(float(operation is Operation.DIVIDE))
        if (operation, a, b) not in self._known:
            self._known[operation, a, b] = Term(
                operate(operation, a.values, b.values), None, operation, (a, b)
            )
        return self._known[operation, a, b]

    def read(self, program: Indices) -> Term:
        operands = [*[self.constant(1.0)] * REGISTERS, *map(self.constant, CONSTANTS.tolist()), *self.inputs]
        for operation, register, a, b in map(unpack, program):
            operands[register] = self.apply(Operation(operation), operands[a], operands[b])
        return operands[0]

    def shorter(self, term: Term) -> list[Term]:
        """`term` with each step in turn replaced by one of its operands, or by its mean."""
        steps, found = term.steps(), []
        for (place, step), choice in product(enumerate(steps), range(3)):
            new = {step: (*step.operands, self.constant(float(f"{step.values.mean():.3g}")))[choice]}
            for later in steps[place + 1 :]:
                if later.operation is not None and any(operand in new for operand in later.operands):
                    new[later] = self.apply(later.operation, *(new.get(o, o) for o in later.operands))
            found.append(new[term])
        return list(dict.fromkeys(found))

    def keep_only(self, term: Term) -> None:
        """Frees the values of everything that `term` is not made from."""
        parts = set(term.parts())
        self._known = {key: known for key, known in self._known.items() if known in parts}
