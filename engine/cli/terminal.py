"""What every command prints: progress to stderr, and JSON to stdout."""

import sys

import msgspec
import numpy as np

from engine.progress import Progress


def progress_lines() -> Progress:
    """A line at each tenth of the work."""
    shown = -1

    def report(share: float, message: str) -> None:
        nonlocal shown
        if message and int(share * 10) > shown:
            shown = int(share * 10)
            print(f"{share:4.0%} {message}", file=sys.stderr, flush=True)

    return report


def print_json(value: object) -> None:
    """Strict JSON: an undefined number is null, never NaN."""

    def plain(item: np.ndarray | np.generic) -> object:
        return item.tolist()

    print(msgspec.json.format(msgspec.json.encode(value, enc_hook=plain)).decode())
