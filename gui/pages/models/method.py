"""How the models are validated and their inputs prepared. All but the scheme is folded away."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from engine.data.table import Kind, Role, Table
from engine.recipe import Preprocessing, Recipe, Scaling, Scheme
from engine.recipe_checks import LARGEST_SEED, MOST_FOLDS, MOST_REPEATS
from gui.widgets.basics import (
    STRETCH,
    Choice,
    Fold,
    card,
    column,
    form,
    having,
    holder,
    label,
    scrolled,
    tooltip,
)

_OTHER_FILE = "another file"
_MOST_HELD_OUT_LEVELS = 12


def _spin(low: int, high: int, tip: str, suffix: str = "", lowest: str = "") -> QSpinBox:
    return having(
        QSpinBox(minimum=low, maximum=high, suffix=suffix), specialValueText=lowest, toolTip=tooltip(tip)
    )


class MethodPanel(QWidget):
    changed = Signal()
    file_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.other_table: Table | None = None
        self.scheme = Choice(
            (
                ("Automatic", Scheme.AUTO),
                ("Contiguous stretches", Scheme.BLOCKED),
                ("Whole groups", Scheme.GROUPED),
                ("Random (optimistic)", Scheme.RANDOM),
            ),
            "Each model is scored on rows that it never saw. This is how those rows are chosen.",
        )
        self.chainage = Choice(tip="Position along the drive, or depth. Stretches are cut by it.")
        self.group = Choice(tip="A borehole, site or material, whose rows stay together.")
        self.explanation = label(look="muted")
        self.folds = _spin(2, MOST_FOLDS, "Into how many parts the rows are cut for cross-validation.")
        self.repeats = _spin(1, MOST_REPEATS, "How many times random or grouped folds are dealt anew.")
        self.test_share = _spin(1, 90, "The share of rows in the test part of the papers' single split.", "%")
        self.seed = _spin(0, LARGEST_SEED, "The same data, settings and seed always give the same numbers.")
        self.held_out = Choice(
            tip="Rows kept out of all fitting and choosing, then scored and ranked by themselves."
        )
        self.stratified = having(
            QCheckBox("Stratify random folds"), toolTip="Each part gets low and high targets alike."
        )
        self.walk_forward = having(
            QCheckBox("Walk-forward check"), toolTip="Predict each stretch from the drive before it."
        )
        names = ("As each model needs", "None", "Min–max", "Standard", "Box–Cox")
        self.scaling = Choice(zip(names, Scaling, strict=True), "Of the inputs, learnt inside each fold.")
        self.pca = _spin(
            0, 100, "Replace the inputs by the principal components that explain this share.", "%", "off"
        )
        self.log_target = having(
            QCheckBox("Learn the target's logarithm"), toolTip="Results stay in the target's own unit."
        )
        expert = column(
            form(
                ("Folds", self.folds),
                ("Repeats", self.repeats),
                ("Test share", self.test_share),
                ("Validation set", self.held_out),
                ("Seed", self.seed),
                ("Scaling", self.scaling),
                ("PCA", self.pca),
            ),
            self.log_target,
            self.stratified,
            self.walk_forward,
        )
        self.expert = Fold("Split, seed and preprocessing", holder(expert))
        basics = form(("Test on", self.scheme), ("Chainage", self.chainage), ("Group", self.group))
        content = holder(column(basics, self.explanation, self.expert, STRETCH))
        self.setLayout(column(card(scrolled(content), title="Validation")))
        for choice in self.findChildren(Choice):
            choice.currentIndexChanged.connect(self.changed)
        for spin in self.findChildren(QSpinBox):
            spin.valueChanged.connect(self.changed)
        for box in self.findChildren(QCheckBox):
            box.toggled.connect(self.changed)
        self.held_out.activated.connect(
            lambda: self.file_requested.emit() if self.held_out.value == _OTHER_FILE else None
        )
        self._places: list[tuple[str, Role]] = []

    def show_table(self, table: Table) -> None:
        self.chainage.offer([("None", None), *((c.label, c.name) for c in table.columns if not c.has_levels)])
        self.group.offer([("None", None), *((c.label, c.name) for c in table.columns)])
        places = [(c.name, c.role) for c in table.columns if c.role in (Role.CHAINAGE, Role.GROUP)]
        if places != self._places:
            self._places = list(places)
            for choice, role in ((self.chainage, Role.CHAINAGE), (self.group, Role.GROUP)):
                choice.pick(next((name for name, has in places if has is role), None))
        levels = []
        for c in table.columns:
            # A glance at the first rows spares sorting a long column of measurements.
            if c.kind is not Kind.DATE and len(np.unique(c.values[:200])) <= _MOST_HELD_OUT_LEVELS:
                values = np.unique(c.values[~np.isnan(c.values)])
                if 1 < len(values) <= _MOST_HELD_OUT_LEVELS and c.role is not Role.TARGET:
                    levels += [(f"{c.name} = {c.text(value)}", (c.name, c.text(value))) for value in values]
        self.held_out.offer([("None", None), ("Another file…", _OTHER_FILE), *levels])
        if self.held_out.value == _OTHER_FILE:
            self.use_file(self.other_table)

    def use_file(self, table: Table | None) -> None:
        self.other_table = table
        self.held_out.setItemText(1, table.source.file or "Pasted rows" if table else "Another file…")
        self.held_out.pick(_OTHER_FILE if table else None)
        self.changed.emit()

    def show_recipe(self, recipe: Recipe) -> None:
        validation, steps = recipe.validation, recipe.preprocessing
        with QSignalBlocker(self):
            self.scheme.pick(validation.scheme)
            self.chainage.pick(validation.chainage)
            self.group.pick(validation.group)
            self.folds.setValue(validation.folds)
            self.repeats.setValue(validation.repeats)
            self.test_share.setValue(round(100 * validation.test_share))
            self.stratified.setChecked(validation.stratified)
            self.walk_forward.setChecked(validation.walk_forward)
            self.use_file(validation.other_table)
            if validation.held_out:
                self.held_out.pick(validation.held_out)
            self.seed.setValue(recipe.seed)
            self.scaling.pick(steps.scaling)
            self.log_target.setChecked(steps.log_target)
            self.pca.setValue(round(100 * (steps.pca_share or 0)))

    def apply(self, recipe: Recipe) -> Recipe:
        from_file = self.held_out.value == _OTHER_FILE
        validation = replace(
            recipe.validation,
            scheme=self.scheme.value,
            chainage=self.chainage.value,
            group=self.group.value,
            folds=self.folds.value(),
            repeats=self.repeats.value(),
            test_share=self.test_share.value() / 100,
            stratified=self.stratified.isChecked(),
            walk_forward=self.walk_forward.isChecked(),
            held_out=None if from_file else self.held_out.value,
            other_table=self.other_table if from_file else None,
        )
        steps = Preprocessing(self.scaling.value, self.log_target.isChecked(), self.pca.value() / 100 or None)
        return replace(recipe, validation=validation, preprocessing=steps, seed=self.seed.value())
