"""Only one study trains at a time."""

from PySide6.QtWidgets import QWidget

from gui.dialogs.question import ask
from gui.session import Session


def may_train(session: Session, parent: QWidget) -> bool:
    """Asks first, where that would drop the study in training."""
    text = "Another study is still training, and would be lost."
    return not session.training.busy or ask(parent, text, "Train this instead", "Cancel") != "Cancel"
