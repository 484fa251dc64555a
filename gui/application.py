"""Opens the window."""

import gc
import importlib
import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QLocale, QTimer
from PySide6.QtWidgets import QApplication

from engine.errors import UserError
from engine.progress import Progress
from gui import theme

if TYPE_CHECKING:
    from gui.window import Window


def application(headless: bool = False) -> QApplication:
    """The one QApplication, styled. `headless` needs no display."""
    existing = QApplication.instance()
    app = existing if isinstance(existing, QApplication) else None
    app = app or QApplication(["rockcast", *(["-platform", "offscreen"] if headless else [])])
    if not app.styleSheet():
        app.setApplicationName("Rockcast")
        # Numbers are shown with a decimal point everywhere, so they are typed with one too.
        QLocale.setDefault(QLocale(QLocale.Language.English, QLocale.Country.UnitedKingdom))
        theme.apply(app)
    return app


def launch(file: Path | None) -> int:
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        raise UserError(
            "There is no display for the window; rockcast --help lists the commands that need none."
        )
    app = application()
    window = open_window(app)
    QTimer.singleShot(
        0, window, partial(window.opening.open, file) if file else window.documents.offer_recovery
    )
    code = app.exec()
    # Plots left to Python's own exit would be destroyed after Qt is.
    window.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return code


def open_window(app: QApplication) -> "Window":
    # This makes PySide create all its types now. It otherwise does so on first use, on whichever thread.
    importlib.import_module("pyqtgraph")
    from gui import faults
    from gui.jobs import Runner
    from gui.window import SCREENS, Window

    window = Window()
    faults.install(window)
    window.show()
    # The window's thread calls into Python thousands of times a frame, and may wait this long each time.
    sys.setswitchinterval(0.0002)
    collect_garbage_on_this_thread(window)
    # While the user reads the start page.
    modules = ["gui.wizard.wizard", *(f"gui.pages.{screen}" for screen in SCREENS)]
    imports = [partial(importlib.import_module, name) for name in modules]
    builds = [partial(window.build, screen) for screen in SCREENS]
    chores: list[Callable[[], object]] = [*imports, *builds, gc.freeze, window.session.warm]
    Runner(window).start(_import_engine, lambda _: _in_turn(window, chores))
    return window


def collect_garbage_on_this_thread(owner: "Window") -> None:
    """Python's collector would otherwise run on any thread, and a widget destroyed off this one crashes."""

    def collect() -> None:
        counts, limits = gc.get_count(), gc.get_threshold()
        if counts[0] > limits[0]:
            gc.collect(0 if counts[1] < limits[1] else 1 if counts[2] < limits[2] else 2)

    gc.disable()
    timer = QTimer(owner, interval=500)
    timer.timeout.connect(collect)
    timer.start()


def _import_engine(progress: Progress) -> None:
    for name in ("study", "data.importing", "project.file", "explain.overview", "tunnel.forecast"):
        progress(0, "")
        importlib.import_module(f"engine.{name}")


def _in_turn(window: "Window", chores: Sequence[Callable[[], object]]) -> None:
    """On the window's thread: PySide can crash on an event while another thread defines a Qt class."""
    if chores:
        chores[0]()
        QTimer.singleShot(15, window, partial(_in_turn, window, chores[1:]))
