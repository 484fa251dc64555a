"""The project's studies: name them, compare them, show one, delete one."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from engine.errors import UserError
from engine.project.comparison import side_by_side
from gui.dialogs.question import ask
from gui.jobs import Runner
from gui.session import Session
from gui.widgets.basics import STRETCH, Banner, button, column, holder, label, row
from gui.widgets.exhibit_view import ExhibitView


class StudiesDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Studies")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._runner = session, Runner(self)
        self.names, self.view, self.error = QListWidget(), ExhibitView(session), Banner("error")
        self.names.itemChanged.connect(self._renamed, Qt.ConnectionType.QueuedConnection)
        self.rename = button("Rename", lambda: self.names.editItem(self.names.currentItem()))
        self.delete = button("Delete…", self._delete)
        self.display = button("Show this study", self._display, "primary")
        close = button("Close", self.reject)
        for one in (self.rename, self.delete, self.display, close):
            one.setAutoDefault(False)  # Enter ends a renaming, and must do nothing else
        side = holder(column(label("Studies", "section"), self.names, row(self.rename, self.delete)))
        side.setFixedWidth(220)
        layout = column(row(side, self.view), self.error, row(STRETCH, self.display, close))
        layout.setContentsMargins(14, 12, 14, 12)
        self.setLayout(layout)
        self.resize(980, 560)
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        project = self._session.project
        if project is None or not project.studies:
            self.reject()
            return
        chosen = project.current if self.names.currentRow() < 0 else self.names.currentRow()
        with QSignalBlocker(self.names):
            self.names.clear()
            for study in project.studies:
                item = QListWidgetItem(study.name, self.names)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            self.names.setCurrentRow(min(chosen, len(project.studies) - 1))
        self._runner.start(lambda _: side_by_side(project), self.view.show_exhibit)

    def _renamed(self) -> None:
        project = self._session.project
        assert project is not None
        self.error.say("")
        try:
            for index, study in enumerate(project.studies):
                if (name := self.names.item(index).text()) != study.name:
                    self._session.update(project.with_name(index, name))
        except UserError as error:
            self.error.say(str(error))
            self._refresh()

    def _delete(self) -> None:
        assert self._session.project is not None
        index = self.names.currentRow()
        name = self._session.project.studies[index].name
        text = f'Delete "{name}", with its models, predictions and forecast? This cannot be undone.'
        if ask(self, text, "Delete", "Cancel") == "Delete":
            self._session.update(self._session.project.without_study(index))

    def _display(self) -> None:
        self._session.show_study(self.names.currentRow())
        self.accept()
