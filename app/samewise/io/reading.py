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
Result = TypeVar("Result")

CHUNK_ROWS = 1 << 16
_MOST_THREADS = 4
_SECONDS_BETWEEN_CHECKS = 0.1
_SECONDS_TO_STOP = 0.5


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. An option that is None is detected.

    `header_row` is a line or a sheet's row, counted from 1, or 0 if there is no header.
    """

    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    header_row: int | None = None


@dataclass(frozen=True)
class Preview:
    """A file's rows, with the options that were used. An option that the format lacks is None."""

    source: Source
    options: ReadOptions
    sheets: tuple[str, ...] = ()


class UnreadableError(Exception):
    """A file cannot be read. The message finishes a sentence that starts with the file's name."""


def batches(
    table: pa.Table, progress: Progress, size: int = CHUNK_ROWS
) -> Iterator[pa.RecordBatch]:
    """Yield the table's rows in batches that are not empty, and report progress."""
    done = 0
    for batch in table.to_batches(size):
        progress.advance(done / max(len(table), 1))
        done += len(batch)
        if len(batch):
            yield batch


def in_order(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Yield the result for each item, in order, working on several cores.

    Unlike a pool's own `map`, it takes items only a little ahead, so that memory stays small.
    """
    threads = min(CORES, _MOST_THREADS)
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def cancellable(work: Callable[[], Result], progress: Progress) -> Result:
    """Return the result of one long library call, which must change nothing.

    If the user cancels, the call is left to end by itself.
    """
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    try:
        while not wait([outcome], _SECONDS_BETWEEN_CHECKS).done:
            progress.check()
    except (CancelledError, KeyboardInterrupt):
        # Work that calls back into Python aborts the process if the interpreter stops first.
        progress.cancel()
        wait([outcome], _SECONDS_TO_STOP)
        raise
    return outcome.result()
