"""Finding the duplicates within a list that is being screened."""

from __future__ import annotations

from dataclasses import dataclass, field

from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import Matched, match
from samewise.matching.prepared import Prepared
from samewise.matching.settings import Settings
from samewise.standardise.lexicon import Lexicon


@dataclass(eq=False)
class ListDuplicates:
    """Matches a list by itself, when that is first needed.

    The do-not-contact entries take no part, so it does not matter where they are kept.
    """

    rows: Records
    settings: Settings
    country: str
    lexicon: Lexicon
    decisions: Decisions = field(default_factory=Decisions)
    _matched: Matched | None = field(default=None, init=False)

    def matched(self, progress: Progress) -> Matched:
        """Return the list's own clusters."""
        if self._matched is None:
            settings = self.settings.without_model()
            with progress.stage("Standardising"):
                records = settings.tagging(self.rows)
                prepared = Prepared.learning(records, self.country, self.lexicon, progress)
            self._matched = match(prepared, settings, progress, self.decisions)
        return self._matched
