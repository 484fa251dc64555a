"""Choosing inputs: best subsets and Boruta."""
