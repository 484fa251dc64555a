"""The Results screen."""

from gui.pages.results.page import ResultsPage

__all__ = ["ResultsPage"]
