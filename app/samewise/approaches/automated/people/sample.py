"""A weighted sample of pairs that stands for all the pairs of a file, in any order of its rows.

Pairs drawn at random would hold hardly any duplicates. So most are drawn from strata of records
that share one or two key parts. Each pair is weighted by the inverse of its probability of being
drawn, as in Horvitz and Thompson, "A Generalization of Sampling Without Replacement From a Finite
Universe" (1952).
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np

from samewise.core.arrays import Bools, Floats, Hashes, Ints, distinct, run_lengths, starts_run
from samewise.core.hash_sorting import hash_order
from samewise.core.hashing import combine, hash_texts, mix
from samewise.core.progress import Progress
from samewise.matching.blocking.keying import Keyer, key_variants
from samewise.matching.copies import CopyGroups
from samewise.matching.floods import surplus_rows
from samewise.rules.keys.model import Key, KeyPart
from samewise.standardise.elements import Elements
from samewise.standardise.vocabulary import Element

# The sample has this many records times the square root of the file's. Keeping a share of the
# records keeps the square of that share of the pairs, so about as many duplicates are seen in a
# file of any size.
_RECORDS_PER_ROOT = 160
_MOST_DRAWS = 240_000
_DRAWS_PER_RECORD = 40
# This share of the draws is from all the pairs, and the rest is divided among the strata.
_RANDOM_SHARE = 0.2
# A part is broad if the average record shares it with more than this many others. Only broad
# parts are worth combining into strata of two parts.
_BROAD_PARTNERS = 4
_MOST_BROAD_PARTS = 8
_MOST_COPIES_COUNTED = 3
# A drawn pair is packed into one integer, with its left record in the high half.
_HALF_BITS = 32
_LOW_HALF = (1 << _HALF_BITS) - 1


@dataclass(frozen=True, eq=False)
class Sample:
    """Sampled records and pairs of them.

    `rows` are the sampled records, and bit i of `held` says that a record has key part i.

    `left` and `right` are the rows of the pairs. A row that is paired with itself stands for its
    copies. `weights` says how many of the file's pairs each stands for, and bit i of `shared` says
    that the pair agrees on key part i.

    `records` is the size of the file, where a group of copies counts once and only the first few
    records of a flood count at all. `random_draws` is the number of draws from all the pairs.
    """

    rows: Ints
    left: Ints
    right: Ints
    weights: Floats
    shared: Ints
    held: Ints
    records: int
    random_draws: int


def draw_sample(
    elements: Elements, copies: CopyGroups, parts: list[KeyPart], progress: Progress
) -> Sample:
    """Sample the records, and then pairs of them from strata that are made of the key parts."""
    rows, records = _sample_records(elements, copies)
    size = len(rows)
    sampled_share = size / max(records, 1)

    # From here on, `left` and `right` are indices in `rows`.
    keyer = Keyer(elements.take(rows))
    part_hashes = [_hash_part(keyer, part, elements, size) for part in parts]
    strata = _make_strata(parts, part_hashes, progress)
    draws = min(_MOST_DRAWS, _DRAWS_PER_RECORD * size) if size > 1 else 0
    random_draws = int(draws * _RANDOM_SHARE)
    draws_per_stratum = int(draws * (1 - _RANDOM_SHARE) / max(len(strata), 1))
    all_pairs = _Stratum(np.ones(size, np.uint64))
    quotas = {all_pairs: random_draws} | dict.fromkeys(strata, draws_per_stratum)

    left, right, probabilities = _draw_pairs(quotas)
    # A pair could be drawn only if both of its records were sampled.
    weights = 1 / probabilities / sampled_share**2

    # Pair each record that has copies with itself.
    copy_counts = np.bincount(copies.first_copy, minlength=len(elements))[rows] - 1
    copied = np.flatnonzero(copy_counts)
    left = np.append(left, copied)
    right = np.append(right, copied)
    copy_weights = np.minimum(copy_counts[copied], _MOST_COPIES_COUNTED) / sampled_share
    weights = np.append(weights, copy_weights)

    shared = np.zeros(len(left), np.int64)
    held = np.zeros(size, np.int64)
    for bit, by_group in enumerate(part_hashes):
        shared |= _share_a_hash(by_group, left, right).astype(np.int64) << bit
        held |= np.any(by_group, axis=0).astype(np.int64) << bit
    return Sample(rows, rows[left], rows[right], weights, shared, held, records, random_draws)


def _sample_records(elements: Elements, copies: CopyGroups) -> tuple[Ints, int]:
    """Return a random sample of the rows that count, and the number of rows that count."""
    rows = copies.rows
    rows = rows[~np.isin(rows, surplus_rows(elements, copies.fingerprints, rows))]
    size = int(_RECORDS_PER_ROOT * len(rows) ** 0.5)
    # Ordering by a hash of the content is a shuffle that does not depend on the order of the rows.
    shuffled = rows[hash_order(mix(copies.fingerprints[rows]))]
    return shuffled[:size], len(rows)


class _Stratum:
    """The pairs of records that have the same hash, other than 0. Such records form a block.

    `mean_partners` is the number of other records that the average record is paired with.
    """

    def __init__(self, hashes: Hashes) -> None:
        order = np.flatnonzero(hashes)
        order = order[hash_order(hashes[order])]
        sizes = run_lengths(np.flatnonzero(starts_run(hashes[order])), len(order))

        # List the members of the blocks that hold a pair, block by block.
        has_pairs = sizes > 1
        self._members = order[has_pairs.repeat(sizes)].astype(np.int32)
        sizes = sizes[has_pairs]
        self._sizes = sizes
        self._starts = sizes.cumsum() - sizes
        self._block_of = np.full(len(hashes), -1, np.int32)
        self._block_of[self._members] = np.arange(len(sizes)).repeat(sizes)
        self.mean_partners = float((sizes * (sizes - 1.0)).sum() / max(len(hashes), 1))

    def draw(self, quota: int, generator: np.random.Generator) -> Ints:
        """Draw packed pairs with replacement: any member, and then any other of its block."""
        if not len(self._members):
            return np.zeros(0, np.int64)
        positions = generator.integers(len(self._members), size=quota)
        first = self._members[positions].astype(np.int64)
        blocks = self._block_of[first]
        starts = self._starts[blocks]
        sizes = self._sizes[blocks]

        # Going round the block by less than its size always ends at another member.
        steps = generator.integers(1, sizes)
        second = self._members[starts + (positions - starts + steps) % sizes]
        return (np.minimum(first, second) << _HALF_BITS) | np.maximum(first, second)

    def expected_draws(self, quota: int, left: Ints, right: Ints) -> Floats:
        """Return how many times each of the pairs is expected to come up in `quota` draws."""
        blocks = self._block_of.take(left)
        together = np.flatnonzero((blocks == self._block_of.take(right)) & (blocks >= 0))
        partners = self._sizes.take(blocks.take(together)) - 1
        expected = np.zeros(len(left))
        # Either of a pair's two records can be the one that is drawn first.
        expected[together] = 2 * quota / max(len(self._members), 1) / partners
        return expected


def _draw_pairs(quotas: dict[_Stratum, int]) -> tuple[Ints, Ints, Floats]:
    """Draw each stratum's quota. Return the distinct pairs, and how likely each was to be drawn."""
    generator = np.random.default_rng(0)
    packed = distinct(
        np.concatenate([stratum.draw(quota, generator) for stratum, quota in quotas.items()])
    )
    left = packed >> _HALF_BITS
    right = packed & _LOW_HALF

    expected = np.zeros(len(packed))
    for stratum, quota in quotas.items():
        expected += stratum.expected_draws(quota, left, right)
    # The draws of a pair are nearly Poisson, so it comes up with probability 1 - exp(-expected).
    return left, right, -np.expm1(-expected)


