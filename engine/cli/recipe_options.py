"""The options of `train` that make up a recipe."""

import argparse
from dataclasses import replace
from pathlib import Path

from engine.data.import_settings import ImportSettings
from engine.data.table import Role, Table, require_target
from engine.defaults import default_recipe
from engine.errors import UserError
from engine.models import catalog
from engine.models.catalog.entry import Setting
from engine.recipe import ModelChoice, Recipe, Scaling, Scheme, Search, Tuning
from engine.validation.metrics import METRICS


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--target", required=True, metavar="COL", help="the column to predict")
    add(
        "--inputs",
        nargs="+",
        metavar="COL",
        help="default: every usable column that does not give the target away",
    )
    add("--models", nargs="+", metavar="KEY", help="default: auto; see `rockcast models`")
    add("--set", action="append", default=[], metavar="KEY.SETTING=VALUE", help="change a model's setting")
    add("--preset", metavar="KEY", help="one paper's models, preprocessing, split and metrics")
    add("--tune", choices=list(Search), help="tune each model inside every fold")
    add("--grid", action="append", default=[], metavar="KEY.SETTING=A,B", help="search these values")
    add("--trials", type=int, default=30, metavar="N", help="Optuna's budget of trials (30)")
    add("--seconds", type=float, metavar="S", help="Optuna's budget of time for each fit")
    add("--rises-with", nargs="+", default=[], metavar="COL", help="the target only rises with these inputs")
    add("--falls-with", nargs="+", default=[], metavar="COL", help="the target only falls with these inputs")
    add("--metrics", nargs="+", choices=list(METRICS), metavar="KEY", help=f"of {', '.join(METRICS)}")
    add("--seed", type=int, default=0, metavar="N", help="of every random choice (0)")
    group = parser.add_argument_group("validation")
    place = group.add_mutually_exclusive_group()
    place.add_argument("--chainage", metavar="COL", help="validate on contiguous stretches of this column")
    place.add_argument("--group", metavar="COL", help="validate on whole groups of this column")
    add = group.add_argument
    add("--validation", choices=list(Scheme), default=Scheme.AUTO, help="how folds are cut (auto)")
    add("--folds", type=int, metavar="N", help="(5)")
    add("--repeats", type=int, metavar="N", help="of random or grouped folds (1)")
    add("--test-share", type=float, metavar="SHARE", help="of the single split (0.2)")
    add(
        "--stratified", action="store_true", default=None, help="balance low and high targets in random folds"
    )
    add(
        "--walk-forward",
        action="store_true",
        default=None,
        help="also predict each stretch from those before",
    )
    add("--hold-out", metavar="COL=VALUE", help="keep these rows aside as a validation set")
    add("--validate-on", type=Path, metavar="FILE", help="a second file, as a validation set")
    add = parser.add_argument_group("preprocessing").add_argument
    add("--scaling", choices=list(Scaling), type=Scaling, help="default: what each model needs")
    add("--log-target", action="store_true", default=None, help="learn the target's logarithm")
    add(
        "--pca",
        type=float,
        dest="pca_share",
        metavar="SHARE",
        help="keep the components that explain this share",
    )


def recipe_from(args: argparse.Namespace, table: Table) -> tuple[Table, Recipe]:
    """The table with the roles that the options give it, and the recipe."""
    # Not above: the workers start once the options are parsed, and these can load meanwhile.
    from engine.data.importing import import_table
    from engine.data.screening import with_target

    target = require_target(table.column(args.target)).name
    if place := args.chainage or args.group:
        if table.column(place).name == target:
            raise UserError(f'"{target}" cannot be both the target and the chainage or group.')
        for column in (*table.with_role(Role.CHAINAGE), *table.with_role(Role.GROUP)):
            table = table.with_column(replace(column, role=Role.IGNORE))
        table = table.with_column(
            replace(table.column(place), role=Role.GROUP if args.group else Role.CHAINAGE)
        )
    table = with_target(table, target)
    recipe = default_recipe(table)
    if args.inputs:
        recipe = replace(recipe, inputs=tuple(dict.fromkeys(table.column(name).name for name in args.inputs)))
    if args.preset:
        from engine.presets import apply_preset

        recipe = apply_preset(args.preset, recipe)

    def given(*names: str) -> dict:
        return {name: getattr(args, name) for name in names if getattr(args, name) is not None}

    validation = replace(
        recipe.validation,
        scheme=Scheme(args.validation),
        **given("folds", "repeats", "test_share", "stratified", "walk_forward"),
    )
    if args.hold_out:
        name, level = _halves(args.hold_out, "=", "--hold-out COL=VALUE")
        validation = replace(validation, held_out=(table.column(name).name, level))
    if args.validate_on:
        # Cells are read as in the first file; its sheet, range and rows say nothing about this one.
        first = table.settings
        alike = ImportSettings(
            decimal_mark=first.decimal_mark, date_order=first.date_order, censored=first.censored
        )
        validation = replace(validation, other_table=import_table(args.validate_on, settings=alike))
    monotone = {table.column(name).name: 1 for name in args.rises_with}
    for name in args.falls_with:
        if monotone.setdefault(table.column(name).name, -1) == 1:
            raise UserError(f'The target cannot both rise and fall with "{name}".')
    return table, replace(
        recipe,
        models=_models(args, recipe.models),
        validation=validation,
        preprocessing=replace(recipe.preprocessing, **given("scaling", "log_target", "pca_share")),
        seed=args.seed,
        monotone=monotone,
        metrics=tuple(dict.fromkeys(args.metrics or recipe.metrics)),
    )


def _models(args: argparse.Namespace, default: tuple[ModelChoice, ...]) -> tuple[ModelChoice, ...]:
    chosen = {choice.key: choice for choice in default}
    if args.models:
        keys = catalog.expand(key for word in args.models for key in word.split(",") if key)
        chosen = {key: chosen.get(key, ModelChoice(key)) for key in keys}
    if args.tune:
        tuning = Tuning(Search(args.tune), trials=args.trials, seconds=args.seconds)
        chosen = {key: replace(choice, tuning=tuning) for key, choice in chosen.items()}

    def assigned(option: str, assignment: str) -> tuple[ModelChoice, Setting, str]:
        path, text = _halves(assignment, "=", f"{option} KEY.SETTING=VALUE")
        key, name = _halves(path, ".", f"{option} KEY.SETTING=VALUE")
        if catalog.entry(key).key not in chosen:
            raise UserError(f'{option} names "{key}", which is not among the models to train.')
        return chosen[key], catalog.entry(key).setting(name), text

    for assignment in args.set:
        choice, setting, text = assigned("--set", assignment)
        chosen[choice.key] = replace(choice, settings=choice.settings | {setting.name: setting.checked(text)})
    for assignment in args.grid:
        choice, setting, text = assigned("--grid", assignment)
        grid = (choice.tuning or Tuning()).grid | {setting.name: tuple(map(setting.checked, text.split(",")))}
        chosen[choice.key] = replace(choice, tuning=Tuning(Search.GRID, grid))
    return tuple(chosen.values())


def _halves(text: str, mark: str, form: str) -> tuple[str, str]:
    before, found, after = text.partition(mark)
    if not found:
        raise UserError(f'"{text}" is not of the form {form}.')
    return before.strip(), after.strip()
