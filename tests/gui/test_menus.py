"""The menus, and what is remembered between runs."""

import subprocess
import sys

import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QMenu

from engine import study
from engine.project import file
from engine.project.project import Project
from gui import preferences, theme
from gui.window import SCREENS, Window
from tests.gui.test_training import ENDLESS
from tests.simulated import recipe_for, rock_table


def action(window, text):
    return next(a for a in window.findChildren(QAction) if a.text().replace("&", "") == text)


@pytest.mark.parametrize("screen", SCREENS)
def test_a_project_closes_from_any_screen_and_reopens_from_the_recent_list(
    qtbot, window, pool, tmp_path, screen
):
    table, path = rock_table(40), tmp_path / "R&D.rockcast"
    file.save(Project(table).with_new_study(study.run(table, recipe_for(table, "linear"), pool=pool)), path)
    window.opening.open(path)
    window.go(screen)
    window.documents.may_discard = lambda: True
    action(window, "Close the project").trigger()
    qtbot.wait(150)
    assert window.session.project is None and window.page is window.pages["start"]
    menus = {menu.title(): menu for menu in window.findChildren(QMenu)}
    menus["&File"].aboutToShow.emit()
    (recent,) = menus["Open &recent"].actions()
    assert recent.text() == "R&&D"
    recent.trigger()
    assert window.session.path == path


def test_a_file_dialog_starts_beside_the_last_file(window, tmp_path, monkeypatch):
    path, asked = tmp_path / "site.rockcast", []
    file.save(Project(rock_table(40)), path)
    window.opening.open(path)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *given: (asked.append(given[2]), ""))
    window.opening.browse()
    assert asked == [str(tmp_path)]


def test_dark_is_remembered(qapp, window, pool):
    action(window, "Dark").trigger()
    theme.apply(qapp, theme.LIGHT)
    later = Window(pool)
    try:
        assert theme.current() == theme.DARK and action(later, "Dark").isChecked()
    finally:
        action(later, "As the system is").trigger()
        later.deleteLater()


@pytest.mark.parametrize("stored", ["", "{", "7", '{"a": 1}', "[1, null]"])
def test_damaged_preferences_are_as_none(stored):
    preferences.keep("recent")
    (preferences.user_folder() / "recent.json").write_text(stored)
    assert preferences.recall("recent") == []


def test_train_asks_before_it_drops_a_run(qtbot, window, monkeypatch):
    table = rock_table(40)
    window.session.open(Project(table))
    window.session.train(recipe_for(table, ENDLESS))
    monkeypatch.setattr("gui.dialogs.training.ask", lambda *_: "Cancel")
    window.go("models").train()
    qtbot.wait(300)
    assert list(window.session.shares) == ["catboost"] and window.session.training.busy


def test_adding_a_log_asks_before_it_drops_a_run(window, pool, monkeypatch):
    table = rock_table(40)
    window.session.open(
        Project(table).with_new_study(study.run(table, recipe_for(table, "linear"), pool=pool))
    )
    window.session.train(recipe_for(table, ENDLESS))
    monkeypatch.setattr("gui.dialogs.training.ask", lambda *_: "Cancel")
    monkeypatch.setattr("gui.dialogs.retrain.append_log", lambda *_: rock_table(50))
    action(window, "Add this week's log and retrain…").trigger()
    assert window.session.table is table and list(window.session.shares) == ["catboost"]


def test_no_qt_class_is_defined_off_the_windows_thread():
    """PySide can crash on a mouse event while another thread defines one."""
    script = """
import os, sys, threading
from PySide6.QtCore import QTimer
from gui.application import application, open_window

class Spy:
    def find_spec(self, name, *_):
        if name.startswith(("gui.", "pyqtgraph", "PySide6")):
            print(name, threading.current_thread() is threading.main_thread(), flush=True)

sys.meta_path.insert(0, Spy())
app = application(headless=True)
window, timer = open_window(app), QTimer(interval=20)
sys.excepthook = lambda *_: os._exit(1)
timer.timeout.connect(lambda: "report" in window.pages and os._exit(0))
timer.start()
app.exec()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    on_main = dict(line.split() for line in done.stdout.splitlines())
    assert done.returncode == 0
    assert {"pyqtgraph", "gui.pages.report"} <= on_main.keys()
    assert set(on_main.values()) == {"True"}
