"""Errors that are meant for the user."""

from __future__ import annotations


class SamewiseError(Exception):
    """Its message says what went wrong and how to mend it. Front ends show it without a traceback."""


class NotFoundError(SamewiseError):
    """The record, cluster, store, setting or job that was named does not exist."""


class TooLargeError(SamewiseError):
    """The input is past a stated limit."""


class PassingError(SamewiseError):
    """The cause lies outside, such as a full disk or a lost connection, so the same call may work later."""


class CancelledError(Exception):
    """The user cancelled the work."""
