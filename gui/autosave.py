"""Keeps a copy of unsaved work where the next start will find it after a crash."""

from __future__ import annotations

import json
import secrets
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer

from engine.atomic import replacing
from engine.errors import Cancelled
from engine.progress import Progress
from gui.jobs import Runner
from gui.preferences import user_folder
from gui.session import Session

if TYPE_CHECKING:
    from engine.project.project import Project

SECONDS = 3.0  # from a change to its copy
_MOST_BUSY = 0.1  # a large project is copied less often: for at most this share of the time


@dataclass(frozen=True)
class Origin:
    """What a copy is a copy of."""

    name: str = "a project"
    path: str = ""  # of its project file, if it has one
    stamp: str = ""  # of that file, when it was last opened or saved


class Copy:
    """One autosaved project. It is locked while its window runs, so an unlocked one was left by a crash."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = QLockFile(str(path.with_suffix(".lock")))
        self.lock.setStaleLockTime(0)  # stale only once its process has gone, however old it is

    @property
    def origin(self) -> Origin:
        try:
            stored = json.loads(self.path.with_suffix(".json").read_bytes())
            return Origin(**{name: str(value) for name, value in stored.items()})
        except (OSError, ValueError, TypeError, AttributeError):
            return Origin()

    def write(self, project: Project, origin: Origin, progress: Progress) -> None:
        from engine.project.file import save

        with replacing(self.path.with_suffix(".json")) as stream:
            stream.write(json.dumps(asdict(origin)).encode())
        save(project, self.path, progress)

    def remove(self) -> None:
        for path in (
            self.path,
            self.path.with_suffix(".json"),
            *self.path.parent.glob(f".{self.path.stem}.*"),
        ):
            with suppress(OSError):
                path.unlink()


def abandoned() -> list[Copy]:
    """The copies that no running window owns, newest first. They stay locked while they are held."""
    copies = (Copy(path) for path in (user_folder() / "autosave").glob("*.rockcast"))
    found = [copy for copy in copies if copy.lock.tryLock(0) and copy.path.exists()]
    return sorted(found, key=lambda copy: -copy.path.stat().st_mtime)


class Autosave(QObject):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.stamp = ""  # of the project's own file, for the changed-on-disk guard
        self.copy: Copy | None = None
        self.runner = Runner(self)
        self._session, self._pause = session, 0.0
        self._written: Project | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.write)
        self.runner.failed.connect(lambda why: session.announced.emit(f"Autosave failed: {why}"))
        session.opened.connect(self.discard)
        session.saved_changed.connect(self._follow)

    def write(self) -> None:
        """Now, in the background."""
        project, path = self._session.project, self._session.path
        if project is None or not self._session.unsaved or project is self._written:
            return
        if self.runner.busy:
            self._follow()
            return
        if self.copy is None:
            self.copy = Copy(user_folder() / "autosave" / f"{secrets.token_hex(8)}.rockcast")
            with suppress(OSError):  # the write will fail too, and say why
                self.copy.path.parent.mkdir(parents=True, exist_ok=True)
            self.copy.lock.tryLock(0)
        name = path.name if path else project.table.source.file or Origin.name
        copy, origin, begun = self.copy, Origin(name, str(path or ""), self.stamp), time.monotonic()

        def work(progress: Progress) -> None:
            with suppress(Cancelled):
                copy.write(project, origin, progress)
            if copy is not self.copy:  # discarded meanwhile
                copy.remove()

        def done(_: None) -> None:
            self._written, self._pause = project, (time.monotonic() - begun) / _MOST_BUSY

        self.runner.start(work, done)

    def discard(self) -> None:
        copy, self.copy, self._written = self.copy, None, None
        self._timer.stop()
        self.runner.cancel()
        if copy:
            copy.remove()
            copy.lock.unlock()

    def _follow(self) -> None:
        if not self._session.unsaved:
            self.discard()
        elif not self._timer.isActive():
            self._timer.start(round(1000 * max(SECONDS, self._pause)))
