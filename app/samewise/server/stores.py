"""The stores that a server answers for."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

from samewise.core.errors import NotFoundError
from samewise.jobs.runner import open_for_job
from samewise.store.errors import BusyError
from samewise.store.storage.schema import SUFFIX
from samewise.store.store import Store


class Stores:
    """The stores in a folder, each opened on first use, or one that the window has open."""

    def __init__(self, *, folder: Path | None = None, shared: Store | None = None) -> None:
        self._folder = folder
        self._shared = {shared.name: shared} if shared else {}
        self._opened: dict[str, Store] = {}
        self._lock = Lock()
        self._closed = False

    def names(self) -> list[str]:
        """Return the names of all the stores, whether or not they are open."""
        names = {*self._shared, *self._opened}
        if self._folder:
            names.update(file.stem for file in self._folder.glob(f"*{SUFFIX}") if file.is_file())
        return sorted(names)

    def __getitem__(self, name: str) -> Store:
        store = self._shared.get(name) or self._opened.get(name)
        if store:
            return store
        with self._lock:
            # A request that is still running must not open a store again.
            if self._closed:
                raise BusyError("The server is stopping.")
            if name not in self._opened:
                if not self._folder or name not in self.names():
                    raise NotFoundError(f'There is no store "{name}".')
                self._opened[name] = Store.open(self._folder / f"{name}{SUFFIX}")
            return self._opened[name]

    @contextmanager
    def for_job(self, path: Path) -> Iterator[Store]:
        """Give a job the server's own connection to a store, or else open the store for it."""
        served = {store.path.resolve(): name for name, store in self._shared.items()}
        if self._folder:
            served |= {(self._folder / f"{name}{SUFFIX}").resolve(): name for name in self.names()}

        name = served.get(path.resolve())
        if name:
            yield self[name]
        else:
            with open_for_job(path) as store:
                yield store

    def close(self) -> None:
        """Close the stores that were opened here. The window's store stays open."""
        with self._lock:
            self._closed = True
            while self._opened:
                _, store = self._opened.popitem()
                store.close()
