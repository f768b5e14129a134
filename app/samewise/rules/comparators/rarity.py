"""This comparator asks whether two records share a value that few others have."""

from __future__ import annotations

import numpy as np

from samewise.core.arrays import Bools
from samewise.core.wording import counted
from samewise.rules.comparators.records import RecordComparator, RecordPairs
from samewise.rules.comparators.results import AtMost, Outcome, Result
from samewise.standardise.vocabulary import Element


class Rarity(RecordComparator):
    """Its count is the most records that may hold the shared value."""

    def implies_equal_text(self, result: Result) -> bool:
        """Return True for a count as well as for ExactMatch."""
        return isinstance(result, AtMost) or super().implies_equal_text(result)

    def holds_for_records(self, result: Result, pairs: RecordPairs) -> Bools:
        """Return whether each pair's values are equal, and neither is held by too many records."""
        if not isinstance(result, AtMost):
            return pairs.compare_values(result)

        holds = pairs.compare_values(Outcome.EXACT_MATCH)
        equal = holds.nonzero()[0]
        if len(equal):
            # Filters and nicknames can make two different values equal, so both are looked up.
            frequencies = pairs.frequencies()
            left_frequency = frequencies[pairs.left.codes[equal]]
            right_frequency = frequencies[pairs.right.codes[equal]]
            holds[equal] = np.maximum(left_frequency, right_frequency) <= result.count
        return holds

    def count_phrase(self, count: int, element: Element) -> str:
        """Return a phrase such as "are the same and held by at most 5 records"."""
        return f"are the same and held by at most {counted(count, 'record')}"

    def finding(self, result: Result, element: Element, holds: bool) -> str:
        """Return what an explanation says. A count can fail in two ways, and both are given."""
        if isinstance(result, AtMost) and not holds:
            return f"differ, or are held by more than {counted(result.count, 'record')}"
        return super().finding(result, element, holds)


RARITY = Rarity(
    "Rarity",
    "rarity",
    "Holds if the values are equal and few records had that value "
    "when the frequencies were learned.",
    counts="records",
    slider_maximum=200,
    reads_frequencies=True,
)
