"""Labels, buttons and containers in the window's style. Text is always shown as typed, never as HTML."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QStyle,
    QStyleOptionComboBox,
    QVBoxLayout,
    QWidget,
)

Made = TypeVar("Made")
STRETCH = None
Item = QWidget | QLayout | None


def having(made: Made, **properties: object) -> Made:
    """`made` with these Qt properties set. PySide's constructors take them too, but its stubs deny it."""
    for name, value in properties.items():
        getattr(made, f"set{name[0].upper()}{name[1:]}")(value)
    return made


def tooltip(text: str) -> str:
    """`text` made safe for a tooltip, which Qt would otherwise read as HTML; it also wraps."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def set_look(widget: QWidget, look: str) -> None:
    """One of the looks in resources/window.qss."""
    if widget.property("look") != look:
        widget.setProperty("look", look)
        widget.style().polish(widget)


def label(text: str = "", look: str = "", tip: str = "", wrap: bool = True) -> QLabel:
    """Looks: title, heading, section, muted, info, warning, error."""
    made = having(QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap, text=text), toolTip=tooltip(tip))
    made.setProperty("look", look)
    return made


def button(text: str, pressed: Callable[[], object], look: str = "", tip: str = "") -> QPushButton:
    """Looks: primary, link."""
    made = having(QPushButton(text.replace("&", "&&")), toolTip=tooltip(tip))
    made.setProperty("look", look)
    made.clicked.connect(lambda: pressed())
    return made


def menu_button(text: str, actions: Mapping[str, Callable[[], object]], tip: str = "") -> QPushButton:
    made = having(QPushButton(text), toolTip=tooltip(tip))
    made.setMenu(QMenu(made))
    for name, action in actions.items():
        made.menu().addAction(name, action)
    return made


def row(*items: Item, spacing: int = 8) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, spacing)


def column(*items: Item, spacing: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing)


def form(*fields: tuple[str, QWidget]) -> QFormLayout:
    """Labelled fields. A label takes its field's tooltip."""
    layout = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setContentsMargins(0, 0, 0, 0)
    add_fields(layout, *fields)
    return layout


def add_fields(layout: QFormLayout, *fields: tuple[str, QWidget]) -> None:
    for name, field in fields:
        title = label(name, "muted", wrap=False)
        title.setToolTip(field.toolTip())
        field.setAccessibleName(name)
        layout.addRow(title, field)


def holder(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def card(*items: Item, title: str = "") -> QFrame:
    made = QFrame()
    made.setProperty("look", "card")
    layout = column(*([label(title, "section")] if title else []), *items)
    layout.setContentsMargins(12, 10, 12, 10)
    made.setLayout(layout)
    return made


def scrolled(content: QWidget) -> QScrollArea:
    area = having(
        QScrollArea(widgetResizable=True), horizontalScrollBarPolicy=Qt.ScrollBarPolicy.ScrollBarAlwaysOff
    )
    content.setObjectName("scrolled")
    area.setWidget(content)
    return area


def clear(layout: QLayout) -> None:
    while layout.count() and (item := layout.takeAt(0)):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


class Banner(QLabel):
    """A message where it arises. It takes no room while it has nothing to say."""

    def __init__(self, look: str = "warning") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setProperty("look", look)
        self.hide()

    def say(self, text: str, look: str = "") -> None:
        if look:
            set_look(self, look)
        self.setText(text)
        self.setVisible(bool(text))


class Choice(QComboBox):
    """A drop-down of (text, value) pairs. `activated` tells of the user's changes alone."""

    def __init__(self, options: Iterable[tuple[str, Any]] = (), tip: str = "") -> None:
        super().__init__(maxVisibleItems=25, minimumContentsLength=12)
        having(self, toolTip=tooltip(tip))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._values: list[Any] = []
        self.offer(options)

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self._values else None

    def offer(self, options: Iterable[tuple[str, Any]]) -> None:
        """Replaces the options, staying on the present value if it is still among them."""
        before, pairs = [self.value] if self._values else [], list(options)
        with QSignalBlocker(self):
            self.clear()
            self.addItems([text for text, _ in pairs])
            self._values = [value for _, value in pairs]
            for value in before:
                self.pick(value)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long text in mid-letter."""
        option, style = QStyleOptionComboBox(), self.style()
        self.initStyleOption(option)
        box = QStyle.ComplexControl.CC_ComboBox
        room = style.subControlRect(box, option, QStyle.SubControl.SC_ComboBoxEditField, self).width()
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, room - 2
        )
        with QPainter(self) as painter:
            style.drawComplexControl(box, option, painter, self)
            style.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 600))
        super().showPopup()

    def pick(self, value: Any) -> None:
        if value in self._values:
            self.setCurrentIndex(self._values.index(value))


class Fold(QWidget):
    """Expert settings, folded away under a link."""

    def __init__(self, title: str, content: QWidget) -> None:
        super().__init__()
        self._title, self._content = title, content
        self.toggle = button("", lambda: self.unfold(content.isHidden()), "link")
        self.setLayout(column(self.toggle, content, spacing=4))
        self.unfold(False)

    def unfold(self, shown: bool = True) -> None:
        self._content.setVisible(shown)
        self.toggle.setText(f"{'−' if shown else '+'}  {self._title}")


def _filled(layout: Any, items: Iterable[Item], spacing: int) -> Any:
    box: QBoxLayout = layout
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box
