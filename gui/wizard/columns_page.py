"""The wizard's last page: the target, and each column's unit and role."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QMenu, QTableWidget, QTableWidgetItem, QWidget

from engine import wording
from engine.data.import_settings import ImportSettings
from engine.data.layouts import Choice
from engine.data.preview import Preview
from engine.data.table import Column, Kind, Role, Table
from engine.data.vocabulary import LABELS, QUANTITIES
from gui import theme
from gui.widgets.basics import Banner, column, label, tooltip
from gui.widgets.role_names import ROLES

TARGET, NAME, UNIT, KIND, ROLE, VALUES, BLANKS, REMARK = range(8)
_REMARK_LETTERS = 48  # on one line
_HEADINGS = (
    ("Target", 62, "What the models are to predict."),
    ("Column", 210, "Its name, without the unit."),
    ("Unit", 90, "Click to correct it. The numbers stay as they are."),
    ("Read as", 104, "Numbers, a few repeating categories, free text, or dates."),
    ("Role", 110, "What the column is used for."),
    ("Values", 180, "The range, or the first categories."),
    ("Blank", 60, "How many rows have no value."),
    ("Remark", 200, "What the column was recognised as, or why it is not used."),
)


class ColumnsPage(QWidget):
    TITLE = "Choose what to predict"
    changed = Signal(ImportSettings)
    chosen = Signal(Choice)

    def __init__(self) -> None:
        super().__init__()
        self._preview = Preview(ImportSettings())
        self._columns: tuple[Column, ...] = ()
        self.summary = Banner("info")
        self.menu = QMenu(self, toolTipsVisible=True)
        self.grid = QTableWidget(0, len(_HEADINGS))
        self.grid.setAccessibleName("Columns")
        self.grid.setTabKeyNavigation(False)
        self.grid.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.grid.verticalHeader().hide()
        self.grid.verticalHeader().setDefaultSectionSize(28)
        self.grid.horizontalHeader().setStretchLastSection(True)
        self.grid.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        for place, (name, width, tip) in enumerate(_HEADINGS):
            heading = QTableWidgetItem(name)
            heading.setToolTip(tooltip(tip))
            self.grid.setHorizontalHeaderItem(place, heading)
            self.grid.setColumnWidth(place, width)
        hint = label("Click a circle to change the target, or a unit, kind or role to correct it.", "muted")
        self.setLayout(column(self.summary, self.grid, hint))
        self.grid.cellClicked.connect(self._act)
        self.grid.itemChanged.connect(self._retyped)

    def display(self, preview: Preview) -> None:
        first = self._preview.headers != preview.headers
        self._preview, self._columns = preview, preview.table.columns if preview.table else ()
        if preview.table:
            self.summary.say(
                _summary(preview.table), "info" if preview.table.with_role(Role.TARGET) else "warning"
            )
        circles = _circle(False), _circle(True)
        with QSignalBlocker(self.grid):
            self.grid.setRowCount(len(self._columns))
            for position, one in enumerate(self._columns):
                items = _items(one)
                if one.kind is Kind.NUMBER:
                    items[TARGET].setIcon(circles[one.role is Role.TARGET])
                for place, item in enumerate(items):
                    self.grid.setItem(position, place, item)
                self.grid.setRowHeight(position, 44 if len(one.reason) > _REMARK_LETTERS else 28)
                if first and one.role is Role.TARGET:
                    self.grid.setCurrentCell(position, NAME)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space does to the current cell what a click does."""
        if event.key() == Qt.Key.Key_Space and self.grid.currentRow() >= 0:
            self._act(self.grid.currentRow(), self.grid.currentColumn())
        else:
            super().keyPressEvent(event)

    def _act(self, position: int, place: int) -> None:
        one = self._columns[position]
        if place in (TARGET, NAME) and one.kind is Kind.NUMBER:
            self.chosen.emit(Choice(one.name, Role.TARGET))
        elif place == UNIT and one.kind is Kind.NUMBER and (item := self.grid.item(position, place)):
            self.grid.editItem(item)
        elif place in (KIND, ROLE):
            self.menu.clear()
            if place == KIND and one.header in self._preview.headers:
                for kind in Kind:
                    self._offer(kind.title(), "", kind is one.kind, partial(self._read_as, one, kind))
            elif place == ROLE:
                for role in _possible_roles(one):
                    self._offer(
                        *ROLES[role], role is one.role, partial(self.chosen.emit, Choice(one.name, role))
                    )
            corner = self.grid.visualRect(self.grid.model().index(position, place)).bottomLeft()
            self.menu.popup(self.grid.viewport().mapToGlobal(corner))

    def _offer(self, text: str, tip: str, current: bool, chosen: Callable[[], object]) -> None:
        action = self.menu.addAction(text)
        action.setToolTip(tooltip(tip))
        action.setCheckable(True)
        action.setChecked(current)
        action.triggered.connect(lambda: chosen())

    def _read_as(self, one: Column, kind: Kind) -> None:
        settings = self._preview.settings
        self.changed.emit(settings.with_column(replace(settings.for_column(one.header), kind=kind.value)))

    def _retyped(self, item: QTableWidgetItem) -> None:
        self.chosen.emit(Choice(self._columns[item.row()].name, unit=item.text().strip()))


