"""Tasks that only import slow modules, so that the window's own thread never waits for them."""

from __future__ import annotations

from samewise.core.progress import Progress

# ruff: noqa: F401


def preload_engine(_progress: Progress) -> None:
    """Import what is needed to read, standardise and match records."""
    import samewise.jobs.steps


def preload_runner(_progress: Progress) -> None:
    """Import the runner, and with it the store, the exports and the explanations."""
    import samewise.jobs.runner


def preload_review(_progress: Progress) -> None:
    """Import what is needed to explain a result, to review it and to save it as a store."""
    import samewise.jobs.runner
    import samewise.review.session
