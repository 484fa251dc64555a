"""From a file or pasted cells to a table, in three pages."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QStackedWidget, QWidget

from engine.data import layouts
from engine.data.import_settings import ImportSettings
from engine.data.importing import PASTED
from engine.data.layouts import Choice, KnownLayout
from engine.data.preview import Preview, first_preview, preview
from engine.data.table import Role, Table
from engine.progress import Progress
from engine.workers import Task
from gui.dialogs.files import dropped
from gui.jobs import Runner
from gui.session import Session
from gui.widgets.basics import STRETCH, button, column, label, row, set_look
from gui.widgets.job_bar import JobBar
from gui.wizard.columns_page import ColumnsPage
from gui.wizard.file_page import FilePage
from gui.wizard.sheet_page import SheetPage

# Turning cells into Python objects holds the GIL (0.1 s for 1.5 million), and calamine cannot be stopped
# in mid-sheet. So anything larger is read by a worker process; anything smaller need not wait for one.
_LARGE_BYTES = 300_000


class ImportWizard(QDialog):
    """`table` is set when the dialog is accepted. Without `choose_roles` it ends at the preview."""

    def __init__(
        self,
        session: Session,
        parent: QWidget | None,
        path: Path | None = None,
        text: str | None = None,
        choose_roles: bool = True,
        every_row: bool = False,
        keep_ranges: bool = False,
    ) -> None:
        super().__init__(parent)
        self.table: Table | None = None
        self.preview = Preview(ImportSettings())
        self.runner = Runner(self)
        self._session, self._choose_roles = session, choose_roles
        self._purpose = ImportSettings(every_row=every_row, keep_ranges=keep_ranges)
        self._origin: Path | str = ""
        self._waiting: list[Choice] = []  # made, but not yet in the preview's table
        self._reading = self._finishing = self._fresh = False

        self.file_page, self.sheet_page, self.columns_page = FilePage(), SheetPage(), ColumnsPage()
        self._pages = QStackedWidget()
        for page in (self.file_page, self.sheet_page, self.columns_page):
            self._pages.addWidget(page)
        self._title, self._step = label(look="heading", wrap=False), label(look="muted", wrap=False)
        self.job_bar = JobBar(self.runner)
        self.back_button = button("Back", lambda: self._go(self._pages.currentIndex() - 1))
        self.next_button = button("Next", lambda: self._go(self._pages.currentIndex() + 1))
        self.finish_button = button("Finish", self.accept)
        cancel = button("Cancel", self.reject)
        buttons = row(self.back_button, STRETCH, cancel, self.next_button, self.finish_button)
        layout = column(row(self._title, STRETCH, self._step), self._pages, self.job_bar, buttons, spacing=10)
        layout.setContentsMargins(16, 14, 16, 14)
        layout.setStretchFactor(self._pages, 1)
        self.setLayout(layout)
        self.setWindowTitle("Import")
        self.setAcceptDrops(True)
        self.resize(1180, 660)

        self.file_page.chosen.connect(self.read)
        self.sheet_page.changed.connect(self.reread)
        self.columns_page.changed.connect(self.reread)
        self.columns_page.chosen.connect(self.choose)
        self.runner.busy_changed.connect(self._settle)
        self._go(0)
        if origin := path or text:
            self.read(origin)

    def ask(self, then: Callable[[Table], object]) -> None:
        """Opens the wizard for one use. `then` gets the table, unless the user gives up."""
        self.accepted.connect(lambda: None if self.table is None else then(self.table))
        self.finished.connect(self.deleteLater)
        self.open()

    def read(self, origin: Path | str) -> None:
        """Starts on a file, or on pasted text."""
        self._origin, self.preview, self._fresh = origin, Preview(ImportSettings()), True
        self.setWindowTitle(f"Import {origin.name if isinstance(origin, Path) else PASTED.lower()}")
        self._go(1)
        self._start(first_preview, layouts.known_layouts(), self._purpose)

    def reread(self, settings: ImportSettings) -> None:
        settings = settings.serving(self._purpose)
        same_sheet = settings.sheet == self.preview.settings.sheet
        self._start(preview, settings, _joined(self.preview.choices, self._waiting) if same_sheet else ())

    def choose(self, choice: Choice) -> None:
        table, waiting = self.preview.table, [*self._waiting, choice]
        if table is None or self._reading:
            return

        def work(progress: Progress) -> Preview:
            changed = layouts.with_choice(layouts.with_choices(table, tuple(waiting[:-1])), choice)
            return replace(self.preview, table=changed, choices=_joined(self.preview.choices, waiting))

        self._waiting = waiting
        self.runner.start(work, self._display)

    def accept(self) -> None:
        """Waits for a choice that is still being screened."""
        self._finishing = self.runner.busy
        if self._finishing or not self._ready:
            return
        shown = self.preview
        self.table = shown.table
        # Opening a workbook's other sheet to join or to predict must not replace how its main one is read.
        known = any(layout.signature == shown.signature for layout in layouts.known_layouts())
        if (
            shown.signature
            and shown.layout
            and shown.layout.header_rows
            and (self._choose_roles or not known)
        ):
            layouts.remember(KnownLayout(shown.signature, shown.headers, shown.settings, shown.choices))
        super().accept()

    def done(self, result: int) -> None:
        self._finishing = False
        self.runner.cancel()
        super().done(result)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(dropped(event) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        if path := dropped(event):
            self.read(path)

    @property
    def _ready(self) -> bool:
        return self.preview.table is not None and not self.preview.questions and not self._reading

    def _start(self, function: Callable[..., Preview], *arguments: Any) -> None:
        origin, pool = self._origin, self._session.pool
        size = len(origin) if isinstance(origin, str) else origin.stat().st_size if origin.is_file() else 0
        task = Task(function, (origin, *arguments), "Opening the file", reports=True)
        work = partial(pool.call, task) if size > _LARGE_BYTES else partial(function, origin, *arguments)
        self._reading, self._waiting = True, []
        self.runner.start(work, self._display)

    def _display(self, shown: Preview) -> None:
        self.preview = replace(shown, signature=shown.signature or self.preview.signature)
        self._reading, self._waiting = False, []
        self._refresh_page()
        if self._fresh and self._ready:
            (self.finish_button if self.finish_button.isDefault() else self.next_button).setFocus()
        self._fresh = False
        if self._finishing:
            self.accept()

    def _settle(self, busy: bool) -> None:
        """After a job that failed or was cancelled, the page goes back to what is true."""
        if not busy and (self._reading or self._waiting):
            self._reading, self._waiting, self._finishing = False, [], False
            if self.preview.grid is None and not self.preview.problem:
                self._pages.setCurrentIndex(0)
            self._refresh_page()
        self._refresh_buttons()

    def _go(self, index: int) -> None:
        self._pages.setCurrentIndex(index)
        self._refresh_page()

    def _refresh_page(self) -> None:
        if self._pages.currentWidget() is self.columns_page and not self._ready and not self._reading:
            self._pages.setCurrentWidget(self.sheet_page)
        page: Any = self._pages.currentWidget()
        if page is not self.file_page:
            page.display(self.preview)
        self._title.setText(page.TITLE)
        self._step.setText(f"Step {self._pages.currentIndex() + 1} of {3 if self._choose_roles else 2}")
        self._refresh_buttons()

    def _refresh_buttons(self) -> None:
        index, last = self._pages.currentIndex(), 2 if self._choose_roles else 1
        finish = index == last or (index == 1 and self.preview.remembered)
        self.back_button.setVisible(index > 0)
        self.next_button.setVisible(index < last)
        self.next_button.setEnabled(self._ready)
        self.finish_button.setVisible(finish)
        self.finish_button.setEnabled(self._ready)
        for one, leads in ((self.next_button, not finish), (self.finish_button, finish)):
            set_look(one, "primary" if leads else "")
            one.setDefault(leads)


def _joined(earlier: tuple[Choice, ...], later: list[Choice]) -> tuple[Choice, ...]:
    """All the choices, without those that a later one undoes."""

    def subject(choice: Choice) -> tuple[str, bool]:
        return "" if choice.role is Role.TARGET else choice.column, choice.role is None

    kept = list(earlier)
    for choice in later:
        kept = [*(other for other in kept if subject(other) != subject(choice)), choice]
    return tuple(kept)
