"""Builds the recipe, says what it will do, and starts the training."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QTimer

from engine import examples, study, wording
from engine.data.screening import with_target
from engine.data.table import Role, Table
from engine.defaults import default_recipe
from engine.models import catalog
from engine.presets import PRESETS, apply_preset
from engine.recipe import ModelChoice, Recipe, Scheme
from engine.result import Result
from gui.dialogs.training import may_train
from gui.jobs import Runner
from gui.pages.models.catalog import CatalogPanel
from gui.pages.models.inputs import InputsPanel
from gui.pages.models.method import MethodPanel
from gui.pages.page import Page
from gui.session import Session
from gui.widgets.basics import Banner, Choice, button, label, row
from gui.widgets.job_bar import JobBar

_BLANK = Recipe("", (), (ModelChoice("auto"),))


class ModelsPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "What should be predicted, and how?")
        self._base = _BLANK
        self._table: Table | None = None
        self._result: Result | None = None
        self._sent: Recipe | None = None  # to be trained, from this panel
        self.inputs, self.catalog, self.method = InputsPanel(), CatalogPanel(), MethodPanel()
        self.preset = Choice(
            [("Rockcast's own (recommended)", ""), *((p.name, p.key) for p in PRESETS)],
            "Repeat a paper's method.",
        )
        self.preset.setMinimumContentsLength(26)
        self.train_button = button("Train", self.train, "primary", "Ctrl+Enter")
        self.train_button.setShortcut("Ctrl+Return")
        self.train_button.setMinimumWidth(120)
        self.problem, self.outlook = Banner("error"), label(look="muted")
        # Train's check has a runner of its own, so that a later check of the panel does not drop it.
        self.screening, self.checking, self.starting = Runner(self), Runner(self), Runner(self)
        self._delay = QTimer(self, singleShot=True, interval=120)
        self.header.addLayout(row(label("Method", "muted", wrap=False), self.preset, self.train_button))
        panels = row(self.inputs, self.catalog, self.catalog.settings_card, self.method)
        for index, stretch in enumerate((39, 0, 27, 28)):
            panels.setStretch(index, stretch)
        self.body.addWidget(JobBar(self.screening))
        self.body.addWidget(self.problem)
        self.body.addLayout(panels, 1)
        self.body.addWidget(self.outlook)
        for panel in (self.inputs, self.catalog, self.method):
            panel.changed.connect(lambda: self._delay.start())
        self._delay.timeout.connect(lambda: self._check(self.checking))
        for runner in (self.checking, self.starting):
            runner.failed.connect(self._refuse)
        self.screening.busy_changed.connect(self._screening_changed)
        self.starting.busy_changed.connect(self.train_button.setDisabled)
        self.preset.activated.connect(lambda: self.use_preset(self.preset.value))
        self.inputs.target.activated.connect(lambda: self.set_target(self.inputs.target.value))
        self.inputs.help_requested.connect(self._choose_inputs)
        self.method.file_requested.connect(self._choose_validation_file)
        session.opened.connect(self._forget)

    @property
    def recipe(self) -> Recipe:
        recipe = replace(self._base, target=self.inputs.target.value or "")
        return self.method.apply(self.catalog.apply(self.inputs.apply(recipe)))

    def refresh(self) -> None:
        table, first = self.session.table, self._table is None
        assert table is not None
        if table is not self._table:
            self._table = table
            self.inputs.show_table(table)
            self.method.show_table(table)
        result = self.session.study.result if self.session.study else None
        if result and result is not self._result and result.recipe.target == self.inputs.target.value:
            # The next recipe may have been begun while this one trained.
            if result.recipe is not self._sent:
                self.show_recipe(result.recipe)
            self._sent = None
        elif first:
            self.show_recipe(
                default_recipe(table)
                if table.with_role(Role.TARGET)
                else replace(_BLANK, inputs=self.inputs.names)
            )
        self._result = result
        self._delay.start()

    def show_recipe(self, recipe: Recipe) -> None:
        self._base = replace(recipe, withheld=None)  # only the Tunnel screen makes backtests
        self.preset.pick(recipe.preset)
        for panel in (self.inputs, self.catalog, self.method):
            panel.show_recipe(recipe)

    def set_target(self, name: str | None) -> None:
        if not name or (table := self.session.table) is None:
            return

        def done(screened: Table) -> None:
            if self.session.table is table:
                self.inputs.monotone.clear()
                self.session.edit_table(screened, f"predict {name}")

        self.screening.start(lambda progress: with_target(table, name), done)

    def use_preset(self, key: str) -> None:
        now = self.recipe
        places = replace(_BLANK.validation, chainage=now.validation.chainage, group=now.validation.group)
        plain = replace(_BLANK, target=now.target, inputs=now.inputs, validation=places, seed=now.seed)
        self.show_recipe(apply_preset(key, plain) if key else plain)

    def train(self) -> None:
        """Only a recipe that can run leaves this screen, so that a mistake is shown where it is mended."""
        if may_train(self.session, self):
            self._check(self.starting, self._start)

    def _start(self, recipe: Recipe) -> None:
        self._sent = recipe
        self.session.train(recipe)

    def _check(self, runner: Runner, then: Callable[[Recipe], object] | None = None) -> None:
        self._delay.stop()
        table, recipe = self.session.table, self.recipe
        if table is None or not recipe.target:
            self._refuse("Choose the column to predict.")
            return

        def done(result: Result) -> None:
            self.problem.say("")
            self.method.explanation.setText(result.method)
            self.outlook.setText(" ".join(_outlook(result)))
            if then:
                then(recipe)

        runner.start(lambda progress: study.prepare(table, recipe), done)

    def _screening_changed(self, busy: bool) -> None:
        """A change of target that was cancelled or refused leaves the table's own on show."""
        self.train_button.setDisabled(busy)
        if not busy and (table := self.session.table) is not None:
            self.inputs.show_table(table)

    def _refuse(self, message: str) -> None:
        self.problem.say(message)
        self.method.explanation.clear()
        self.outlook.clear()

    def _forget(self) -> None:
        self.screening.cancel()
        self.checking.cancel()
        self.starting.cancel()
        self._table = self._result = self._sent = None

    def _choose_inputs(self) -> None:
        from gui.dialogs.choose_inputs import ChooseInputsDialog

        dialog = ChooseInputsDialog(self.session, self.recipe, self)
        dialog.accepted.connect(lambda: self.inputs.tick(set(dialog.inputs)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _choose_validation_file(self) -> None:
        from gui.wizard.wizard import ImportWizard

        wizard = ImportWizard(self.session, self, choose_roles=False)
        wizard.rejected.connect(lambda: self.method.use_file(self.method.other_table))
        wizard.ask(self.method.use_file)


def _outlook(result: Result) -> list[str]:
    """What training will do, and which models will see only some of the rows or ignore a setting."""
    recipe, rows = result.recipe, len(result.samples)
    entries = [catalog.entry(choice.key) for choice in recipe.models]
    models = wording.listing(e.name for e in entries) if len(entries) < 5 else f"{len(entries)} models"
    inputs = wording.count(len(recipe.inputs), "input")
    lines = [
        f"{models} will learn {recipe.target} from {inputs} on {wording.count(rows, 'row')}.",
        *result.notes,
    ]
    example = examples.behind(result.source)
    for preset in PRESETS:
        if preset.key == recipe.preset:
            lines.append(f'The method of "{preset.paper}": {preset.description}')
            if result.layout.scheme is not Scheme.RANDOM:
                lines.append('Its own figures will be under "Test, random split".')
        elif example and not recipe.preset and preset.key == example.preset:
            lines.append(f'To repeat the paper behind this example, choose "{preset.name}" under Method.')
    if sampled := [f"{e.name} ({e.most_rows:,})" for e in entries if e.most_rows and rows > e.most_rows]:
        lines.append(f"For speed, these use a random sample of the rows: {wording.listing(sampled, 6)}.")
    if recipe.monotone and (free := [entry.name for entry in entries if not entry.monotone]):
        lines.append(f"These cannot obey the directions, and will be marked: {wording.listing(free, 6)}.")
    return lines
