"""What the readers and writers of all formats share."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from threading import Thread
from typing import TypeVar

import pyarrow as pa

from samewise.core.errors import CancelledError
from samewise.core.progress import CORES, Progress
from samewise.core.records import Source

Item = TypeVar("Item")
Done = TypeVar("Done")
CHUNK_ROWS = 1 << 16
_MOST_THREADS = 4


@dataclass(frozen=True)
class ReadOptions:
    """None means "detect". `header_row` is a line or sheet row, counted from 1; 0 means that there is no header."""

    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    header_row: int | None = None


@dataclass(frozen=True)
class Preview:
    """Rows, with the options as they were settled. An option that the format lacks stays None."""

    source: Source
    options: ReadOptions
    sheets: tuple[str, ...] = ()


class UnreadableError(Exception):
    """Its message finishes a sentence that starts with the file's name."""


def batches(
    table: pa.Table, progress: Progress, size: int = CHUNK_ROWS
) -> Iterator[pa.RecordBatch]:
    done = 0
    for batch in table.to_batches(size):
        progress.advance(done / max(len(table), 1))
        done += len(batch)
        if len(batch):
            yield batch


def in_order(work: Callable[[Item], Done], items: Iterable[Item]) -> Iterator[Done]:
    """`map` on several cores. Unlike a pool's own, it takes items only a little ahead, so that memory stays small."""
    threads = min(CORES, _MOST_THREADS)
    pending: deque[Future[Done]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def cancellable(work: Callable[[], Done], progress: Progress) -> Done:
    """Waits for one long library call that changes nothing. On Cancel the call is left to end by itself."""
    outcome: Future[Done] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    try:
        while not wait([outcome], 0.1).done:
            progress.check()
    except (CancelledError, KeyboardInterrupt):
        # Work that calls back into Python must stop before the interpreter does, or the process aborts.
        progress.cancel()
        wait([outcome], 0.5)
        raise
    return outcome.result()
