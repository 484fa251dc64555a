"""The .rockcast file."""
