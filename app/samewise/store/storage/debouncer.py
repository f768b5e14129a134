"""Calling a function once a run of events has paused."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from threading import Condition, Thread


class Debouncer:
    """Calls `action` on another thread when `touch` has not been called for `delay` seconds."""

    def __init__(self, action: Callable[[], None], delay: float) -> None:
        self._action = action
        self._delay = delay
        self._condition = Condition()
        self._deadline: float | None = None
        self._is_waiting = False

    def touch(self) -> None:
        """Start the wait, or start it again."""
        with self._condition:
            self._deadline = time.monotonic() + self._delay
            if self._is_waiting:
                return

            # The thread is no daemon, so a program that is ending waits for the action. If Python
            # has begun to shut down it starts no threads, and the action is not called.
            with suppress(RuntimeError):
                Thread(target=self._run, name="samewise-debouncer", daemon=False).start()
                self._is_waiting = True

    def cancel(self) -> None:
        """End the wait without calling the action."""
        with self._condition:
            self._deadline = None
            self._condition.notify()

    def _run(self) -> None:
        with self._condition:
            while self._deadline is not None and time.monotonic() < self._deadline:
                self._condition.wait(self._deadline - time.monotonic())
            was_cancelled = self._deadline is None
            self._is_waiting = False

        if not was_cancelled:
            self._action()
