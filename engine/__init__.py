"""Everything that computes. Nothing here imports Qt."""

VERSION = "1.0.0"
