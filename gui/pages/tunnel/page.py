"""The Tunnel screen: when will the machine break through?"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QInputDialog, QStackedWidget

from engine import examples
from engine.data.table import Table
from engine.errors import UserError
from engine.result import Result
from engine.tunnel import rates, rings
from engine.tunnel.carrying import carried_over
from engine.tunnel.drive import Drive, Scenario, Utilisation
from engine.tunnel.ranges import Range
from gui.jobs import Runner
from gui.pages.page import Page
from gui.pages.tunnel import editors
from gui.pages.tunnel.forecaster import Forecaster
from gui.pages.tunnel.invitation import Invitation
from gui.pages.tunnel.outlook import OutlookView
from gui.pages.tunnel.own_rows import OwnRowsDialog
from gui.pages.tunnel.scenarios import ScenarioBar
from gui.pages.tunnel.settings import SettingsPanel
from gui.pages.tunnel.undo import DriveEdit
from gui.session import Session
from gui.widgets.basics import STRETCH, Banner, button, column, holder, label, menu_button, row, scrolled
from gui.widgets.job_bar import JobBar

_EXAMPLE_UTILISATION = Utilisation(Range(0.30, 0.35, 0.42))


class TunnelPage(Page):
    needs_study = True

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Tunnel")
        self.forecaster, self._reading = Forecaster(session, self), Runner(self)
        self.settings, self.outlook, self.error = SettingsPanel(), OutlookView(session), Banner("error")
        self._shown: object = None
        sources = {
            "Import a file…": self.import_profile,
            "Type it…": self.type_profile,
            "From this project's table…": self.take_own_rows,
        }
        self.scenarios, self.invitation = ScenarioBar(), Invitation(self._reuse, self.use_example, sources)
        profile_menu = menu_button("Profile", sources | {"Remove the forecast": self.remove_forecast})
        self._controls = holder(row(self.scenarios, profile_menu))
        self.header.addWidget(self._controls)

        self.message = label(look="muted")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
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
        self.body.addWidget(self.invitation, 1)
        self.body.addWidget(self._work, 1)
        for runner in runners:
            self.body.addWidget(JobBar(runner))
            runner.busy_changed.connect(self._show_forecast)
        session.opened.connect(self.forecaster.forget)
        self.scenarios.changed.connect(self._keep)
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
        result, drive = self.result, self.drive
        self.error.say("")
        self.forecaster.follow(result, drive)
        for widget, wanted in ((self.invitation, not drive), (self._work, drive), (self._controls, drive)):
            widget.setVisible(bool(wanted))
        self.invitation.show_result(result, reusable=self._earlier() is not None)
        if drive:
            self.scenarios.show_drive(drive)
        self._show_forecast()

    def use_example(self) -> None:
        result, example = self.result, examples.behind(self.result.source)
        if example and (path := example.profile):
            scenarios = (Scenario(utilisation=_EXAMPLE_UTILISATION),)
            self._reading.start(
                lambda progress: examples.read(path),
                lambda table: self._edit(result, Drive(table, scenarios=scenarios), "set the profile"),
            )

    def import_profile(self) -> None:
        from gui.wizard.wizard import ImportWizard

        wizard = ImportWizard(self.session, self, choose_roles=False, keep_ranges=True)
        wizard.ask(partial(self._imported, self.result))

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
        study = self.session.study_of(result)
        drive = study.drive if study else None
        fresh = Drive(table, scenarios=(Scenario(rpm=rates.usual_rpm(self.session.project.table)),))
        drive = drive or (carried_over(like, result) if like else fresh)
        self._edit(result, replace(drive, profile=table), "set the profile")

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

    def remove_forecast(self) -> None:
        self._edit(self.result, None, "remove the forecast")
        self.session.announced.emit("Removed the forecast. Edit ▸ Undo brings it back.")

    def _imported(self, result: Result, table: Table) -> None:
        if numbers := rings.only_rings(table, result.samples):
            length, given = QInputDialog.getDouble(
                self, "The profile has ring numbers only", "Ring length (m)", 1.5, 0.1, rings.LONGEST, 3
            )
            if not given:
                return
            table = rings.with_chainages(table, numbers, length)
        self.set_profile(result, table)

    def _edit(self, result: Result, drive: Drive | None, description: str) -> None:
        self.session.undo.push(DriveEdit(self.session, result, drive, description))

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
            self._edit(self.result, carried_over(drive, self.result), "set the profile")

    def _open(self, make: Callable[[], QDialog]) -> None:
        try:
            dialog = make()
        except UserError as error:
            self.error.say(str(error))
            return
        dialog.finished.connect(self._show_forecast)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _keep_checked(self, drive: Drive) -> None:
        drive.check()
        self._keep(drive)

    def _keep(self, drive: Drive) -> None:
        if self.drive is None:
            return
        changed = {name for name, value in vars(drive).items() if value != getattr(self.drive, name)}
        if changed - {"current", "errors"}:
            self._edit(self.result, drive, "change the forecast")
        elif "current" in changed:
            self.session.update_study(self.result, drive=replace(self.drive, current=drive.current))
        else:
            self.error.say("")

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
