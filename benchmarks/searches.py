"""The bee colony and the imperialist search against mealpy's, in CPU time per evaluation.

    uv run --no-project --with mealpy==3.0.3 --with numba --with scikit-learn python -m benchmarks.searches

mealpy pins an old NumPy, so both sides run in an environment of their own. The task is the PCA paper's: the
weights of a 4-5-4-1 network on 844 rows, at its population sizes. mealpy is timed with the cost that its user
would write in NumPy, and again with Rockcast's compiled cost, which leaves only the searches to differ.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from mealpy import ABC, ICA, FloatVar
from threadpoolctl import threadpool_limits

from engine.arrays import Matrix, Vector
from engine.models import searches, training
from engine.models.networks import network_cost

SIZES = (4, 5, 4, 1)
WEIGHTS = training.weight_count(SIZES)
SEEDS = range(3)


def measure(search: Callable[[searches.Cost, int], float], cost: searches.Cost) -> tuple[float, float, int]:
    """The least microseconds per evaluation, the median error reached, and the evaluations of one run."""
    times, errors, count = [], [], 0

    def counted(candidates: Matrix) -> Vector:
        nonlocal count
        count += len(candidates)
        return cost(candidates)

    for seed in SEEDS:
        count, start = 0, time.process_time()
        errors.append(search(counted, seed))
        times.append(1e6 * (time.process_time() - start) / count)
    return min(times), float(np.median(errors)), count


def ours(
    search: Callable[..., searches.Found], sizes: tuple[int, ...], cost: searches.Cost, seed: int
) -> float:
    return search(cost, WEIGHTS, 1.0, *sizes, np.random.default_rng(seed)).curve[-1]


def theirs(optimiser: Callable[[], Any], cost: searches.Cost, seed: int) -> float:
    box = FloatVar(lb=[-1.0] * WEIGHTS, ub=[1.0] * WEIGHTS)
    problem = {"obj_func": lambda w: cost(w[None])[0], "bounds": box, "minmax": "min", "log_to": None}
    return optimiser().solve(problem, seed=seed).target.fitness


def main() -> None:
    x = np.random.default_rng(0).normal(size=(844, 4))
    y = np.tanh(x[:, 0] + x[:, 1]) + 0.3 * x[:, 2] * x[:, 3]
    compiled = network_cost(SIZES, x, y)
    compiled(np.zeros((1, WEIGHTS)))

    def in_numpy(candidates: Matrix) -> Vector:
        return np.array([np.mean((training.network(w, SIZES).predict(x) - y) ** 2) for w in candidates])

    contests = {
        "Bee colony, 5 sources, 500 cycles": (
            partial(ours, searches.bee_colony, (5, 500)),
            # mealpy keeps a food source for each member of its population.
            partial(theirs, partial(ABC.OriginalABC, epoch=500, pop_size=5, n_limits=5 * WEIGHTS)),
        ),
        "Imperialist, 500 countries, 50 empires, 25 decades": (
            partial(ours, searches.imperialist_competition, (500, 50, 25)),
            partial(theirs, partial(ICA.OriginalICA, epoch=25, pop_size=500, empire_count=50)),
        ),
    }
    for title, (own, peer) in contests.items():
        print(title)
        results = {
            "Rockcast": measure(own, compiled),
            "mealpy, NumPy cost": measure(peer, in_numpy),
            "mealpy, compiled cost": measure(peer, compiled),
        }
        for name, (micro, error, count) in results.items():
            ratio = micro / results["Rockcast"][0]
            print(f"  {name:22}{micro:7.1f} µs {ratio:5.1f}×   MSE {error:.3f} after {count:,} evaluations")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
