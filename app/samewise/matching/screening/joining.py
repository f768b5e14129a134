"""Pairs of a row and an entry that share a blocking key, and the matches among them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from samewise.arrays import Bools, Hashes, Ints, distinct, spread, starts_run
from samewise.errors import TooLargeError
from samewise.matching.blocking import MOST_PAIRS, Blocks, sorted_hashes
from samewise.matching.comparing import Comparer, Pairs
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
_PAIRS_A_BATCH = 2_000_000
_ENTRY_BITS = 30
_JUDGE_BITS = 2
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
    def of(keyer: Keyer, judge: Judge, records: Ints, is_entry: Bools, progress: Progress) -> Candidates:
        """Pair the rows among some ascending records with the entries that share a key with them."""
        keyed = np.zeros(len(is_entry), bool)
        incomplete = np.zeros(len(is_entry), bool)
        records = records.astype(np.int32)

        def join_on(key: Key) -> Join:
            owners, hashes = keyer.hashes(key, records)
            keyed[owners] = True
            join = Join.on(owners, hashes, is_entry)
            too_large = join.sizes > key.max_block_size * LIMIT_FACTOR
            incomplete[join.rows[too_large]] = True
            join = join.take(~too_large)
            return join.take(np.argsort(join.rows))

        joins = progress.map(join_on, judge.keys, threads=len(records) > _WORTH_THREADS)
        return Candidates(judge, joins, incomplete, keyed)


def matches_among(
    candidates: Sequence[Candidates], elements: Elements, context: Context, progress: Progress
) -> list[Links]:
    """Return each judge's matches among its own candidates, with the rows on the left.

    The judges take each batch of pairs in turn, so what both read of a value is worked out once.
    """
    joins = [join for proposed in candidates for join in proposed.joins]
    batches = _batches(joins, len(elements))

    # Comparing works out facts about every value, so it is given only the records in some pair.
    involved = _involved(joins, len(elements))
    records = np.flatnonzero(involved)
    position = involved.cumsum() - 1
    comparer = Comparer(elements.take(records), context.frequencies, context.lexicon)
    if len(batches) > 1:
        judges = [proposed.judge for proposed in candidates]
        comparer.get_ready([node for judge in judges for node in (*judge.nodes, *judge.nevers)], progress)

    def compare_batch(batch: range) -> list[Links]:
        rows, entries, proposers = _distinct_pairs(candidates, batch)
        pairs = Pairs(comparer, position[rows], position[entries])
        found = []
        for number, proposed in enumerate(candidates):
            links = _matches(pairs, proposed.judge, (proposers & 1 << number) != 0)
            found.append(links.between(records[links.left], records[links.right]))
        return found

    compared = progress.map(compare_batch, batches)
    return [Links.concat([found[number] for found in compared]) for number in range(len(candidates))]


def levels_with_themselves(elements: Elements, context: Context, judge: Judge) -> Ints:
    """Return the level at which each record would match an exact copy of itself."""
    comparer = Comparer(elements, context.frequencies, context.lexicon)
    records = np.arange(len(elements))
    links = _matches(Pairs(comparer, records, records), judge, np.ones(len(records), bool))
    levels = np.full(len(records), NO_MATCH)
    levels[links.left] = links.level
    return levels


def _matches(pairs: Pairs, judge: Judge, proposed: Bools) -> Links:
    """Return those of the proposed pairs that match and meet no `@never`."""
    if not proposed.any():
        return Links.concat([])
    level, score, scenario = judge.verdicts(pairs)
    matched = np.flatnonzero(proposed & (level < NO_MATCH))
    if judge.never:
        matched = matched[~pairs.holds(judge.never, matched)]
    return Links(pairs.left, pairs.right, level, score, np.zeros(len(pairs), np.int16), scenario).take(matched)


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


def _distinct_pairs(candidates: Sequence[Candidates], batch: range) -> tuple[Ints, Ints, Ints]:
    """Return the row and entry of each pair in a batch, and a bit for each judge that proposes it."""
    # Row, entry and bit are packed into one number, so that one sort brings a pair's repeats together.
    pieces = []
    for number, proposed in enumerate(candidates):
        for join in proposed.joins:
            start, stop = join.rows.searchsorted(np.array([batch.start, batch.stop], join.rows.dtype))
            rows, entries = join.take(slice(start, stop)).pairs()
            pieces.append((rows.astype(np.int64) << _ENTRY_BITS | entries) << _JUDGE_BITS | 1 << number)
    packed = np.sort(np.concatenate(pieces))

    starts = np.flatnonzero(starts_run(packed >> _JUDGE_BITS))
    proposers = np.bitwise_or.reduceat(packed, starts) & (1 << _JUDGE_BITS) - 1
    pairs = packed[starts] >> _JUDGE_BITS
    return pairs >> _ENTRY_BITS, pairs & (1 << _ENTRY_BITS) - 1, proposers
