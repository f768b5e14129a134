"""Setting up the numerical libraries so that the program starts quickly and uses little memory."""

import atexit
import ctypes
import gc
import os
import sys

# The number by which glibc's malloc.h knows this setting.
_M_ARENA_MAX = -8
# Python's default is 700, which makes hundreds of collections while the program starts.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def tune_libraries() -> None:
    """Make the libraries share one pool of memory. Call this before any of them is imported.

    Arrow's own allocator, and glibc's arena for each thread, would each keep freed memory that the
    next stage could reuse.
    """
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Otherwise pydantic reads the metadata of every installed package, in search of plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    if sys.platform == "linux":
        # Other C libraries, such as musl, lack this function.
        mallopt = getattr(ctypes.CDLL(None), "mallopt", None)
        if mallopt:
            mallopt(_M_ARENA_MAX, 1)


def collect_garbage_rarely() -> None:
    """Spare the time that Python would spend looking for garbage among the imported modules."""
    # Older generations then need no further delay, so full collections are as frequent as usual.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 1, 1)
    # Frozen objects are passed over by the collections that Python makes as it exits.
    atexit.register(gc.freeze)


def hide_pandas() -> None:
    """Make `import pandas` fail in this process, as it does where pandas is not installed.

    The program never uses it, but Arrow imports it wherever it can, and that is slow.
    """
    sys.meta_path.insert(0, _WithoutPandas())


class _WithoutPandas:
    """An import hook that refuses pandas, and leaves every other module to the usual finders."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("No module named 'pandas'", name=name)
