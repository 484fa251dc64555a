"""How many rows are selected, and what can be done with them."""

import numpy as np
from PySide6.QtWidgets import QWidget

from engine import wording
from engine.data import edits
from gui.editor import Editor
from gui.session import Session
from gui.widgets.basics import button, label, row


class SelectionBar(QWidget):
    def __init__(self, session: Session, editor: Editor, hint: str) -> None:
        super().__init__()
        self._session, self._editor, self._hint = session, editor, hint
        self.count = label(look="muted", wrap=False)
        tip = "Leave the selected rows out of statistics, plots and training. This is recorded, and can be undone."
        self.exclude = button("Exclude", lambda: self._set(True), tip=tip)
        self.restore = button("Bring back", lambda: self._set(False), tip="Use the selected rows again.")
        self.clear = button("Clear", lambda: session.select(np.empty(0, np.int64)), "link", "Select nothing.")
        self.setLayout(row(self.count, self.clear, self.exclude, self.restore))
        session.selection_changed.connect(self._describe)
        session.changed.connect(self._describe)
        self._describe()

    def _describe(self) -> None:
        table, selection = self._session.table, self._session.selection
        excluded = table.excluded[selection] if table is not None and len(selection) else np.zeros(0, bool)
        self.count.setText(f"{wording.count(len(excluded), 'row')} selected" if len(excluded) else self._hint)
        self.clear.setVisible(len(excluded) > 0)
        self.exclude.setEnabled(not excluded.all())
        self.restore.setVisible(bool(excluded.any()))

    def _set(self, excluded: bool) -> None:
        positions = self._session.selection
        description = "exclude rows" if excluded else "bring back rows"
        self._editor.apply(description, lambda table: edits.set_excluded(table, positions, excluded))
