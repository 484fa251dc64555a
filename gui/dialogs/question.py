"""Short modal questions and messages, in plain text."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget


def message_box(parent: QWidget, text: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, "Rockcast", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def ask(parent: QWidget, text: str, *answers: str, default: int = 0) -> str:
    """The answer chosen. Escape gives the last."""
    box, roles = message_box(parent, text), QMessageBox.ButtonRole
    buttons = [box.addButton(answer, roles.AcceptRole) for answer in answers]
    box.setDefaultButton(buttons[default])
    box.setEscapeButton(buttons[-1])
    box.exec()
    box.deleteLater()
    return next((a for a, b in zip(answers, buttons, strict=True) if b is box.clickedButton()), answers[-1])


def tell(parent: QWidget, text: str) -> None:
    ask(parent, text, "OK")
