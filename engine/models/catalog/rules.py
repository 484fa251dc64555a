"""Single trees and rule sets."""

from engine.models.catalog.entry import Entry

ENTRIES: tuple[Entry, ...] = ()
