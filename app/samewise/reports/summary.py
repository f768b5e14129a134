"""A result in a few figures and sentences."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from samewise.core.wording import counted
from samewise.matching.engine import Matched
from samewise.rules.language.plan import NO_MATCH


@dataclass(frozen=True)
class Summary:
    """How many records a result has, and how many of them are duplicates."""

    records: int
    clusters_by_level: tuple[int, ...]
    """The clusters of several records that are Exact, Close, Probable and Possible."""
    duplicates: int
    """The records of those clusters beyond the first of each."""
    ambiguous: int
    """The clusters that matched two which conflict, and so joined neither."""
    notices: tuple[str, ...]
    """Sentences on anything that may have hidden matches."""

    @property
    def clusters(self) -> int:
        """The number of clusters of several records."""
        return sum(self.clusters_by_level)

    def __str__(self) -> str:
        found = f"{counted(self.duplicates, 'duplicate')} in {counted(self.clusters, 'cluster')}"
        return f"{counted(self.records, 'record')}, {found}"

    @staticmethod
    def of(matched: Matched) -> Summary:
        """Return the summary of a result."""
        clusters = matched.clusters
        # Writing each row at its cluster's ID leaves one row of every cluster, with no sorting.
        row_by_id = np.full(clusters.ids.max(initial=0) + 1, -1, np.int32)
        row_by_id[clusters.ids] = np.arange(len(clusters), dtype=np.int32)
        representatives = row_by_id[row_by_id >= 0]

        by_status = np.bincount(clusters.status[representatives], minlength=NO_MATCH + 1)
        return Summary(
            records=len(clusters),
            clusters_by_level=tuple(by_status[:NO_MATCH].tolist()),
            duplicates=len(clusters) - len(representatives),
            ambiguous=int(clusters.ambiguous[representatives].sum()),
            notices=_notices(matched),
        )


def _notices(matched: Matched) -> tuple[str, ...]:
    notices = list(matched.judge.warnings)
    if len(matched.keyless):
        records = counted(len(matched.keyless), "record")
        notices.append(f"{records} held too little to be compared with any other.")

    split_blocks = 0
    for statistics in matched.key_statistics:
        split_blocks += statistics.oversized_blocks - statistics.skipped_blocks
        if statistics.skipped_blocks:
            key = statistics.key
            blocks = counted(statistics.skipped_blocks, "block")
            notices.append(
                f'The key "{key.description}" skipped {blocks} '
                f"of more than {key.max_block_size:,} different records."
            )
    # Only a user who chose the keys could do anything about this.
    if split_blocks and not matched.settings.derives_keys:
        blocks = counted(split_blocks, "very large block")
        notices.append(f"{blocks} had to be split, and compared part by part.")
    return tuple(notices)
