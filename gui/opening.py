"""The ways into a project: a data file, pasted text, an example, or a saved project."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from engine import examples
from gui.dialogs import files
from gui.documents import Documents
from gui.jobs import Runner
from gui.session import Session

_FILES = f"Data and projects ({files.DATA_ENDINGS} *.rockcast);;All files (*)"


class Opening(QObject):
    def __init__(self, session: Session, documents: Documents, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._documents, self._window = session, documents, window
        self.runner = Runner(self)

    def browse(self) -> None:
        self._session.warm()
        if chosen := files.ask_what_to_open(self._window, "Open", _FILES):
            self.open(chosen)

    def open(self, path: Path) -> None:
        if path.suffix.lower() == ".rockcast":
            self.runner.cancel()  # an example that is still loading must not replace this
            self._documents.open(path)
        else:
            files.remember(path)
            self._import(path=path)

    def paste(self) -> None:
        if text := QGuiApplication.clipboard().text():
            self._import(text=text)
        else:
            self.runner.failed.emit(
                "The clipboard holds no table. Copy the cells, with their headers, first."
            )

    def example(self, key: str) -> None:
        if self._documents.may_discard():
            self.runner.start(lambda progress: examples.load(key), self._session.open)

    def _import(self, path: Path | None = None, text: str | None = None) -> None:
        from engine.project.project import Project
        from gui.wizard.wizard import ImportWizard

        self.runner.cancel()
        if not self._documents.may_discard():
            return
        self._session.warm()
        wizard = ImportWizard(self._session, self._window, path=path, text=text)
        wizard.ask(lambda table: self._session.open(Project(table)))
