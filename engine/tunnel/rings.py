"""Chainages for a log that has ring numbers only."""

from dataclasses import replace

from engine.data.table import Column, Table
from engine.errors import UserError
from engine.samples import Samples
from engine.tunnel.log import is_count
from engine.tunnel.profile import ENDS, chainage_columns

LONGEST = 20  # m


def only_rings(table: Table, samples: Samples) -> Column | None:
    """The ring numbers of a table that has no chainage."""
    try:
        chainage_columns(table, samples)
    except UserError:
        return next((c for c in table.columns if is_count(c) and not c.has_levels), None)
    return None


def with_chainages(table: Table, rings: Column, length: float) -> Table:
    """Ring 1 starts at chainage 0. Rows of one ring share its length."""
    if not 0 < length <= LONGEST:
        raise UserError(f"The ring length must be in metres, above 0 and at most {LONGEST}.")
    for end, numbers in zip(ENDS, (rings.values - 1, rings.values), strict=True):
        table = table.with_column(replace(end, values=numbers * length))
    return table
