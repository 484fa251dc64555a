"""Tanh networks: a multilayer perceptron, and Levenberg–Marquardt from a random or a searched start."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product

import numpy as np

from engine.arrays import Fold, Indices, Matrix, Vector, spread_rows
from engine.errors import UserError
from engine.models import searches, training
from engine.models.choosing import held_out_errors, inner_folds, lowest
from engine.models.context import Context
from engine.models.estimator import Regressor
from engine.models.training import Sizes
from engine.validation.metrics import rmse

DECAYS = (10.0, 3.0, 1.0, 0.3, 0.1)
MOST_TOPOLOGIES = 100
_TOPOLOGY_DECAY = 0.3  # while topologies are compared, before the decay is chosen
_FOLDS = 3
_CHOICE_ROWS = 2000  # choices and searches rest on a sample of a larger table


class _TanhNetwork(Regressor):
    """What the networks share: the choices of topology and decay, and early stopping."""

    _descend: Callable[..., Vector]
    _most_weights: int
    _trial_steps: int  # for a network that only serves a choice
    _patience: int  # steps without a better held-out error, before training stops

    first_layer: int
    second_layer: int
    search_topology: bool
    decay: float | None
    hold_out: float
    steps: int
    random_state: int | None

    def fit(self, X: Matrix, y: Vector, context: Context | None = None) -> _TanhNetwork:
        X, y = self._training(X, y)
        self.details_: dict[str, Vector] = {}
        self.sampled_ = False
        sizes = self._sizes(self.first_layer, self.second_layer)
        if training.weight_count(sizes) > self._most_weights:
            raise UserError(
                f"This network would have {training.weight_count(sizes):,} weights, and its training method "
                f"takes at most {self._most_weights:,}; use fewer units or inputs."
            )
        folds = inner_folds(context, len(y), _FOLDS)
        if self.search_topology:
            sizes = self._best_topology(X, y, folds)
        decay = self._best_decay(sizes, X, y, folds) if self.decay is None else self.decay
        train, held = _early_stopping_split(context, len(y), self.hold_out)
        start, curve = self._start(sizes, X[train], y[train])
        if len(curve):
            self.details_["search_error"] = np.sqrt(curve)
        weights = self._train(start, sizes, decay, (X[train], y[train]), (X[held], y[held]))
        self.details_["chosen_decay"] = np.array([decay])
        self.predictor_ = training.network(weights, sizes)
        return self

    def details(self) -> dict[str, Vector]:
        return self.details_

    def remarks(self) -> tuple[str, ...]:
        text = f"Trial networks saw a sample of {_CHOICE_ROWS:,} rows; the final training saw them all."
        return (text,) * self.sampled_

    def _sizes(self, first: int, second: int) -> Sizes:
        return (self.n_features_in_, first, second, 1) if second else (self.n_features_in_, first, 1)

    def _generator(self) -> np.random.Generator:
        return np.random.default_rng(self.random_state)

    def _start(self, sizes: Sizes, x: Matrix, y: Vector) -> tuple[Vector, Vector]:
        """The first weights, and the curve of the search that found them, if any."""
        return training.random_weights(sizes, self._generator()), np.empty(0)

    def _sample(self, rows: int) -> Indices:
        self.sampled_ |= rows > _CHOICE_ROWS
        return spread_rows(rows, _CHOICE_ROWS)

    def _trial(self, start: Vector, sizes: Sizes, decay: float, x: Matrix, y: Vector, at: Matrix) -> Vector:
        rows, steps = self._sample(len(y)), min(self.steps, self._trial_steps)
        weights = self._descend(start, sizes, x[rows], y[rows], decay, steps, lambda _: False)
        return training.network(weights, sizes).predict(at)

    def _best_topology(self, x: Matrix, y: Vector, folds: list[Fold]) -> Sizes:
        layers = list(product(range(1, self.first_layer + 1), range(1, self.second_layer + 1) or [0]))
        if len(layers) > MOST_TOPOLOGIES:
            raise UserError(
                f"A topology search tries at most {MOST_TOPOLOGIES} networks, but these layers give "
                f"{len(layers):,}; use fewer units."
            )
        candidates = [self._sizes(*layer) for layer in layers]
        decay = _TOPOLOGY_DECAY if self.decay is None else self.decay

        def predict(train: Indices, scored: Indices) -> Matrix:
            seen = x[train], y[train]
            return np.column_stack(
                [self._trial(self._start(s, *seen)[0], s, decay, *seen, x[scored]) for s in candidates]
            )

        errors = held_out_errors(predict, y, folds, len(y))
        first, second = np.array(layers, np.float64).T
        self.details_ |= {"first_layer": first, "second_layer": second, "topology_error": errors}
        return candidates[lowest(errors)]

    def _best_decay(self, sizes: Sizes, x: Matrix, y: Vector, folds: list[Fold]) -> float:
        start = training.random_weights(sizes, self._generator())

        def predict(train: Indices, scored: Indices) -> Matrix:
            return np.column_stack(
                [self._trial(start, sizes, d, x[train], y[train], x[scored]) for d in DECAYS]
            )

        errors = held_out_errors(predict, y, folds, len(y))
        self.details_ |= {"decay": np.array(DECAYS), "decay_error": errors}
        return DECAYS[lowest(errors)]

    def _train(
        self,
        start: Vector,
        sizes: Sizes,
        decay: float,
        seen: tuple[Matrix, Vector],
        held: tuple[Matrix, Vector],
    ) -> Vector:
        """The last weights or, where rows are held out, those that predicted them best."""
        curve: list[float] = []
        held_curve: list[float] = []
        kept, kept_step = start, 0

        def watch(weights: Vector) -> bool:
            nonlocal kept, kept_step
            net, step = training.network(weights, sizes), len(curve)
            curve.append(rmse(seen[1], net.predict(seen[0])))
            if len(held[1]):
                held_curve.append(rmse(held[1], net.predict(held[0])))
            if not held_curve or held_curve[-1] <= held_curve[kept_step]:
                kept, kept_step = weights, step
            return step - kept_step >= self._patience

        watch(start)
        self._descend(start, sizes, *seen, decay, self.steps, watch)
        self.details_ |= {"training_error": np.array(curve), "held_out_error": np.array(held_curve)}
        return kept


def _early_stopping_split(context: Context | None, rows: int, share: float) -> Fold:
    """Whole folds are held out, so that the stop is judged as the study will judge the model."""
    if not share or rows < 2:
        return np.arange(rows), np.arange(0)
    folds = inner_folds(context, rows, 20)
    last = folds[-int(np.clip(round(share * len(folds)), 1, len(folds) - 1)) :]
    held = np.concatenate([scored for _, scored in last])
    return np.setdiff1d(np.arange(rows), held), held


class Perceptron(_TanhNetwork):
    """A multilayer perceptron trained by L-BFGS, with weight decay and optional early stopping."""

    _descend = staticmethod(training.quasi_newton)
    _most_weights, _trial_steps, _patience = 100_000, 40, 20

    def __init__(
        self,
        first_layer: int = 10,
        second_layer: int = 0,
        search_topology: bool = False,
        decay: float | None = None,
        hold_out: float = 0.0,
        steps: int = 200,
        random_state: int | None = 0,
    ) -> None:
        self.first_layer = first_layer
        self.second_layer = second_layer
        self.search_topology = search_topology
        self.decay = decay
        self.hold_out = hold_out
        self.steps = steps
        self.random_state = random_state


class MarquardtNetwork(_TanhNetwork):
    """A network trained by Levenberg–Marquardt.

    `start` is "random", "bees" (an artificial bee colony of `bees` for `cycles`) or "empires" (imperialist
    competition among `countries` in `empires` for `decades`). A search minimises the mean squared error.
    """

    _descend = staticmethod(training.levenberg_marquardt)
    _most_weights, _trial_steps, _patience = 2500, 15, 6

    def __init__(
        self,
        first_layer: int = 5,
        second_layer: int = 4,
        search_topology: bool = False,
        decay: float | None = None,
        hold_out: float = 0.0,
        steps: int = 60,
        start: str = "random",
        bees: int = 10,
        cycles: int = 50,
        countries: int = 50,
        empires: int = 5,
        decades: int = 40,
        random_state: int | None = 0,
    ) -> None:
        self.first_layer = first_layer
        self.second_layer = second_layer
        self.search_topology = search_topology
        self.decay = decay
        self.hold_out = hold_out
        self.steps = steps
        self.start = start
        self.bees = bees
        self.cycles = cycles
        self.countries = countries
        self.empires = empires
        self.decades = decades
        self.random_state = random_state

    def _start(self, sizes: Sizes, x: Matrix, y: Vector) -> tuple[Vector, Vector]:
        if self.start == "random":
            return super()._start(sizes, x, y)
        rows = self._sample(len(y))
        # The PCA paper's weights lie within ±1 for four inputs. With more, that would saturate the units.
        bound = min(1.0, 2 / sizes[0] ** 0.5)
        space = network_cost(sizes, x[rows], y[rows]), training.weight_count(sizes), bound
        if self.start == "bees":
            found = searches.bee_colony(*space, self.bees // 2, self.cycles, self._generator())
        elif self.empires < self.countries:
            found = searches.imperialist_competition(
                *space, self.countries, self.empires, self.decades, self._generator()
            )
        else:
            raise UserError(f"There must be more countries ({self.countries}) than empires ({self.empires}).")
        return found.position, found.curve


def network_cost(sizes: Sizes, x: Matrix, y: Vector) -> searches.Cost:
    """The mean squared error on these rows, as a function of candidate weights."""
    from engine.models.network_costs import mean_squared_errors  # numba takes a moment to import

    fixed = np.array(sizes, np.int64), np.array(x.T, np.float32, order="C"), y.astype(np.float32)
    return lambda candidates: mean_squared_errors(candidates, *fixed)
