"""Pairs of a row and an entry that share a blocking key, and the matches among them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Hashes, Ints, distinct, spread
from samewise.core.errors import TooLargeError
from samewise.core.progress import Progress
from samewise.matching.blocking.blocks import MOST_PAIRS, Blocks, sorted_hashes
from samewise.matching.blocking.keying import Keyer
from samewise.matching.clustering.links import Links
from samewise.matching.comparing.evaluation import Comparer, Pairs
from samewise.matching.judge import Judge
from samewise.matching.prepared import Context
from samewise.rules.keys.model import Key
from samewise.rules.language.plan import NO_MATCH, Node
from samewise.standardise.elements import Elements

# Searching and screening look through blocks of up to this many times their key's limit.
LIMIT_FACTOR = 100
_PAIRS_A_BATCH = 2_000_000
_ENTRY_BITS = 32
_ENTRY_MASK = (1 << _ENTRY_BITS) - 1
_WORTH_THREADS = 10_000
_FILTER_SLOTS_A_HASH = 16


class Join(NamedTuple):
    """Row `rows[i]` shares a value with the `sizes[i]` records of `entries` from `starts[i]`."""

    rows: Ints
    starts: Ints
    sizes: Ints
    entries: Ints

    @staticmethod
    def on(records: Ints, hashes: Hashes, is_entry: Bools) -> Join:
        """Join rows to entries on equal hashes, by a sort-merge join.

        The records must ascend, and then the rows of the join do.
        """
        of_entry = is_entry[records]
        row_hashes = hashes[~of_entry]
        sought = np.flatnonzero(of_entry & _may_be_among(hashes, row_hashes))
        entries = Blocks.sort(records[sought], hashes[sought])

        # Searching in the order of the hashes is several times as fast as in that of the rows.
        order, wanted = sorted_hashes(row_hashes)
        starts = np.empty(len(order), np.int32)
        ends = np.empty(len(order), np.int32)
        starts[order] = entries.hashes.searchsorted(wanted)
        ends[order] = entries.hashes.searchsorted(wanted, "right")

        join = Join(records[~of_entry], starts, ends - starts, entries.rows)
        return join.take(join.sizes > 0)

    def take(self, chosen: Ints | Bools | slice) -> Join:
        """Return the join for some of its rows."""
        return Join(self.rows[chosen], self.starts[chosen], self.sizes[chosen], self.entries)

    def pairs(self) -> tuple[Ints, Ints]:
        """Return the row and the entry of every pair."""
        return self.rows.repeat(self.sizes), self.entries[spread(self.starts, self.sizes)]


class Candidates(NamedTuple):
    """The pairs that one judge's keys propose, as a join for each key with its rows ascending.

    `incomplete` marks the rows in a block too large to look through, and `keyed` the records that
    have any key.
    """

    judge: Judge
    joins: list[Join]
    incomplete: Bools
    keyed: Bools

    @staticmethod
    def of(
        keyer: Keyer, judge: Judge, records: Ints, is_entry: Bools, progress: Progress
    ) -> Candidates:
        """Pair each row among some ascending records with the entries that share a key with it."""
        keyed = np.zeros(len(is_entry), bool)
        incomplete = np.zeros(len(is_entry), bool)
        records = records.astype(np.int32)

        def join_on(key: Key) -> Join:
            owners, hashes = keyer.hashes(key, records)
            keyed[owners] = True
            join = Join.on(owners, hashes, is_entry)
            if key.for_rare_values:
                return join.take(join.sizes <= key.max_block_size)
            too_large = join.sizes > key.max_block_size * LIMIT_FACTOR
            incomplete[join.rows[too_large]] = True
            return join.take(~too_large)

        joins = progress.map(join_on, judge.keys, threads=len(records) > _WORTH_THREADS)
        return Candidates(judge, joins, incomplete, keyed)

    def pairs(self, batch: range) -> tuple[Ints, Ints]:
        """Return the row and the entry of each pair whose row is in the batch, each pair once."""
        # Row and entry are packed into one number, so that one sort finds a pair's repeats.
        pieces = [np.empty(0, np.int64)]
        for join in self.joins:
            # Bounds of another type would make numpy convert all the rows before searching them.
            bounds = np.array([batch.start, batch.stop], join.rows.dtype)
            start, stop = join.rows.searchsorted(bounds)
            rows, entries = join.take(slice(start, stop)).pairs()
            pieces.append((rows.astype(np.int64) << _ENTRY_BITS) | entries)
        pairs = distinct(np.concatenate(pieces))
        return pairs >> _ENTRY_BITS, pairs & _ENTRY_MASK


def matches_among(
    candidates: Sequence[Candidates], elements: Elements, context: Context, progress: Progress
) -> list[Links]:
    """Return each judge's matches among its own candidates, with the rows on the left.

    The judges share one comparer, so what both read of a value is worked out once.
    """
    joins = [join for proposed in candidates for join in proposed.joins]
    batches = _batches(joins, len(elements))

    # A comparer does some work for every value, so it is given only the records in some pair.
    involved = _involved(joins, len(elements))
    records = np.flatnonzero(involved)
    # The running count gives each involved record its position among those.
    position = involved.cumsum() - 1
    comparer = Comparer(elements.take(records), context.frequencies, context.lexicon)
    if len(batches) > 1:
        nodes: list[Node] = []
        for proposed in candidates:
            nodes += [*proposed.judge.nodes, *proposed.judge.nevers]
        comparer.get_ready(nodes, progress)

    def compare_batch(batch: range) -> list[Links]:
        found = []
        for proposed in candidates:
            rows, entries = proposed.pairs(batch)
            links = _matches(Pairs(comparer, position[rows], position[entries]), proposed.judge)
            found.append(links.between(records[links.left], records[links.right]))
        return found

    links_by_batch = progress.map(compare_batch, batches)
    matches = []
    for index in range(len(candidates)):
        matches.append(Links.concat([found[index] for found in links_by_batch]))
    return matches


def levels_with_themselves(elements: Elements, context: Context, judge: Judge) -> Ints:
    """Return the level at which each record would match an exact copy of itself."""
    comparer = Comparer(elements, context.frequencies, context.lexicon)
    records = np.arange(len(elements))
    links = _matches(Pairs(comparer, records, records), judge)
    levels = np.full(len(records), NO_MATCH)
    levels[links.left] = links.level
    return levels


def _may_be_among(hashes: Hashes, others: Hashes) -> Bools:
    """Mark every hash that is among the others, and a few that are not, by a Bloom filter."""
    slots = 1 << (len(others) * _FILTER_SLOTS_A_HASH).bit_length()
    # The number of slots is a power of two, so a hash's lowest bits choose its slot.
    lowest_bits = slots - 1
    filled = np.zeros(slots, bool)
    filled[others.view(np.int64) & lowest_bits] = True
    return filled[hashes.view(np.int64) & lowest_bits]


def _matches(pairs: Pairs, judge: Judge) -> Links:
    """Return the pairs that match and meet no `@never`."""
    if not len(pairs):
        return Links.concat([])
    level, score, scenario = judge.verdicts(pairs)
    matched = np.flatnonzero(level < NO_MATCH)
    if judge.never:
        matched = matched[~pairs.holds(judge.never, matched)]
    no_keys = np.zeros(len(pairs), np.int16)
    return Links(pairs.left, pairs.right, level, score, no_keys, scenario).take(matched)


def _involved(joins: list[Join], size: int) -> Bools:
    """Mark the records that are in any pair of the joins."""
    involved = np.zeros(size, bool)
    for join in joins:
        involved[join.rows] = True
        # Many rows may share a block. Writing its size at its start lists the block only once.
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
        raise TooLargeError(
            f"That would compare {total:,} pairs, and the limit is {MOST_PAIRS:,}. Split the list."
        )

    # A batch starts at each row where the running total of pairs passes a multiple of its size.
    multiples = np.arange(0, total, _PAIRS_A_BATCH)
    starts = distinct(pairs_of_row.cumsum().searchsorted(multiples, "right")).tolist()
    return [range(start, stop) for start, stop in pairwise([*starts, size])]
