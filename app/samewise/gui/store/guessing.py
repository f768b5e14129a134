"""Guessing which of the store's sources each new file is a newer export of."""

from __future__ import annotations

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

import pyarrow.compute as pc

from samewise.core.records import Source
from samewise.store.maintenance.columns import pair_columns

_IDS_SAMPLED = 1000


class _Resemblance(NamedTuple):
    """How much a file is like a source. Tuples compare in order, so the first field counts most."""

    share_of_columns: float
    has_same_name: bool
    # How many IDs are shared says little, since several sources may all count theirs from 1.
    shares_ids: bool
    name_similarity: float


def has_all_columns(file: Source, stored: Source) -> bool:
    """Return whether a file has every column of a stored source."""
    return not pair_columns(stored.table.column_names, file.table.column_names).absent


def guess_sources(files: Sequence[Source], stored: Sequence[Source]) -> list[str]:
    """Return the name of a different source for each file. There must be enough sources.

    This is a greedy matching: the likeliest pair is made first, then the likeliest of the rest.
    """
    pairs = list(product(range(len(files)), stored))
    if len(pairs) > 1:
        pairs.sort(key=lambda pair: _resemblance(files[pair[0]], pair[1]), reverse=True)

    names_by_file: dict[int, str] = {}
    for file_index, source in pairs:
        if file_index not in names_by_file and source.name not in names_by_file.values():
            names_by_file[file_index] = source.name
    return [names_by_file[file_index] for file_index in range(len(files))]


def _resemblance(file: Source, stored: Source) -> _Resemblance:
    file_columns = pair_columns(stored.table.column_names, file.table.column_names).paired
    has_same_name = file.name == stored.name
    name_similarity = SequenceMatcher(None, file.name.casefold(), stored.name.casefold()).ratio()
    if stored.id_column not in file_columns:
        return _Resemblance(0, has_same_name, False, name_similarity)

    sampled_ids = file.table[file_columns[stored.id_column]][:_IDS_SAMPLED]
    # Only the small sample is put in a hash table, however large the source is.
    is_sampled = pc.is_in(stored.table[stored.id_column], sampled_ids.combine_chunks())
    shares_ids = bool(pc.any(is_sampled).as_py())

    share_of_columns = len(file_columns) / stored.table.num_columns
    return _Resemblance(share_of_columns, has_same_name, shares_ids, name_similarity)
