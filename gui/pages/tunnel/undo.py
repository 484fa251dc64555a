"""Changes to a study's drive, as steps that Ctrl+Z takes back."""

from dataclasses import replace
from typing import cast

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence, QUndoCommand
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit

from engine.result import Result
from engine.tunnel.drive import Drive
from gui.session import Session


class DriveEdit(QUndoCommand):
    def __init__(self, session: Session, result: Result, drive: Drive | None, description: str) -> None:
        super().__init__(description)
        self._session, self._result, self._other = session, result, drive
        self._fresh = True

    def redo(self) -> None:
        session, study = self._session, self._session.study_of(self._result)
        if study is None or session.project is None:
            self.setObsolete(True)
            return
        drive, self._other = self._other, study.drive
        if drive and study.drive:
            # Refits may have ended since.
            drive = replace(drive, errors=drive.errors | study.drive.errors)
        index = session.project.studies.index(study)
        session.update_study(self._result, drive=drive)
        if not self._fresh:
            # Nothing is taken back out of sight.
            session.show_study(index)
            session.page_requested.emit("tunnel")
        self._fresh = False

    def undo(self) -> None:
        self.redo()


def leave_undo_to_window(field: QLineEdit | QAbstractSpinBox) -> None:
    """A field with the focus would keep Ctrl+Z to itself even when nothing is being typed in it."""
    text = field if isinstance(field, QLineEdit) else field.findChild(QLineEdit)
    assert text is not None
    field.editingFinished.connect(lambda: text.setModified(False))
    field.installEventFilter(_UndoKeys(text))


class _UndoKeys(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        keys = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
        return any(map(event.matches, keys)) and not cast(QLineEdit, self.parent()).isModified()
