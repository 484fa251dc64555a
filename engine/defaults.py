"""The recipe that a table's roles imply."""

from engine.data.table import Kind, Role, Table
from engine.errors import UserError
from engine.recipe import ModelChoice, Recipe, Validation


def default_recipe(table: Table) -> Recipe:
    """`auto`, on every input, validated by the table's group or chainage."""

    def first(role: Role) -> str | None:
        return column.name if (column := table.first(role)) else None

    target = first(Role.TARGET)
    if target is None:
        raise UserError("No column is the target yet; choose the one to predict.")
    usable = (Kind.NUMBER, Kind.CATEGORY)
    inputs = tuple(c.name for c in table.columns if c.is_input and c.kind in usable)
    validation = Validation(chainage=first(Role.CHAINAGE), group=first(Role.GROUP))
    return Recipe(target, inputs, (ModelChoice("auto"),), validation)
