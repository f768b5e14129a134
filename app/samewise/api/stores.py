"""The stores that a server answers for."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

from samewise.errors import NotFoundError
from samewise.jobs.runner import open_for_job
from samewise.store.schema import SUFFIX
from samewise.store.store import Store


class Stores:
    """Every store in a folder, each opened when first asked for; or one store that the window has open and owns."""

    def __init__(self, *, folder: Path | None = None, shared: Store | None = None) -> None:
        self._folder = folder
        self._shared = {shared.name: shared} if shared else {}
        self._opened: dict[str, Store] = {}
        self._lock = Lock()

    def names(self) -> list[str]:
        files = self._folder.glob(f"*{SUFFIX}") if self._folder else ()
        return sorted({*self._shared, *self._opened, *(file.stem for file in files if file.is_file())})

    def __getitem__(self, name: str) -> Store:
        if store := self._shared.get(name) or self._opened.get(name):
            return store
        with self._lock:
            if name not in self._opened:
                if not self._folder or name not in self.names():
                    raise NotFoundError(f'There is no store "{name}".')
                self._opened[name] = Store.open(self._folder / f"{name}{SUFFIX}")
            return self._opened[name]

    @contextmanager
    def for_job(self, path: Path) -> Iterator[Store]:
        """A job uses the server's own connection to a store that the server answers for."""
        served = {store.path.resolve(): name for name, store in self._shared.items()}
        if self._folder:
            served |= {(self._folder / f"{name}{SUFFIX}").resolve(): name for name in self.names()}
        if name := served.get(path.resolve()):
            yield self[name]
        else:
            with open_for_job(path) as store:
                yield store

    def close(self) -> None:
        with self._lock:
            while self._opened:
                self._opened.popitem()[1].close()
