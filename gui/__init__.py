"""The window, its plots and the report."""
