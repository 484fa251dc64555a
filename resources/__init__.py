"""Fonts, icons, the report template and the simulated examples."""

from pathlib import Path

ROOT = Path(__file__).parent
