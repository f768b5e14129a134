"""The message and the exit code of a command that does not succeed."""

import errno
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from samewise import __version__
from samewise.cli.terminal import discard_output, print_message
from samewise.core.errors import CancelledError, SamewiseError

EXIT_FAILED = 1
EXIT_INTERRUPTED = 130
EXIT_PIPE_CLOSED = 141

# A scheduler's stop, a closed terminal and Ctrl-Break. No system has all three.
_STOP_SIGNALS = ("SIGTERM", "SIGHUP", "SIGBREAK")
_OUT_OF_MEMORY_WORDS = (
    "can't start new thread",
    "bad_alloc",
    "Out of Memory",
    "failed to map segment",
)


@contextmanager
def stop_signals_as_ctrl_c() -> Iterator[None]:
    """Treat a request to stop as Ctrl-C, so that half-written files of records are removed."""
    signals = _unhandled_stop_signals()
    for number in signals:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in signals:
            signal.signal(number, signal.SIG_DFL)


@contextmanager
def only_first_ctrl_c() -> Iterator[None]:
    """Let one request to stop raise KeyboardInterrupt. Ignore more, so that cleaning up can end."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    handler = signal.default_int_handler
    signals = [number for number in signal.valid_signals() if signal.getsignal(number) is handler]
    was_stopped = False

    def stop_once(*_: object) -> None:
        nonlocal was_stopped
        if not was_stopped:
            was_stopped = True
            raise KeyboardInterrupt

    for number in signals:
        signal.signal(number, stop_once)
    try:
        yield
    finally:
        # While Python is exiting, it would print a traceback for another KeyboardInterrupt.
        for number in signals:
            signal.signal(number, signal.SIG_DFL if was_stopped else handler)


def report_failure(error: BaseException) -> int:
    """Tell the user what went wrong, and return the exit code.

    The text of an unexpected error is never printed, because it may quote a record.
    """
    _flush_results()
    if isinstance(error, typer.TyperException):
        _print_usage_error(error)
        return error.exit_code
    if isinstance(error, SamewiseError):
        print_message(str(error))
        return EXIT_FAILED

    # Libraries wrap an interrupt in errors of their own, above all while they are imported.
    causes = _chain_of_causes(error)
    if any(isinstance(cause, KeyboardInterrupt | CancelledError) for cause in causes):
        print_message("Cancelled. Nothing was left half written.")
        return EXIT_INTERRUPTED
    if _is_closed_pipe(error):
        return EXIT_PIPE_CLOSED

    if any(_is_out_of_memory(cause) for cause in causes):
        print_message(
            "There is not enough memory for this. "
            "Close other programs, or use fewer rows or columns."
        )
    elif isinstance(error, OSError) and error.strerror:
        print_message(f"{error.filename or 'An input or output'} cannot be used: {error.strerror}.")
    else:
        _report_fault(causes)
    return EXIT_FAILED


def _unhandled_stop_signals() -> list[int]:
    """Return the stop signals that nothing else handles or ignores, as `nohup` does."""
    # Python lets only the main thread set a handler.
    if threading.current_thread() is not threading.main_thread():
        return []
    signals = [getattr(signal, name) for name in _STOP_SIGNALS if hasattr(signal, name)]
    return [number for number in signals if signal.getsignal(number) == signal.SIG_DFL]


def _flush_results() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        discard_output(sys.stdout)


def _print_usage_error(error: typer.TyperException) -> None:
    context = getattr(error, "ctx", None)
    if context:
        print_message(context.get_usage())
        print_message(f"Try '{context.command_path} --help' for help.\n")
    # Typer passes on the words with which pydantic begins its messages.
    message = error.format_message().replace(": Value error, ", ": ", 1)
    print_message(f"Error: {message}")


def _chain_of_causes(error: BaseException) -> list[BaseException]:
    """Return the error, then the error that caused it, and so on."""
    causes: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in causes:
        causes.append(cause)
        cause = cause.__cause__ or cause.__context__
    return causes


def _is_closed_pipe(error: BaseException) -> bool:
    if not isinstance(error, OSError) or error.filename:
        return False
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return True
    return error.errno == errno.EPIPE


def _is_out_of_memory(error: BaseException) -> bool:
    if isinstance(error, MemoryError) or getattr(error, "errno", 0) == errno.ENOMEM:
        return True
    return any(words in str(error) for words in _OUT_OF_MEMORY_WORDS)


def _report_fault(causes: list[BaseException]) -> None:
    """Print and log where in the code each error arose."""
    import logging
    import platform

    from samewise.core.logs import fault_trace

    versions = f"Samewise {__version__}, Python {platform.python_version()}, {platform.platform()}"
    traces = "\nCaused by ".join(fault_trace(cause) for cause in causes)
    diagnostics = f"{versions}\n{traces}"

    logging.getLogger(__name__).error("%s", diagnostics)
    print_message(
        "Samewise met a fault of its own. If you report it, send these diagnostics. "
        "They hold none of your data."
    )
    print_message(diagnostics)
