"""Setting up the numerical libraries so that the program starts quickly and uses little memory."""

import ctypes
import os
import sys
from importlib.abc import MetaPathFinder

# The number by which glibc's malloc.h knows this setting.
_M_ARENA_MAX = -8


def tune_libraries() -> None:
    """Make the libraries share one pool of memory. Call this before any of them is imported.

    Arrow's own allocator, and glibc's arena for each thread, would each keep freed memory that the
    next stage could reuse.
    """
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.platform == "linux":
        # Other C libraries, such as musl, lack this function.
        mallopt = getattr(ctypes.CDLL(None), "mallopt", None)
        if mallopt:
            mallopt(_M_ARENA_MAX, 1)


def hide_pandas() -> None:
    """Make `import pandas` fail in this process, as it does where pandas is not installed.

    The program never uses it, but Arrow imports it wherever it can, and that is slow.
    """
    sys.meta_path.insert(0, _WithoutPandas())


class _WithoutPandas(MetaPathFinder):
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("No module named 'pandas'", name=name)
