"""Progress and messages on standard error, which leaves standard output for results."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO, TypeVar

from samewise.errors import PassingError
from samewise.progress import Progress

Done = TypeVar("Done")
# Records and file names must not be able to send the terminal commands.
_CONTROLS = dict.fromkeys([*range(10), *range(11, 32), *range(127, 160)], " ")


def printable(text: str) -> str:
    return text.translate(_CONTROLS)


def say(text: str) -> None:
    """The work goes on if nobody is listening any more."""
    try:
        print(printable(text), file=sys.stderr)
    except OSError:
        discard(sys.stderr)


def with_retries(write: Callable[[], Done]) -> Done:
    """At a terminal, a long run's result waits while the user closes Excel or frees some space."""
    while True:
        try:
            return write()
        except PassingError as error:
            if not (sys.stdin.isatty() and sys.stderr.isatty()):
                raise
            say(f"{error}\nThe result is kept. Press Enter to try again, or Ctrl-C to give up.")
            if not sys.stdin.readline():
                raise


def prepare_streams() -> None:
    """A console's encoding may lack a letter of a name, and a program with no console has no streams at all."""
    for name in ("stdin", "stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, open(os.devnull, "r+", encoding="utf-8"))  # noqa: SIM115
        elif name != "stdin" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def discard(stream: TextIO) -> None:
    """Sends a broken stream nowhere, or Python would complain of it on leaving."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """Draws a bar if there is a terminal. On Ctrl-C or a fault it also stops the worker threads."""
    with _bar() as progress:
        try:
            yield progress
        except BaseException:
            progress.cancel()
            raise


@contextmanager
def _bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield Progress()
        return
    from rich import progress as bars
    from rich.console import Console

    display = bars.Progress(
        bars.SpinnerColumn(),
        bars.TextColumn("{task.description:<16}", markup=False),
        bars.BarColumn(),
        bars.TimeElapsedColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        # Results that are sent to a file must not be drawn above the bar instead.
        redirect_stdout=sys.stdout.isatty(),
    )
    with display:
        task = display.add_task("Starting", total=1)
        yield Progress(lambda stage, share: display.update(task, description=stage, completed=min(share, 0.999)))
