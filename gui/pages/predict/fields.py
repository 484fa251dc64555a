"""One input of the what-if: a list for a category, or a field and a slider for a number."""

import math
import re
from contextlib import suppress
from datetime import date

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.data.table import Column, Kind, Role
from engine.errors import UserError
from engine.prediction.case import seen_range
from gui.pages.predict.slider import RangeSlider
from gui.widgets.basics import Choice, column, label, row

_MOST_LEVELS = 200
_THOUSANDS_OR_DECIMAL = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class Field(QWidget):
    changed = Signal()

    def __init__(self, own: Column, calculated: bool) -> None:
        super().__init__()
        self.column, self._value = own, math.nan
        self.edit: QLineEdit | None = None
        self.slider: RangeSlider | None = None
        self.choice: Choice | None = None
        tip = "A machine setting: known only after boring." if own.role is Role.MACHINE else ""
        # A zero-width space lets a name such as First_Unit_Top_Depth wrap, where it would be cut.
        name = label(
            re.sub(r"(?<=[_.])(?=\D)", "\u200b", own.label),
            tip=f"Calculated as {own.formula}" if calculated else tip,
        )
        name.setMinimumWidth(90)
        if own.has_levels:
            self.choice = Choice(
                [*((own.levels[code], code) for code in _commonest(own)), ("(not known)", None)]
            )
            self.choice.setAccessibleName(own.label)
            self.choice.setFixedWidth(190)
            self.choice.activated.connect(self._chosen)
            top = row(name, self.choice)
            self.setLayout(column(top))
        else:
            low, high = seen_range(own)
            self.edit = QLineEdit(placeholderText="not known")
            self.edit.setEnabled(not calculated)
            self.edit.setAccessibleName(own.label)
            self.edit.setAlignment(Qt.AlignmentFlag.AlignRight)
            self.edit.setFixedWidth(96)
            self.edit.textEdited.connect(self._typed)
            seen = "" if math.isnan(low) else f"{self._text(low, 4)} to {self._text(high, 4)}"
            top = row(name, label(seen, "muted", "The range that the model has seen.", wrap=False), self.edit)
            if seen and not calculated:
                whole = own.kind is Kind.DATE or not np.nan_to_num(own.values[:2000] % 1).any()
                self.slider = RangeSlider(low, high, whole, 100 if own.unit == "%" else math.inf)
                self.slider.setAccessibleName(own.label)
                self.slider.moved.connect(self._slid)
            self.setLayout(column(top, *([self.slider] if self.slider else []), spacing=1))
        top.setStretch(0, 1)

    @property
    def value(self) -> float:
        """NaN where it is left blank. Raises UserError if what was typed cannot be read."""
        if self.edit is None or not self.edit.isModified():
            return self._value
        text, dated = self.edit.text().strip().replace("−", "-"), self.column.kind is Kind.DATE
        if not text:
            return math.nan
        try:
            value = (
                (date.fromisoformat(text) - date(1970, 1, 1)).days if dated else float(text.replace(",", "."))
            )
        except ValueError:
            value = math.nan
        if not math.isfinite(value) or _THOUSANDS_OR_DECIMAL.fullmatch(text):
            form = "a date such as 2030-01-31" if dated else "a number such as 1250 or 12.5"
            raise UserError(f'{self.column.name} must be {form}, not "{text[:20]}".')
        return float(value)

    def show_value(self, value: float) -> None:
        self._value = value
        if self.choice:
            self.choice.pick(None if math.isnan(value) else int(value))
        if self.edit:
            self.edit.setText(self._text(value, 6 if self.edit.isEnabled() else 4))
        if self.slider:
            self.slider.show_value(value)

    def _text(self, value: float, digits: int) -> str:
        if self.column.kind is Kind.DATE or math.isnan(value):
            return self.column.text(value)[:10]
        return f"{value:.0f}" if 10**digits <= abs(value) < 1e12 else f"{value:z.{digits}g}"

    def _chosen(self) -> None:
        assert self.choice is not None
        self._value = math.nan if self.choice.value is None else float(self.choice.value)
        self.changed.emit()

    def _slid(self, value: float) -> None:
        self.show_value(value)
        self.changed.emit()

    def _typed(self) -> None:
        with suppress(UserError):  # the screen says so when it asks for the value
            if self.slider:
                self.slider.show_value(self.value)
        self.changed.emit()


def _commonest(own: Column) -> list[int]:
    codes, counts = np.unique(own.values[~np.isnan(own.values)], return_counts=True)
    return sorted(codes[np.argsort(-counts, kind="stable")[:_MOST_LEVELS]].astype(int).tolist())
