"""LGP against gplearn, per program evaluated, on one core.

    uv run --with gplearn python -m benchmarks.genetic

Both evolve 300 programs over the same rows with the same functions, bar LGP's power, which gplearn lacks.
The time is of a whole fit, breeding included. LGP counts only the programs that it really ran, and the
tables are small enough that it samples no rows.
"""

import time

import numpy as np
from gplearn.genetic import SymbolicRegressor

from engine.models.context import Context
from engine.models.lgp import LGP
from engine.workers import use_one_thread

POPULATION, GENERATIONS = 300, 60


def main() -> None:
    use_one_thread()
    print("rows  LGP µs  gplearn µs  ratio  LGP R²  gplearn R²")
    for rows in (85, 150, 384):
        random = np.random.default_rng(rows)
        x = random.uniform(1, 5, (2 * rows, 5))
        y = x[:, 0] * x[:, 1] / x[:, 2] + np.sqrt(x[:, 3]) + random.normal(0, 0.2, 2 * rows)
        train, test = (x[:rows], y[:rows]), (x[rows:], y[rows:])
        every = np.arange(rows)
        context = Context(tuple("abcde"), (False,) * 5, lambda _, every=every: [(every, every)])
        LGP(runs=1, generations=1).fit(*train)  # compiles
        start = time.process_time()
        ours = LGP(POPULATION, GENERATIONS).fit(*train, context)
        our_time = (time.process_time() - start) / ours.details()["evaluations"][0]
        functions = ("add", "sub", "mul", "div", "sqrt", "sin", "cos")
        peer = SymbolicRegressor(
            population_size=POPULATION, generations=GENERATIONS, function_set=functions, random_state=0
        )
        start = time.process_time()
        peer.fit(*train)
        peer_time = (time.process_time() - start) / (POPULATION * len(peer.run_details_["generation"]))
        print(
            f"{rows:4}  {our_time * 1e6:6.2f}  {peer_time * 1e6:10.0f}  {peer_time / our_time:5.0f}"
            f"  {ours.score(*test):6.3f}  {peer.score(*test):10.3f}"
        )


if __name__ == "__main__":
    main()
