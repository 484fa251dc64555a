"""The import wizard: one file to a page."""
