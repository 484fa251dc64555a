"""The models to train, from the catalog, and the settings of the one that is pointed at."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from engine.models import catalog
from engine.recipe import ModelChoice, Recipe
from gui import theme
from gui.pages.models.settings import SettingsForm
from gui.widgets.basics import STRETCH, button, card, column, having, row, scrolled, tooltip

_KEY = Qt.ItemDataRole.UserRole


class CatalogPanel(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.tree = having(
            QTreeWidget(),
            headerHidden=True,
            rootIsDecorated=False,
            itemsExpandable=False,
            indentation=12,
            uniformRowHeights=True,
        )
        self.tree.setProperty("look", "bare")
        self.tree.setIconSize(QSize(9, 9))
        self.items: dict[str, QTreeWidgetItem] = {}
        self.choices = {key: ModelChoice(key) for key in catalog.ENTRIES}
        families: dict[str, QTreeWidgetItem] = {}
        for entry in catalog.ENTRIES.values():
            if entry.family not in families:
                families[entry.family] = family = QTreeWidgetItem(self.tree, [entry.family])
                family.setFlags(Qt.ItemFlag.ItemIsEnabled)
                family.setSizeHint(0, QSize(0, 20))
                family.setFont(0, theme.font(12, bold=True))
            self.items[entry.key] = item = QTreeWidgetItem(families[entry.family], [entry.name])
            swatch = QPixmap(18, 18)
            swatch.fill(QColor(theme.model_colour(entry.key)))
            item.setIcon(0, QIcon(swatch))
            item.setData(0, _KEY, entry.key)
            item.setToolTip(0, tooltip(entry.description))
            item.setCheckState(0, Qt.CheckState.Unchecked)
        self.tree.expandAll()
        self.form = SettingsForm()
        self.form.edited.connect(self._edit)
        self.tree.currentItemChanged.connect(self._show_settings)
        self.tree.itemChanged.connect(self._ticked)
        self.quick = {
            keys[0]: button(text, lambda keys=keys: self.tick(catalog.expand(keys)), "link", tip)  # type: ignore[misc]
            for text, keys, tip in (
                ("Auto", ("auto",), "The automatic blend alone."),
                ("Seven ensembles", ("trees",), "The tree ensembles at their libraries' defaults."),
                ("All", ("all", "auto"), "Every model that needs no formula of yours."),
            )
        }
        models = card(self.tree, row(*self.quick.values(), STRETCH, spacing=2), title="Models")
        models.setFixedWidth(240)
        self.settings_card = card(scrolled(self.form))
        self.setLayout(column(models))

    @property
    def keys(self) -> list[str]:
        return [key for key, item in self.items.items() if item.checkState(0) == Qt.CheckState.Checked]

    def show_recipe(self, recipe: Recipe) -> None:
        self.choices = {key: ModelChoice(key) for key in catalog.ENTRIES} | {c.key: c for c in recipe.models}
        self.tick(tuple(choice.key for choice in recipe.models))

    def apply(self, recipe: Recipe) -> Recipe:
        return replace(recipe, models=tuple(self.choices[key] for key in self.keys))

    def tick(self, keys: tuple[str, ...]) -> None:
        with QSignalBlocker(self.tree):
            for key, item in self.items.items():
                item.setCheckState(0, Qt.CheckState.Checked if key in keys else Qt.CheckState.Unchecked)
                self._name(key)
            self.tree.setCurrentItem(self.items[self.keys[0]])
        self._show_settings(self.tree.currentItem())
        self.changed.emit()

    def _ticked(self, item: QTreeWidgetItem) -> None:
        self.tree.setCurrentItem(item)
        self.changed.emit()

    def _show_settings(self, item: QTreeWidgetItem | None) -> None:
        if item and (key := item.data(0, _KEY)):
            self.form.show_choice(self.choices[key])

    def _edit(self, choice: ModelChoice) -> None:
        self.choices[choice.key] = choice
        self._name(choice.key)
        self.items[choice.key].setCheckState(0, Qt.CheckState.Checked)
        self.changed.emit()

    def _name(self, key: str) -> None:
        choice = self.choices[key]
        mark = " (tuned)" if choice.tuning else " (adjusted)" if choice.settings else ""
        self.items[key].setText(0, catalog.entry(key).name + mark)
