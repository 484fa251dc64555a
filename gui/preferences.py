"""What Rockcast remembers between runs: recent projects, the last folder, light or dark."""

import json
from contextlib import suppress
from pathlib import Path

import platformdirs

from engine.atomic import replacing
from engine.errors import UserError


def user_folder() -> Path:
    return platformdirs.user_data_path("Rockcast", appauthor=False)


def recall(name: str) -> list[str]:
    try:
        stored = json.loads((user_folder() / f"{name}.json").read_bytes())
    except (OSError, ValueError):
        return []
    return [one for one in stored if isinstance(one, str)] if isinstance(stored, list) else []


def keep(name: str, *values: object) -> None:
    with suppress(OSError, UserError):  # a convenience, and not worth a message
        user_folder().mkdir(parents=True, exist_ok=True)
        with replacing(user_folder() / f"{name}.json") as stream:
            stream.write(json.dumps([str(value) for value in values]).encode())
