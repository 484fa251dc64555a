"""Writes the version 1 project that the tests must open for good, and what it must predict.

Run once, when a format is frozen; a later version gets a script and files of its own:

    uv run python -m tests.project.make_version_1
"""

import datetime
import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.data.table import Column, Table
from engine.explain.kept import Explanations, Method, Question
from engine.explain.overview import explain
from engine.models import catalog
from engine.prediction.batch import predict_table
from engine.project import file
from engine.project.project import Project
from engine.project.report_settings import ReportSettings
from engine.recipe import ModelChoice, Preprocessing, Scaling, Tuning, Validation
from engine.tunnel.drive import Drive, Face, Rate, Scenario, Stoppage, Utilisation
from engine.tunnel.ranges import Range
from engine.validation.learning import learning_curve
from engine.workers import Pool, use_one_thread
from tests.project.simulated import choice, drive_log, train
from tests.project.stored_fields import describe

FOLDER = Path(__file__).parent / "version_1"


def small(key):
    """Few trees, so that the file stays small."""
    names = {setting.name for setting in catalog.entry(key).settings}
    return choice(key, **dict.fromkeys(names & {"n_estimators", "iterations"}, 8))


def build(pool):
    table, ahead = drive_log(), drive_log(12, seed=1, start=2500)
    every = train(table, [small(key) for key in catalog.ENTRIES], pool)
    assert [model.error for model in every.models if model.error] == []
    tuned = train(
        table,
        [ModelChoice("svm", tuning=Tuning(grid={"C": (0.5, 5.0)})), choice("cubist", neighbours=3)],
        pool,
        preprocessing=Preprocessing(Scaling.BOX_COX, log_target=True, pca_share=0.9),
        validation=Validation(chainage="Chainage", folds=3, other_table=ahead),
    )
    along_ucs = (Method.DEPENDENCE, Method.INDIVIDUAL, Method.LOCAL_EFFECT, Method.LEK)
    questions = [
        *(Question(method, "linear", (0,)) for method in along_ucs),
        Question(Method.DEPENDENCE, "cart", (0, 3)),
        Question(Method.SHAPLEY, "linear"),
        Question(Method.DROP_ONE, "linear"),
    ]
    starts = ahead.column("Chainage").values
    profile = Table.of(
        Column("From", starts, unit="m", quantity="chainage-from"),
        Column("To", starts + 25, unit="m", quantity="chainage-to"),
        *(ahead.column(name) for name in ("UCS", "BTS", "Vp", "Rock")),
    )
    scenario = Scenario(
        utilisation=Utilisation(Range(0.25, 0.3, 0.4)), stoppages=(Stoppage(2600, 3, "Belt"),)
    )
    drive = Drive(
        profile,
        Rate.PENETRATION,
        (scenario,),
        deadline=datetime.date(2030, 3, 1),
        as_built=(Face(datetime.date(2030, 1, 8), 2520),),
    )
    notes = ReportSettings("Simulated drive", notes="σc ≥ 40 MPa; 花岗岩", date=datetime.date(2030, 1, 9))
    project = Project(table, report=notes).with_new_study(every).with_new_study(tuned)
    first = replace(
        project.studies[0],
        explanations=explain(every, Explanations(), questions, pool),
        drive=drive,
        batch=ahead,
        learning=learning_curve(every, "linear", pool),
    )
    return replace(project.with_study(first), current=0)


def predictions(project):
    """Of the rows kept in the project, by study and model: the value and both ends of its interval."""
    rows = project.studies[0].batch
    found = {
        f"{study.name}: {model.key}": predict_table(study.result, rows, model.key).estimates
        for study in project.studies
        for model in study.result.fitted
    }
    return {name: np.array([own.predicted, own.lower, own.upper]).tolist() for name, own in found.items()}


def main():
    assert file.VERSION == 1, "version 1 is frozen: its files must not be written again"
    use_one_thread()
    with Pool(1) as pool:
        project = build(pool)
    FOLDER.mkdir(exist_ok=True)
    file.save(project, FOLDER / "project.rockcast")
    rows = (f"{json.dumps(name)}: {json.dumps(numbers)}" for name, numbers in predictions(project).items())
    (FOLDER / "predictions.json").write_text("{\n" + ",\n".join(rows) + "\n}\n", "utf-8")
    (FOLDER / "fields.json").write_text(json.dumps(describe(Project), indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
