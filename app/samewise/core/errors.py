"""Errors that are meant for the user."""

from __future__ import annotations


class SamewiseError(Exception):
    """An error whose message says what went wrong and how to mend it.

    The window, the command line and the server show the message without a traceback.
    """


class NotFoundError(SamewiseError):
    """The record, cluster, store, setting or job that was named does not exist."""


class TooLargeError(SamewiseError):
    """The input is past a stated limit."""


class PassingError(SamewiseError):
    """Something outside failed, such as a disk or a connection. The same call may work later."""


class CancelledError(Exception):
    """The user cancelled the work."""
