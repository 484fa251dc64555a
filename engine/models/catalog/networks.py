"""Neural networks."""

from engine.models.catalog.entry import Entry

ENTRIES: tuple[Entry, ...] = ()
