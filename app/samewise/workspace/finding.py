"""Records found by their ID or by some of their words, and records as one line."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from samewise.arrays import Ints
from samewise.progress import Progress
from samewise.sources.records import Records, take_rows
from samewise.tags import Tag
from samewise.workspace.fields import field_values, fields_of

MOST_WORDS = 10


def find_rows(records: Records, text: str, progress: Progress) -> Ints:
    """The record with this unique ID, then those in whose tagged columns every word stands."""
    with_id = np.flatnonzero(pc.equal(records.unique_ids(), text.strip()))
    found = []
    for source, start in zip(records.sources, records.starts, strict=False):
        table = source.table.select(list(dict.fromkeys(tagged.column for tagged in source.tags)))
        rows = np.arange(len(source))
        for word in sorted(text.split()[:MOST_WORDS], key=len, reverse=True):
            has_word = np.zeros(len(rows), bool)
            for column in table.columns:
                progress.check()
                has_word |= np.asarray(pc.match_substring(column, word, ignore_case=True), bool)
            rows, table = rows[has_word], take_rows(table, np.flatnonzero(has_word))
        found.append(rows + start)
    rows = np.concatenate([with_id, *found])
    return np.append(with_id, rows[~np.isin(rows, with_id)])


def record_lines(records: Records, rows: Sequence[int]) -> list[str]:
    fields = [field for field in fields_of(records) if field.tag not in (None, Tag.UNIQUE_ID)]
    return [", ".join(filter(None, values)) for values in field_values(records, fields, np.array(rows, np.int64))]
