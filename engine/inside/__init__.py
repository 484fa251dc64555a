"""Fitted trees, rules and equations, put into words in the user's units."""
