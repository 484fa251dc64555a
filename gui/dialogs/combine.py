"""Brings a second table into the first, and says how many rows match before anything changes."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import partial

import numpy as np
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QStackedWidget, QWidget

from engine import wording
from engine.arrays import Indices
from engine.data import combining, matching, pairing
from engine.data.table import Column, Role, Table
from gui.dialogs.files import ask_what_to_open
from gui.dialogs.preview import PREVIEW_ROWS, PreviewDialog
from gui.session import Session
from gui.widgets.basics import STRETCH, Choice, column, form, holder, label, row, tooltip

_POSITIONS = (("chainage", "chainage-from"), ("depth", "depth-from"))


class Way(StrEnum):
    APPEND = "Append its rows: next week's log, or another sheet"
    JOIN = "Join its columns by a key: geology by ring"
    ASSIGN = "Give its results to the stretch around them, by chainage or depth"


def choose_table(session: Session, parent: QWidget) -> Table | None:
    """Asks for a file, and takes the user through reading it."""
    from gui.wizard.wizard import ImportWizard

    if not (chosen := ask_what_to_open(parent, "Choose the other table")):
        return None
    wizard = ImportWizard(session, parent, path=chosen, choose_roles=False)
    table = wizard.table if wizard.exec() else None
    wizard.deleteLater()
    return table


def append_log(session: Session, parent: QWidget) -> Table | None:
    """The session's table with another file's rows below it, or None if the user gives up. It is not applied."""
    if session.table is None or (other := choose_table(session, parent)) is None:
        return None
    dialog = CombineDialog(session.table, other, parent, (Way.APPEND,))
    table = dialog.table if dialog.exec() else None
    dialog.deleteLater()
    return table


class CombineDialog(PreviewDialog):
    def __init__(self, table: Table, other: Table, parent: QWidget, ways: Sequence[Way] = tuple(Way)) -> None:
        super().__init__(table, "Combine tables", "Combine", parent)
        self.other = other
        self.way = Choice((way.value, way) for way in ways)
        self.skip = QCheckBox("Skip rows that the project already has")
        self.skip.setChecked(True)
        self.key, self.other_key = self._pair(
            lambda column: True, "The column that names a ring, sample or hole."
        )
        self.average = QCheckBox(f"First average the project's {len(table):,} rows to one for each key")
        self.average.setToolTip(tooltip("For a machine log with many readings in each ring."))
        self.position, self.other_position = self._pair(
            lambda c: not c.has_levels, "The chainage, depth or date."
        )
        ends = [(c.label, c.name) for c in other.columns if not c.has_levels]
        self.end = Choice([("Nothing: they are points", None), *ends], "Where each of its stretches ends.")
        self.hole, self.other_hole = self._pair(
            lambda column: True, "Keeps each result to its own borehole.", True
        )
        self.reach = QDoubleSpinBox(maximum=1e7)
        self.reach.setSpecialValueText("Automatic")
        self.reach.setToolTip(
            tooltip("How far a result holds. Automatic is the usual distance between results.")
        )
        self._settings = QStackedWidget()
        for fields in (
            [("", self.skip)],
            [("Key here", _both(self.key, self.other_key)), ("", self.average)],
            [
                ("Position here", _both(self.position, self.other_position)),
                ("Only the same", _both(self.hole, self.other_hole)),
                ("Its rows end at", _both(self.end, self.reach, "reach")),
            ],
        ):
            self._settings.addWidget(holder(column(form(*fields), STRETCH)))
        self._guess(table, other)
        for choice in (self.way, *self._settings.findChildren(Choice)):
            choice.currentIndexChanged.connect(self.reconsider)
        for signal in (self.skip.toggled, self.average.toggled, self.reach.valueChanged):
            signal.connect(self.reconsider)
        size = f"{wording.count(len(other), 'row')}, {wording.count(len(other.columns), 'column')}"
        self.lay_out(column(label(f"{other.source.label} ({size})", "section"), self.way, self._settings))

    def reconsider(self) -> None:
        self._settings.setCurrentIndex(list(Way).index(self.way.value))
        if shown := self._settings.currentWidget():
            self._settings.setFixedHeight(shown.sizeHint().height())
        unit = self.before.column(self.position.value).unit if self.position.value else ""
        self.reach.setSuffix(f" {unit}")
        super().reconsider()

    def change(self) -> Callable[[], Table] | str:
        tables = self.before, self.other
        if self.way.value is Way.APPEND:
            work = partial(combining.append, *tables, self.skip.isChecked())
        elif self.way.value is Way.JOIN:
            work = partial(
                combining.join, *tables, self.key.value, self.other_key.value, self.average.isChecked()
            )
        else:
            positions, holes = (
                (self.position.value, self.other_position.value),
                (self.hole.value, self.other_hole.value),
            )
            if None in positions:
                return "Both tables need a column of numbers for the position."
            if holes.count(None) == 1:
                return "Choose the borehole column of both tables, or of neither."
            within = None if None in holes else holes
            work = partial(
                combining.assign, *tables, *positions, self.reach.value() or None, self.end.value, within
            )
        return lambda: work().table

    def outline(self, table: Table) -> tuple[str, Sequence[Column], Indices]:
        start, columns = 0, list(table.columns)
        if self.way.value is Way.APPEND:
            start = max(len(self.before) - 3, 0)  # the seam
        else:
            link = self.key.value if self.way.value is Way.JOIN else self.position.value
            known = {column.name for column in self.before.columns}
            columns.sort(key=lambda column: (column.name != link, column.name in known))
        return table.history[-1], columns[:40], np.arange(start, min(len(table), start + PREVIEW_ROWS))

    def _pair(
        self, fits: Callable[[Column], bool], tip: str, optional: bool = False
    ) -> tuple[Choice, Choice]:
        none = [("Any", None)] if optional else []
        here, there = (
            [(c.label, c.name) for c in table.columns if fits(c)] for table in (self.before, self.other)
        )
        return Choice([*none, *here], tip), Choice([*none, *there], tip)

    def _guess(self, table: Table, other: Table) -> None:
        def named(source: Table, quantities: Sequence[str]) -> str | None:
            return next((c.name for key in quantities for c in source.columns if c.quantity == key), None)

        pairs = [(named(table, kind), named(other, kind)) for kind in _POSITIONS]
        here, there = next((pair for pair in pairs if all(pair)), (None, None))
        for choice, source, name in ((self.position, table, here), (self.other_position, other, there)):
            choice.pick(name or next((c.name for c in source.with_role(Role.CHAINAGE)), None))
        if there and other.column(there).quantity.endswith("-from"):
            self.end.pick(named(other, [other.column(there).quantity.replace("-from", "-to")]))
        if all(holes := [named(source, ["borehole"]) for source in (table, other)]):
            self.hole.pick(holes[0])
            self.other_hole.pick(holes[1])
        if keys := pairing.likely_keys(table, other):
            self.key.pick(keys[0].name)
            self.other_key.pick(keys[1].name)
            distinct = len(np.unique(keys[0].values))
            self.average.setChecked(keys[0].quantity == "ring" and 2 * distinct < len(table))
        shared = sum(found is not None for found in matching.counterparts(other, table.columns))
        if shared < 0.75 * len(other.columns):
            by_name = keys is not None and keys[0].quantity in ("ring", "identifier")
            self.way.pick(Way.ASSIGN if here and not by_name else Way.JOIN)


def _both(here: QWidget, there: QWidget, word: str = "and there") -> QWidget:
    middle = label(word, "muted", wrap=False)
    middle.setFixedWidth(62)
    layout = row(here, middle, there)
    layout.setStretch(0, 1)
    layout.setStretch(2, 1)
    there.setAccessibleName(word)
    pair = holder(layout)
    pair.setToolTip(here.toolTip())
    return pair
