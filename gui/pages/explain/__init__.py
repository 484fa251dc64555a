"""The Explain screen."""

from gui.pages.explain.page import ExplainPage

__all__ = ["ExplainPage"]
