"""Fitted models as plain arrays: what is stored, predicted from and explained."""
