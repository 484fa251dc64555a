"""The Data screen."""

from gui.pages.data.page import DataPage

__all__ = ["DataPage"]
