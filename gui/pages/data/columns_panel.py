"""Every column's role and unit, and the means to change them."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from engine.data import edits
from engine.data.table import Column, Kind, Role, Table
from gui import theme
from gui.editor import Editor
from gui.widgets.basics import STRETCH, Choice, button, column, form, holder, label, row, tooltip
from gui.widgets.role_names import ROLES, about


class ColumnsPanel(QWidget):
    chosen = Signal(str)

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._columns: tuple[Column, ...] = ()
        self.list = QTreeWidget()
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setHeaderLabels(["Column", "Role", "Blank"])
        self.list.setProperty("look", "bare")
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.setColumnWidth(1, 76)
        self.list.setColumnWidth(2, 60)
        self.list.currentItemChanged.connect(self._choose)
        self.about = label(look="muted")
        self.role = Choice(
            ((name, role) for role, (name, _) in ROLES.items()), "What the column is used for."
        )
        for index, (_, meaning) in enumerate(ROLES.values()):
            self.role.setItemData(index, tooltip(meaning), Qt.ItemDataRole.ToolTipRole)
        self.role.activated.connect(lambda: self.set_role(self._column.name, self.role.value))
        self.unit = QLineEdit(maxLength=40)
        self.unit.setToolTip(tooltip("Such as MPa, kN, m/h or mm/min."))
        self.unit.textChanged.connect(self._enable)
        self.convert = button(
            "Convert", lambda: self._change_unit(True), tip="Convert the numbers to this unit."
        )
        tip = "Keep the numbers: they were in this unit all along."
        self.relabel = button("Relabel", lambda: self._change_unit(False), tip=tip)
        self.remove = button("Remove this derived column", self._remove, "link")
        fields = form(
            ("Role", self.role), ("Unit", holder(row(self.unit, self.convert, self.relabel, spacing=4)))
        )
        self.setLayout(column(self.list, self.about, fields, row(self.remove, STRETCH)))

    @property
    def _column(self) -> Column:
        return self._columns[max(self.list.currentIndex().row(), 0)]

    def show_table(self, table: Table) -> None:
        before, scroll = self._column.name if self._columns else "", self.list.verticalScrollBar().value()
        self._columns = table.columns
        with QSignalBlocker(self.list):
            self.list.clear()
            for one in table.columns:
                item = QTreeWidgetItem(self.list, [one.label, ROLES[one.role][0], f"{one.missing:,}"])
                item.setToolTip(0, tooltip(one.label))
                if one.role is Role.TARGET:
                    item.setFont(1, theme.font(bold=True))
                for section in range(3) if one.role is Role.IGNORE else ():
                    item.setForeground(section, QColor(theme.current().muted))
        self.choose(before)
        self.list.verticalScrollBar().setValue(scroll)

    def choose(self, name: str) -> None:
        index = next((i for i, one in enumerate(self._columns) if one.name == name), 0)
        with QSignalBlocker(self.list):
            self.list.setCurrentIndex(self.list.model().index(index, 0))
        self.describe()

    def describe(self) -> None:
        self.about.setText(about(self._column))
        self.role.pick(self._column.role)
        self.unit.setText(self._column.unit)
        self.unit.setEnabled(self._column.kind is Kind.NUMBER)
        self.remove.setVisible(bool(self._column.formula))
        self._enable()

    def set_role(self, name: str, role: Role) -> None:
        self._editor.apply("change a role", lambda table: edits.set_role(table, name, role))

    def _choose(self) -> None:
        self.describe()
        self.chosen.emit(self._column.name)

    def _enable(self) -> None:
        changed = self.unit.text().strip() != self._column.unit
        self.convert.setEnabled(changed and bool(self._column.unit) and not self._column.formula)
        self.relabel.setEnabled(changed)

    def _change_unit(self, convert: bool) -> None:
        name, unit, change = (
            self._column.name,
            self.unit.text(),
            edits.convert_unit if convert else edits.set_unit,
        )
        self._editor.apply("change a unit", lambda table: change(table, name, unit))

    def _remove(self) -> None:
        name = self._column.name
        self._editor.apply("remove a column", lambda table: edits.remove_derived(table, name))
