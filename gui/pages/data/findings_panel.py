"""What screening found, with the reasons, and what the user can do about each."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from engine import wording
from engine.data import edits, roles
from engine.data.screening import Finding, Topic
from engine.data.table import Role, Table
from gui import theme
from gui.editor import Editor
from gui.pages.data.sentences import Sentences
from gui.widgets.basics import STRETCH, button, column, row

_HEADINGS = {
    Topic.GIVE_AWAY: "A model would look perfect with these, and fail where the answer is not yet known.",
    Topic.SERIAL: "A count of the rows can follow the target by the accident of their order.",
    Topic.CONSTANT: "Nothing can be learned from a column that never changes.",
    Topic.MATERIAL: "A model tested on a material that it has seen scores too well.",
    Topic.DUPLICATES: "A model tested on a copy of a row that it has seen scores too well.",
    Topic.OUTLIERS: "Unusual is not wrong. Check these against the source before you exclude any.",
}


class FindingsPanel(QWidget):
    chosen = Signal(object)  # a Finding

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.findings: Sequence[Finding] = ()
        self.list = Sentences()
        self.list.currentRowChanged.connect(self._choose)
        self.act = button("", self._act)
        self.setLayout(column(self.list, row(self.act, STRETCH)))
        self._choose()

    @property
    def finding(self) -> Finding | None:
        item = self.list.currentItem()
        index = item.data(Qt.ItemDataRole.UserRole) if item else None
        return None if index is None else self.findings[index]

    def await_findings(self) -> None:
        self.list.setCurrentRow(-1)
        self.list.clear()
        self.findings = ()
        self.list.say("Screening…")

    def show_findings(self, table: Table, findings: Sequence[Finding]) -> None:
        scroll = self.list.verticalScrollBar().value()
        self.list.setCurrentRow(-1)
        self.list.clear()
        self._table, self.findings = table, findings
        for index, finding in enumerate(findings):
            if not index or finding.topic is not findings[index - 1].topic:
                heading = self.list.say(finding.topic.value, theme.current().accent)
                heading.setFont(theme.font(bold=True))
                for item in (heading, self.list.say(_HEADINGS[finding.topic], theme.current().muted)):
                    item.setFlags(Qt.ItemFlag.ItemIsEnabled)
            self.list.say(finding.message, value=index)
        if not findings:
            self.list.say(
                "Screening found no give-away inputs, constants, serial numbers, duplicates or outliers."
            )
        self.list.verticalScrollBar().setValue(scroll)
        self._choose()

    def _choose(self) -> None:
        finding = self.finding
        self.act.setVisible(finding is not None and finding.topic is not Topic.CONSTANT)
        if finding is None:
            return
        if len(finding.positions):
            self.act.setText(f"Exclude {wording.count(len(finding.positions), 'row')}")
        else:
            unused = self._table.column(finding.column).role is Role.IGNORE
            self.act.setText("Leave it out" if not unused else "Use it anyway")
        self.chosen.emit(finding)

    def _act(self) -> None:
        if (finding := self.finding) is None:
            return
        if len(finding.positions):
            why = f"as outliers of {finding.column}" if finding.column else "as duplicates"
            self._editor.apply(
                "exclude rows", lambda table: edits.set_excluded(table, finding.positions, why=why)
            )
            return
        subject = self._table.column(finding.column)
        used = Role.GROUP if finding.topic is Topic.MATERIAL else roles.input_role(subject)
        role = used if subject.role is Role.IGNORE else Role.IGNORE
        self._editor.apply("change a role", lambda table: edits.set_role(table, subject.name, role))
