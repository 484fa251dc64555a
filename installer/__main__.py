"""uv run python -m installer windows linux"""

import argparse
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from installer import trial
from installer.linux import build as linux
from installer.linux import trial as linux_trial
from installer.programs import DIST, ROOT, call, say
from installer.windows import build as windows
from installer.windows import trial as windows_trial

SYSTEMS = {"windows": (windows, windows_trial), "linux": (linux, linux_trial)}


def main() -> None:
    parser = argparse.ArgumentParser("python -m installer", description="Builds into dist/, and tries it.")
    parser.add_argument("systems", nargs="+", choices=SYSTEMS, help="with both, they also exchange a project")
    parser.add_argument("--trial-only", action="store_true", help="try what is already in dist/")
    args = parser.parse_args()
    chosen = {name: SYSTEMS[name] for name in args.systems}
    needs = {"uv": "uv", "micromamba": "micromamba", "objdump": "binutils"} | trial.NEEDS
    for build, tried in chosen.values():
        needs |= build.NEEDS | tried.NEEDS
    if missing := sorted({package for program, package in needs.items() if not shutil.which(program)}):
        sys.exit(f"Install these first: {' '.join(missing)}")

    with ExitStack() as stack:
        work = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="rockcast-build-")))
        if not args.trial_only:
            DIST.mkdir(exist_ok=True)
            call("uv", "build", "--quiet", "--wheel", "--out-dir", work, ROOT)
            wheel = next(work.glob("*.whl"))
            bundles = {name: build.assemble(wheel, work / name) for name, (build, _) in chosen.items()}
            with ThreadPoolExecutor() as threads:
                packings = [
                    threads.submit(pack, bundles[name]) for name in chosen for pack in chosen[name][0].PACKERS
                ]
                for path in (packing.result() for packing in packings):
                    say(f"Packed {path.name}: {path.stat().st_size / 1e6:.0f} MB")
        display = stack.enter_context(trial.display())
        copies = [
            stack.enter_context(tried.installed(work / f"{name}-trial", display))
            for name, (_, tried) in chosen.items()
        ]
        for copy in copies:
            trial.use(copy, display)
        if len(copies) == 2:
            trial.exchange(*copies)
    say(f"Passed. The screenshots and reports are in {trial.RESULTS}")


main()
