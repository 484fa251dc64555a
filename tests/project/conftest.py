import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from engine.project import file
from engine.project.project import Project
from tests.project.simulated import drive_log, train


@pytest.fixture(scope="session")
def project(pool):
    table = drive_log()
    return Project(table).with_new_study(train(table, ("linear", "cart", "knn"), pool))


@pytest.fixture
def result(project):
    return project.study.result


@pytest.fixture
def saved(project, tmp_path):
    path = tmp_path / "drive.rockcast"
    file.save(project, path)
    return path


class User:
    """Clicks the buttons of message boxes as they appear, and remembers what they said."""

    def __init__(self, window):
        self.waiting, self.read = [], []
        QTimer(window, interval=5, timeout=self._look).start()

    def answers(self, *buttons):
        self.waiting += buttons

    def _look(self):
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            self.read.append(box.text())
            wanted = self.waiting.pop(0) if self.waiting else box.escapeButton().text()
            next(button for button in box.buttons() if button.text() == wanted).click()


@pytest.fixture
def user(window):
    made = User(window)
    yield made
    assert not made.waiting
