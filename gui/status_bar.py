"""What holds on every screen: the table, the study on show, the selection, and any training."""

import numpy as np
from PySide6.QtWidgets import QStatusBar

from engine import wording
from gui.session import Session
from gui.widgets.basics import Choice, button, label
from gui.widgets.job_bar import JobLine


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._screen = session, ""
        self.training, self.source = JobLine(session.training, "link"), label(look="muted", wrap=False)
        self.training.bar.setFixedWidth(120)
        tip = "They are marked in pink in every plot."
        self.selection = button("", lambda: session.select(np.empty(0, np.int64)), "link", tip)
        self.studies = Choice(tip="The study on show.")
        self.studies.setMinimumContentsLength(22)
        self.studies.activated.connect(session.show_study)
        for widget in (self.training, self.selection, self.source, self.studies):
            self.addPermanentWidget(widget)
        self.setContentsMargins(8, 0, 14, 0)
        self.setSizeGripEnabled(False)
        self.setFixedHeight(34)  # or the screen above would jump as parts come and go
        session.announced.connect(lambda text: self.showMessage(text, 8000))
        session.training.cancelled.connect(lambda: self.showMessage("Training was cancelled.", 8000))
        session.training.failed.connect(lambda: self.showMessage("Training failed; Results says why."))
        for signal in (session.saved_changed, session.selection_changed, session.training.busy_changed):
            signal.connect(self._describe)
        self._describe()

    def follow(self, screen: str) -> None:
        """It leaves out what that screen shows itself."""
        self._screen = screen
        self._describe()

    def _describe(self) -> None:
        session, project = self._session, self._session.project
        self.training.setVisible(session.training.busy and self._screen != "results")
        self.selection.setVisible(len(session.selection) > 0 and self._screen not in ("data", "explore"))
        self.selection.setText(f"Clear the selection of {wording.count(len(session.selection), 'row')}")
        live = session.training.busy and self._screen == "results"  # it shows the study in training
        self.studies.setVisible(project is not None and len(project.studies) > 1 and not live)
        if project is None:
            self.source.clear()
            return
        table, excluded = project.table, int(project.table.excluded.sum())
        rows = wording.count(len(table), "row") + f", {excluded:,} excluded" * bool(excluded)
        self.source.setText(f"{table.source.label} · {rows}")
        self.studies.offer((study.name, index) for index, study in enumerate(project.studies))
        self.studies.pick(project.current)
