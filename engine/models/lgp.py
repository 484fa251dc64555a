"""Linear genetic programming (Brameier and Banzhaf 2007)."""

import numpy as np

from engine.arrays import Matrix, Vector, spread_rows
from engine.errors import UserError
from engine.models import evolution
from engine.models.context import Context
from engine.models.program_steps import Algebra, Term
from engine.models.readable import ReadableRegressor, limits, standardised, varying
from engine.models.register_machine import memory_for
from engine.predictors.program import Operation, Program

FUNCTION_SETS = {"arithmetic": Operation.DIVIDE, "with powers": Operation.ROOT, "all": Operation.COSINE}
_FOLDS = 5
_RUN_ROWS = 384
_EXTRAPOLATION = 0.25  # of the target's range; an evolved equation can have a pole between its rows
_MOST_PRUNED = 40  # steps; trying to drop each one takes time that grows with their cube


class LGP(ReadableRegressor):
    """Evolves register programs, whose output is fitted to the target by a straight line (Keijzer 2003).

    Each run sees the training rows of one fold, and the runs' winners are compared on all rows. The best
    is simplified, and loses the steps that do not pay for themselves. Rates are percentages.

    Details: `convergence`, the training RMSE of each run's best program in each generation (run by run);
    `runs`; `winner`, the run that was kept; `evaluations`, the number of programs run.
    """

    def __init__(
        self,
        population: int = 300,
        generations: int = 60,
        runs: int = 10,
        functions: str = "all",
        mutation: float = 85.0,
        crossover: float = 50.0,
        homologous: float = 90.0,
        block_mutation: float = 20.0,
        instruction_mutation: float = 20.0,
        first_size: int = 64,
        largest_size: int = 256,
        parsimony: float = 2.0,
        keep_zero: bool = False,
        random_state: int = 0,
    ) -> None:
        self.population = population
        self.generations = generations
        self.runs = runs
        self.functions = functions
        self.mutation = mutation
        self.crossover = crossover
        self.homologous = homologous
        self.block_mutation = block_mutation
        self.instruction_mutation = instruction_mutation
        self.first_size = first_size
        self.largest_size = largest_size
        self.parsimony = parsimony
        self.keep_zero = keep_zero
        self.random_state = random_state

    def _learn(self, x: Matrix, y: Vector, context: Context) -> Program:
        if self.block_mutation + self.instruction_mutation > 100:
            raise UserError("Block and instruction mutation together cannot be more than 100%.")
        columns = varying(x) if len(varying(x)) else np.zeros(1, np.int64)
        x = x[:, columns]
        origin = np.zeros(len(columns)) if self.keep_zero else x.min(axis=0)
        span = np.abs(x - origin).max(axis=0)
        span[span == 0] = 1
        # The search is chaotic, so it sees rounded values: a change of unit then leaves every bit the same.
        rounded, z = np.round((x - origin) / span * 2**14) / 2**14, standardised(y)
        algebra = Algebra(rounded)
        winners = [algebra.read(program) for program in self._runs(rounded, z, float(y.std()), context)]
        best = min(winners, key=lambda term: self._cost(term, z))
        self.details_["winner"] = np.array([float(winners.index(best))])
        while 0 < len(best.steps()) <= _MOST_PRUNED:
            algebra.keep_only(best)
            shorter = min(algebra.shorter(best), key=lambda term: self._cost(term, z))
            if self._cost(shorter, z) > self._cost(best, z):
                break
            best = shorter
        return _program(best, columns, origin, span, x, y)

    def _runs(self, x: Matrix, z: Vector, unit: float, context: Context) -> list[np.ndarray]:
        folds, programs, evaluations = context.folds(_FOLDS), [], 0
        curves = np.zeros((self.runs, self.generations + 1))
        for run, curve in enumerate(curves):
            train = folds[run % len(folds)][0]
            train = train[spread_rows(len(train), _RUN_ROWS, run)]
            program, count = evolution.evolve(
                np.random.default_rng([self.random_state, run]),
                memory_for(x[train]),
                standardised(z[train]),
                np.arange(FUNCTION_SETS[self.functions] + 1),
                np.zeros((self.population, self.largest_size), np.int64),
                min(self.first_size, self.largest_size),
                np.array([self.mutation, self.crossover, self.homologous]) / 100,
                np.array([self.block_mutation, self.instruction_mutation]) / 100,
                self.parsimony / len(train),
                curve,
            )
            curve[:] = np.sqrt(curve) * z[train].std() * unit
            programs.append(program)
            evaluations += count
        self.details_ = {
            "convergence": curves.ravel(),
            "evaluations": np.array([float(evaluations)]),
            "runs": np.array([float(self.runs)]),
        }
        return programs

    def _cost(self, term: Term, z: Vector) -> float:
        intercept, slope = _line(term.values + np.zeros(len(z)), z)
        error = float(np.mean((intercept + slope * term.values - z) ** 2))
        return (error + evolution.EXACT) * (1 + self.parsimony * len(term.steps()) / len(z))


def _line(output: Vector, y: Vector) -> tuple[float, float]:
    centred = output - output.mean()
    slope = float(centred @ y / (centred @ centred)) if centred.std() > 1e-9 else 0.0
    return float(y.mean() - slope * output.mean()), slope


def _program(term: Term, columns: np.ndarray, origin: Vector, span: Vector, x: Matrix, y: Vector) -> Program:
    parts, steps = term.parts(), term.steps()
    inputs = [part for part in parts if part.input is not None]
    constants = [part for part in parts if part.constant is not None]
    place = {part: index for index, part in enumerate([*inputs, *constants, *steps])}
    used = np.array([part.input for part in inputs], np.int64)
    intercept, slope = _line(term.values + np.zeros(len(y)), y)
    lowest, highest = limits(float(y.min()), float(y.max()), _EXTRAPOLATION)
    return Program(
        features=columns[used],
        least=x[:, used].min(axis=0),
        greatest=x[:, used].max(axis=0),
        origin=origin[used],
        span=span[used],
        constants=np.array([part.constant for part in constants], float),
        operation=np.array([step.operation for step in steps], np.int64),
        left=np.array([place[step.operands[0]] for step in steps], np.int64),
        right=np.array([place[step.operands[1]] for step in steps], np.int64),
        intercept=intercept,
        slope=slope,
        lowest=lowest,
        highest=highest,
    )
