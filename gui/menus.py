"""The menu bar, which also holds the keyboard shortcuts."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox

from engine import VERSION
from gui import preferences, theme
from gui.widgets.basics import tooltip

if TYPE_CHECKING:
    from gui.window import Window


_LOOKS = {"Light": theme.LIGHT, "Dark": theme.DARK, "As the system is": None}


class _Looks(QActionGroup):
    """Light or dark, as last chosen."""

    def __init__(self, parent: QMenu) -> None:
        super().__init__(parent)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        self._application = application
        self._chosen = next(
            (name for name in preferences.recall("look") if name in _LOOKS), "As the system is"
        )
        for name in _LOOKS:
            action = QAction(f"&{name}", self, checkable=True, checked=name == self._chosen)
            action.triggered.connect(lambda _=False, name=name: self._choose(name))
        application.styleHints().colorSchemeChanged.connect(self._apply)
        if _LOOKS[self._chosen]:
            self._apply()

    def _choose(self, name: str) -> None:
        self._chosen = name
        preferences.keep("look", name)
        self._apply()

    def _apply(self) -> None:
        theme.apply(self._application, _LOOKS[self._chosen])


def install(window: Window) -> None:
    session, bar = window.session, window.menuBar()
    needing_project: list[QAction] = []
    needing_study: list[QAction] = []

    def add(menu: QMenu, text: str, act: Callable[[], object], keys: str = "") -> QAction:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: act())
        return action

    file = bar.addMenu("&File")
    add(file, "&Open…", window.opening.browse, "Ctrl+O")
    add(file, "&Paste a table as a new project", window.opening.paste, "Ctrl+Shift+V")
    recent = file.addMenu("Open &recent")
    recent.setToolTipsVisible(True)

    def list_recent() -> None:
        recent.clear()
        for path in window.documents.recent():
            action = add(recent, path.stem.replace("&", "&&"), partial(window.opening.open, path))
            action.setToolTip(tooltip(str(path)))
        recent.setEnabled(not recent.isEmpty())

    file.aboutToShow.connect(list_recent)
    file.addSeparator()
    needing_project.append(add(file, "&Save", window.documents.save, "Ctrl+S"))
    needing_project.append(add(file, "Save &as…", window.documents.save_as, "Ctrl+Shift+S"))
    file.addSeparator()
    needing_project.append(add(file, "&Close the project", window.documents.close_project, "Ctrl+W"))
    add(file, "&Quit", window.close, "Ctrl+Q")

    edit = bar.addMenu("&Edit")
    undo, redo = session.undo.createUndoAction(window), session.undo.createRedoAction(window)
    undo.setShortcuts(QKeySequence.StandardKey.Undo)
    redo.setShortcuts(QKeySequence.StandardKey.Redo)
    edit.addActions([undo, redo])

    study = bar.addMenu("&Study")
    needing_project.append(add(study, "N&ew study", partial(window.go, "models"), "Ctrl+N"))
    needing_study.append(add(study, "&Name, compare and delete studies…", partial(_show_studies, window)))
    needing_study.append(add(study, "&Add this week's log and retrain…", partial(_retrain, window)))

    view = bar.addMenu("&View")
    for index in range(window.rail.count()):
        name = window.rail.item(index).text().strip()
        action = add(view, name, partial(window.go, name.lower()), f"Ctrl+{index}")
        needing_project += [action] if index else []
    view.addSeparator()
    view.addActions(_Looks(view).actions())

    help_menu = bar.addMenu("&Help")
    add(help_menu, "&Manual", partial(_show_manual, window), "F1")
    about = f"Rockcast {VERSION}\n\nIt works offline, and never changes your data files."
    add(help_menu, "&About Rockcast", lambda: QMessageBox.about(window, "About Rockcast", about))

    def enable() -> None:
        for action in needing_project:
            action.setEnabled(session.project is not None)
        for action in needing_study:
            action.setEnabled(session.study is not None)

    session.changed.connect(enable)
    enable()


# Each of these imports its dialog on first use, which keeps the start quick.


def _show_studies(window: Window) -> None:
    from gui.dialogs.studies import StudiesDialog

    StudiesDialog(window.session, window).open()


def _retrain(window: Window) -> None:
    from gui.dialogs.retrain import add_log_and_retrain

    add_log_and_retrain(window.session, window)


def _show_manual(window: Window) -> None:
    from gui.dialogs.manual import Manual

    manual = window.findChild(Manual) or Manual(window)
    manual.show()
    manual.raise_()
