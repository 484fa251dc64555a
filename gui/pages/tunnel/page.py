"""The Tunnel screen: when will the machine break through?"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QInputDialog, QMenu, QPushButton, QStackedWidget

from engine import examples
from engine.data.table import Table
from engine.errors import UserError
from engine.result import Result
from engine.tunnel import rates
from engine.tunnel.drive import MOST_SCENARIOS, Drive, Scenario, Utilisation
from engine.tunnel.ranges import Range
from gui.jobs import Runner
from gui.pages.page import Page
from gui.pages.tunnel import editors
from gui.pages.tunnel.forecaster import Forecaster
from gui.pages.tunnel.outlook import OutlookView
from gui.pages.tunnel.own_rows import OwnRowsDialog
from gui.pages.tunnel.settings import SettingsPanel
from gui.session import Session
from gui.widgets.basics import STRETCH, Banner, Choice, button, column, holder, label, row, scrolled
from gui.widgets.job_bar import JobBar

_EXAMPLE_UTILISATION = Utilisation(Range(0.30, 0.35, 0.42))
_INVITATION = (
    "Give the ground ahead, and Rockcast forecasts the breakthrough date.\nA profile has columns From and To, or "
    "one chainage, and the model's inputs. Add columns such as “UCS min” and “UCS max” for ranges."
)


class TunnelPage(Page):
    needs_study = True

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Tunnel")
        self.forecaster, self._reading = Forecaster(session, self), Runner(self)
        self.settings, self.outlook, self.error = SettingsPanel(), OutlookView(session), Banner("error")
        self._shown: object = None
        self.scenarios = Choice(tip="The scenario on show. Each has its own model, utilisation and calendar.")
        self.scenarios.activated.connect(lambda index: self._change(current=index))
        sources = {
            "Import a file…": self.import_profile,
            "Type it…": self.type_profile,
            "From this project's table…": self.take_own_rows,
        }
        changes = {"Add a copy": self.add_scenario, "Rename…": self._rename, "Remove": self.remove_scenario}
        self._scenario_menu = _menu("Scenario", changes)
        profile_menu = _menu("Profile", sources | {"Remove the forecast": lambda: self._keep(None)})
        self._controls = holder(row(self.scenarios, self._scenario_menu, profile_menu))
        self.header.addWidget(self._controls)

        self.invitation, self.message = label(look="muted"), label(look="muted")
        for text in (self.invitation, self.message):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.example = button("Use the example's simulated profile", self.use_example, "primary")
        self.reuse = button(
            "Use the last study's drive", self._reuse, "primary", "Its profile, calendar and scenarios."
        )
        self._sources = holder(
            row(STRETCH, self.reuse, self.example, *(button(*s) for s in sources.items()), STRETCH)
        )
        self._start = holder(column(STRETCH, self.invitation, self._sources, STRETCH, spacing=14))
        self.again = button("Forecast", self._forecast_again, "primary")
        self._waiting = holder(column(STRETCH, self.message, row(STRETCH, self.again, STRETCH), STRETCH))
        self._results = QStackedWidget()
        self._results.addWidget(self._waiting)
        self._results.addWidget(self.outlook)
        panel = scrolled(self.settings)
        panel.setFixedWidth(292)
        self._work = holder(row(panel, self._results, spacing=12))
        runners = (self._reading, self.forecaster.simulating, self.forecaster.refitting)
        self.body.addWidget(self.error)
        self.body.addWidget(self._start, 1)
        self.body.addWidget(self._work, 1)
        for runner in runners:
            self.body.addWidget(JobBar(runner))
            runner.busy_changed.connect(self._show_forecast)
        self.settings.changed.connect(self._keep)
        self.settings.refused.connect(self.error.say)
        self.settings.list_requested.connect(self.edit_list)

    @property
    def result(self) -> Result:
        assert self.session.study is not None
        return self.session.study.result

    @property
    def drive(self) -> Drive | None:
        return self.session.study.drive if self.session.study else None

    def refresh(self) -> None:
        result, drive, target = self.result, self.drive, self.result.samples.target
        self.error.say("")
        self.forecaster.follow(result, drive)
        for widget, wanted in ((self._start, not drive), (self._work, drive), (self._controls, drive)):
            widget.setVisible(bool(wanted))
        example, is_rate = examples.behind(result.source), rates.could_be_rate(target)
        self.reuse.setVisible(self._earlier() is not None)
        self.example.setVisible(example is not None and example.profile is not None and not self._earlier())
        self._sources.setVisible(is_rate)
        self.invitation.setText(
            _INVITATION
            if is_rate
            else f"This study predicts {target.label}, which is not a boring rate.\nTo forecast a drive, train on "
            "a penetration or advance rate in m/h, mm/min, m/day or mm/rev."
        )
        if drive:
            self.scenarios.offer((scenario.name, index) for index, scenario in enumerate(drive.scenarios))
            self.scenarios.pick(drive.current)
            add, _, remove = self._scenario_menu.menu().actions()
            add.setEnabled(len(drive.scenarios) < MOST_SCENARIOS)
            remove.setEnabled(len(drive.scenarios) > 1)
        self._show_forecast()

    def use_example(self) -> None:
        result, example = self.result, examples.behind(self.result.source)
        if example and (path := example.profile):
            scenarios = (Scenario(utilisation=_EXAMPLE_UTILISATION),)
            self._reading.start(
                lambda progress: examples.read(path),
                lambda table: self.session.update_study(result, drive=Drive(table, scenarios=scenarios)),
            )

    def import_profile(self) -> None:
        from gui.wizard.wizard import ImportWizard

        wizard = ImportWizard(self.session, self, choose_roles=False, keep_ranges=True)
        wizard.ask(partial(self.set_profile, self.result))

    def type_profile(self) -> None:
        result, profile = self.result, self.forecaster.profile
        self._open(
            lambda: editors.stretches(self, result.samples, profile, lambda t: self.set_profile(result, t))
        )

    def take_own_rows(self) -> None:
        drive = self.drive
        self._open(
            lambda: OwnRowsDialog(self, self.session, lambda new, rows: self.set_profile(new, rows, drive))
        )

    def set_profile(self, result: Result, table: Table, like: Drive | None = None) -> None:
        """Keeps the settings of the study's drive, or else those of `like`, which may be another study's."""
        assert self.session.project is not None
        drive = next((study.drive for study in self.session.project.studies if study.result is result), None)
        fresh = Drive(table, scenarios=(Scenario(rpm=rates.usual_rpm(self.session.project.table)),))
        drive = drive or (like.for_new_study([model.key for model in result.fitted]) if like else fresh)
        self.session.update_study(result, drive=replace(drive, profile=table))

    def edit_list(self, name: str) -> None:
        drive, profile, keep = self.drive, self.forecaster.profile, self._keep_checked
        if drive is None:
            return
        chosen = [c for c in (profile.classes if profile else ()) if c.name == self.settings.classes.value]
        makers = {
            "holidays": lambda: editors.holidays(self, drive, keep),
            "stoppages": lambda: editors.stoppages(self, drive, keep),
            "as_built": lambda: editors.as_built(self, drive, profile, keep),
            "machine": lambda: editors.machine(self, drive, self.result.samples, keep),
            "classes": lambda: editors.utilisation_by_class(self, drive, chosen[0], keep),
        }
        if chosen or name != "classes":
            self._open(makers[name])

    def add_scenario(self) -> None:
        if drive := self.drive:
            names = {scenario.name for scenario in drive.scenarios}
            name = next(name for n in range(2, MOST_SCENARIOS + 2) if (name := f"Scenario {n}") not in names)
            copy = replace(drive.scenario, name=name)
            self._change(scenarios=(*drive.scenarios, copy), current=len(drive.scenarios))

    def remove_scenario(self) -> None:
        if drive := self.drive:
            self._change(
                scenarios=drive.scenarios[: drive.current] + drive.scenarios[drive.current + 1 :], current=0
            )

    def _earlier(self) -> Drive | None:
        """The newest drive of another study of the same target, so that training again costs no typing."""
        studies, label = (
            self.session.project.studies if self.session.project else (),
            self.result.samples.target.label,
        )
        return next(
            (s.drive for s in reversed(studies) if s.drive and s.result.samples.target.label == label), None
        )

    def _reuse(self) -> None:
        if drive := self._earlier():
            self.set_profile(self.result, drive.profile, like=drive)

    def _rename(self) -> None:
        def rename(name: str) -> None:
            if self.drive and name.strip():
                self._keep(self.drive.with_scenario(replace(self.drive.scenario, name=name.strip()[:60])))

        dialog = QInputDialog(self)
        dialog.setWindowTitle("Rename the scenario")
        dialog.setLabelText("Name")
        dialog.setTextValue(self.scenarios.currentText())
        dialog.textValueSelected.connect(rename)
        self._open(lambda: dialog)

    def _open(self, make: Callable[[], QDialog]) -> None:
        try:
            dialog = make()
        except UserError as error:
            self.error.say(str(error))
            return
        dialog.finished.connect(self._show_forecast)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _change(self, **changes: object) -> None:
        if self.drive:
            self._keep(replace(self.drive, **changes))  # type: ignore[arg-type]

    def _keep_checked(self, drive: Drive) -> None:
        drive.check()
        self._keep(drive)

    def _keep(self, drive: Drive | None) -> None:
        # Refits may have ended since the drive was handed to a dialog.
        if drive and self.drive:
            drive = replace(drive, errors=self.drive.errors)
            if vars(drive) == vars(self.drive):
                self.error.say("")
                return
        self.session.update_study(self.result, drive=drive)

    def _forecast_again(self) -> None:
        self.forecaster.follow(self.result, self.drive, again=True)

    def _show_forecast(self) -> None:
        forecaster, drive = self.forecaster, self.drive
        if drive is None:
            return
        found, busy = forecaster.current, forecaster.busy
        self.settings.show_drive(
            self.result, drive, forecaster.profile, found.shown.latest.dates[1] if found else None
        )
        if found and found is not self._shown:
            self.outlook.show_forecast(found)
        self._shown = found
        # The last forecast stays while the next is simulated, so that nothing flickers.
        stays = found or (forecaster.forecast and forecaster.simulating.busy)
        self._results.setCurrentWidget(self.outlook if stays else self._waiting)
        waiting = "Replaying the logged drive, to learn how far the model's forecasts tend to be off."
        problem, field = forecaster.problem, self.settings.utilisation
        if problem and field.isVisibleTo(self.settings) and not field.text() and "utilisation" in problem:
            problem += "\nType it on the left, in percent: 35, or least / likely / greatest as 25/35/40."
        self.message.setText(problem or (waiting if forecaster.refitting.busy else ""))
        self.again.setVisible(not busy and not forecaster.problem)


def _menu(title: str, actions: Mapping[str, Callable[[], object]]) -> QPushButton:
    made = QPushButton(title)
    made.setMenu(QMenu(made))
    for text, action in actions.items():
        made.menu().addAction(text, action)
    return made
