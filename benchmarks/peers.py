"""The time to fit auto, beside default AutoGluon and PyCaret's compare_models. About three minutes.

The peers are no dependencies of Rockcast, and each needs an environment of its own (a CPU build of
PyTorch will do):

    uv venv -p 3.11 AG && uv pip install -p AG "autogluon.tabular[lightgbm,catboost,xgboost,fastai]==1.6.3"
    uv venv -p 3.11 PC && uv pip install -p PC pycaret==3.3.2 six
    uv run python -m benchmarks.peers --autogluon AG/bin/python --pycaret PC/bin/python

Each program fits each table once, on one thread, in a process of its own. A first fit to a few rows is
not timed, so that imports are left out. "study" is auto with its nested score: six fits.
"""

import argparse
import contextlib
import io
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from benchmarks.timing import DATA, ROOT, require_data

_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def autogluon(frame: Any) -> None:
    from autogluon.tabular import TabularPredictor

    with tempfile.TemporaryDirectory() as folder:
        predictor = TabularPredictor(frame.columns[-1], "regression", path=folder, verbosity=0)
        predictor.fit(frame, num_cpus=1, raise_on_model_failure=True)


def pycaret(frame: Any) -> None:
    from pycaret.regression import RegressionExperiment

    experiment = RegressionExperiment()
    experiment.setup(frame, target=frame.columns[-1], session_id=0, n_jobs=1, verbose=False, system_log=False)
    experiment.finalize_model(experiment.compare_models(sort="RMSE", verbose=False))


def auto(frame: Any, nested: bool = False) -> None:
    from benchmarks.accuracy import AUTO, recipe_for
    from engine.data.table import Column, Table
    from engine.models.fitting import fit
    from engine.recipe import Scheme
    from engine.study import prepare

    table = Table.of(*(Column(name, frame[name].to_numpy(float)) for name in frame))
    result = prepare(table, recipe_for(table, Scheme.RANDOM, AUTO))
    fit("auto", {}, result.samples, result.layout, result.recipe)
    for train, scored in result.folds if nested else ():
        fitted = fit("auto", {}, result.samples.take(train), result.layout.take(train), result.recipe)
        fitted.predict(result.samples.x[scored])


PROGRAMS = {
    "auto": auto,
    "study": lambda frame: auto(frame, True),
    "autogluon": autogluon,
    "pycaret": pycaret,
}


def measure(program: str, paths: list[Path]) -> list[tuple[float, float]]:
    """Seconds of wall and CPU time for each table."""
    import pandas as pd

    frames, seconds = [pd.read_csv(path) for path in paths], []
    with contextlib.redirect_stdout(io.StringIO()):
        for frame in [frames[0].sample(60, random_state=0), *frames]:
            wall, cpu = time.perf_counter(), time.process_time()
            PROGRAMS[program](frame)
            seconds.append((time.perf_counter() - wall, time.process_time() - cpu))
    return seconds[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--autogluon", type=Path, help="the Python that has it")
    parser.add_argument("--pycaret", type=Path, help="likewise")
    parser.add_argument("--only", choices=PROGRAMS, help=argparse.SUPPRESS)
    args = parser.parse_args()
    require_data()
    paths = sorted(path for path in DATA.glob("tables/*.csv") if path.stem != "peers")
    if args.only:
        print(json.dumps(measure(args.only, paths)))
        return
    peers = {name: python.absolute() for name in ("autogluon", "pycaret") if (python := getattr(args, name))}
    environment = os.environ | dict.fromkeys(_THREADS, "1") | {"PYTHONPATH": str(ROOT)}
    seconds = {}
    for name, python in ({"auto": sys.executable, "study": sys.executable} | peers).items():
        command = [python, "-m", "benchmarks.peers", "--only", name]
        with tempfile.TemporaryDirectory() as folder:  # PyCaret leaves its logs where it runs
            output = subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE)
        seconds[name] = json.loads(output.stdout.splitlines()[-1])
    print(f"{'wall s (CPU s)':16}", *(f"{name:>16}" for name in seconds))
    for row, path in enumerate(paths):
        print(f"{path.stem:16}", *("{:8.2f} ({:5.2f})".format(*times[row]) for times in seconds.values()))
    for peer in peers:
        for own in ("auto", "study"):
            for place, clock in enumerate(("wall", "CPU")):
                ratios = [a[place] / b[place] for a, b in zip(seconds[own], seconds[peer], strict=True)]
                print(
                    f"{own} / {peer}, {clock}: geometric mean {geometric_mean(ratios):.3f}, worst {max(ratios):.3f}"
                )


if __name__ == "__main__":
    main()
