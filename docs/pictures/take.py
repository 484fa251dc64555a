"""Follows the tutorial in the real window, and saves its pictures beside this file.

uv run python -m docs.pictures.take
"""

import gc
import os
import tempfile
import time
from datetime import date
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from engine.models import catalog
from engine.workers import use_one_thread
from gui import theme
from gui.application import application
from gui.jobs import Runner
from gui.window import Window


def settle(window: Window) -> None:
    """Until no job has run for half a second."""
    quiet = time.monotonic()
    while time.monotonic() - quiet < 0.5:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.01)
        if any(runner.busy for runner in window.findChildren(Runner)):
            quiet = time.monotonic()


def take(window: Window, name: str) -> None:
    settle(window)
    picture = window.grab().toImage().convertToFormat(QImage.Format.Format_ARGB32)
    # Its 256 commonest colours make the file half the size, and leave flat areas as they are.
    colours, counts = np.unique(np.frombuffer(picture.constBits(), np.uint32), return_counts=True)
    small = picture.convertToFormat(
        QImage.Format.Format_Indexed8, colours[np.argsort(-counts)[:256]].tolist()
    )
    small.save(str(Path(__file__).with_name(f"{name}.png")))


def follow(window: Window) -> None:
    window.opening.example("penetration")
    settle(window)
    models = window.go("models")
    models.catalog.tick(("auto", *catalog.SETS["trees"]))
    take(window, "models")
    models.train()
    take(window, "results")
    window.go("explain")
    take(window, "explain")
    window.go("predict")
    take(window, "predict")
    tunnel = window.go("tunnel")
    tunnel.use_example()
    settle(window)
    tunnel.settings.start.setDate(date(2027, 3, 1))
    take(window, "tunnel")
    window.go("report")
    take(window, "report")


def main() -> None:
    use_one_thread()
    gc.disable()  # a widget collected on a job's thread would crash
    theme.apply(application(headless=True), theme.LIGHT)
    with tempfile.TemporaryDirectory() as folder:
        # Neither the user's own settings nor their autosaves are touched.
        os.environ["XDG_DATA_HOME"] = os.environ["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = folder
        window = Window()
        window.resize(1366, 768)
        window.show()
        try:
            follow(window)
        finally:
            window.documents.close()
            window.session.close()


if __name__ == "__main__":
    main()
