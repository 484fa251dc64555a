"""The automatic blend and the Gaussian process."""

from engine.models.catalog.entry import Entry

ENTRIES: tuple[Entry, ...] = ()
