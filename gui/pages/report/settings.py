"""The fields for the title block, the choice of sections and the engineer's notes."""

from functools import partial
from typing import cast

from PySide6.QtCore import QDate, QSignalBlocker, Signal
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QSizePolicy,
    QWidget,
)

from engine.errors import UserError
from engine.project.project import Study
from engine.project.report_settings import Paper, ReportSettings, Section
from gui.dialogs.files import ask_what_to_open
from gui.report.contents import TITLES, empty_sections
from gui.report.front import default_title
from gui.report.logo import read_logo
from gui.widgets.basics import STRETCH, Banner, Choice, button, card, column, form, holder, row, tooltip
from gui.widgets.dates import DateField

_TEXTS = ("title", "project", "client", "author", "checker", "revision")
_TIPS = {
    Section.DATA: "The source file, its checksum, and each exclusion and edit.",
    Section.STATISTICS: "Ranges, correlations and histograms of the samples.",
    Section.METHOD: "The models and their validation, in plain words.",
    Section.RESULTS: "Scores, ranking and plots of predicted against measured.",
    Section.EXPLANATIONS: "Importance and dependence, and what else was computed on the Explain screen.",
    Section.EQUATIONS: "Equations, rules and weights, of the models that can be read.",
    Section.PREDICTIONS: "Once rows have been predicted on the Predict screen.",
    Section.FORECAST: "Once a drive has been forecast on the Tunnel screen.",
    Section.LIMITATIONS: "What the study cannot show.",
    Section.APPENDIX: "Settings, seed, versions and the metrics' definitions.",
}


class SettingsForm(QWidget):
    edited = Signal(str, object)  # a field of ReportSettings, and its new value

    def __init__(self) -> None:
        super().__init__()
        self.texts = {name: QLineEdit(maxLength=160) for name in _TEXTS}
        self.date = DateField("d MMMM yyyy")
        self._chosen: tuple[Section, ...] = ()
        self.today = QCheckBox("Today")
        self.today.setToolTip(tooltip("Date the report on the day that it is saved."))
        self.logo = button("", self._choose_logo, "link", "A PNG, JPEG or SVG picture, kept in the project.")
        self.no_logo = button("Remove", lambda: self.edited.emit("logo", None), "link")
        self.error = Banner("error")
        self.length = Choice([("Full report", False), ("Two-page summary", True)])
        self.paper = Choice([("A4", Paper.A4), ("Letter", Paper.LETTER)], "The size of the paper.")
        self.paper.setMinimumContentsLength(5)
        self.sections = {section: QCheckBox(TITLES[section]) for section in Section}
        self.notes = QPlainTextEdit(tabChangesFocus=True)
        self.notes.setAccessibleName("Engineer's notes")
        self.notes.setPlaceholderText("Your own remarks. They are printed on page two.")
        self.notes.setMinimumHeight(60)
        self.notes.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        boxes = QGridLayout()
        boxes.setVerticalSpacing(3)
        for place, (section, box) in enumerate(self.sections.items()):
            box.setToolTip(tooltip(_TIPS[section]))
            boxes.addWidget(box, place % 5, place // 5)
            box.clicked.connect(lambda ticked, section=section: self._tick(section, ticked))
        fields = form(
            *((name.title(), field) for name, field in self.texts.items()),
            ("Date", holder(row(self.date, self.today))),
            ("Logo", holder(row(self.logo, self.no_logo, STRETCH))),
        )
        fields.setVerticalSpacing(4)
        notes = card(self.notes, title="Engineer's notes")
        cast(QBoxLayout, notes.layout()).setStretch(1, 1)
        layout = column(
            card(fields, self.error, title="Title block"),
            card(row(self.length, self.paper), boxes),
            notes,
        )
        layout.setStretch(2, 1)
        self.setLayout(layout)
        for name, field in self.texts.items():
            field.textEdited.connect(partial(self.edited.emit, name))
        self.date.dateChanged.connect(self._set_date)
        self.today.clicked.connect(self._set_date)
        self.length.activated.connect(lambda: self.edited.emit("summary_only", self.length.value))
        self.paper.activated.connect(lambda: self.edited.emit("paper", self.paper.value))
        self.notes.textChanged.connect(lambda: self.edited.emit("notes", self.notes.toPlainText()))

    def show_settings(self, settings: ReportSettings, study: Study) -> None:
        """A field that already agrees is left alone, so that typing keeps its cursor."""
        with QSignalBlocker(self):
            for name, field in self.texts.items():
                if field.text() != getattr(settings, name):
                    field.setText(getattr(settings, name))
            if self.notes.toPlainText() != settings.notes:
                self.notes.setPlainText(settings.notes)
            day = settings.date
            if self.date.date() != (
                shown := QDate(day.year, day.month, day.day) if day else QDate.currentDate()
            ):
                self.date.setDate(shown)
        self.texts["title"].setPlaceholderText(default_title(study.result))
        self.today.setChecked(day is None)
        self.date.setEnabled(day is not None)
        self.logo.setText("Choose…" if settings.logo is None else "Change…")
        self.no_logo.setVisible(settings.logo is not None)
        self.length.pick(settings.summary_only)
        self.paper.pick(settings.paper)
        self._chosen, empty = settings.sections, empty_sections(study)
        for section, box in self.sections.items():
            box.setChecked(section in settings.sections and section not in empty)
            box.setEnabled(not settings.summary_only and section not in empty)

    def _set_date(self) -> None:
        self.edited.emit("date", None if self.today.isChecked() else self.date.date().toPython())

    def _tick(self, section: Section, ticked: bool) -> None:
        self.edited.emit(
            "sections", tuple(s for s in Section if (ticked if s is section else s in self._chosen))
        )

    def _choose_logo(self) -> None:
        chosen = ask_what_to_open(self, "Logo", "Pictures (*.png *.jpg *.jpeg *.svg *.bmp)")
        self.error.say("")
        try:
            if chosen:
                self.edited.emit("logo", read_logo(chosen))
        except UserError as error:
            self.error.say(str(error))
