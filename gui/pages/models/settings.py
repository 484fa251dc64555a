"""One model's settings and tuning, as a form made from its catalog entry."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from engine.errors import UserError
from engine.models import catalog
from engine.models.catalog.entry import Setting
from engine.recipe import ModelChoice, Search, Tuning, Value
from gui.widgets.basics import (
    STRETCH,
    Banner,
    Choice,
    add_fields,
    button,
    clear,
    column,
    form,
    having,
    label,
    row,
    tooltip,
)


class SettingsForm(QWidget):
    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._layout = column()
        self.setLayout(self._layout)
        self.fields: dict[str, QLineEdit | Choice] = {}

    def show_choice(self, choice: ModelChoice) -> None:
        clear(self._layout)
        self._choice, entry = choice, catalog.entry(choice.key)
        self.error = Banner("error")
        self.fields = {setting.name: self._field(setting) for setting in entry.settings}
        self.search = Choice(
            (("No", None), ("Grid search", Search.GRID), ("Optuna", Search.OPTUNA)),
            "Searches the settings that you leave blank, inside each fold, so that the score stays honest.",
        )
        tuning = choice.tuning or Tuning()
        self.search.setMinimumContentsLength(6)
        self.search.pick(choice.tuning and tuning.search)
        self.trials = having(
            QSpinBox(minimum=2, maximum=10_000, value=tuning.trials), toolTip="Settings to try in each fit."
        )
        self.seconds = having(
            QSpinBox(maximum=36_000, value=round(tuning.seconds or 0), suffix=" s"), specialValueText="none"
        )
        self.seconds.setToolTip(
            tooltip("For each fit. A search that time cuts short is not exactly repeatable.")
        )
        self._form = form(*((setting.label, self.fields[setting.name]) for setting in entry.settings))
        top = row(label(entry.name, "section"), STRETCH)
        if entry.settings:
            top.addWidget(button("Reset", self._reset, "link", "Back to the defaults."))
        about = column(top, label(entry.description, "muted"))
        if entry.key == "auto":
            advice = "If in doubt, keep this and press Train. Tick other models only to compare them with it."
            about.addWidget(label(advice, "info"))
        self._layout.addLayout(column(about, self.error, self._form, STRETCH))
        if any(setting.grid or setting.search for setting in entry.settings):
            add_fields(
                self._form, ("Tune", self.search), ("Trials", self.trials), ("Time limit", self.seconds)
            )
            searchable = [s for s in entry.settings if s.grid or s.search or s.name in tuning.grid]
            self.grids = {setting.name: self._grid_field(setting, tuning) for setting in searchable}
            add_fields(self._form, *((entry.setting(name).label, line) for name, line in self.grids.items()))
            for signal in (
                self.search.currentIndexChanged,
                self.trials.valueChanged,
                self.seconds.valueChanged,
            ):
                signal.connect(self._tune)
            self._show_budget()

    def _field(self, setting: Setting) -> QLineEdit | Choice:
        value = self._choice.settings.get(setting.name, setting.default)
        if setting.choices or setting.type is bool:
            options: list[Value] = [*setting.choices] or [True, False]
            options = list(dict.fromkeys([setting.default, *options]))
            chooser = Choice(((setting.text(option), option) for option in options), setting.help)
            chooser.setMinimumContentsLength(6)
            chooser.pick(value)
            chooser.currentIndexChanged.connect(lambda: self._set(setting, chooser.value))
            return chooser
        typed = (
            ""
            if setting.name not in self._choice.settings
            else setting.unset
            if value is None
            else str(value)
        )
        line = having(
            QLineEdit(typed, placeholderText=setting.text(setting.default)), toolTip=tooltip(setting.help)
        )
        line.textChanged.connect(partial(self._set, setting))
        return line

    def _grid_field(self, setting: Setting, tuning: Tuning) -> QLineEdit:
        values = tuning.grid.get(setting.name, ()) if tuning.grid else setting.grid
        line = QLineEdit(
            ", ".join(map(setting.text, values)), placeholderText="not searched", cursorPosition=0
        )
        line.setToolTip(tooltip(f"The values to try, with commas between. {setting.help}"))
        line.textEdited.connect(self._set_grid)
        return line

    def _set_grid(self) -> None:
        typed = {
            name: tuple(filter(None, map(str.strip, line.text().split(","))))
            for name, line in self.grids.items()
        }
        grid: dict[str, tuple[Value, ...]] = {name: values for name, values in typed.items() if values}
        self._change(tuning=Tuning(Search.GRID, grid))
        self._show_budget()

    def _set(self, setting: Setting, value: Value) -> None:
        """A value that is not valid is kept as typed, so that training refuses it rather than ignores it."""
        settings = {name: old for name, old in self._choice.settings.items() if name != setting.name}
        self.error.say("")
        if str(value).strip() and value != setting.default:
            try:
                settings[setting.name] = setting.checked(value)
            except UserError as error:
                settings[setting.name] = value
                self.error.say(str(error))
        self._change(settings=settings)

    def _tune(self) -> None:
        tuning = replace(
            self._choice.tuning or Tuning(), trials=self.trials.value(), seconds=self.seconds.value() or None
        )
        self._change(tuning=self.search.value and replace(tuning, search=self.search.value))
        self._show_budget()

    def _show_budget(self) -> None:
        for field in (self.trials, self.seconds):
            self._form.setRowVisible(field, self.search.value is Search.OPTUNA)
        for line in self.grids.values():
            self._form.setRowVisible(line, self.search.value is Search.GRID)
        grid = self._choice.tuning.grid if self._choice.tuning and self.search.value is Search.GRID else {}
        for setting in catalog.entry(self._choice.key).settings:
            if isinstance(typed := self.fields[setting.name], QLineEdit):
                typed.setPlaceholderText(
                    "searched" if setting.name in grid else setting.text(setting.default)
                )

    def _reset(self) -> None:
        self.show_choice(ModelChoice(self._choice.key))
        self._change()

    def _change(self, **changes: Any) -> None:
        self._choice = replace(self._choice, **changes)
        self.edited.emit(self._choice)
