"""Imported by each worker as it starts, so that the first fit does not wait for the libraries."""

import contextlib
import importlib

from engine.models import catalog

importlib.import_module("engine.validation.fits")
for _entry in catalog.ENTRIES.values():
    # A library that cannot load is reported by the model that needs it; the others must still run.
    with contextlib.suppress(Exception):
        importlib.import_module(_entry.estimator.partition(":")[0])
