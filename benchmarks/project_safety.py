"""Kills, damages and moves a project with every model. Any loss stops the script with an error.

    uv run python -m benchmarks.project_safety [--kills 200] [--damaged 1000] [--python OTHER]

OTHER is the interpreter of an environment with another release of scikit-learn, for example:

    uv venv other && uv pip install --python other scikit-learn==1.8.0 numpy numba
"""

import argparse
import json
import subprocess
import tempfile
from importlib.metadata import version
from pathlib import Path

import numpy as np

from benchmarks.timing import ROOT
from engine.project import file
from tests.project import ordeals

PREDICT = """
import json, sys, numpy, sklearn
from engine.project.file import load
studies = load(sys.argv[1]).studies
found = [m.predict(s.result.samples.x).tolist() for s in studies for m in s.result.fitted]
print(json.dumps([sklearn.__version__, numpy.__version__, found]))
"""


def main() -> None:
    from engine.workers import Pool, use_one_thread
    from tests.project.make_version_1 import build  # here, so that each process to be killed starts quickly

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--damaged", type=int, default=1000)
    parser.add_argument("--python", type=Path)
    args = parser.parse_args()
    use_one_thread()
    with Pool() as pool:
        project = build(pool)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "project.rockcast"
        file.save(project, path)
        if args.python:
            done = subprocess.run(
                [args.python, "-c", PREDICT, path], cwd=ROOT, check=True, capture_output=True
            )
            release, numpy, theirs = json.loads(done.stdout)
            own = [m.predict(s.result.samples.x) for s in project.studies for m in s.result.fitted]
            print(
                f"{len(own)} models fitted under scikit-learn {version('scikit-learn')} and opened under {release} "
                f"(NumPy {numpy}): largest difference {np.abs(np.subtract(own, theirs)).max():g}"
            )
        print(f"{args.damaged} damaged copies: {dict(ordeals.damage(path, args.damaged))}")
        print(f"{args.kills} kills: {dict(ordeals.kill_during_saves(project, path, args.kills))}")


if __name__ == "__main__":
    main()
