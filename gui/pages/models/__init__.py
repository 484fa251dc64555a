"""The Models screen."""

from gui.pages.models.page import ModelsPage

__all__ = ["ModelsPage"]
