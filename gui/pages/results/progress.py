"""A bar for each model in training."""

from PySide6.QtWidgets import QGridLayout, QProgressBar, QWidget

from engine.models import catalog
from gui.widgets.basics import clear, column, having, label

_ACROSS = 8


class ModelProgress(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bars: dict[str, QProgressBar] = {}
        self._grid = having(QGridLayout(self), horizontalSpacing=14, verticalSpacing=4)
        self._grid.setContentsMargins(0, 0, 0, 0)
        for index in range(_ACROSS):
            self._grid.setColumnStretch(index, 1)

    def show_shares(self, shares: dict[str, float]) -> None:
        if list(shares) != list(self.bars):
            clear(self._grid)
            self.bars = {key: QProgressBar(textVisible=False) for key in shares}
            for index, (key, bar) in enumerate(self.bars.items()):
                name = label(catalog.entry(key).name, "muted", wrap=False)
                name.setMinimumWidth(40)
                self._grid.addLayout(column(name, bar, spacing=2), index // _ACROSS, index % _ACROSS)
        for key, share in shares.items():
            self.bars[key].setValue(round(100 * share))
