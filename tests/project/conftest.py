import pytest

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
