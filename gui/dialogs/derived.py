"""The editor for a derived column's formula."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from engine import wording
from engine.arrays import Indices
from engine.data import derived, edits, expression, statistics
from engine.data.table import Column, Table
from gui.dialogs.preview import PREVIEW_ROWS, PreviewDialog
from gui.widgets.basics import STRETCH, Choice, button, column, form, holder, label, row, tooltip


class DerivedDialog(PreviewDialog):
    def __init__(self, table: Table, parent: QWidget) -> None:
        super().__init__(table, "Derived column", "Add column", parent)
        self.name, self.unit = QLineEdit(maxLength=80), QLineEdit(maxLength=40, placeholderText="optional")
        self.formula = QLineEdit(maxLength=4000, placeholderText="such as UCS / BTS")
        for field, tip in (
            (self.name, "The new column's name."),
            (self.unit, "The unit of the result."),
            (self.formula, "Use + - * / ^ and brackets. A name with spaces goes in [square brackets]."),
        ):
            field.setToolTip(tooltip(tip))
            field.textChanged.connect(self.reconsider)
        names = [(c.label, expression.reference(c.name)) for c in table.columns if not c.has_levels]
        functions = [(f"{name}: {f.description}", f"{name}()") for name, f in expression.FUNCTIONS.items()]
        self.columns = Choice([("Insert a column", ""), *names])
        self.functions = Choice([("Insert a function", ""), *functions])
        for choice in (self.columns, self.functions):
            choice.setMinimumContentsLength(16)
            choice.activated.connect(partial(self._insert, choice))
        self.offers = {
            offer.name: button(
                offer.name, partial(self._take, offer), tip=f"{offer.description}: {offer.formula}"
            )
            for offer in derived.offers(table)
        }
        fields = [("Ready-made", holder(row(*self.offers.values(), STRETCH)))] if self.offers else []
        fields += [
            ("Name", holder(row(self.name, label("Unit", "muted"), self.unit))),
            ("Formula", self.formula),
        ]
        self.lay_out(column(form(*fields, ("", holder(row(self.columns, self.functions, STRETCH))))))
        self.name.setFocus()

    def change(self) -> Callable[[], Table] | str:
        if not self.formula.text().strip():
            return "Name the column and write its formula. The result is shown here before it is added."
        return partial(
            edits.add_derived, self.before, self.name.text(), self.formula.text(), self.unit.text()
        )

    def outline(self, table: Table) -> tuple[str, Sequence[Column], Indices]:
        new = table.column(" ".join(self.name.text().split()))
        values = statistics.present(new.values)
        message = f"{new.name} runs from {wording.number(values.min())} to {wording.quantity(values.max(), new.unit)}."
        if new.missing:
            message += (
                f" It is blank in {wording.count(new.missing, 'row')}, for want of an input or an answer."
            )
        if new.reason:
            message += f" It will not be an input. {new.reason}"
        used = [table.column(name) for name in dict.fromkeys(derived.ingredients(table, new))]
        return message, [*used, new], np.arange(min(len(table), PREVIEW_ROWS))

    def _take(self, offer: derived.Offer) -> None:
        self.name.setText(offer.name)
        self.unit.setText(offer.unit)
        self.formula.setText(offer.formula)

    def _insert(self, choice: Choice, index: int) -> None:
        self.formula.insert(choice.value)
        if choice.value.endswith("()"):
            self.formula.cursorBackward(False)
        choice.setCurrentIndex(0)
        self.formula.setFocus()
