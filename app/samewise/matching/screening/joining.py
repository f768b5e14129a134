"""Pairs of a row and an entry that share a blocking key, and the matches among them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from samewise.arrays import Bools, Hashes, Ints, distinct, spread
from samewise.errors import TooLargeError
from samewise.matching.blocking import MOST_PAIRS, Blocks, sorted_hashes
from samewise.matching.comparing import Comparer, Pairs
from samewise.matching.engine import compare
from samewise.matching.keying import Keyer
from samewise.matching.links import Links
from samewise.matching.prepared import Context
from samewise.matching.settings import Judge
from samewise.progress import Progress
from samewise.rules.keys import Key
from samewise.rules.plan import NO_MATCH
from samewise.standardise.elements import Elements

# Searching and screening look through blocks of up to this many times their key's limit.
LIMIT_FACTOR = 100
_PAIRS_A_BATCH = 400_000
_ROW_BITS = 32
_WORTH_THREADS = 10_000


class Join(NamedTuple):
    """Row `rows[i]` shares a value with the `sizes[i]` records of `entries` from `starts[i]`."""

    rows: Ints
    starts: Ints
    sizes: Ints
    entries: Ints

    @staticmethod
    def on(records: Ints, hashes: Hashes, is_entry: Bools) -> Join:
        """Join rows to entries on equal hashes, by sort-merge. The records must ascend."""
        listed = is_entry[records]
        entries = Blocks.sort(records[listed], hashes[listed])
        order, wanted = sorted_hashes(hashes[~listed])
        starts = entries.hashes.searchsorted(wanted)
        sizes = entries.hashes.searchsorted(wanted, "right") - starts
        return Join(records[~listed][order], starts, sizes, entries.rows).take(sizes > 0)

    def take(self, chosen: Ints | Bools | slice) -> Join:
        """Return the join for some of its rows."""
        return Join(self.rows[chosen], self.starts[chosen], self.sizes[chosen], self.entries)

    def pairs(self) -> tuple[Ints, Ints]:
        """Return the row and the entry of every pair."""
        return self.rows.repeat(self.sizes), self.entries[spread(self.starts, self.sizes)]


class Compared(NamedTuple):
    """What one judge made of the records.

    `matches` has the rows on the left. `incomplete` are the rows in a block too large to look
    through, and `keyed` marks the records that have any key.
    """

    matches: Links
    incomplete: Ints
    keyed: Bools


def match_across(
    elements: Elements, context: Context, judge: Judge, records: Ints, is_entry: Bools, progress: Progress
) -> Compared:
    """Compare the rows among some ascending records with the entries that share a key with them."""
    keyer = Keyer(elements)
    keyed = np.zeros(len(elements), bool)
    incomplete = np.zeros(len(elements), bool)

    def join_on(key: Key) -> Join:
        owners, hashes = keyer.hashes(key, records.astype(np.int32))
        keyed[owners] = True
        join = Join.on(owners, hashes, is_entry)
        too_large = join.sizes > key.max_block_size * LIMIT_FACTOR
        incomplete[join.rows[too_large]] = True
        join = join.take(~too_large)
        return join.take(np.argsort(join.rows))

    with progress.stage("Blocking"):
        joins = progress.map(join_on, judge.keys, threads=len(records) > _WORTH_THREADS)
    with progress.stage("Comparing"):
        matches = _matches_in(joins, elements, context, judge, progress)
    return Compared(matches, np.flatnonzero(incomplete), keyed)


def matching_themselves(elements: Elements, context: Context, judge: Judge, records: Ints) -> Ints:
    """Return those of the records that would match an exact copy of themselves."""
    comparer = Comparer(elements.take(records), context.frequencies, context.lexicon)
    positions = np.arange(len(records))
    return records[_matches_among(comparer, judge, positions, positions).left]


def _matches_in(joins: list[Join], elements: Elements, context: Context, judge: Judge, progress: Progress) -> Links:
    """Compare each pair of the joins once. The rows of each join must ascend."""
    batches = _batches(joins, len(elements))
    if not batches:
        return Links.concat([])

    # Comparing works out facts about every value, so it is given only the records in some pair.
    involved = _involved(joins, len(elements))
    records = np.flatnonzero(involved)
    position = involved.cumsum() - 1
    comparer = Comparer(elements.take(records), context.frequencies, context.lexicon)
    if len(batches) > 1:
        comparer.get_ready([*judge.nodes, *judge.nevers], progress)

    def compare_batch(batch: range) -> Links:
        rows, entries = _distinct_pairs(joins, batch)
        links = _matches_among(comparer, judge, position[rows], position[entries])
        return links.between(records[links.left], records[links.right])

    return Links.concat(progress.map(compare_batch, batches))


def _matches_among(comparer: Comparer, judge: Judge, left: Ints, right: Ints) -> Links:
    """Return the pairs that match and meet no `@never`."""
    links, _ = compare(comparer, judge, left, right, np.zeros(len(left), np.int16))
    links = links.take(links.level < NO_MATCH)
    if judge.never:
        links = links.take(~Pairs(comparer, links.left, links.right).holds(judge.never))
    return links


def _involved(joins: list[Join], size: int) -> Bools:
    involved = np.zeros(size, bool)
    for join in joins:
        involved[join.rows] = True
        block_sizes = np.zeros(len(join.entries), np.int32)
        block_sizes[join.starts] = join.sizes
        starts = np.flatnonzero(block_sizes)
        involved[join.entries[spread(starts, block_sizes[starts])]] = True
    return involved


def _batches(joins: list[Join], size: int) -> list[range]:
    """Return ranges of rows that each have about one batch of pairs."""
    pairs_of_row = np.zeros(size, np.int64)
    for join in joins:
        np.add.at(pairs_of_row, join.rows, join.sizes)
    total = int(pairs_of_row.sum())
    if total > MOST_PAIRS:
        raise TooLargeError(f"That would compare {total:,} pairs, and the limit is {MOST_PAIRS:,}. Split the list.")

    starts = distinct(pairs_of_row.cumsum().searchsorted(np.arange(0, total, _PAIRS_A_BATCH), "right")).tolist()
    return list(map(range, starts, [*starts[1:], size]))


def _distinct_pairs(joins: list[Join], batch: range) -> tuple[Ints, Ints]:
    # A pair is packed into one number, so that one sort finds those that several keys propose.
    packed = []
    for join in joins:
        start, stop = join.rows.searchsorted(np.array([batch.start, batch.stop], join.rows.dtype))
        rows, entries = join.take(slice(start, stop)).pairs()
        packed.append(rows.astype(np.int64) << _ROW_BITS | entries)
    pairs = distinct(np.concatenate(packed))
    return pairs >> _ROW_BITS, pairs & ((1 << _ROW_BITS) - 1)
