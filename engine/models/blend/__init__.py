"""The members of `auto`, and the choice of their weights."""
