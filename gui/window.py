"""The frame: the rail and the menus. A screen is built at idle, or when it is first shown."""

import pkgutil
from functools import partial
from typing import Any

from PySide6.QtCore import QByteArray, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMainWindow, QStackedWidget

from engine.workers import Pool
from gui import menus, preferences, theme
from gui.dialogs.files import dropped
from gui.documents import Documents
from gui.opening import Opening
from gui.pages.start import StartPage
from gui.session import Session
from gui.status_bar import StatusBar
from gui.widgets.basics import column, having, holder, row
from gui.widgets.job_bar import JobBar

# In the order of the work. Screen "data" is the class DataPage of gui.pages.data.
SCREENS = ("start", "data", "explore", "models", "results", "explain", "predict", "tunnel", "report")


class Window(QMainWindow):
    def __init__(self, pool: Pool | None = None) -> None:
        super().__init__()
        having(self, acceptDrops=True, windowIcon=theme.icon("rockcast"))
        self.session = Session(self, pool)
        self.documents = Documents(self.session, self)
        self.opening = Opening(self.session, self.documents, self)
        start = StartPage(self.documents.recent)
        start.browse_requested.connect(self.opening.browse)
        start.paste_requested.connect(self.opening.paste)
        start.file_requested.connect(self.opening.open)
        start.example_requested.connect(self.opening.example)
        self.pages: dict[str, Any] = {"start": start}
        self._stack = QStackedWidget()
        self._stack.addWidget(start)
        self.rail = _rail()
        self.rail.currentRowChanged.connect(lambda index: self.go(SCREENS[index]))
        self.opening_bar = JobBar(self.opening.runner)
        self.opening_bar.setContentsMargins(18, 8, 18, 0)
        self.setCentralWidget(
            holder(row(self.rail, column(self.opening_bar, self._stack, spacing=0), spacing=0))
        )
        self.status = StatusBar(self.session)
        self.setStatusBar(self.status)
        menus.install(self)
        self.session.page_requested.connect(self.go)
        self.session.opened.connect(self._leave)
        self.session.saved_changed.connect(self._describe)
        self._describe()
        self.setMinimumSize(1060, 600)
        self.resize(QSize(1366, 768).boundedTo(self.screen().availableSize() - QSize(0, 32)))
        for geometry in preferences.recall("window"):
            self.restoreGeometry(QByteArray.fromHex(geometry.encode()))

    def go(self, name: str) -> Any:
        """Shows a screen, and returns it."""
        if self.session.project is None:
            name = "start"
        self.build(name)
        with QSignalBlocker(self.rail):
            self.rail.setCurrentRow(SCREENS.index(name))
        self._stack.setCurrentWidget(self.pages[name])
        self.status.follow(name)
        return self.pages[name]

    def build(self, name: str) -> None:
        if name not in self.pages:
            self.pages[name] = pkgutil.resolve_name(f"gui.pages.{name}:{name.title()}Page")(self.session)
            self._stack.addWidget(self.pages[name])

    @property
    def page(self) -> Any:
        return self._stack.currentWidget()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(dropped(event) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        if path := dropped(event):
            # Later, so that the program it was dragged from does not wait on the wizard.
            QTimer.singleShot(0, self, partial(self.opening.open, path))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.documents.may_discard())
        if event.isAccepted():
            preferences.keep("window", bytes(self.saveGeometry().data()).hex())
            self.documents.close()
            self.session.close()

    def _leave(self) -> None:
        """So that no screen draws another project before the one that it opens on."""
        self.opening_bar.fail("")
        self.go("start")

    def _describe(self) -> None:
        project, path = self.session.project, self.session.path
        for index in range(1, len(SCREENS)):
            item, enabled = self.rail.item(index), Qt.ItemFlag.ItemIsEnabled
            item.setFlags(item.flags() | enabled if project else item.flags() & ~enabled)
        name = project and (path.stem if path else project.table.source.file)
        self.setWindowTitle(f"{name}{' •' * self.session.unsaved} – Rockcast" if name else "Rockcast")


def _rail() -> QListWidget:
    rail = having(QListWidget(), objectName="rail", iconSize=QSize(20, 20))
    rail.setFixedWidth(122)
    for number, name in enumerate(SCREENS):
        icon = theme.icon(name, "#d3e1ee")
        icon.addPixmap(icon.pixmap(128), QIcon.Mode.Selected)
        icon.addPixmap(theme.icon(name, "#64809a").pixmap(128), QIcon.Mode.Disabled)
        QListWidgetItem(icon, f" {name.title()}", rail).setToolTip(f"Ctrl+{number}")
    rail.setCurrentRow(0)
    return rail
