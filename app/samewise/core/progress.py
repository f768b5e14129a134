"""Progress reports and cancelling for long work, and a parallel map over the cores."""

from __future__ import annotations

import logging
import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from samewise.core.errors import CancelledError

Item = TypeVar("Item")
Done = TypeVar("Done")
CORES = os.cpu_count() or 1
STAGE_LOGGER = "samewise.core.progress"
log = logging.getLogger(STAGE_LOGGER)


class Progress:
    """Follows one piece of work, times its stages, and lets another thread cancel it.

    The listener is called with the name of the stage, and the share of it that is done (0 to 1).
    """

    def __init__(self, listener: Callable[[str, float], None] | None = None) -> None:
        self.stage_seconds: dict[str, float] = {}
        self._listener = listener
        self._stage = ""
        self._cancelled = False

    def cancel(self) -> None:
        """Ask the work to stop at its next check. Any thread may call this."""
        self._cancelled = True

    def check(self) -> None:
        """Raise CancelledError if the work has been cancelled."""
        if self._cancelled:
            raise CancelledError

    def advance(self, share: float) -> None:
        """Report how much of the current stage is done, and stop if the work was cancelled."""
        self.check()
        if self._listener:
            self._listener(self._stage, share)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Name the work inside the `with` block, and add its time to `stage_seconds`."""
        outer = self._stage
        self._stage = name
        started = time.perf_counter()
        self.advance(0)
        try:
            yield
        finally:
            self._stage = outer
        seconds = time.perf_counter() - started
        self.stage_seconds[name] = self.stage_seconds.get(name, 0) + seconds
        log.debug("%s took %.3f s", name, seconds)

    def map(
        self, work: Callable[[Item], Done], items: Sequence[Item], *, threads: bool = True
    ) -> list[Done]:
        """Call `work` on each item, and return the results in the order of the items.

        Arrow, numpy and rapidfuzz release the GIL, so threads make use of every core.
        """

        def checked(item: Item) -> Done:
            self.check()
            return work(item)

        if not threads or len(items) < 2:
            return self._collect(map(checked, items), len(items))
        with ThreadPoolExecutor(min(CORES, len(items))) as pool:
            return self._collect(pool.map(checked, items), len(items))

    def _collect(self, results: Iterator[Done], total: int) -> list[Done]:
        collected = []
        for result in results:
            collected.append(result)
            self.advance(len(collected) / total)
        return collected


def chunks(total: int, size: int) -> list[slice]:
    """Return slices of at most `size` that together cover `total` rows."""
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]
