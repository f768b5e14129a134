"""A job's store: built if it is absent, and refreshed if it is there."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeAlias

StoreAccess: TypeAlias = Callable[[Path], AbstractContextManager[Any]]


def open_for_job(path: Path) -> Any:
    raise NotImplementedError


result_in_store = store_exporter = open_for_job
