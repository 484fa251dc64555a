"""Predictions that people can use: one case, a strength envelope, or a file of rows."""
