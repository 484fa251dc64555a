"""What every screen has: a heading, a body, and a refresh that waits until the screen is seen."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from engine import wording
from gui.session import Session
from gui.widgets.basics import STRETCH, Banner, button, column, holder, label, row


class Page(QWidget):
    """A subclass fills `header` and `body` in its constructor, and shows the project in `refresh`.

    `refresh` is called only while the screen is visible and has what it needs: a table, and a study too
    where `needs_study` is set. Otherwise the screen says what to do next.
    """

    needs_study = False

    def __init__(self, session: Session, heading: str) -> None:
        super().__init__()
        self.session = session
        self.heading = label(heading, "heading")
        self.header = row(self.heading)  # buttons and choosers go to the right of the heading
        self.header.setStretch(0, 1)
        self.body = column()
        self._stale = Banner()
        self._retrain = button(
            "Train again", self._train_again, tip="The same recipe on the data as it is now."
        )
        stale = row(self._stale, self._retrain)
        stale.setStretch(0, 1)
        content = column(self.header, stale, self.body, spacing=10)
        content.setStretch(2, 1)
        self._content = holder(content)
        self.hint = label(look="muted", wrap=False)
        self._go = button("Go to Models", lambda: session.page_requested.emit("models"), "primary")
        self._empty = holder(
            column(STRETCH, row(STRETCH, self.hint, STRETCH), row(STRETCH, self._go, STRETCH), STRETCH)
        )
        self.frame = column(self._content, self._empty)
        self.frame.setStretch(0, 1)
        self.frame.setStretch(1, 1)
        self.frame.setContentsMargins(18, 14, 18, 12)
        self.setLayout(self.frame)
        self._empty.hide()
        self._outdated = True
        session.changed.connect(self.invalidate)
        session.training.busy_changed.connect(self._follow_training)

    @property
    def ready(self) -> bool:
        return self.session.table is not None and (self.session.study is not None or not self.needs_study)

    @property
    def stale(self) -> bool:
        """Whether what it shows comes from data that has changed since."""
        return self.needs_study and self.session.stale

    def refresh(self) -> None:
        raise NotImplementedError

    def invalidate(self) -> None:
        self._outdated = True
        if self.isVisible():
            self._catch_up()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._outdated:
            self._catch_up()

    def _catch_up(self) -> None:
        self._outdated = False
        self._content.setVisible(self.ready)
        self._empty.setVisible(not self.ready)
        self._stale.say("The data has changed since this study was trained." if self.stale else "")
        self._follow_training()
        if self.ready:
            self.refresh()

    def _follow_training(self) -> None:
        training = self.session.training.busy
        self._retrain.setVisible(not (self._stale.isHidden() or training))
        self._go.setVisible(not training)
        self.hint.setText(
            "A study is training. This screen fills in when it is done."
            if training
            else "There is no study yet. Choose what to predict on the Models screen, and press Train."
        )

    def _train_again(self) -> None:
        study, table = self.session.study, self.session.table
        if study is None or table is None:
            return
        recipe, names = study.result.recipe, {column.name for column in table.columns}
        if gone := [name for name in (recipe.target, *recipe.inputs) if name not in names]:
            self.session.announced.emit(f"The table no longer has {wording.listing(gone, 3)}. Choose again.")
            self.session.page_requested.emit("models")
        else:
            self.session.train_again(recipe)