def _possible_roles(one: Column) -> list[Role]:
    barred = {
        Kind.NUMBER: (),
        Kind.CATEGORY: (Role.TARGET, Role.CHAINAGE),
        Kind.DATE: (Role.TARGET, Role.GROUND, Role.MACHINE),
        Kind.TEXT: (Role.TARGET, Role.GROUND, Role.MACHINE, Role.CHAINAGE),
    }
    return [role for role in ROLES if role not in barred[one.kind]]


def _items(one: Column) -> list[QTableWidgetItem]:
    meaning = QUANTITIES[one.quantity].name if one.quantity in QUANTITIES.keys() - LABELS else ""
    remark = one.reason or meaning + (", in order" if one.ordered else "")
    role, role_tip = ROLES[one.role]
    blanks = f"{one.missing:,}" if one.missing else ""
    texts = (
        "",
        one.name,
        one.unit,
        f"{one.kind.title()} ▾",
        f"{role} ▾",
        one.outline,
        blanks,
        remark.strip(", "),
    )
    now, items = theme.current(), []
    for place, text in enumerate(texts):
        item = QTableWidgetItem(text)
        if place != UNIT or one.kind is not Kind.NUMBER:
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        item.setToolTip(
            tooltip(role_tip if place == ROLE else text if place in (NAME, VALUES, REMARK) else "")
        )
        if one.role is Role.TARGET:
            item.setBackground(QColor(now.tint))
        elif one.role is Role.IGNORE or place == REMARK:
            item.setForeground(QColor(now.muted))
        items.append(item)
    return items


def _circle(filled: bool) -> QIcon:
    pixmap, now = QPixmap(64, 64), theme.current()
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(now.accent if filled else now.muted), 5))
        painter.drawEllipse(5, 5, 54, 54)
        if filled:
            painter.setBrush(QColor(now.accent))
            painter.drawEllipse(19, 19, 26, 26)
    return QIcon(pixmap)


def _summary(table: Table) -> str:
    targets = table.with_role(Role.TARGET)
    if not targets:
        return "Choose the column to predict. It must hold numbers."
    counts = {role: len(table.with_role(role)) for role in (Role.GROUND, Role.MACHINE)}
    inputs = " and ".join(wording.count(count, f"{role} input") for role, count in counts.items() if count)
    sentence = f"Predict {targets[0].label} from {inputs or 'no inputs yet'}."
    ways = [f"stretches of {c.name}" for c in table.with_role(Role.CHAINAGE)]
    ways += [f"whole groups of {c.name}" for c in table.with_role(Role.GROUP)]
    return (
        f"{sentence} Models can be tested on {' or '.join(ways)} that they have not seen."
        if ways
        else sentence
    )
