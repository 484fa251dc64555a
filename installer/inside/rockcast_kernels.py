"""Where a bundle keeps the kernels that Numba compiles."""

from pathlib import Path

import platformdirs
from numba.core.caching import InTreeCacheLocator

from engine import VERSION


class KernelCache(InTreeCacheLocator):
    """In the user's cache, since the bundle may be read-only.

    Numba's own fallback is keyed by the bundle's path, so a USB stick would recompile at each new drive letter.
    """

    def get_cache_path(self) -> str:
        cache = platformdirs.user_cache_path("Rockcast", appauthor=False)
        return str(cache / "kernels" / VERSION / Path(self._py_file).parent.name)
