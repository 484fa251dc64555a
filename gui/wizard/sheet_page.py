"""The wizard's second page: where the table is on its sheet, and what was made of its cells."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel, QListWidget, QListWidgetItem, QWidget

from engine import wording
from engine.data.import_settings import ImportSettings
from engine.data.preview import Preview
from engine.data.reading.grid import column_number, letters
from engine.data.screening import NOTE_PREFIX
from gui import theme
from gui.widgets.basics import STRETCH, Banner, button, card, clear, column, label, row, tooltip
from gui.wizard.cell_view import CellView, shades
from gui.wizard.settings_form import SettingsForm

_REMEMBERED = "This layout has been opened before, so your settings and roles for it are applied."
_PLACE = re.compile(r'(?:", |Left out )([A-Z]{1,3})(\d+)|\brows? (\d+)')
_MOST_NOTES = 300


class SheetPage(QWidget):
    TITLE = "Check the table"
    changed = Signal(ImportSettings)

    def __init__(self) -> None:
        super().__init__()
        self.form, self.view, self.banner = SettingsForm(), CellView(), Banner()
        self.notes = QListWidget()
        self.notes.setWordWrap(True)
        self.notes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.notes.setAccessibleName("Notes")
        self.notes.setFixedHeight(118)
        self.answers = row()
        self._size, self._notes_title = label(look="section", wrap=False), label(look="section", wrap=False)
        self.use_button = button(
            "Use as the table",
            self._use_selection,
            tip="Select the whole table, or only its header to take all rows below.",
        )
        self.drop_button = button("Leave rows out", partial(self._mark_rows, False))
        self.keep_button = button("Keep rows as data", partial(self._mark_rows, True))
        self.reset_button = button("Undo my corrections", self._reset, "link")
        on_selection = (self.use_button, self.drop_button, self.keep_button)
        for one in (*on_selection, self.reset_button):
            one.setAutoDefault(False)
        side = card(
            self.form,
            label("With the selected cells", "section"),
            *on_selection,
            STRETCH,
            self.reset_button,
            title="Reading",
        )
        side.setFixedWidth(290)
        main = column(
            self.banner,
            self.answers,
            row(self._size, STRETCH, *_legend()),
            self.view,
            self._notes_title,
            self.notes,
            spacing=6,
        )
        self.setLayout(row(side, main, spacing=12))
        self.form.changed.connect(self.changed)
        self.view.selectionModel().selectionChanged.connect(self._offer_actions)
        self.notes.currentItemChanged.connect(self._reveal)

    def display(self, preview: Preview) -> None:
        self.form.display(preview)
        self.view.display(preview)
        self._offer_actions()
        self.reset_button.setVisible(
            preview.settings != ImportSettings(preview.settings.sheet).serving(preview.settings)
        )
        table = preview.table
        size = (
            f"{wording.count(len(table), 'row')}, {wording.count(len(preview.headers), 'column')}"
            if table
            else ""
        )
        self._size.setText(size)
        self._ask(preview)
        self.notes.clear()
        notes = [note for note in table.notes if not note.message.startswith(NOTE_PREFIX)] if table else []
        self._notes_title.setText(
            f"Converted or left out ({wording.count(len(notes), 'note')})" if notes else "Notes"
        )
        for note in sorted(notes, key=lambda note: not note.warning)[:_MOST_NOTES]:
            item = QListWidgetItem(f"Check: {note.message}" if note.warning else note.message, self.notes)
            item.setToolTip(tooltip("Click to see the cell.") if _PLACE.search(note.message) else "")
            if note.warning:
                item.setForeground(QColor(theme.current().warning))
        if table and not notes:
            self.notes.addItem("Every cell was read as it stands, and nothing was left out.")

    def _ask(self, preview: Preview) -> None:
        clear(self.answers)
        if preview.problem or not preview.questions:
            problem = preview.problem.replace(" (--encoding)", "")
            self.banner.say(
                problem or (_REMEMBERED if preview.remembered else ""), "error" if problem else "info"
            )
            return
        question, settings = preview.questions[0], preview.settings
        self.banner.say(f"{question.message}. Which is it?", "warning")
        alike = sum(other.setting == question.setting for other in preview.questions)
        for whole_file in (False, True) if alike > 1 else (False,):
            for value, reading in question.answers:
                answer = {question.setting: value}
                own = settings.with_column(replace(settings.for_column(question.header), **answer))
                text = f"{reading}, and the other columns likewise" if whole_file else reading
                chosen = replace(settings, **answer) if whole_file else own  # type: ignore[arg-type]
                self.answers.addWidget(button(text, partial(self.changed.emit, chosen)))
        self.answers.addStretch(1)

    def _offer_actions(self) -> None:
        grid = self.view.cells.preview.grid
        selected = self.view.selectionModel().hasSelection()
        self.use_button.setEnabled(selected and bool(grid and not grid.header_rows))
        self.drop_button.setEnabled(selected)
        self.keep_button.setEnabled(selected)

    def _use_selection(self) -> None:
        if block := self.view.selected_block():
            only_header = block.bottom - block.top <= 3
            end = f"{letters(block.right - 1)}{'' if only_header else block.bottom}"
            cells = f"{letters(block.left)}{block.top + 1}:{end}"
            self.changed.emit(replace(self.form.settings, cell_range=cells))

    def _mark_rows(self, keep: bool) -> None:
        settings, rows = self.form.settings, self.view.selected_rows()
        kept, dropped = set(settings.kept_rows) - rows, set(settings.dropped_rows) - rows
        (kept if keep else dropped).update(rows)
        self.changed.emit(
            replace(settings, kept_rows=tuple(sorted(kept)), dropped_rows=tuple(sorted(dropped)))
        )

    def _reset(self) -> None:
        self.changed.emit(ImportSettings(self.form.settings.sheet))

    def _reveal(self, item: QListWidgetItem | None) -> None:
        if item and (place := _PLACE.search(item.text())):
            self.view.reveal(int(place[2] or place[3]) - 1, column_number(place[1] or "A"))


def _legend() -> list[QLabel]:
    keys = []
    for part, (background, text) in shades().items():
        keys.append(label(part, wrap=False))
        keys[-1].setStyleSheet(f"background: {background.name()}; color: {text.name()}; padding: 2px 10px")
    return keys
