"""Opens the window."""

import gc
import importlib
import os
import sys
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
    from gui import faults
    from gui.jobs import Runner
    from gui.window import Window

    window = Window()
    faults.install(window)
    window.show()
    # The window's thread calls into Python thousands of times a frame, and may wait this long each time.
    sys.setswitchinterval(0.0002)
    collect_garbage_on_this_thread(window)
    QTimer.singleShot(50, window, lambda: Runner(window).start(_import_screens, lambda _: gc.freeze()))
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


def _import_screens(progress: Progress) -> None:
    """While the user reads the start page."""
    from gui.window import SCREENS

    for name in ("gui.wizard.wizard", "engine.study", *(f"gui.pages.{screen}" for screen in SCREENS)):
        progress(0, "")
        importlib.import_module(name)
