"""Many rows at once: from a file, the clipboard, or the table's own rows that have no target yet."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from engine import wording
from engine.data.table import Table
from engine.prediction import sheets
from engine.prediction.batch import Batch, predict_table, unmeasured
from engine.progress import Progress
from engine.project.project import Study
from engine.result import ModelResult
from gui.dialogs import files
from gui.exhibits.exhibit import Exhibit
from gui.exhibits.predictions import batch_exhibits
from gui.jobs import Runner
from gui.session import Session
from gui.widgets.basics import STRETCH, Banner, button, column, label, row
from gui.widgets.gallery import Gallery, Topic
from gui.widgets.job_bar import JobBar

_TOPICS = ("Table", "Plot", "Scores")


class BatchPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.batch: Batch | None = None
        self._asked: tuple[Study, ModelResult, float] | None = None
        self._shown: tuple[Table | None, ModelResult, float] | None = None
        self._read_from: Path | None = None
        self.runner, self.saving = Runner(self), Runner(self)
        self.bar, self.saving_bar = JobBar(self.runner), JobBar(self.saving)
        self.own = button(
            "", self._predict_own, tip="The rows of this project's table whose target is blank."
        )
        self.export = button(
            "Save predictions…", self._export, tip="The rows with their predictions, as .xlsx or .csv."
        )
        self.forget = button("Clear", self._forget, tip="Removes these rows from the project and its report.")
        self.source = label(look="muted", wrap=False)
        self.summary, self.gallery = Banner("info"), Gallery(session)
        buttons = row(
            button("Open a file…", self._browse, "primary", "Its columns may be in any order and any units."),
            button("Paste rows", self._paste, tip="Cells copied from a spreadsheet, with their headers."),
            self.own,
            self.source,
            STRETCH,
            self.forget,
            self.export,
        )
        layout = column(buttons, self.bar, self.saving_bar, self.summary, self.gallery)
        layout.setStretch(4, 1)
        self.setLayout(layout)

    def show_model(self, study: Study, model: ModelResult, level: float) -> None:
        assert self._session.table is not None
        self._asked = study, model, level
        blank = int(unmeasured(self._session.table, study.result).sum())
        self.own.setText(f"Predict the table's {wording.count(blank, 'unmeasured row')}")
        self.own.setVisible(bool(blank))
        if (study.batch, model, level) == self._shown:
            return
        self._shown = study.batch, model, level
        self.runner.cancel()
        self.bar.fail("")
        self._show(None, [])
        if study.batch is not None:
            self.predict(study.batch)

    def open(self, path: Path | None = None, text: str | None = None) -> None:
        from gui.wizard.wizard import ImportWizard

        def read(table: Table) -> None:
            self._read_from = path
            self.predict(table)

        ImportWizard(self._session, self, path=path, text=text, choose_roles=False, every_row=True).ask(read)

    def predict(self, table: Table) -> None:
        """The rows are kept in the study only once they have been predicted."""
        assert self._asked is not None
        study, model, level = self._asked

        def work(progress: Progress) -> tuple[Batch, list[Exhibit]]:
            batch = predict_table(study.result, table, model.key, level, progress)
            listed, *others = batch_exhibits(batch)
            # The summary stands above them all, and would be repeated in these captions.
            return batch, [listed, *(replace(exhibit, caption="") for exhibit in others)]

        def done(found: tuple[Batch, list[Exhibit]]) -> None:
            self._shown = table, model, level
            self._show(*found)
            if table is not study.batch:
                self._session.update_study(study.result, batch=table)

        self.runner.start(work, done)

    def _show(self, batch: Batch | None, exhibits: list[Exhibit]) -> None:
        assert self._asked is not None
        self.batch = batch
        doubtful = batch is not None and batch.estimates.outside.any()
        self.summary.say(batch.summary if batch else "", "warning" if doubtful else "info")
        self.export.setEnabled(batch is not None)
        self.forget.setEnabled(self._asked[0].batch is not None or batch is not None)
        self.source.setText(batch.table.source.label[:50] if batch else "")
        needed = wording.listing((c.label for c in self._asked[0].result.samples.inputs), 80)
        hint = f"Open or paste the rows to predict. They need these columns:\n{needed}."
        topics = [Topic.of(name, e) for name, e in zip(_TOPICS, exhibits, strict=False)]
        self.gallery.offer(topics)
        self.gallery.contents.setVisible(bool(topics))
        if not topics:
            self.gallery.view.show_message(hint)

    def _browse(self) -> None:
        if chosen := files.ask_what_to_open(self, "Rows to predict"):
            self.open(chosen)

    def _paste(self) -> None:
        if text := QGuiApplication.clipboard().text():
            self.open(text=text)
        else:
            self.bar.fail("The clipboard holds no rows. Copy the cells, with their headers, first.")

    def _predict_own(self) -> None:
        assert self._asked is not None and self._session.table is not None
        self.predict(self._session.table.take(unmeasured(self._session.table, self._asked[0].result)))

    def _forget(self) -> None:
        assert self._asked is not None
        self._session.update_study(self._asked[0].result, batch=None)

    def _export(self) -> None:
        if (batch := self.batch) is None:
            return
        name = f"{batch.result.samples.target.name} predictions"
        path = files.ask_where_to_save(self, name, files.SHEETS)
        if path and self._read_from and path.resolve() == self._read_from.resolve():
            self.saving_bar.fail(
                "That would overwrite the file that the rows came from; choose another name."
            )
        elif path:
            self.saving.start(
                lambda progress: sheets.save(batch, path, progress),
                lambda _: self._session.announced.emit(f"Saved {path.name}"),
            )
