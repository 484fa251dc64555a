"""The panel in which a drive's rate, utilisation, calendar and progress are set."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import Any

from PySide6.QtCore import QDate, QSignalBlocker, Signal
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QCheckBox,
    QDateEdit,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from engine import wording
from engine.errors import UserError
from engine.result import Result
from engine.tunnel import rates
from engine.tunnel.calendar import EARLIEST, LATEST
from engine.tunnel.drive import Drive, Rate
from engine.tunnel.machine import settable_inputs
from engine.tunnel.profile import Profile
from engine.tunnel.ranges import parse_percent
from gui.pages.tunnel.undo import leave_undo_to_window
from gui.widgets.basics import STRETCH, Choice, button, card, column, form, tooltip
from gui.widgets.dates import DateField

_KINDS = (("Choose…", None), ("Penetration rate", Rate.PENETRATION), ("Advance rate", Rate.ADVANCE))


class SettingsPanel(QWidget):
    changed = Signal(object)  # the new Drive
    refused = Signal(str)
    list_requested = Signal(str)  # "holidays", "stoppages", "as_built", "machine" or "classes"

    def __init__(self) -> None:
        super().__init__()
        self._drive: Drive | None = None
        self._shown: dict[QWidget, object] = {}
        self.model = Choice(tip="The model that predicts the rate.")
        self.kind = Choice(
            _KINDS,
            "A penetration rate holds while boring. An advance rate is over all working time, stops included.",
        )
        self.unit = Choice(
            [("Choose…", ""), *((u, u) for u in rates.UNITS)], "The target's header gives no unit."
        )
        self.utilisation = QLineEdit(placeholderText="such as 25/35/40")
        self.utilisation.setToolTip(
            tooltip("The share of working time spent boring: a value, or least / likely / greatest.")
        )
        self.classes = Choice(tip="The profile's column of ground classes, each with its own utilisation.")
        self.rpm = _number(0, 100, 2, "Turns the rate per revolution into a speed.")
        self.gaps = Choice(
            (("Unknown ground", False), ("Left out", True)), "What to do where the profile has no rows."
        )
        self.start, self.deadline = _date("The first day of boring."), _date("The date to be met.")
        self.has_deadline = QCheckBox("Give the chance of a date")
        self.hours = _number(0.5, 24, 1, "Working hours in a working day.")
        self.days = _number(1, 7, 0, "Working days in a week, counted from Monday.")
        self.learning = _number(
            0, 3650, 0, "Working days over which output rises evenly to its full level.", " days"
        )
        self.output = _number(1, 100, 0, "Output on the first day, as a share of the full level.", "%")
        self.learns = QCheckBox("Let it correct the rest")
        self.learns.setToolTip(tooltip("A drive that has been slower than forecast tends to stay slower."))
        self.lists = {
            name: button("", lambda name=name: self.list_requested.emit(name), "link")  # type: ignore[misc]
            for name in ("machine", "holidays", "stoppages", "as_built")
        }
        self._rate = form(
            ("Model", self.model),
            ("Target is", self.kind),
            ("Unit", self.unit),
            ("Utilisation (%)", self.utilisation),
            ("By class", self.classes),
            ("RPM", self.rpm),
            ("Gaps", self.gaps),
            ("Machine", self.lists["machine"]),
        )
        self._calendar = form(
            ("Start", self.start),
            ("Hours a day", self.hours),
            ("Days a week", self.days),
            ("Learning curve", self.learning),
            ("First output", self.output),
            ("Holidays", self.lists["holidays"]),
            ("Stoppages", self.lists["stoppages"]),
        )
        self._progress = form(("Target date", self.deadline), ("As built", self.lists["as_built"]))
        self._progress.insertRow(0, self.has_deadline)
        self._progress.addRow(self.learns)
        for layout in (self._rate, self._calendar, self._progress):
            layout.setVerticalSpacing(4)
        self.setLayout(
            column(card(self._rate), card(self._calendar), card(self._progress), STRETCH, spacing=6)
        )

        self.model.activated.connect(lambda: self._scenario(model=self.model.value))
        self.kind.activated.connect(lambda: self._change(rate=self.kind.value))
        self.unit.activated.connect(lambda: self._change(unit=self.unit.value))
        self.gaps.activated.connect(lambda: self._scenario(leave_out_gaps=self.gaps.value))
        self.utilisation.editingFinished.connect(self._read_utilisation)
        self.classes.activated.connect(self._choose_classes)
        self.rpm.valueChanged.connect(lambda rpm: self._scenario(rpm=rpm or None))
        self.start.dateChanged.connect(lambda day: self._days(start=day.toPython()))
        self.hours.valueChanged.connect(lambda hours: self._days(hours_a_day=hours))
        self.days.valueChanged.connect(lambda days: self._days(days_a_week=int(days)))
        self.learning.valueChanged.connect(lambda days: self._days(learning_days=days))
        self.output.valueChanged.connect(lambda percent: self._days(learning_output=percent / 100))
        self.learns.clicked.connect(lambda learns: self._change(learn_from_progress=learns))
        for signal in (self.has_deadline.clicked, self.deadline.dateChanged):
            signal.connect(self._read_deadline)
        leave_undo_to_window(self.utilisation)
        for field in self.findChildren(QAbstractSpinBox):
            leave_undo_to_window(field)

    def show_drive(
        self, result: Result, drive: Drive, profile: Profile | None, likely_end: date | None
    ) -> None:
        """`profile` is the drive's, once it has been read."""
        self._drive, scenario, samples = drive, drive.scenario, result.samples
        calendar, given, unit = scenario.calendar, scenario.utilisation, samples.target.unit or drive.unit
        rate = drive.rate or rates.implied_rate(samples.target, unit)
        self.model.offer((model.name, model.key) for model in result.fitted)
        classes = [c.name for c in profile.classes] if profile else list(filter(None, [given.column]))
        self.classes.offer([("No", ""), *((f"{name}…", name) for name in classes)])
        shown: list[tuple[Any, Callable[[Any], object], object]] = [
            (self.model, self.model.pick, result.model(scenario.model).key),
            (self.kind, self.kind.pick, rate),
            (self.unit, self.unit.pick, drive.unit),
            (self.classes, self.classes.pick, given.column),
            (self.gaps, self.gaps.pick, scenario.leave_out_gaps),
            (self.has_deadline, self.has_deadline.setChecked, drive.deadline is not None),
            (self.learns, self.learns.setChecked, drive.learn_from_progress),
        ]
        typed: list[tuple[Any, Callable[[Any], object], object]] = [
            (self.utilisation, self.utilisation.setText, given.overall.text(100) if given.overall else ""),
            (self.rpm, self.rpm.setValue, scenario.rpm or 0),
            (self.start, self.start.setDate, calendar.start),
            (self.deadline, self.deadline.setDate, drive.deadline or likely_end or calendar.start),
            (self.hours, self.hours.setValue, calendar.hours_a_day),
            (self.days, self.days.setValue, calendar.days_a_week),
            (self.learning, self.learning.setValue, calendar.learning_days),
            (self.output, self.output.setValue, 100 * calendar.learning_output),
        ]
        # A forecast that ends while the user is typing must not take the text away.
        shown += [e for e in typed if not e[0].hasFocus() or self._shown.get(e[0]) != e[2]]
        for widget, put, value in shown:
            self._shown[widget] = value
            with QSignalBlocker(widget):
                put(value)
        for name, amount, noun in (
            ("holidays", len(calendar.holidays), "holiday"),
            ("stoppages", len(scenario.stoppages), "stoppage"),
            ("as_built", len(drive.as_built), "record"),
            ("machine", len(scenario.machine), "held setting"),
        ):
            self.lists[name].setText(
                f"{wording.count(amount, noun)}…" if amount else "Set…" if name == "machine" else "Add…"
            )
        rows: list[tuple[QFormLayout, QWidget, object]] = [
            (self._rate, self.unit, not samples.target.unit),
            (self._rate, self.utilisation, rate is Rate.PENETRATION),
            (self._rate, self.classes, rate is Rate.PENETRATION and classes),
            (self._rate, self.rpm, profile and len(samples.inputs) in profile.absent),
            (self._rate, self.gaps, profile and profile.along.gaps.any()),
            (self._rate, self.lists["machine"], settable_inputs(samples)),
            (self._calendar, self.output, calendar.learning_days),
            (self._progress, self.deadline, drive.deadline),
            (self._progress, self.learns, drive.as_built),
        ]
        for layout, widget, wanted in rows:
            layout.setRowVisible(widget, bool(wanted))

    def _read_utilisation(self) -> None:
        text = self.utilisation.text().strip()
        try:
            share = parse_percent(text) if text else None
            self._utilise(overall=share)
            self.utilisation.setText(share.text(100) if share else "")
        except UserError as error:
            self.refused.emit(str(error))

    def _choose_classes(self) -> None:
        if self.classes.value:
            self.list_requested.emit("classes")
        else:
            self._utilise(column="", by_class={})

    def _read_deadline(self) -> None:
        self._change(deadline=self.deadline.date().toPython() if self.has_deadline.isChecked() else None)

    def _utilise(self, **changes: Any) -> None:
        if self._drive:
            changed = replace(self._drive.scenario.utilisation, **changes)
            changed.check()
            self._scenario(utilisation=changed)

    def _days(self, **changes: Any) -> None:
        if self._drive:
            self._scenario(calendar=replace(self._drive.scenario.calendar, **changes))

    def _scenario(self, **changes: Any) -> None:
        if self._drive:
            self.changed.emit(self._drive.with_scenario(replace(self._drive.scenario, **changes)))

    def _change(self, **changes: Any) -> None:
        if self._drive:
            self.changed.emit(replace(self._drive, **changes))


def _number(low: float, high: float, decimals: int, tip: str, suffix: str = "") -> QDoubleSpinBox:
    made = QDoubleSpinBox(decimals=decimals, minimum=low, maximum=high, suffix=suffix)
    made.setToolTip(tooltip(tip))
    made.setKeyboardTracking(False)
    return made


def _date(tip: str) -> QDateEdit:
    made = DateField("yyyy-MM-dd")
    made.setToolTip(tooltip(tip))
    made.setDateRange(*(QDate(day.year, day.month, day.day) for day in (EARLIEST, LATEST)))
    made.setKeyboardTracking(False)
    return made
