import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

from engine.workers import Pool, use_one_thread

use_one_thread()
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    path = Path(__file__).parents[2] / "shared"
    if not (path / "data").is_dir():
        pytest.skip("the real tables are read from ../shared, which is absent")
    return path


@pytest.fixture(scope="session")
def pool():
    with Pool(2) as workers:
        yield workers


@pytest.fixture(autouse=True)
def user_folders(tmp_path_factory, monkeypatch):
    """No test sees or changes the real user's settings, recent files or autosaves."""
    home = tmp_path_factory.mktemp("user")
    for name in ("CONFIG", "DATA", "STATE", "CACHE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(home / name.lower()))
    for name in ("LOCAL_APPDATA", "APPDATA"):
        monkeypatch.setenv(f"WIN_PD_OVERRIDE_{name}", str(home / name.lower()))
    return home


@pytest.fixture
def session(qapp, pool):
    from gui.application import application
    from gui.session import Session

    application()
    made = Session(pool=pool)
    yield made
    made.close()


@pytest.fixture
def window(qtbot, pool):
    """The real window. It must leave no thread running and no other window open."""
    from PySide6.QtCore import QEvent

    from gui import jobs
    from gui.application import application
    from gui.window import Window

    app = application()
    before = set(app.topLevelWidgets())
    made = Window(pool)
    made.resize(1366, 768)
    made.show()
    # As in the program, garbage is collected on the window's thread alone.
    gc.disable()
    yield made
    made.documents.may_discard = lambda: True
    assert made.close()
    assert not jobs._threads
    made.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()
    gc.collect(1)
    assert not [w for w in set(app.topLevelWidgets()) - before if w.isVisible()]
