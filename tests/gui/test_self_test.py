import argparse
from dataclasses import replace

from pypdf import PdfReader

from engine.models import catalog
from engine.project.file import load
from gui import self_test
from gui.window import SCREENS


def only(monkeypatch, *entries):
    """tests/models fits the whole catalog, and each build runs the whole self-test."""
    monkeypatch.setattr(catalog, "ENTRIES", {entry.key: entry for entry in entries})


def test_it_does_the_whole_job_and_leaves_the_users_folders_alone(
    qapp, monkeypatch, capsys, tmp_path, user_folders
):
    entries = [catalog.entry(key) for key in ("cart", "linear", "formula")]
    only(monkeypatch, *entries)

    assert self_test.run(argparse.Namespace(keep=tmp_path / "kept")) == 0

    *steps, verdict = capsys.readouterr().out.splitlines()
    assert verdict.endswith("works.") and all(line.startswith("ok") for line in steps)
    assert [line.partition("Fitted ")[2] for line in steps if "Fitted" in line] == [e.name for e in entries]
    assert len(load(tmp_path / "kept/self-test.rockcast").study.result.models) == 3
    assert "simulated" in PdfReader(tmp_path / "kept/self-test.pdf").pages[0].extract_text().lower()
    assert len({path.read_bytes() for path in tmp_path.glob("kept/*.png")}) == len(SCREENS)
    assert not list(user_folders.rglob("*.rockcast"))


def test_a_model_that_cannot_be_fitted_fails_it(qapp, monkeypatch, capsys):
    only(monkeypatch, catalog.entry("linear"), catalog.entry("formula"))
    impossible = replace(self_test._CHOICES["formula"], settings={"formula": "a * ln(-Rn)"})
    monkeypatch.setitem(self_test._CHOICES, "formula", impossible)

    assert self_test.run(argparse.Namespace(keep=None)) == 1

    *_, fitted, failed = capsys.readouterr().out.splitlines()
    assert fitted.endswith("Fitted Linear regression") and failed.startswith("FAILED  Your formula: ")
