"""Saving, opening and recovery, through the real window and its real message boxes."""

import errno
import os
import shutil
import subprocess
import sys
import threading
import time
from dataclasses import replace

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QProgressDialog, QPushButton

from engine.errors import Cancelled
from engine.project import file
from gui import autosave, faults
from gui.dialogs.waiting import wait_for


@pytest.fixture
def documents(window, saved):
    assert window.documents.open(saved)
    return window.documents


def annotate(session, notes):
    session.update(replace(session.project, report=replace(session.project.report, notes=notes)))


def choose_file(monkeypatch, path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))


def autosaved(qtbot, window):
    own = window.documents.autosave
    qtbot.waitUntil(lambda: bool(own.copy and own.copy.path.exists() and not own.runner.busy))
    return own.copy


def crash(qtbot, window):
    """Leaves the autosaved files as a killed program does: there, and no longer locked."""
    copy = autosaved(qtbot, window)
    for ending in (".rockcast", ".json"):
        shutil.copy(copy.path.with_suffix(ending), copy.path.with_name(f"crashed{ending}"))
    window.session.open(None)


@pytest.fixture(autouse=True)
def quick_autosave(monkeypatch):
    monkeypatch.setattr(autosave, "SECONDS", 0.01)


def test_a_new_project_is_named_saved_and_remembered(window, project, tmp_path, monkeypatch):
    window.session.open(project, unsaved=True)
    choose_file(monkeypatch, tmp_path / "Lot 3.1")
    assert window.documents.save()
    assert not window.session.unsaved
    assert window.documents.recent() == [tmp_path / "Lot 3.1.rockcast"]
    assert file.load(window.session.path).study.name == project.study.name


@pytest.mark.parametrize(
    ("answer", "may", "notes"), [("Save", True, "new"), ("Don't save", True, ""), ("Cancel", False, "")]
)
def test_unsaved_work_is_asked_about(window, documents, saved, user, answer, may, notes):
    assert documents.may_discard()
    annotate(window.session, "new")
    user.answers(answer)
    assert documents.may_discard() is may
    assert file.load(saved).report.notes == notes


def test_a_file_changed_by_someone_else_is_not_overwritten_unasked(window, documents, project, saved, user):
    annotate(window.session, "mine")
    assert documents.save() and documents.save()
    file.save(replace(project, report=replace(project.report, notes="a colleague's")), saved)
    user.answers("Cancel")
    assert not documents.save()
    assert "changed by someone else" in user.read[0]
    assert file.load(saved).report.notes == "a colleague's"
    user.answers("Overwrite")
    assert documents.save()
    assert file.load(saved).report.notes == "mine"


def test_a_full_disk_keeps_the_window_open_with_the_work(window, documents, saved, user, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "")

    annotate(window.session, "mine")
    monkeypatch.setattr(os, "fsync", full)
    user.answers("Save", "Cancel")
    assert not window.close()
    assert "disk is full" in user.read[1]
    assert window.session.unsaved and file.load(saved).report.notes == ""


def test_a_damaged_file_leaves_the_open_project(window, documents, saved, user):
    before = window.session.project
    saved.write_bytes(saved.read_bytes()[:-40])
    user.answers("OK")
    assert not documents.open(saved)
    assert "damaged" in user.read[0] and window.session.project is before


def test_work_is_recovered_after_a_crash(qtbot, window, documents, saved, user):
    annotate(window.session, "an hour's work")
    crash(qtbot, window)
    user.answers("Not now", "Recover")
    documents.offer_recovery()
    assert window.session.project is None
    assert documents.open(saved)
    assert saved.name in user.read[1]
    assert window.session.project.report.notes == "an hour's work" and window.session.unsaved
    assert documents.save()
    assert file.load(saved).report.notes == "an hour's work"
    assert not list(autosave.user_folder().glob("autosave/*.rockcast"))


def test_a_running_windows_copy_is_left_alone_and_goes_when_it_closes(qtbot, window, documents):
    annotate(window.session, "in progress")
    copy = autosaved(qtbot, window)
    assert file.load(copy.path).report.notes == "in progress"
    assert autosave.abandoned() == []
    documents.close()
    assert not list(copy.path.parent.iterdir())


def test_the_lock_of_a_program_that_died_does_not_hide_its_copy(saved):
    copy = autosave.user_folder() / "autosave" / "died.rockcast"
    copy.parent.mkdir(parents=True)
    shutil.copy(saved, copy)
    script = (
        "import os, sys; from PySide6.QtCore import QLockFile as L; k = L(sys.argv[1]); k.lock(); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", script, copy.with_suffix(".lock")], check=True)
    assert copy.with_suffix(".lock").exists()
    assert [found.path for found in autosave.abandoned()] == [copy]


def test_a_long_job_shows_progress_and_can_be_cancelled(window):
    def endless(progress):
        while True:
            progress(0.5, "")
            time.sleep(0.005)

    def cancel():
        if isinstance(dialog := QApplication.activeModalWidget(), QProgressDialog):
            dialog.findChild(QPushButton).click()

    timer = QTimer(window, interval=20, timeout=cancel)
    timer.start()
    with pytest.raises(Cancelled):
        wait_for(window, "Saving", endless)
    assert wait_for(window, "Saving", lambda _: threading.current_thread()) is not threading.main_thread()


def test_an_unexpected_error_is_logged_and_the_work_kept(qtbot, window, documents, monkeypatch):
    monkeypatch.setattr(autosave, "SECONDS", 60)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    caught = faults.install(window)
    annotate(window.session, "kept")
    QTimer.singleShot(0, window, lambda: 1 / 0)
    qtbot.waitUntil(caught.box.isVisible)
    assert "Traceback" not in caught.box.text() and str(faults.log_file()) in caught.box.text()
    assert "ZeroDivisionError" in faults.log_file().read_text("utf-8")
    assert file.load(autosaved(qtbot, window).path).report.notes == "kept"
    caught.box.accept()
