"""Records that are standardised in the background, so that a later run need not wait for that."""

from __future__ import annotations

from threading import Lock
from typing import TYPE_CHECKING

from samewise.core.progress import Progress

if TYPE_CHECKING:
    from samewise.core.records import Records
    from samewise.matching.prepared import Context, Prepared
    from samewise.standardise.lexicon import Lexicon

_SECONDS_BETWEEN_CANCEL_CHECKS = 0.05


class Preparation:
    """Records that are standardised once, when they are first asked for. Any thread may ask."""

    def __init__(
        self, records: Records, country: str, lexicon: Lexicon, context: Context | None = None
    ) -> None:
        self.records = records
        self.country = country
        self.lexicon = lexicon
        self.context = context
        """Tables that were learned earlier, as by a store, and are not learned again."""
        self.ready: Prepared | None = None
        self._lock = Lock()

    def get(self, progress: Progress) -> Prepared:
        """Return the standardised records, waiting for any other thread that is at work on them."""
        # The window imports this module as it starts, and the engine is slow to import.
        from samewise.jobs.steps import prepare

        if self.ready is not None:
            return self.ready
        with progress.stage("Standardising"):
            while not self._lock.acquire(timeout=_SECONDS_BETWEEN_CANCEL_CHECKS):
                progress.check()
        try:
            if self.ready is None:
                self.ready = prepare(
                    self.records, self.country, self.lexicon, progress, self.context
                )
            return self.ready
        finally:
            self._lock.release()

    def of_records(self, records: Records) -> Preparation:
        """Return this preparation if it is of these very records, or else a new one like it."""
        if records is self.records:
            return self
        return Preparation(records, self.country, self.lexicon, self.context)
