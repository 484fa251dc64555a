"""Shows one exhibit on a card, under its title and above its caption, with copying and saving."""

import time

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QMenu, QPlainTextEdit, QStackedWidget

from engine.errors import Cancelled, UserError
from engine.sheet import Sheet
from gui import theme
from gui.dialogs import files
from gui.dialogs.waiting import wait_for
from gui.exhibits.exhibit import Exhibit, Figure, Passage
from gui.plots.canvas import Canvas
from gui.plots.printing import save_figure
from gui.session import Session
from gui.widgets.basics import STRETCH, Banner, button, column, holder, label, row, scrolled
from gui.widgets.clipboard import copy_sheet
from gui.widgets.sheet_view import SheetView

_SLOW_SECONDS = 0.025  # to clear the last figure and lay out the next


class ExhibitView(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.exhibit: Exhibit | None = None
        self.title, self.caption, self.error = label(look="section"), label(look="muted"), Banner("error")
        self.canvas, self.table, self.passage = Canvas(session), SheetView(), QPlainTextEdit(readOnly=True)
        self.passage.setProperty("look", "bare")
        self.message = label(look="muted")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.controls = row()  # a page may put the exhibit's own options here
        self.offers = row()  # and a button that goes with its message here
        self._notice = holder(column(STRETCH, self.message, row(STRETCH, self.offers, STRETCH), STRETCH))
        self._stack, self._drawing = QStackedWidget(), scrolled(self.canvas)
        for widget in (self._notice, self._drawing, self.table, self.passage):
            self._stack.addWidget(widget)
        for widget in (self.canvas, self.table):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(self._offer_menu)
        self._export = button(
            "Export", self._offer_menu, "link", "Copy or save this; a right click does too."
        )
        top = row(self.title, self.controls, self._export)
        top.setStretch(0, 1)
        layout = column(top, self.error, self._stack, self.caption, spacing=4)
        layout.setContentsMargins(12, 8, 12, 10)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.show_message("")

    def show_message(self, text: str) -> None:
        """In place of an exhibit: what is being waited for, or what to do next."""
        self._head(None)
        self.message.setText(text)
        self._stack.setCurrentWidget(self._notice)

    def show_exhibit(self, exhibit: Exhibit) -> None:
        started = time.perf_counter()
        self._head(exhibit)
        if isinstance(exhibit, Figure):
            self.canvas.setMinimumHeight(exhibit.least_height)
            self._stack.setCurrentWidget(self._drawing)
            exhibit.draw(self.canvas)
            if time.perf_counter() - started > _SLOW_SECONDS:
                self.canvas.paint_later()
        elif isinstance(exhibit, Passage):
            self.passage.setPlainText("\n".join(exhibit.lines))
            self._stack.setCurrentWidget(self.passage)
        else:
            self.table.show_sheet(exhibit)
            self._stack.setCurrentWidget(self.table)

    def menu(self) -> QMenu:
        menu, exhibit = QMenu(self), self.exhibit
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if isinstance(exhibit, Figure):
            menu.addAction("Reset the zoom (double click)", lambda: self.show_exhibit(exhibit))
            menu.addAction("Copy picture", lambda: QGuiApplication.clipboard().setPixmap(self.canvas.grab()))
            menu.addAction("Save picture…", lambda: self._save(exhibit))
            if data := exhibit.data:
                menu.addAction("Copy data", lambda: copy_sheet(self, data()))
                menu.addAction("Save data…", lambda: self._save(data()))
        elif isinstance(exhibit, Passage):
            menu.addAction("Copy", lambda: QGuiApplication.clipboard().setText("\n".join(exhibit.lines)))
        elif exhibit is not None:
            menu.addAction("Copy", self.table.copy)
            menu.addAction("Save…", lambda: self._save(exhibit))
        return menu

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            # Later: Qt is walking its widgets now, and redrawing deletes some.
            QTimer.singleShot(0, self, self._recolour)
        super().changeEvent(event)

    def _recolour(self) -> None:
        if self.exhibit is not None and self.canvas.theme != theme.current():
            self.show_exhibit(self.exhibit)

    def _head(self, exhibit: Exhibit | None) -> None:
        self.exhibit = exhibit
        self.canvas.reset()
        self.error.say("")
        self.title.setText("" if exhibit is None else exhibit.title)
        self.caption.setText("" if exhibit is None else exhibit.caption)
        self.caption.setVisible(bool(self.caption.text()))
        self._export.setVisible(exhibit is not None)

    def _offer_menu(self, at: QPoint | None = None) -> None:
        under_button = self._export.mapToGlobal(self._export.rect().bottomLeft())
        self.menu().popup(under_button if at is None else self.cursor().pos())

    def _save(self, exhibit: Figure | Sheet) -> None:
        from engine.export.workbook import write_csv, write_workbook

        pictures = {".png": "Picture, 300 dpi", ".pdf": "Vector PDF"}
        kinds = pictures if isinstance(exhibit, Figure) else files.SHEETS
        try:
            if (path := files.ask_where_to_save(self, exhibit.title, kinds)) is None:
                return
            if isinstance(exhibit, Figure):
                save_figure(exhibit, path)
            elif path.suffix.lower() == ".csv":
                wait_for(self.window(), "Saving", lambda progress: write_csv(exhibit, path, progress))
            else:
                wait_for(self.window(), "Saving", lambda progress: write_workbook([exhibit], path, progress))
        except UserError as error:
            self.error.say(str(error))
        except Cancelled:
            return
