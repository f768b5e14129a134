"""How the numerical libraries get their memory and threads."""

import ctypes
import os
import sys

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
