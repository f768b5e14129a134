"""A cache that threads share."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar
from weakref import WeakMethod

Name = TypeVar("Name", bound=Hashable)
Value = TypeVar("Value")


class Memo(Generic[Name, Value]):
    """Caches the results of a method, so that `memo[name]` calls it at most once for each name.

    Each name has its own lock. Threads that want different names do not wait for each other.
    """

    def __init__(self, method: Callable[[Name], Value]) -> None:
        # A strong reference would make a cycle with the method's owner, whose large arrays would
        # then stay in memory until the garbage collector ran.
        self._method = WeakMethod(method)
        self._values: dict[Name, Value] = {}
        self._locks: dict[Name, Lock] = {}

    def __getitem__(self, name: Name) -> Value:
        if name not in self._values:
            with self._locks.setdefault(name, Lock()):
                if name not in self._values:
                    method = self._method()
                    assert method
                    self._values[name] = method(name)
        return self._values[name]
