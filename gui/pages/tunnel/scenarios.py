"""Chooses the scenario on show, and adds, renames and removes scenarios."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QInputDialog, QWidget

from engine.tunnel.drive import MOST_SCENARIOS, Drive
from gui.widgets.basics import Choice, menu_button, row

_LONGEST_NAME = 60


class ScenarioBar(QWidget):
    changed = Signal(object)  # the new Drive

    def __init__(self) -> None:
        super().__init__()
        self.choice = Choice(tip="The scenario on show. Each has its own model, utilisation and calendar.")
        self.choice.activated.connect(lambda index: self.changed.emit(replace(self._drive, current=index)))
        self._menu = menu_button(
            "Scenario", {"Add a copy": self.add, "Rename…": self._ask_name, "Remove": self._remove}
        )
        self.setLayout(row(self.choice, self._menu))

    def show_drive(self, drive: Drive) -> None:
        self._drive = drive
        self.choice.offer((scenario.name, index) for index, scenario in enumerate(drive.scenarios))
        self.choice.pick(drive.current)
        add, _, remove = self._menu.menu().actions()
        add.setEnabled(len(drive.scenarios) < MOST_SCENARIOS)
        remove.setEnabled(len(drive.scenarios) > 1)

    def add(self) -> None:
        drive = self._drive
        names = {scenario.name for scenario in drive.scenarios}
        name = next(name for n in range(2, MOST_SCENARIOS + 2) if (name := f"Scenario {n}") not in names)
        scenarios = (*drive.scenarios, replace(drive.scenario, name=name))
        self.changed.emit(replace(drive, scenarios=scenarios, current=len(drive.scenarios)))

    def _remove(self) -> None:
        drive = self._drive
        others = drive.scenarios[: drive.current] + drive.scenarios[drive.current + 1 :]
        self.changed.emit(replace(drive, scenarios=others, current=0))

    def _ask_name(self) -> None:
        name, given = QInputDialog.getText(
            self, "Rename the scenario", "Name", text=self._drive.scenario.name
        )
        if given and (name := name.strip()[:_LONGEST_NAME]):
            self.changed.emit(self._drive.with_scenario(replace(self._drive.scenario, name=name)))
