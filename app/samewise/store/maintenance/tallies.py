"""The table of tallies: how many records each source has, and the statistics of each key."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from samewise.matching.blocking.blocks import KeyStatistics
from samewise.store.compiled_rulesets import CompiledRulesets
from samewise.store.storage import schema
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction

# A tally is named by the key and item of its row. `schema` says what they mean.
TallyName: TypeAlias = tuple[int, int]


def tally_rows(record_counts: Sequence[int], statistics: Sequence[KeyStatistics]) -> Rows:
    """Return the whole table, given the size of each source and the statistics of each slot."""
    counts: dict[TallyName, int] = {}
    for source_index, count in enumerate(record_counts):
        counts[schema.RECORD_COUNTS, source_index] = count

    for slot, key in enumerate(statistics):
        counts[slot, schema.ONLY_ITS_MATCHES] = key.matches_only_here
        counts[slot, schema.WITHOUT_KEY] = key.without_key
        counts[slot, schema.SPLIT_PAIRS] = key.split_pairs
        for block_size, blocks in zip(key.sizes.tolist(), key.counts.tolist(), strict=True):
            counts[slot, block_size] = blocks
    return _as_rows(counts)


def add_to_tallies(transaction: Transaction, amounts: Mapping[TallyName, int]) -> None:
    """Add an amount, which may be negative, to each of some tallies."""
    amounts = {name: amount for name, amount in amounts.items() if amount}
    if not amounts:
        return

    stored = transaction.find(schema.TALLIES, [key for key, _ in amounts]).tolist()
    old = {(key, item): count for key, item, count in stored if (key, item) in amounts}
    new = {name: old.get(name, 0) + amount for name, amount in amounts.items()}
    transaction.change(schema.TALLIES, _as_rows(old), _as_rows(new))


def key_statistics(
    transaction: Transaction, compiled: CompiledRulesets
) -> tuple[KeyStatistics, ...]:
    """Return the statistics of the key in each slot.

    The matches that only one key found were counted when all the records were last matched.
    """
    tallies = np.sort(transaction.all(schema.TALLIES), order=["key", "item"])
    statistics = []
    for slot, key in enumerate(compiled.keys):
        rows = tallies[tallies["key"] == slot]
        counts = dict(rows[["item", "count"]].tolist())
        # A positive item is a block size, and its count is the number of blocks of that size.
        by_size = rows[rows["item"] > 0]
        statistics.append(
            KeyStatistics(
                key,
                by_size["item"],
                by_size["count"],
                without_key=counts.get(schema.WITHOUT_KEY, 0),
                matches_only_here=counts.get(schema.ONLY_ITS_MATCHES, 0),
                split_pairs=counts.get(schema.SPLIT_PAIRS, 0),
            )
        )
    return tuple(statistics)


def _as_rows(counts: Mapping[TallyName, int]) -> Rows:
    """Return tallies as rows of the table. One that is zero has no row."""
    rows = [(key, item, count) for (key, item), count in counts.items() if count > 0]
    return np.array(rows, schema.COUNT.dtype)
