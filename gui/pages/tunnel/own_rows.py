"""Takes the profile from the project's own table, to forecast a part of the drive that was logged."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit, QWidget

from engine import wording
from engine.data.table import Table
from engine.errors import UserError
from engine.recipe import Stretch
from engine.result import Result
from engine.tunnel import profile, rings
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
        self._rings = rings.only_rings(table, result.samples)
        try:
            columns = [self._rings] if self._rings else profile.chainage_columns(table, result.samples)
        except UserError:
            raise UserError(
                "This project's table has neither a chainage in metres nor ring numbers. Give a column that "
                "role on the Data screen, or import or type the profile."
            ) from None
        self._along, places = columns[0], np.array([in_metres(column) for column in columns])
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
        place = "ring" if self._rings else "chainage (m)"
        fields = [(f"From {place}", self.start), (f"To {place}", self.end)]
        self.ring_length = QLineEdit(placeholderText="such as 1.5")
        fields += [("Ring length (m)", self.ring_length)] if self._rings else []
        self.retrain = QCheckBox("Train a separate backtest study without these rows")
        self.retrain.setChecked(True)
        self.retrain.setToolTip(tooltip("A model that has seen the rows forecasts them too well."))
        self.error = Banner("error")
        ok = button("OK", self.accept, "primary")
        ok.setDefault(True)
        layout = column(
            label(
                "Forecast a stretch of the log as though it lay ahead, and compare with what was measured."
            ),
            form(*fields),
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
        if self._rings:
            if not self.ring_length.text().strip():
                raise UserError("Give the ring length.")
            table = rings.with_chainages(table, self._rings, parse_number(self.ring_length.text()))
            chosen = Stretch(self._rings.name, min(ends), max(ends)).rows(table)
            if not chosen.any():
                raise UserError("No row lies between those rings.")
        else:
            chosen = profile.rows_between(table, result.samples, *ends)
        ahead = table.take(chosen)
        if not self.retrain.isChecked() or not np.isin(result.samples.rows, ahead.rows).any():
            keep(result, ahead)
            return True
        if (left := int((~chosen & ~table.excluded).sum())) < 10:
            raise UserError(f"That would leave {wording.count(left, 'row')} to train on.")
        if not may_train(session, self):
            return False
        along = self._along.take(chosen)
        unit = along.unit or ("" if self._rings else "m")
        withheld = Stretch(along.name, float(along.known.min()), float(along.known.max()), unit)

        def trained(new: Result) -> None:
            keep(new, ahead)
            session.page_requested.emit("tunnel")

        session.train(replace(result.recipe, withheld=withheld), trained)
        return True
