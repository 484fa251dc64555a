"""Adds new rows and trains again, after showing how the old model did on rows that it had never seen."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from engine.data.table import Table
from engine.prediction.batch import predict_table
from engine.progress import Progress
from engine.result import Result
from gui.dialogs.combine import append_log
from gui.dialogs.training import may_train
from gui.exhibits.exhibit import Exhibit
from gui.exhibits.predictions import batch_exhibits
from gui.jobs import Runner
from gui.session import Session
from gui.widgets.basics import STRETCH, button, column, label, row
from gui.widgets.exhibit_view import ExhibitView
from gui.widgets.job_bar import JobBar


def add_log_and_retrain(session: Session, parent: QWidget) -> "OldModelDialog | None":
    if not may_train(session, parent):
        return None
    study, before = session.study, session.table
    if study is None or before is None or (table := append_log(session, parent)) is None:
        return None
    if len(table) == len(before):
        session.announced.emit("The log holds no new rows, so nothing was retrained.")
        return None
    session.edit_table(table, "add a log")
    session.train_again(replace(study.result.recipe, withheld=None))
    dialog = OldModelDialog(session, study.result, table.take(np.arange(len(table)) >= len(before)), parent)
    dialog.open()
    return dialog


class OldModelDialog(QDialog):
    def __init__(self, session: Session, result: Result, added: Table, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("How the old model did on the new rows")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.verdict, self.runner = label(look="section"), Runner(self)
        self.figure, self.scores = ExhibitView(session), ExhibitView(session)
        self.scores.setFixedHeight(130)
        note = label("The retrained study is added beside the old one, which is kept.", "muted", wrap=False)
        close = row(note, STRETCH, button("Close", self.accept, "primary"))
        layout = column(self.verdict, JobBar(self.runner), self.figure, self.scores, close)
        layout.setContentsMargins(14, 12, 14, 12)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.resize(900, 620)

        def work(progress: Progress) -> tuple[str, list[Exhibit]]:
            batch = predict_table(result, added, progress=progress)
            return batch.against_promise, batch_exhibits(batch)[1:]

        self.runner.start(work, self._show)

    def _show(self, found: tuple[str, list[Exhibit]]) -> None:
        verdict, (figure, *scores) = found
        self.verdict.setText(verdict)
        self.figure.show_exhibit(figure)
        self.scores.setVisible(bool(scores))
        for sheet in scores:
            self.scores.show_exhibit(replace(sheet, caption=""))
