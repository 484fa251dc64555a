"""Starts Rockcast in a bundle. Each worker process imports this file too."""

import multiprocessing
import os
import sys
from pathlib import Path

os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = "rockcast_kernels.KernelCache"
# Set for another program's Qt, these would load its plugins into this one.
for _name in ("QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH", "PYQTGRAPH_QT_LIB"):
    os.environ.pop(_name, None)
# Without a console there are no streams, and some libraries write to them regardless.
for _name in ("stdout", "stderr"):
    if getattr(sys, _name) is None:
        setattr(sys, _name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115

if __name__ == "__main__":
    from main import main

    if sys.platform == "win32":
        # Workers must neither run the launcher again nor open a console.
        multiprocessing.set_executable(str(Path(sys.prefix, "pythonw.exe")))
    sys.exit(main())
