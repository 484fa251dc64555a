"""A list of contents beside the one exhibit that is chosen from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from gui import theme
from gui.exhibits.exhibit import Exhibit
from gui.session import Session
from gui.widgets.basics import column, row, tooltip
from gui.widgets.exhibit_view import ExhibitView


@dataclass(frozen=True)
class Topic:
    name: str
    make: Callable[[], Exhibit | str]  # called when it is chosen; a string is shown as a message
    controls: tuple[QWidget, ...] = ()  # its options, shown in the card's top line
    tip: str = ""

    @classmethod
    def of(cls, name: str, exhibit: Exhibit, controls: tuple[QWidget, ...] = (), tip: str = "") -> Self:
        """For an exhibit that is already made."""
        return cls(name, lambda: exhibit, controls, tip)


class Gallery(QWidget):
    chosen = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.contents, self.view = QListWidget(), ExhibitView(session)
        self.contents.setProperty("look", "contents")
        self.contents.setFixedWidth(184)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.currentRowChanged.connect(self.redraw)
        self._topics: list[Topic | str] = []
        self._controls: set[QWidget] = set()
        self.cards = column(self.view)  # a page may put another below it
        self.setLayout(row(self.contents, self.cards))
        self._resuming = False
        session.opened.connect(self._forget)

    @property
    def topic(self) -> Topic | None:
        topic = self._topics[self.contents.currentRow()] if self.contents.currentRow() >= 0 else None
        return topic if isinstance(topic, Topic) else None

    @property
    def names(self) -> list[str]:
        return [topic.name for topic in self._topics if isinstance(topic, Topic)]

    def offer(self, topics: Sequence[Topic | str]) -> None:
        """Replaces the contents, staying on the present topic or else under its heading, which is a string."""
        earlier = self._topics[: self.contents.currentRow() + 1] if self._resuming else []
        self._resuming, scroll = True, self.contents.verticalScrollBar().value() * bool(earlier)
        before = earlier[-1].name if earlier and isinstance(earlier[-1], Topic) else ""
        heading = next((one for one in reversed(earlier) if isinstance(one, str)), None)
        under = topics[topics.index(heading) :] if heading in topics else []
        wanted = [before, *(topic.name for topic in (*under, *topics) if isinstance(topic, Topic))]
        with QSignalBlocker(self.contents):
            self.contents.clear()
            self._topics = list(topics)
            for topic in topics:
                item = QListWidgetItem(
                    topic.name if isinstance(topic, Topic) else topic.upper(), self.contents
                )
                if isinstance(topic, Topic):
                    item.setToolTip(tooltip(topic.tip or topic.name))
                else:
                    item.setFlags(Qt.ItemFlag.NoItemFlags)
                    item.setFont(theme.font(11, bold=True))
            if self.names:
                self.choose(next(name for name in wanted if name in self.names))
            self.contents.verticalScrollBar().setValue(scroll)
        self.redraw()

    def choose(self, name: str) -> None:
        names = [topic.name if isinstance(topic, Topic) else None for topic in self._topics]
        self.contents.setCurrentRow(names.index(name))

    def redraw(self) -> None:
        topic = self.topic
        wanted = topic.controls if topic else ()
        for control in self._controls.difference(wanted):
            control.hide()
        for control in wanted:
            self.view.controls.addWidget(control)
            control.show()
        self._controls.update(wanted)
        made = topic.make() if topic else ""
        self.view.show_message(made) if isinstance(made, str) else self.view.show_exhibit(made)
        self.chosen.emit(topic.name if topic else "")

    def _forget(self) -> None:
        self._resuming = False
