"""How the libraries get memory and threads. They read these settings when they load, so this comes first."""

from __future__ import annotations

import ctypes
import os
import sys

_M_ARENA_MAX = -8


def tune_libraries() -> None:
    """Arrow's allocator, and glibc's arena for each thread, would each keep memory that the next stage could reuse."""
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)
