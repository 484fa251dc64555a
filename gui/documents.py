"""Opens and saves the project, and stands between unsaved work and anything that would lose it."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from engine.errors import Cancelled, UserError
from engine.progress import Progress
from gui import preferences
from gui.autosave import Autosave, Copy, abandoned
from gui.dialogs import files
from gui.dialogs.question import ask, tell
from gui.dialogs.waiting import wait_for
from gui.session import Session

if TYPE_CHECKING:
    from engine.project.project import Project

_MOST_RECENT = 8


class Documents(QObject):
    """Each method returns once its work is done, or cancelled; files are read and written on another thread."""

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self.autosave = Autosave(session, self)

    def open(self, path: Path) -> bool:
        if not self.may_discard():
            return False
        path = path.absolute()
        if any(self._recover(copy) for copy in abandoned() if Path(copy.origin.path) == path):
            return True
        if not (opened := self._load(path)):
            return False
        project, self.autosave.stamp = opened
        self._remember(path)
        self._session.open(project, path)
        return True

    def save(self) -> bool:
        path = self._session.path
        if path is None:
            return self.save_as()
        if _stamp(path) not in ("", self.autosave.stamp):
            text = f'"{path.name}" has been changed by someone else since you opened or saved it.'
            answer = ask(self._window, text, "Save as…", "Overwrite", "Cancel")
            if answer != "Overwrite":
                return answer == "Save as…" and self.save_as()
        return self._write(path)

    def save_as(self) -> bool:
        if (project := self._session.project) is None:
            return False
        suggested = self._session.path or Path(project.table.source.file).stem or "Project"
        kinds = {".rockcast": "Rockcast project"}
        path = files.ask_where_to_save(self._window, suggested, kinds, "Save the project")
        return path is not None and self._write(path)

    def may_discard(self) -> bool:
        """Whether the project may be closed or replaced, once the user has had the chance to save it."""
        if self._session.training.busy:
            text = "A study is still training, and would be lost."
            if ask(self._window, text, "Go on anyway", "Cancel", default=1) == "Cancel":
                return False
        if not self._session.unsaved:
            return True
        answer = ask(
            self._window, "The project has changes that are not saved.", "Save", "Don't save", "Cancel"
        )
        return self.save() if answer == "Save" else answer == "Don't save"

    def close_project(self) -> None:
        if self.may_discard():
            self._session.open(None)

    def recent(self) -> list[Path]:
        """The newest first. They are not looked for: a lost network drive would hold the window up."""
        return [Path(name) for name in preferences.recall("recent")]

    def offer_recovery(self) -> None:
        any(self._recover(copy) for copy in abandoned())

    def close(self) -> None:
        self.autosave.discard()

    def _recover(self, copy: Copy) -> bool:
        origin, when = copy.origin, datetime.fromtimestamp(copy.path.stat().st_mtime)
        text = f"Rockcast did not close properly. It kept your work on {origin.name} from {when:%d %b %Y, %H:%M}."
        answer = ask(self._window, text, "Recover", "Delete it", "Not now")
        if answer == "Delete it":
            copy.remove()
        if answer != "Recover" or not (opened := self._load(copy.path)):
            return False
        self._session.open(opened[0], Path(origin.path) if origin.path else None, unsaved=True)
        # The copy becomes this window's own, so that a second crash loses nothing either.
        self.autosave.copy, self.autosave.stamp = copy, origin.stamp
        return True

    def _load(self, path: Path) -> tuple[Project, str] | None:
        def work(progress: Progress) -> tuple[Project, str]:
            from engine.project.file import load

            stamp = _stamp(path)
            return load(path, progress), stamp

        try:
            return wait_for(self._window, "Opening the project", work)
        except Cancelled:
            return None
        except UserError as error:
            preferences.keep("recent", *(other for other in self.recent() if other != path))
            tell(self._window, str(error))
            return None

    def _write(self, path: Path) -> bool:
        project = self._session.project
        assert project is not None

        def work(progress: Progress) -> str:
            from engine.project.file import save

            save(project, path, progress)
            return _stamp(path)

        try:
            self.autosave.stamp = wait_for(self._window, "Saving the project", work)
        except Cancelled:
            return False
        except UserError as error:
            answer = ask(self._window, f"{error}\n\nYour work is still open.", "Save as…", "Cancel")
            return answer == "Save as…" and self.save_as()
        self._remember(path)
        self._session.mark_saved(project, path)
        self._session.announced.emit(f"Saved {path.name}")
        return True

    def _remember(self, path: Path) -> None:
        preferences.keep("recent", *list(dict.fromkeys([path, *self.recent()]))[:_MOST_RECENT])
        files.remember(path)


def _stamp(path: Path) -> str:
    """Changes when the file does; empty where there is no file."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns}"
