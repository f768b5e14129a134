"""A result in a few figures and sentences."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from samewise.matching.engine import Matched
from samewise.rules.plan import NO_MATCH
from samewise.wording import counted


@dataclass(frozen=True)
class Summary:
    """`clusters_by_level` counts the clusters of several records; `duplicates` their records beyond the first."""

    records: int
    clusters_by_level: tuple[int, ...]
    duplicates: int
    ambiguous: int
    notices: tuple[str, ...]

    @property
    def clusters(self) -> int:
        return sum(self.clusters_by_level)

    @staticmethod
    def of(matched: Matched) -> Summary:
        clusters = matched.clusters
        some_row = np.full(clusters.ids.max(initial=0) + 1, -1, np.int32)
        some_row[clusters.ids] = np.arange(len(clusters), dtype=np.int32)
        some_row = some_row[some_row >= 0]
        by_level = np.bincount(clusters.status[some_row], minlength=NO_MATCH + 1)[:NO_MATCH]
        ambiguous = int(clusters.ambiguous[some_row].sum())
        duplicates = len(clusters) - len(some_row)
        return Summary(len(clusters), tuple(by_level.tolist()), duplicates, ambiguous, _notices(matched))


def _notices(matched: Matched) -> tuple[str, ...]:
    notices = list(matched.judge.warnings)
    if len(matched.keyless):
        notices.append(f"{counted(len(matched.keyless), 'record')} had too little for any key, and met no other.")
    notices += [
        f'The key "{key.key.description}" skipped {counted(key.skipped_blocks, "block")} '
        f"of more than {key.key.max_block_size:,} different records."
        for key in matched.key_statistics
        if key.skipped_blocks
    ]
    split_blocks = sum(key.oversized_blocks - key.skipped_blocks for key in matched.key_statistics)
    if split_blocks:
        notices.append(f"{counted(split_blocks, 'very large block')} had to be split, and compared part by part.")
    return tuple(notices)
