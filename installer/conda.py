"""Python and its native libraries, from conda-forge."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from installer.programs import call

PYTHON = "python==3.11.16"


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    licence: str
    folder: Path  # unpacked, in micromamba's cache


def fetch(platform: str, pins: Sequence[str], prefix: Path) -> list[Package]:
    """Exactly these packages, without what they depend on."""
    options = ("--yes", "--quiet", "--no-deps", "--always-copy", "--override-channels", "-c", "conda-forge")
    call("micromamba", "create", *options, "--platform", platform, "--prefix", prefix, *pins)
    records = [json.loads(path.read_bytes()) for path in sorted(prefix.glob("conda-meta/*.json"))]
    shutil.rmtree(prefix / "conda-meta")
    return [
        Package(r["name"], r["version"], r["license"], Path(r["extracted_package_dir"]))
        for r in records
        if f"{r['name']}=={r['version']}" in pins  # micromamba adds pip to any Python
    ]
