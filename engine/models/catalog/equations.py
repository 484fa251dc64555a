"""Models that are one equation."""

from engine.models.catalog.entry import Entry

ENTRIES: tuple[Entry, ...] = ()
