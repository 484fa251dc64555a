"""A workbook in which a model works as live formulas, for colleagues without Rockcast."""
