"""The Report screen."""

from gui.pages.report.page import ReportPage

__all__ = ["ReportPage"]
