"""Caches that may hold personal data, registered so that locking a store can empty them all."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from threading import Lock
from typing import Any, TypeVar, cast
from weakref import WeakSet

Function = TypeVar("Function", bound=Callable[..., Any])

# The references are weak, so that the cache of a method goes away with its object.
_caches: WeakSet[Any] = WeakSet()
_lock = Lock()


def personal_cache(maxsize: int) -> Callable[[Function], Function]:
    """Cache a function as `functools.lru_cache` does, until `clear_personal_caches` is called.

    Use this for every lasting cache in which an argument or a result can come from a record, or
    from the settings of an encrypted store.
    """

    def decorate(function: Function) -> Function:
        cached = lru_cache(maxsize)(function)
        with _lock:
            _caches.add(cached)
        return cast(Function, cached)

    return decorate


def clear_personal_caches() -> None:
    """Empty every cache that `personal_cache` has made."""
    with _lock:
        caches = list(_caches)
    for cache in caches:
        cache.cache_clear()
