"""Splits, metrics, ranking, tuning and intervals."""
