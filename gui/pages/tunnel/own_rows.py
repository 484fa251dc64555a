"""Takes the profile from the project's own table, to forecast a part of the drive that was logged."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit, QWidget

from engine import wording
from engine.data import edits
from engine.data.table import Table
from engine.errors import UserError
from engine.result import Result
from engine.tunnel import profile
from engine.tunnel.log import in_metres
from engine.tunnel.ranges import parse_number
from gui.dialogs.training import may_train
from gui.session import Session
from gui.widgets.basics import STRETCH, Banner, button, column, form, label, row, tooltip


class OwnRowsDialog(QDialog):
    """`keep` gets the study that the profile is for, which is a new one where the model is trained again."""

    def __init__(self, parent: QWidget, session: Session, keep: Callable[[Result, Table], object]) -> None:
        assert session.table is not None and session.study is not None
        table, result = session.table, session.study.result
        try:
            places = np.array([in_metres(c) for c in profile.chainage_columns(table, result.samples)])
        except UserError:
            raise UserError(
                "This project's table has no chainage in metres. Give a column that role on the Data screen, "
                "or import or type the profile."
            ) from None
        placed = np.isfinite(places).all(axis=0)
        if not placed.any():
            raise UserError("No row of the table has a chainage.")
        super().__init__(parent)
        self.setWindowTitle("Profile from this project's table")
        self._session, self._table, self._result, self._keep = session, table, result, keep
        # The rows that the model has not seen, if they are the end of the drive; or else its second half.
        rows = np.flatnonzero(placed)
        unseen = rows[rows > result.samples.positions.max()]
        rows = unseen if len(unseen) > 1 else rows[len(rows) // 2 :]
        self.start, self.end = (
            QLineEdit(f"{places[0, rows[0]]:.10g}"),
            QLineEdit(f"{places[-1, rows[-1]]:.10g}"),
        )
        self.retrain = QCheckBox("Exclude these rows, and train again without them")
        self.retrain.setChecked(True)
        self.retrain.setToolTip(tooltip("A model that has seen the rows forecasts them too well."))
        self.error = Banner("error")
        ok = button("OK", self.accept, "primary")
        ok.setDefault(True)
        layout = column(
            label(
                "Forecast a stretch of the log as though it lay ahead, and compare with what was measured."
            ),
            form(("From chainage (m)", self.start), ("To chainage (m)", self.end)),
            self.retrain,
            self.error,
            row(STRETCH, button("Cancel", self.reject), ok),
        )
        layout.setContentsMargins(16, 14, 16, 14)
        self.setLayout(layout)
        self.setMinimumWidth(440)

    def accept(self) -> None:
        try:
            if self._choose():
                super().accept()
        except UserError as error:
            self.error.say(str(error))

    def _choose(self) -> bool:
        """False if the user thinks better of it."""
        session, table, result, keep = self._session, self._table, self._result, self._keep
        ends = parse_number(self.start.text()), parse_number(self.end.text())
        chosen = profile.rows_between(table, result.samples, *ends)
        ahead = table.take(chosen)
        seen = np.isin(result.samples.rows, ahead.rows)
        if not self.retrain.isChecked() or not seen.any():
            keep(result, ahead)
            return True
        if (~seen).sum() < 10:
            raise UserError(f"That would leave {wording.count(int((~seen).sum()), 'row')} to train on.")
        if not may_train(session, self):
            return False
        excluded = edits.set_excluded(table, np.flatnonzero(chosen), why="to be forecast")
        session.edit_table(excluded, "exclude the rows to forecast")

        def trained(new: Result) -> None:
            keep(new, ahead)
            session.page_requested.emit("tunnel")

        session.train(result.recipe, trained)
        return True
