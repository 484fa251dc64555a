"""The Report screen: what goes into the report, how it looks, and saving it.

The report is drawn in a worker process, because its figures need a window's thread and would stall this one.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QShowEvent

from engine import wording
from engine.explain.kept import Explanations
from engine.progress import Progress, part
from engine.project.project import Project
from engine.workers import Task
from gui.dialogs import files
from gui.jobs import Runner
from gui.pages.page import Page
from gui.pages.report.preview import Preview
from gui.pages.report.settings import SettingsForm
from gui.report import contents
from gui.report.front import default_title
from gui.session import Session
from gui.widgets.basics import button, column, label, menu_button, row, scrolled
from gui.widgets.job_bar import JobBar

_PAUSE_MILLISECONDS = 700  # in the typing, before the preview follows
_DOTS_PER_INCH = 96


class ReportPage(Page):
    needs_study = True

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Report")
        self.form, self.preview = SettingsForm(), Preview()
        self.previewing, self.saving = Runner(self), Runner(self)
        self.status = label(look="muted", wrap=False)
        self.open_button = button("Open it", self._open_saved, "link", "Opens what was last saved.")
        self.workbook_button = button(
            "Save workbook…",
            lambda: self._save(files.WORKBOOK),
            tip="The report's tables, a tab each.",
        )
        self.figures_button = menu_button(
            "Save figures",
            {
                "As PNG, 300 dpi…": lambda: self._save_figures(".png"),
                "As vector PDF…": lambda: self._save_figures(".pdf"),
            },
            "Each figure as a file of its own.",
        )
        self.save_button = button("Save PDF…", lambda: self._save({".pdf": "PDF"}), "primary")
        self._saved: Path | None = None
        self._previewed: tuple[object, ...] = ()
        self._unfinished = False
        self.again = button("The preview was stopped. Draw it again", self._draw_again, "link")
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._update_preview)
        for widget in (
            self.status,
            self.open_button,
            self.figures_button,
            self.workbook_button,
            self.save_button,
        ):
            self.header.addWidget(widget)
        self.open_button.hide()
        self.again.hide()
        side = scrolled(self.form)
        side.setFixedWidth(384)
        bars = JobBar(self.saving), JobBar(self.previewing)
        self.body.addLayout(
            row(side, column(bars[0], self.again, scrolled(self.preview), bars[1]), spacing=12)
        )
        self.form.edited.connect(self._edit)
        self.previewing.busy_changed.connect(self._preview_ended)
        self.saving.busy_changed.connect(self._allow_saving)
        session.opened.connect(self.previewing.cancel)

    @property
    def project(self) -> Project:
        assert self.session.project is not None
        return self.session.project

    def refresh(self) -> None:
        study = self.project.study_named()
        self.form.show_settings(self.project.report, study)
        if study.result not in self._previewed:
            self.preview.show_pages([])
            self.status.clear()
            self.open_button.hide()
            self._update_preview()
        else:
            self._pause.start()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._pause.start()  # the screen may have been left before the preview caught up

    def _edit(self, name: str, value: Any) -> None:
        self.session.update(replace(self.project, report=replace(self.project.report, **{name: value})))

    def _update_preview(self) -> None:
        """One in hand is left to end: stopping it would restart its worker, which takes longer."""
        if self.previewing.busy or not (self.ready and self.isVisible()):
            return
        project, study = self.project, self.project.study_named()
        # The explanations that the preview itself adds are no reason to draw it again.
        extra = study.explanations.answers.keys() - contents.questions(project)
        shown = (study.result, project.table, project.report, study.drive, study.batch, study.learning, extra)
        if shown != self._previewed:
            self._previewed, self._unfinished = shown, True

            def done(pages: list[bytes]) -> None:
                self._unfinished = False
                if self.session.study and self.session.study.result is study.result:
                    self.preview.show_pages(pages)

            self._run(self.previewing, "page_pictures", (_DOTS_PER_INCH * self.devicePixelRatio(),), done)

    def _preview_ended(self, busy: bool) -> None:
        self.again.setVisible(not busy and self._unfinished)
        if not busy:
            self._pause.start()

    def _draw_again(self) -> None:
        self._previewed = ()
        self._update_preview()

    def _run(
        self, runner: Runner, function: str, arguments: tuple[Any, ...], done: Callable[[Any], object]
    ) -> None:
        """Calls a function of gui.report.export on the study on show, once it has its explanations."""
        project, study, pool = self.project, self.project.study_named(), self.session.pool

        def work(progress: Progress) -> tuple[Explanations, Any]:
            own = contents.explained(project, pool, part(progress, 0, 0.2)).study_named()
            alone = replace(project, studies=(own,), current=0)
            task = Task(
                f"gui.report.export:{function}", (alone, *arguments), "Making the report", reports=True
            )
            return own.explanations, pool.call(task, part(progress, 0.2, 1))

        def finish(made: tuple[Explanations, Any]) -> None:
            self.session.keep_explanations(study.result, made[0])
            done(made[1])

        runner.start(work, finish)

    def _save(self, kinds: dict[str, str]) -> None:
        name = self.project.report.title or default_title(self.project.study_named().result)
        if path := files.ask_where_to_save(self, name, kinds):
            self._run(self.saving, "write_report", (path,), lambda _: self._say_saved(path.name, path))

    def _save_figures(self, ending: str) -> None:
        if folder := files.ask_for_folder(self, "A folder for the figures"):

            def done(paths: list[Path]) -> None:
                self._say_saved(wording.count(len(paths), "figure"), folder)

            self._run(self.saving, "write_figures", (folder, ending), done)

    def _allow_saving(self, busy: bool) -> None:
        for control in (self.save_button, self.workbook_button, self.figures_button):
            control.setEnabled(not busy)

    def _say_saved(self, what: str, path: Path) -> None:
        self._saved = path
        self.status.setText(f"Saved {what if len(what) < 50 else f'{what[:40]}…{path.suffix}'}")
        self.open_button.show()

    def _open_saved(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._saved)))
