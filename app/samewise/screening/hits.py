"""The pairs of a row and an entry that match, whichever rule found them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Floats, Ints, starts_run
from samewise.matching.judge import SCORE_BY_LEVEL
from samewise.rules.language.plan import NO_MATCH

# A pair that only the screening rules match counts as Probable.
_LEVEL_WITHOUT_SETTINGS = 2
_ENTRY_BITS = 32


@dataclass(frozen=True, eq=False)
class Hits:
    """Pairs of a row and an entry. A pair's level is NO_MATCH unless the settings gave it one."""

    rows: Ints
    entries: Ints
    reason: Ints
    level: Ints
    score: Floats

    @staticmethod
    def without_level(rows: Ints, entries: Ints, reason: Ints | int) -> Hits:
        """Return the hits that a screening rule found."""
        size = len(rows)
        return Hits(
            rows,
            entries,
            reason=np.broadcast_to(reason, size).astype(np.int8),
            level=np.full(size, NO_MATCH, np.int8),
            score=np.zeros(size, np.float32),
        )

    @staticmethod
    def merge(parts: Sequence[Hits]) -> Hits:
        """Return each pair once, by row and then entry, with its first reason and a level."""
        rows = np.concatenate([part.rows for part in parts])
        entries = np.concatenate([part.entries for part in parts])
        reasons = np.concatenate([part.reason for part in parts])
        levels = np.concatenate([part.level for part in parts])
        scores = np.concatenate([part.score for part in parts])

        # Row and entry are packed into one number, so that a sort puts a pair's repeats in a run.
        pairs = (rows.astype(np.int64) << _ENTRY_BITS) | entries
        order = np.argsort(pairs)
        starts = np.flatnonzero(starts_run(pairs[order]))

        # `reduceat` gives one value for each run.
        reason = np.minimum.reduceat(reasons[order], starts)
        level = np.minimum.reduceat(levels[order], starts)
        score = np.maximum.reduceat(scores[order], starts)

        lacks_level = level == NO_MATCH
        level[lacks_level] = _LEVEL_WITHOUT_SETTINGS
        score[lacks_level] = SCORE_BY_LEVEL[_LEVEL_WITHOUT_SETTINGS]
        firsts = order[starts]
        return Hits(rows[firsts], entries[firsts], reason, level, score)

    def best_of_each_row(self) -> Ints:
        """Return the position of each row's best hit: by level, score, reason and then entry."""
        # The last key is the first to count, and the sort keeps merged hits in order of entry.
        order = np.lexsort((self.reason, -self.score, self.level, self.rows))
        return order[starts_run(self.rows[order])]
