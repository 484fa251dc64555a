"""What to predict, and from what."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem, QWidget

from engine.data.table import Column, Kind, Role, Table
from engine.recipe import Recipe
from gui.widgets.basics import STRETCH, Choice, button, card, column, form, having, label, row, tooltip

_DIRECTIONS = {0: "any way", 1: "only rises", -1: "only falls"}
_DIRECTION_COLUMN = 2


class InputsPanel(QWidget):
    changed = Signal()
    help_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.target = Choice(tip="The measured property that the models learn to predict.")
        self.list = having(QTreeWidget(), rootIsDecorated=False, uniformRowHeights=True)
        self.list.setProperty("look", "bare")
        self.list.setHeaderLabels(["Input", "Kind", "Target goes"])
        self.list.headerItem().setToolTip(
            1, tooltip("Ground inputs are known before boring; machine inputs only after.")
        )
        tip = "Click to say that the target only rises, or only falls, as this input rises."
        self.list.headerItem().setToolTip(_DIRECTION_COLUMN, tooltip(tip))
        header = self.list.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.itemChanged.connect(self.changed)
        self.list.itemClicked.connect(
            lambda item, place: self._offer_directions(item) if place == _DIRECTION_COLUMN else None
        )
        self.list.itemActivated.connect(self._offer_directions)
        self._left_out = label(look="muted")
        self._columns: list[Column] = []
        self.monotone: dict[str, int] = {}
        choose = button("Help me choose…", self.help_requested.emit, "link", "Best subsets and Boruta.")
        everything = button("All", lambda: self.tick({c.name for c in self._columns if c.is_input}), "link")
        nothing = button("None", lambda: self.tick(set()), "link")
        actions = row(everything, nothing, STRETCH, choose, spacing=2)
        self.setLayout(
            column(card(form(("Predict", self.target)), self.list, self._left_out, actions, title="Data"))
        )

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(c.name for c, item in self._rows() if item.checkState(0) == Qt.CheckState.Checked)

    def show_table(self, table: Table) -> None:
        """Keeps the user's tick on a column whose role has not changed."""
        before = {(c.name, c.role): item.checkState(0) for c, item in self._rows()}
        targets = [(c.label, c.name) for c in table.columns if c.kind is Kind.NUMBER]
        chosen = table.with_role(Role.TARGET)
        self.target.offer(targets if chosen else [("Choose…", None), *targets])
        self.target.pick(chosen[0].name if chosen else None)
        usable = [
            c for c in table.columns if c.kind in (Kind.NUMBER, Kind.CATEGORY) and c.role is not Role.TARGET
        ]
        self._columns = sorted(usable, key=lambda c: not c.is_input)
        with QSignalBlocker(self.list):
            self.list.clear()
            for c in self._columns:
                item = QTreeWidgetItem(
                    self.list, [c.label, "left out" if c.role is Role.IGNORE else c.role.value]
                )
                item.setCheckState(0, before.get((c.name, c.role), _state(c.is_input)))
                for place in (0, 1):
                    item.setToolTip(place, tooltip(f"{c.label}\n{c.reason}".strip()))
                item.setForeground(1, self.palette().placeholderText())
        reasons = [f"{c.name}: {c.reason}" for c in self._columns if c.reason and c.role is Role.IGNORE]
        room = max(2, 10 - len(self._columns) // 2)
        more = [f"… and {len(reasons) - room} more: point at a column to see why."] * (len(reasons) > room)
        self._left_out.setText("\n".join(reasons[:room] + more))
        self._left_out.setVisible(bool(reasons))
        self._show_directions()

    def show_recipe(self, recipe: Recipe) -> None:
        self.monotone = dict(recipe.monotone)
        self.tick(set(recipe.inputs))
        self._show_directions()

    def apply(self, recipe: Recipe) -> Recipe:
        directed = {c.name for c in self._columns if c.name in self.names and (c.ordered or not c.has_levels)}
        return replace(
            recipe,
            inputs=self.names,
            monotone={n: d for n, d in self.monotone.items() if d and n in directed},
        )

    def tick(self, names: set[str]) -> None:
        with QSignalBlocker(self):
            for c, item in self._rows():
                item.setCheckState(0, _state(c.name in names))
        self.changed.emit()

    def direct(self, name: str, direction: int) -> None:
        self.monotone[name] = direction
        self._show_directions()
        self.changed.emit()

    def _rows(self) -> list[tuple[Column, QTreeWidgetItem]]:
        return [(c, item) for index, c in enumerate(self._columns) if (item := self.list.topLevelItem(index))]

    def _show_directions(self) -> None:
        with QSignalBlocker(self):
            for c, item in self._rows():
                if c.ordered or not c.has_levels:
                    item.setText(_DIRECTION_COLUMN, _DIRECTIONS[self.monotone.get(c.name, 0)])
                    item.setForeground(_DIRECTION_COLUMN, self.palette().link())

    def _offer_directions(self, item: QTreeWidgetItem) -> None:
        if not item.text(_DIRECTION_COLUMN):
            return
        name, menu = self._columns[self.list.indexOfTopLevelItem(item)].name, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        words = {0: "may go any way", 1: "only rises", -1: "only falls"}
        for direction, text in words.items():
            action = menu.addAction(f"{self.target.value} {text} as {name} rises".replace("&", "&&"))
            action.triggered.connect(lambda _=False, chosen=direction: self.direct(name, chosen))
        menu.popup(self.list.viewport().mapToGlobal(self.list.visualItemRect(item).bottomLeft()))


def _state(ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
