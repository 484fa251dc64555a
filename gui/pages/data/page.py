"""The Data screen: the grid, what screening found, the columns' roles, and the record of changes."""

from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex, QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu, QSplitter, QTabWidget, QWidget

from engine import wording
from engine.data import edits, filtering, screening
from engine.data.screening import Finding, Topic
from engine.data.table import Kind, Role, Table
from engine.errors import UserError
from gui import theme
from gui.dialogs import combine
from gui.dialogs.derived import DerivedDialog
from gui.dialogs.preview import PreviewDialog
from gui.editor import Editor
from gui.jobs import Runner
from gui.pages.data.columns_panel import ColumnsPanel
from gui.pages.data.findings_panel import FindingsPanel
from gui.pages.data.grid import Grid
from gui.pages.data.sentences import Sentences
from gui.pages.page import Page
from gui.session import Session
from gui.widgets.basics import STRETCH, Banner, Choice, button, card, column, holder, label, row, tooltip
from gui.widgets.job_bar import JobBar
from gui.widgets.role_names import ROLES
from gui.widgets.selection_bar import SelectionBar

_TYPING_PAUSE = 200  # ms


class DataPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Data")
        self.editor, self.screener = Editor(session, self), Runner(self)
        self._table: Table | None = None
        self.bar, self.grid = JobBar(self.editor.runner), Grid(session)
        self.grid.cells.typed.connect(self._correct)
        self.grid.selectionModel().currentColumnChanged.connect(self._follow_column)
        self.grid.horizontalHeader().setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.horizontalHeader().customContextMenuRequested.connect(self._offer_column_menu)
        session.opened.connect(self._forget)

        self.undo = button("Undo", session.undo.undo, tip="Take back the last change (Ctrl+Z).")
        session.undo.indexChanged.connect(self._offer_undo)
        self._offer_undo()
        self.combine = button(
            "Combine…", self._combine, tip="Append another log, or join geology or lab results."
        )
        self.derive = button(
            "Derived column…", self._derive, tip="Calculate a column, such as BI = UCS / BTS."
        )
        for action in (self.undo, self.combine, self.derive):
            self.header.addWidget(action)

        tip = 'A word, a number, or conditions joined by "and": UCS > 100 and Rock = granite, or BTS = blank.'
        self.filter = QLineEdit(placeholderText="Filter, such as UCS > 100", clearButtonEnabled=True)
        self.filter.setToolTip(tooltip(tip))
        self.filter.setAccessibleName("Filter")
        self.filter.setFixedWidth(240)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE)
        self._pause.timeout.connect(self._filter)
        self.filter.textChanged.connect(lambda: self._pause.start())
        QShortcut(QKeySequence.StandardKey.Find, self, self.filter.setFocus)
        kinds = ("All rows", "Selected", "Flagged", "With blanks", "Excluded")
        self.kind = Choice(
            ((kind, kind) for kind in kinds), "Which rows to list. Flagged: outliers and duplicates."
        )
        self.kind.setMinimumContentsLength(7)
        self.kind.activated.connect(self._filter)
        self.shown, self.filter_error = label(look="muted", wrap=False), Banner()
        self.selection = SelectionBar(session, self.editor, "")
        tools = row(self.filter, self.kind, self.shown, STRETCH)
        self.header.insertWidget(1, self.selection)
        self.header.insertSpacing(2, 16)

        self.findings, self.columns = FindingsPanel(self.editor), ColumnsPanel(self.editor)
        self.notes, self.changes = Sentences(), Sentences()
        self.findings.chosen.connect(self._show_finding)
        self.columns.chosen.connect(self.grid.reveal)
        self.editor.runner.failed.connect(lambda: self.columns.describe())
        self.tabs = QTabWidget(usesScrollButtons=False)
        for panel, name, tip in (
            (self.findings, "Screening", "Columns that were left out, and rows worth a second look."),
            (self.columns, "Columns", "Roles and units."),
            (self.notes, "Notes", "What was converted or left out when the file was read."),
            (self.changes, "Changes", "Every change that you made, as the report lists it."),
        ):
            self.tabs.setTabToolTip(self.tabs.addTab(panel, name), tooltip(tip))
        side = card(self.tabs)
        side.setMinimumWidth(380)
        splitter = QSplitter(childrenCollapsible=False, handleWidth=10)
        splitter.addWidget(holder(column(tools, self.filter_error, self.grid)))
        splitter.addWidget(side)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([1000, 380])
        self.body.addWidget(self.bar)
        self.body.addWidget(splitter, 1)

    def refresh(self) -> None:
        table = self.session.table
        if table is None or table is self._table:
            return
        afresh, self._table = self.grid.show_table(table, self._table is None), table
        if afresh:
            self.findings.await_findings()
            self._title(self.findings, "Screening", 0)
            self.grid.flag({})
            self.filter.clear()
            self.kind.pick("All rows")
            self._pause.stop()
            self.filter_error.say("")
        # A correction may end after one of these was opened, and accepting it would then undo that.
        for dialog in self.findChildren(PreviewDialog):
            if dialog.isVisible():
                dialog.start_from(table)
        self._count()
        self.columns.show_table(table)
        self._show_notes(table)
        self.findings.setEnabled(False)
        self.screener.start(lambda progress: screening.findings(table), partial(self._show_findings, table))

    def _offer_undo(self) -> None:
        self.undo.setEnabled(self.session.can_undo_edit)

    def _forget(self) -> None:
        self._table = None
        self.screener.cancel()
        self.bar.fail("")

    def _show_notes(self, table: Table) -> None:
        notes = sorted(screening.import_notes(table), key=lambda note: not note.warning)
        self.notes.clear()
        for note in notes:
            self.notes.say(note.message, theme.current().warning if note.warning else "")
        if not notes:
            self.notes.say("Every cell was read as it stands.")
        self.changes.clear()
        for line in table.history[::-1] or ["No changes yet. Rockcast never alters your source file."]:
            self.changes.say(line)
        self._title(self.notes, "Notes", len(notes))
        self._title(self.changes, "Changes", len(table.history))

    def _show_findings(self, table: Table, findings: list[Finding]) -> None:
        self.findings.setEnabled(True)
        self.findings.show_findings(table, findings)
        self._title(self.findings, "Screening", len(findings))
        outliers = {f.column: np.zeros(len(table), bool) for f in findings if f.topic is Topic.OUTLIERS}
        for finding in findings:
            if finding.topic is Topic.OUTLIERS:
                outliers[finding.column][finding.positions] = True
        self.grid.flag(outliers)

    def _title(self, panel: QWidget, name: str, count: int) -> None:
        self.tabs.setTabText(self.tabs.indexOf(panel), f"{name} {count}" if count else name)

    def _count(self) -> None:
        table, listed = self.grid.cells.table, len(self.grid.cells.order)
        rows, excluded = wording.count(len(table), "row"), int(table.excluded.sum())
        text = rows if listed == len(table) else f"{listed:,} of {rows}"
        self.shown.setText(f"{text}, {excluded:,} excluded" if excluded else text)

    def _filter(self) -> None:
        table = self.grid.cells.table
        try:
            shown = filtering.rows_matching(table, self.filter.text())
        except UserError as error:
            self.filter_error.say(str(error))
            return
        self.filter_error.say("")
        match self.kind.value:
            case "Selected":
                shown &= self.grid.cells.marked
            case "Excluded":
                shown &= table.excluded
            case "With blanks":
                used = [np.isnan(c.values) for c in table.columns if c.role is not Role.IGNORE]
                shown &= np.any(used, axis=0)
            case "Flagged":
                flagged = np.zeros(len(table), bool)
                for finding in self.findings.findings:
                    flagged[finding.positions] = True
                shown &= flagged
        self.grid.show_rows(shown)
        self._count()

    def _show_finding(self, finding: Finding) -> None:
        if len(finding.positions):
            self.session.select(finding.positions)
            if self.kind.value == "Selected":
                self._filter()
        self.grid.reveal(finding.column, int(finding.positions[0]) if len(finding.positions) else None)

    def _follow_column(self, current: QModelIndex) -> None:
        if current.isValid():
            self.columns.choose(self.grid.cells.columns[current.column()].name)

    def _correct(self, name: str, position: int, text: str) -> None:
        self.editor.apply("correct a cell", lambda table: edits.set_cell(table, name, position, text))

    def column_menu(self, section: int) -> QMenu:
        subject, menu = self.grid.cells.columns[section], QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for role, (name, _) in ROLES.items():
            action = menu.addAction(name, partial(self.columns.set_role, subject.name, role))
            action.setCheckable(True)
            action.setChecked(role is subject.role)
        menu.addSeparator()
        menu.addAction("Change the unit…", partial(self._edit_unit, subject.name)).setEnabled(
            subject.kind is Kind.NUMBER
        )
        return menu

    def _offer_column_menu(self, at: QPoint) -> None:
        header = self.grid.horizontalHeader()
        if (section := header.logicalIndexAt(at)) >= 0:
            self.column_menu(section).popup(header.mapToGlobal(at))

    def _edit_unit(self, name: str) -> None:
        self.tabs.setCurrentWidget(self.columns)
        self.columns.choose(name)
        self.columns.unit.setFocus()
        self.columns.unit.selectAll()

    def _combine(self) -> None:
        if (other := combine.choose_table(self.session, self)) is not None:
            self._ask(combine.CombineDialog(self.grid.cells.table, other, self), "combine tables")

    def _derive(self) -> None:
        self._ask(DerivedDialog(self.grid.cells.table, self), "add a derived column")

    def _ask(self, dialog: PreviewDialog, description: str) -> None:
        def keep() -> None:
            assert dialog.table is not None
            self.session.edit_table(dialog.table, description)
            self.tabs.setCurrentWidget(self.changes)
            added = dialog.table.columns[len(dialog.before.columns) :]
            self.grid.reveal(next((c.name for c in (*filter(lambda c: c.is_input, added), *added)), ""))

        dialog.accepted.connect(keep)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
