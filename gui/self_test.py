"""`rockcast self-test`: the whole job on a bundled example, through every library that the program needs."""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop

from engine import VERSION, examples, study, wording
from engine.data.importing import import_table
from engine.data.table import Table
from engine.defaults import default_recipe
from engine.errors import UserError
from engine.export.workbook import write_csv, write_workbook
from engine.models import catalog
from engine.prediction.batch import predict_table
from engine.project.file import load, save
from engine.project.project import Project
from engine.recipe import ModelChoice, Search, Tuning, Validation
from engine.result import Result
from engine.sheet import Field, Sheet
from engine.workers import Pool
from gui.application import application
from gui.dialogs.manual import Manual
from gui.jobs import Runner
from gui.report.export import write_report
from gui.window import SCREENS, Window

_EXAMPLE = examples.example("brittleness")
_CHOICES = {
    "formula": ModelChoice("formula", {"formula": "a * Rn + b"}),
    "cart": ModelChoice("cart", tuning=Tuning(Search.OPTUNA, trials=3)),
}


class _Failure(Exception):
    """A step ran, and gave the wrong answer."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="keep the project, the screenshots and the PDF here"
    )


def run(args: argparse.Namespace) -> int:
    with tempfile.TemporaryDirectory() as scratch, Pool() as pool:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        pool.warm("engine.models.warm")
        try:
            for line in _steps(folder, pool):
                print(f"ok      {line}", flush=True)
        except (_Failure, UserError) as failure:
            print(f"FAILED  {failure}")
            return 1
    print(f"Rockcast {VERSION} works.")
    return 0


def _steps(folder: Path, pool: Pool) -> Iterator[str]:
    table = examples.load(_EXAMPLE.key).table
    yield f"Imported {_EXAMPLE.title}: {wording.count(len(table), 'row')}"
    yield from _exchange(table, folder)

    models = tuple(_CHOICES.get(key, ModelChoice(key)) for key in catalog.ENTRIES)
    recipe = replace(default_recipe(table), models=models, validation=Validation(folds=2))
    result = study.run(table, recipe, pool=pool)
    yield from (f"Fitted {model.name}" for model in result.models if not model.error)
    if failures := [f"{model.name}: {model.error}" for model in result.models if model.error]:
        raise _Failure("\nFAILED  ".join(failures))

    path = folder / "self-test.rockcast"
    save(Project(table).with_new_study(result), path)
    yield "Saved the project"
    project = load(path)
    yield "Reopened the project"
    yield _predict(result, project.study_named().result, table)
    yield from _draw(project, folder, pool)

    write_report(project, folder / "self-test.pdf")
    if not (folder / "self-test.pdf").read_bytes().startswith(b"%PDF"):
        raise _Failure("The report is not a PDF.")
    yield "Wrote the PDF report"


def _exchange(table: Table, folder: Path) -> Iterator[str]:
    """Each file holds a column in MPa, which is read back and converted."""
    from engine.data.units import convert

    strength = table.column("Is50").values
    sheet = Sheet("Log", (Field("Résistance (MPa)", strength), Field("BI", table.column("BI").values)))
    write_workbook([sheet], folder / "self-test.xlsx")
    write_csv(sheet, folder / "self-test.csv")
    for name, kind in (("self-test.xlsx", "a workbook"), ("self-test.csv", "a CSV file")):
        column = import_table(folder / name).column("Résistance")
        if not np.allclose(convert(column.values, column.unit, "kPa"), 1000 * strength):
            raise _Failure(f"The numbers in {kind} were read back wrongly.")
        yield f"Wrote and read {kind}, and converted its units"


def _predict(trained: Result, reopened: Result, table: Table) -> str:
    for model in trained.models:
        before, after = (predict_table(r, table, model.key).estimates.predicted for r in (trained, reopened))
        if not (np.isfinite(after).all() and np.array_equal(before, after)):
            raise _Failure(f"{model.name} does not predict as it did before it was saved.")
    return f"Predicted the same with all {len(trained.models)} reopened models"


def _draw(project: Project, folder: Path, pool: Pool) -> Iterator[str]:
    app, window = application(headless=True), Window(pool)
    # Qt hands an error in a slot to this hook, and carries on.
    faults: list[BaseException] = []
    hook, sys.excepthook = sys.excepthook, lambda kind, error, trace: faults.append(error)
    try:
        window.resize(1366, 768)
        window.show()
        window.session.open(project)
        for screen in SCREENS:
            window.go(screen)
            app.processEvents()
            while any(runner.busy for runner in window.findChildren(Runner)):
                time.sleep(0.01)
                app.processEvents(QEventLoop.ProcessEventsFlag.AllEvents, 50)
            window.grab().save(str(folder / f"self-test-{screen}.png"))
            if faults:
                raise faults[0]
        yield f"Drew the window's {len(SCREENS)} screens"
        yield f"Opened the manual: {wording.count(Manual(window).contents.count(), 'page')}"
    finally:
        sys.excepthook = hook
        window.session.open(None)  # so that closing asks nothing
        window.close()
