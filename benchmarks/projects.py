"""How quickly a project with every model opens, the what-if answers, and a large batch is predicted.

    uv run python -m benchmarks.projects [FILE] [--target COL]

Without a file it uses a simulated drive of 1,200 rows. Peak memory is measured on Linux and macOS.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.timing import ROOT
from engine import study
from engine.data.importing import import_table
from engine.data.screening import with_target
from engine.defaults import default_recipe
from engine.export.workbook import write_csv
from engine.models import catalog
from engine.project import file
from engine.project.project import Project
from engine.recipe import ModelChoice
from engine.sheet import Field, Sheet
from engine.workers import Pool, use_one_thread
from tests.project.simulated import drive_log

BATCH_ROWS, MOVES = 100_000, 40
# Prints the seconds to open, the import of the reader included.
OPEN = """
import sys, time
t = time.perf_counter()
from engine.project.file import load
load(sys.argv[1])
print(time.perf_counter() - t)
"""
# Runs a command, and prints its processor time and peak memory.
MEASURE = """
import resource as r, subprocess as s, sys
s.run(sys.argv[1:], check=True, capture_output=True)
u = r.getrusage(r.RUSAGE_CHILDREN)
print(u.ru_utime + u.ru_stime, u.ru_maxrss)
"""


def python(*arguments: object) -> list[float]:
    done = subprocess.run([sys.executable, *map(str, arguments)], cwd=ROOT, check=True, capture_output=True)
    return [float(word) for word in done.stdout.split()]


def what_if(project: Project, pool: Pool) -> dict[str, float]:
    """For each model, the median milliseconds from a move of a slider to the repainted answer."""
    from PySide6.QtCore import QEventLoop

    from gui.application import application
    from gui.pages.predict import PredictPage
    from gui.session import Session

    app, session = application(headless=True), Session(pool=pool)
    sys.setswitchinterval(0.0002)  # as the program does
    session.open(project)
    page = PredictPage(session)
    page.resize(1244, 720)
    page.show()

    def wait_for_another(answer: object) -> None:
        while page.what_if.answer is answer:
            app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    wait_for_another(None)
    slider, medians = next(field.slider for field in page.what_if.fields if field.slider), {}
    for model in project.studies[0].result.fitted:
        page.model.pick(model.key)
        page.refresh()
        times = []
        for move in range(MOVES):
            begun = time.perf_counter()
            slider.setValue(slider.maximum() * (move + 1) // (MOVES + 1))
            wait_for_another(page.what_if.answer)
            app.processEvents()
            times.append(time.perf_counter() - begun)
        medians[model.name] = 1000 * float(np.median(times))
    session.close()
    return medians


def write_batch(project: Project, path: Path) -> None:
    """The measured rows, drawn at random and each number moved by a few per cent."""
    samples, generator, fields = project.studies[0].result.samples, np.random.default_rng(0), []
    for column in samples.take(generator.integers(len(samples), size=BATCH_ROWS)).inputs:
        if column.has_levels:
            fields.append(Field(column.label, [column.text(code) for code in column.values]))
        else:
            fields.append(
                Field(column.label, (column.values * generator.normal(1, 0.03, BATCH_ROWS)).round(4))
            )
    write_csv(Sheet("", tuple(fields)), path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path)
    parser.add_argument("--target")
    args = parser.parse_args()
    use_one_thread()
    table = import_table(args.file) if args.file else drive_log(1200)
    table = with_target(table, args.target) if args.target else table
    models = tuple(map(ModelChoice, ("auto", *catalog.SETS["all"])))
    with Pool() as pool, tempfile.TemporaryDirectory() as name:
        begun, folder = time.perf_counter(), Path(name)
        result = study.run(table, replace(default_recipe(table), models=models), pool=pool, explain=False)
        training, project = time.perf_counter() - begun, Project(table).with_new_study(result)
        path, begun = folder / "all.rockcast", time.perf_counter()
        file.save(project, path)
        print(
            f"{len(result.fitted)} models on {len(result.samples):,} rows × {len(result.samples.inputs)} inputs"
        )
        print(f"save: {time.perf_counter() - begun:.2f} s, {path.stat().st_size / 1e6:.1f} MB")
        opening = min(python("-c", OPEN, path)[0] for _ in range(3))
        print(f"open in a new process: {opening:.2f} s (target 1 s), 1/{training / opening:.0f} of training")

        medians = what_if(project, pool)
        slowest = max(medians, key=lambda name: medians[name])
        print(
            f"what-if: {medians[result.model().name]:.1f} ms with auto; slowest {slowest}, "
            f"{medians[slowest]:.1f} ms (target 30 ms)"
        )
        write_batch(project, folder / "rows.csv")
        for ending in ("csv", "xlsx"):
            command = ("main.py", "predict", path, folder / "rows.csv", "--out", folder / f"out.{ending}")
            begun = time.perf_counter()
            busy, peak = python("-c", MEASURE, sys.executable, *command)
            megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
            print(
                f"predict {BATCH_ROWS:,} rows with auto, CSV to .{ending}: {time.perf_counter() - begun:.1f} s "
                f"({busy:.1f} s of processor), {megabytes:.0f} MB (targets 10 s, 1,000 MB)"
            )


if __name__ == "__main__":
    main()