def _make_strata(
    parts: list[KeyPart], part_hashes: list[list[Hashes]], progress: Progress
) -> list[_Stratum]:
    """Return a stratum for each part in each group, and for each two broad parts together."""
    strata: list[_Stratum] = []
    broad: dict[Element, Hashes] = {}
    for part, by_group in zip(parts, part_hashes, strict=True):
        own_strata = [_Stratum(hashes) for hashes in by_group]
        strata += own_strata
        if own_strata[0].mean_partners > _BROAD_PARTNERS:
            # Only the first broad part of each element is used.
            broad.setdefault(part.element, by_group[0])

    for first, second in combinations(list(broad.values())[:_MOST_BROAD_PARTS], 2):
        progress.check()
        combined = combine(first, second)
        combined[(first == 0) | (second == 0)] = 0
        strata.append(_Stratum(combined))
    return [stratum for stratum in strata if stratum.mean_partners > 0]


def _hash_part(keyer: Keyer, part: KeyPart, elements: Elements, size: int) -> list[Hashes]:
    """Return, for each group that the part reads, each sampled record's hash, or 0 for none."""
    by_group = []
    for groups in key_variants(Key("", (part,)), elements.supplied):
        key = Key("", (replace(part, groups=groups),))
        # A key's own hashes depend on its groups. Those of its texts can be compared across groups.
        keyed, texts = keyer.texts(key, np.arange(size))
        hashes = np.zeros(size, np.uint64)
        hashes[keyed] = hash_texts(texts)
        by_group.append(hashes)
    return by_group


def _share_a_hash(by_group: list[Hashes], left: Ints, right: Ints) -> Bools:
    """Return whether each pair has a hash other than 0 in common, in any two groups."""
    left_by_group = [hashes.take(left) for hashes in by_group]
    right_by_group = [hashes.take(right) for hashes in by_group]
    shared = np.zeros(len(left), bool)
    for left_hashes, right_hashes in product(left_by_group, right_by_group):
        shared |= (left_hashes == right_hashes) & (left_hashes != 0)
    return shared
