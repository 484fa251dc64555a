"""Runs the programs that a build needs."""

import subprocess
import time
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
ROOT = HERE.parent
DIST = ROOT / "dist"
_STARTED = time.monotonic()


def call(*command: object, **options: Any) -> None:
    subprocess.run([str(word) for word in command], check=True, **options)


def output(*command: object, **options: Any) -> str:
    return subprocess.check_output([str(word) for word in command], encoding="utf-8", **options)


def say(message: str) -> None:
    minutes, seconds = divmod(round(time.monotonic() - _STARTED), 60)
    print(f"{minutes:2}:{seconds:02}  {message}", flush=True)


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise SystemExit(f"FAILED  {otherwise}")
