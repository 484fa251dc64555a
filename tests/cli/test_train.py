"""The real program, started as a user starts it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pypdf import PdfReader

import main
from engine.models import catalog
from tests.simulated import rock_table

MAIN = str(Path(main.__file__))
QUEENS = "data/tbm-queens-yagiz/TBM_Performance.xlsx"


def rockcast(*arguments):
    no_display = {
        k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    command = [sys.executable, MAIN, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=no_display)


def here(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["rockcast", *map(str, arguments)])
    return main.main()


@pytest.fixture
def log(tmp_path):
    table, path = rock_table(60), tmp_path / "log.csv"
    header = ",".join(column.label for column in table.columns)
    np.savetxt(
        path, np.column_stack([c.values for c in table.columns]), "%.4f", ",", header=header, comments=""
    )
    return path


def test_queens_goes_from_workbook_to_json_and_pdf_without_a_display(shared, tmp_path):
    pdf = tmp_path / "queens.pdf"
    done = rockcast(
        "train",
        shared / QUEENS,
        "--target",
        "measured rop",
        "--models",
        "trees",
        "--explain",
        "--json",
        "--pdf",
        pdf,
    )
    assert done.returncode == 0, done.stderr
    output = json.loads(done.stdout, parse_constant=pytest.fail)
    models = {model["key"]: model for model in output["models"]}
    assert tuple(models) == catalog.SETS["trees"]
    assert output["validation"]["scheme"] == "blocked"
    assert output["recommended"] == min(models, key=lambda key: models[key]["cv"]["rmse"])
    best = models[output["recommended"]]
    assert best["error"] is None and best["rank_score"] >= 10
    assert all({"r2", "rmse", "mae", "vaf", "a20"} <= best[part].keys() for part in ("train", "test", "cv"))
    assert [entry["input"] for entry in best["importance"]] == output["inputs"]
    assert sorted(len(curve["inputs"]) for curve in best["partial_dependence"]) == [1] * len(
        output["inputs"]
    ) + [2]
    assert f"{best['cv']['rmse']:.3f}" in " ".join(page.extract_text() for page in PdfReader(pdf).pages)


def test_options_reach_the_recipe(log, monkeypatch, capsys):
    options = (
        "--models linear,knn lightgbm --set lightgbm.num_leaves=4 --grid lightgbm.n_estimators=1,40 --folds 3"
    )
    more = "--inputs ucs RQD --validation blocked --falls-with ucs --walk-forward --json"
    assert here(monkeypatch, "train", log, "--target", "pr (M/H)", *options.split(), *more.split()) == 0
    output = json.loads(capsys.readouterr().out)
    assert (output["inputs"], output["validation"]["scheme"], output["validation"]["folds"]) == (
        ["UCS", "RQD"],
        "blocked",
        3,
    )
    lightgbm = output["models"][2]
    assert lightgbm["settings"]["num_leaves"] == 4 and "walk_forward" in lightgbm


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0", "--target y", "not a table"),
        (b"", "--target y", "empty"),
        (b"x,y\n1,a\n2,b\n3,a\n4,b\n5,a\n7,b\n", "--target y", "number"),
        (b"x,y\n1,2\n5,2\n3,2\n4,2\n9,2\n7,2\n", "--target y", "constant"),
        (b"x,y\n1,2\n5,3\n3,9\n", "--target y --inputs x", "too few for 5 folds"),
        (None, "--target ROP", 'no single column "ROP"'),
        (None, "--target PR --models forest", 'no model "forest"'),
        (None, "--target PR --seed -1", "seed"),
        (None, "--target PR --pdf nowhere/a.pdf", "no such folder"),
        (None, "--target PR --out LOG", "different files"),
        (None, "--target PR --validate-on more.csv --out more.csv", "different files"),
        (None, "", "--target"),
    ],
)
def test_a_mistake_exits_2_with_one_line_and_loses_nothing(log, monkeypatch, capsys, content, options, cause):
    if content is not None:
        log.write_bytes(content)
    before = log.read_bytes()
    assert here(monkeypatch, "train", log, *(log if word == "LOG" else word for word in options.split())) == 2
    printed = capsys.readouterr()
    assert not printed.out and printed.err.count("\n") == 1 and cause in printed.err
    assert log.read_bytes() == before


def test_a_validation_file_is_read_as_the_first_one_is(tmp_path, monkeypatch, capsys):
    (tmp_path / "log.csv").write_text(
        "x;y\n" + "".join(f"{x};{2 * x},000\n" for x in (1, 5, 2, 9, 4, 7, 12, 3))
    )
    (tmp_path / "more.csv").write_text("x;y\n<8;8,000\n6;12,000\n10;20,000\n")
    monkeypatch.chdir(tmp_path)
    options = "--target y --models linear --decimal-mark comma --censored half --validate-on more.csv --json"
    assert here(monkeypatch, "train", "log.csv", *options.split()) == 0
    assert json.loads(capsys.readouterr().out)["models"][0]["validation"]["rmse"] == pytest.approx(
        0, abs=1e-6
    )


def test_models_lists_the_catalog(monkeypatch, capsys):
    assert here(monkeypatch, "models") == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()[1:]] == [
        *catalog.ENTRIES,
        "trees",
        "all",
    ]


def test_the_window_says_so_when_there_is_no_display():
    if sys.platform != "linux":
        pytest.skip("other systems always have a display")
    done = rockcast()
    assert done.returncode == 2 and "no display" in done.stderr
