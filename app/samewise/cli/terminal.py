"""Printing results on standard output, and messages and progress on standard error."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO, TypeVar

from samewise.core.errors import PassingError

if TYPE_CHECKING:
    from samewise.core.progress import Progress

Result = TypeVar("Result")

# Every control character but the newline becomes a space, so that a record or a file's name cannot
# send commands to the terminal.
_CONTROL_CHARACTERS = dict.fromkeys([*range(10), *range(11, 32), *range(127, 160)], " ")
# A full bar would stop the spinner and the clock, although another stage may follow.
_NEARLY_FULL = 0.999


def print_result(text: str) -> None:
    """Print text on standard output."""
    print(text.translate(_CONTROL_CHARACTERS))


def print_message(text: str) -> None:
    """Print text on standard error. If that has been closed, the work goes on without it."""
    try:
        print(text.translate(_CONTROL_CHARACTERS), file=sys.stderr)
    except OSError:
        discard_output(sys.stderr)


def discard_output(stream: TextIO) -> None:
    """Point a broken stream at the null device, so that Python does not complain of it on exit."""
    with open(os.devnull, "wb") as null_device:
        os.dup2(null_device.fileno(), stream.fileno())


def prepare_streams() -> None:
    """Make the standard streams safe to use, whatever the console."""
    # A program that is started with no console has no streams at all.
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "r+", encoding="utf-8"))  # noqa: SIM115

    # A console's encoding may lack a letter of someone's name.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def with_retries(write: Callable[[], Result]) -> Result:
    """Call `write`, and offer a user at a terminal another try after each passing failure.

    A long run's result then waits while the user closes Excel or frees some space.
    """
    while True:
        try:
            return write()
        except PassingError as error:
            if not (sys.stdin.isatty() and sys.stderr.isatty()):
                raise
            print_message(str(error))
            print_message("The result is kept. Press Enter to try again, or Ctrl-C to give up.")
            if not sys.stdin.readline():
                raise


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """Yield a `Progress` that draws a bar. On Ctrl-C or an error, it stops the worker threads."""
    with _progress_bar() as progress:
        try:
            yield progress
        except BaseException:
            progress.cancel()
            raise


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    """Yield a `Progress` that draws on standard error if that is a terminal, and is else silent."""
    from samewise.core.progress import Progress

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

        def draw(stage: str, share_done: float) -> None:
            display.update(task, description=stage, completed=min(share_done, _NEARLY_FULL))

        yield Progress(draw)
