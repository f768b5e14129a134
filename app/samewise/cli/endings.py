"""How a command ends when it does not succeed."""

from __future__ import annotations

import errno
import logging
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from samewise import __version__
from samewise.cli.terminal import discard, say
from samewise.errors import CancelledError, SamewiseError
from samewise.workspace.logs import fault_trace

log = logging.getLogger(__name__)
FAILED, INTERRUPTED, PIPE_CLOSED = 1, 130, 141
_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)
_OUT_OF_MEMORY = ("can't start new thread", "bad_alloc", "Out of Memory", "failed to map segment")


@contextmanager
def stopping_as_on_ctrl_c() -> Iterator[None]:
    """So that a scheduler's stop, a closed terminal or Ctrl-Break leaves no draft full of records behind."""
    known = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    is_main = threading.current_thread() is threading.main_thread()
    taken = [number for number in known if is_main and signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def report(error: BaseException) -> int:
    """Tells the user, and gives the exit code."""
    causes = list(_causes(error))
    _flush_results()
    if isinstance(error, SamewiseError):
        say(str(error))
    elif any(isinstance(cause, KeyboardInterrupt | CancelledError) for cause in causes):
        # Libraries wrap an interrupt in errors of their own, above all while they are imported.
        say("Cancelled. Nothing was left half written.")
        return INTERRUPTED
    elif isinstance(error, OSError) and error.errno in _CLOSED_PIPE and not error.filename:
        return PIPE_CLOSED
    elif any(map(_is_out_of_memory, causes)):
        say("There is not enough memory for this. Close other programs, or use fewer rows or columns.")
    elif isinstance(error, OSError) and error.strerror:
        say(f"{error.filename or 'An input or output'} cannot be used: {error.strerror}.")
    else:
        diagnostics = _diagnostics(causes)
        log.error("%s", diagnostics)
        say("Samewise met a fault of its own. If you report it, send these diagnostics. They hold none of your data.")
        say(diagnostics)
    return FAILED


def _flush_results() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        discard(sys.stdout)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _is_out_of_memory(error: BaseException) -> bool:
    if isinstance(error, MemoryError) or getattr(error, "errno", 0) == errno.ENOMEM:
        return True
    return any(words in str(error) for words in _OUT_OF_MEMORY)


def _diagnostics(causes: list[BaseException]) -> str:
    import platform

    versions = f"Samewise {__version__}, Python {platform.python_version()}, {platform.platform()}"
    return f"{versions}\n" + "\nCaused by ".join(map(fault_trace, causes))
