"""Models that predict from similar samples."""

from engine.models.catalog.entry import Entry

ENTRIES: tuple[Entry, ...] = ()
