"""The Predict screen."""

from gui.pages.predict.page import PredictPage

__all__ = ["PredictPage"]
