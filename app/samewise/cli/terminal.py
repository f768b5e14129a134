"""Progress and messages on standard error, which leaves standard output for results."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from samewise.progress import Progress

# Records and file names must not be able to send the terminal commands.
_CONTROLS = dict.fromkeys([*range(10), *range(11, 32), *range(127, 160)], " ")


def printable(text: str) -> str:
    return text.translate(_CONTROLS)


def say(text: str) -> None:
    print(printable(text), file=sys.stderr)


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """Draws a bar if there is a terminal. On Ctrl-C it also stops the worker threads."""
    with _bar() as progress:
        try:
            yield progress
        except KeyboardInterrupt:
            progress.cancel()
            raise


@contextmanager
def _bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield Progress()
        return
    from rich import progress as bars
    from rich.console import Console

    columns = bars.SpinnerColumn(), bars.TextColumn("{task.description:<16}"), bars.BarColumn()
    with bars.Progress(*columns, bars.TimeElapsedColumn(), console=Console(stderr=True), transient=True) as display:
        task = display.add_task("Starting", total=1)
        yield Progress(lambda stage, share: display.update(task, description=stage, completed=min(share, 0.999)))
