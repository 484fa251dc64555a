"""Makes changes to the table in the background, one after another, each as a step that can be undone."""

from collections import deque
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject

from engine.data.table import Table
from gui.jobs import Runner
from gui.session import Session


class Editor(QObject):
    """A Runner alone would drop a correction when the next one is typed before it is done."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._waiting: deque[tuple[str, Callable[[Table], Table]]] = deque()
        self._refusal = ""
        self.runner = Runner(self)
        self.runner.busy_changed.connect(self._start_next)
        self.runner.failed.connect(self._note_failure)
        session.opened.connect(self._abandon)

    def apply(self, description: str, change: Callable[[Table], Table]) -> None:
        self._waiting.append((description, change))
        self._start_next()

    def _start_next(self) -> None:
        table = self._session.table
        if self._waiting and not self.runner.busy and table is not None:
            description, change = self._waiting.popleft()
            self.runner.start(lambda progress: change(table), partial(self._keep, description, table))

    def _keep(self, description: str, before: Table, after: Table) -> None:
        if self._session.table is not before:
            self.runner.failed.emit(f"The table changed before Rockcast could {description}; do it again.")
        elif after is not before:
            self._session.edit_table(after, description)
            self._session.announced.emit(self._refusal + after.history[-1])
            self._refusal = ""

    def _note_failure(self, message: str) -> None:
        """The next change clears the job bar, so the status bar keeps the message."""
        if self._waiting:
            self._refusal = f"{message} "

    def _abandon(self) -> None:
        self._waiting.clear()
        self.runner.cancel()
