import errno
import io
import json
import os
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.data.table import Column, Kind, Table
from engine.errors import Cancelled, UserError
from engine.models import catalog
from engine.project import file
from engine.project.project import Project
from engine.recipe import ModelChoice
from tests.project import make_version_1, ordeals
from tests.project.sameness import assert_same
from tests.project.simulated import refitted
from tests.project.stored_fields import describe

VERSION_1 = make_version_1.FOLDER / "project.rockcast"


def rewrite(path, change=lambda document: None, **arrays):
    """Alters a project as another program might, with every checksum right."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    document = json.loads(members["project.json"])
    change(document)
    members["project.json"] = json.dumps(document).encode()
    for number, content in enumerate(arrays.values(), 9000):
        if isinstance(content, np.ndarray):
            np.save(stream := io.BytesIO(), content)
            content = stream.getvalue()
        members[f"arrays/{number}.npy"] = content
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def model(document, index=0):
    return document["project"]["studies"][0]["result"]["models"][index]


def test_everything_comes_back(project, saved):
    assert_same(file.load(saved), project)


def test_every_model_predicts_the_same_after_reopening(project, result, tmp_path):
    small = map(make_version_1.small, catalog.ENTRIES)
    result = replace(result, models=tuple(refitted(result, c.key, **c.settings) for c in small))
    file.save(Project(project.table).with_new_study(result), tmp_path / "all.rockcast")
    opened = file.load(tmp_path / "all.rockcast").study.result
    x = result.samples.x * [1.1, 0.9, 1, 1, 1]
    assert len(opened.fitted) == len(catalog.ENTRIES)
    for before, after in zip(result.models, opened.models, strict=True):
        np.testing.assert_array_equal(after.predict(x), before.predict(x), before.key)


def test_the_version_1_file_opens_and_predicts_as_it_did():
    project = file.load(VERSION_1)
    expected = json.loads((make_version_1.FOLDER / "predictions.json").read_text("utf-8"))
    found = make_version_1.predictions(project)
    assert list(found) == list(expected)
    for name, numbers in expected.items():
        np.testing.assert_allclose(found[name], numbers, rtol=1e-8, err_msg=name)
    assert project.report.notes == "σc ≥ 40 MPa; 花岗岩"
    assert project.study.drive.scenario.stoppages[0].reason == "Belt"
    assert len(project.study.explanations.answers) == 7
    assert project.study.batch is project.studies[1].result.recipe.validation.other_table


def test_stored_fields_change_only_with_a_decision_on_the_format():
    frozen = json.loads((make_version_1.FOLDER / "fields.json").read_text("utf-8"))
    assert describe(Project) == frozen, "see 'Changing the format' in docs/file-format.md"


def test_opening_imports_no_library_that_fits_or_compiles():
    script = "import sys; from engine.project.file import load; load(sys.argv[1]); print(*sys.modules)"
    command = [sys.executable, "-c", script, VERSION_1]
    done = subprocess.run(command, capture_output=True, text=True, check=True, cwd=Path(__file__).parents[2])
    assert not {"sklearn", "xgboost", "lightgbm", "catboost", "cubist", "numba", "scipy"} & {
        *done.stdout.split()
    }


@given(
    values=st.lists(st.floats(), min_size=1, max_size=5),
    words=st.text(st.characters()),
    setting=st.one_of(st.none(), st.booleans(), st.integers(), st.floats(), st.sampled_from(["nan", "1"])),
)
def test_any_number_and_any_text_survive(project, tmp_path_factory, values, words, setting):
    result = project.study.result
    recipe = replace(result.recipe, models=(ModelChoice("linear", {words: setting}),))
    text = Column("b", np.zeros(len(values)), Kind.TEXT, levels=(words,))
    odd = Project(Table.of(Column("a", np.array(values), unit=words), text))
    odd = odd.with_new_study(replace(result, recipe=recipe, models=()))
    file.save(odd, path := tmp_path_factory.getbasetemp() / "odd.rockcast")
    opened = file.load(path)
    assert_same(opened, odd)
    assert type(opened.study.result.recipe.models[0].settings[words]) is type(setting)


def test_what_is_shared_is_stored_once(project, saved, tmp_path):
    twice = replace(project, studies=(replace(project.study, batch=project.table), project.study))
    file.save(twice, tmp_path / "twice.rockcast")
    with zipfile.ZipFile(saved) as one, zipfile.ZipFile(tmp_path / "twice.rockcast") as two:
        assert one.namelist() == two.namelist()
        assert len(json.loads(two.read("project.json"))["tables"]) == 1


def test_numpy_alone_can_read_the_arrays(project, saved):
    with np.load(saved, allow_pickle=False) as archive:
        column = json.loads(archive["project.json"])["tables"][0]["columns"][1]
        np.testing.assert_array_equal(
            archive[f"arrays/{column['values']['array']}"], project.table.columns[1].values
        )


def test_a_missing_field_takes_its_default(saved):
    rewrite(saved, lambda document: document["project"].pop("report"))
    assert file.load(saved).report.title == ""


def test_an_older_version_is_migrated(saved, monkeypatch):
    monkeypatch.setattr(file, "VERSION", 2)
    monkeypatch.setitem(
        file.MIGRATIONS, 1, lambda document: document["project"]["report"].update(title="New")
    )
    assert file.load(saved).report.title == "New"


def core(document):
    return model(document, 1)["predictor"]["core"]


NEW = {"array": 9000}
HUGE = b"\x93NUMPY\x01\x00\x40\x00" + b"{'descr':'<f8','fortran_order':False,'shape':(2000000000,)}".ljust(64)


@pytest.mark.parametrize(
    ("change", "array", "message"),
    [
        (lambda d: d.update(version=2), None, "newer Rockcast"),
        (lambda d: d.update(format="other"), None, "not a Rockcast project"),
        (lambda d: core(d).update(predictor="os.system"), None, "kind of model .* newer"),
        (lambda d: model(d).update(key="next-year"), None, "kind of model .* newer"),
        (lambda d: model(d).update(colour="red"), None, "field .* newer"),
        (lambda d: model(d).update(predictor=None), None, "damaged"),
        (lambda d: model(d).update(seconds="1"), None, "damaged"),
        (lambda d: model(d).update(predictor=core(d)), None, "damaged"),
        (lambda d: model(d).pop("key"), None, "damaged"),
        (lambda d: d["project"].update(current=3), None, "damaged"),
        (lambda d: d["project"].update(table={"table": -1}), None, "damaged"),
        (lambda d: core(d).update(left=core(d)["feature"]), None, "damaged"),
        (lambda d: core(d).update(roots=NEW), np.array([10**6], np.int32), "damaged"),
        (lambda d: core(d).update(roots=NEW), np.array([0.0]), "damaged"),
        (lambda d: core(d).update(roots=NEW), np.array([{}]), "damaged"),
        (lambda d: core(d).update(number=NEW), HUGE, "damaged"),
        (lambda d: d["tables"][0].update(excluded=NEW), np.zeros(3, bool), "damaged"),
        (lambda d: d["tables"][0]["columns"][4].update(levels=["gneiss"]), None, "damaged"),
        (lambda d: model(d)["predictions"].update(cv=NEW), np.zeros(2), "damaged"),
    ],
)
def test_content_that_does_not_fit_is_refused(saved, change, array, message):
    rewrite(saved, change, **({} if array is None else {"new": array}))
    with pytest.raises(UserError, match=message):
        file.load(saved)


def test_other_files_are_refused(saved, tmp_path):
    with pytest.raises(UserError, match="no project file"):
        file.load(tmp_path / "absent.rockcast")
    for content in (b"", b"UCS,PR\n1,2\n"):
        saved.write_bytes(content)
        with pytest.raises(UserError, match="not a Rockcast project"):
            file.load(saved)
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("project.json", "[" * 200_000)
    with pytest.raises(UserError, match="damaged"):
        file.load(saved)


def test_an_oversized_project_is_neither_opened_nor_written(project, saved, monkeypatch):
    before = saved.read_bytes()
    monkeypatch.setattr(file, "MOST_BYTES", 1000)
    with pytest.raises(UserError, match="unpacks to more"):
        file.load(saved)
    with pytest.raises(UserError, match="too large"):
        file.save(ordeals.edition(project, 1), saved)
    assert saved.read_bytes() == before


def test_damage_gives_a_clear_error_or_the_right_content(saved):
    outcomes = ordeals.damage(saved, 120)
    assert outcomes["refused"] > 60 and outcomes["unchanged"] > 0


def test_a_kill_during_a_save_leaves_a_whole_project(project, tmp_path):
    assert ordeals.kill_during_saves(project, tmp_path / "p.rockcast", 3)["whole"] == 3


@pytest.mark.parametrize(
    ("owner", "name", "code", "message"),
    [
        (os, "fsync", errno.ENOSPC, "disk is full"),
        (Path, "open", errno.EROFS, "read-only"),
        (Path, "replace", errno.EACCES, "another program has it open"),
    ],
)
def test_a_failed_save_leaves_the_old_file_and_no_litter(
    project, saved, monkeypatch, owner, name, code, message
):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    before = saved.read_bytes()
    with monkeypatch.context() as patch, pytest.raises(UserError, match=message):
        patch.setattr(owner, name, fail)
        file.save(ordeals.edition(project, 1), saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_a_cancelled_save_leaves_the_old_file(project, saved):
    def cancel(share, message):
        raise Cancelled

    with pytest.raises(Cancelled):
        file.save(ordeals.edition(project, 1), saved, cancel)
    assert_same(file.load(saved), project)


def test_a_draft_left_by_a_crash_is_cleared_later(project, saved):
    old, fresh = (saved.with_name(f".{saved.name}.{tag * 8}.draft") for tag in "ab")
    old.touch()
    fresh.touch()
    os.utime(old, (0, 0))
    file.save(project, saved)
    assert (old.exists(), fresh.exists()) == (False, True)


def test_deleting_a_study_keeps_the_one_on_show(project):
    three = replace(project, studies=tuple(replace(project.study, name=name) for name in "abc"), current=1)
    assert [three.without_study(index).study.name for index in range(3)] == ["b", "c", "b"]
    assert project.without_study(0).study is None
