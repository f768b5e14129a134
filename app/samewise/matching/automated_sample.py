"""A bounded sample of pairs that stands for all the pairs of a file, and is the same in any row order.

Random pairs alone would hold no duplicates. So most are drawn from records that share one or two parts of a key, and
each pair is weighted by the inverse of its chance of being drawn.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from samewise.arrays import Bools, Floats, Hashes, Ints, distinct, run_lengths, starts_run
from samewise.hashing import combine, hash_texts, mix
from samewise.matching.blocking import hash_order
from samewise.matching.floods import surplus_rows
from samewise.matching.forms import Forms
from samewise.matching.keying import Keyer, key_variants
from samewise.progress import Progress
from samewise.rules.keys import Key, KeyPart
from samewise.standardise.elements import Elements

# Sampling records thins pairs by its square, so this keeps the number of duplicates seen level as files grow.
_RECORDS_PER_ROOT = 160
_MOST_DRAWS, _DRAWS_A_RECORD = 240_000, 40
_RANDOM_SHARE = 0.2
# A part that puts fewer records than this beside each is not worth combining with another.
_SELECTIVE = 4
_MOST_COPIES_COUNTED = 3


@dataclass(frozen=True, eq=False)
class Sample:
    """Each pair of rows stands for `weights` pairs. A row is paired with itself if it has copies.

    Bit `i` of `shared` is set if the pair has key part `i` in common, and of `held` if the record in `rows` has it.
    Records that standardise alike count once, and only the first few of a flood count at all.
    """

    rows: Ints
    left: Ints
    right: Ints
    weights: Floats
    shared: Ints
    held: Ints
    records: int
    random_draws: int


def draw_sample(elements: Elements, forms: Forms, parts: list[KeyPart], progress: Progress) -> Sample:
    rows = forms.rows
    rows = rows[~np.isin(rows, surplus_rows(elements, forms.fingerprints, rows))]
    records = len(rows)
    rows = rows[hash_order(mix(forms.fingerprints[rows]))][: int(_RECORDS_PER_ROOT * records**0.5)]
    size, kept = len(rows), len(rows) / max(records, 1)
    keyer = Keyer(elements.take(rows))
    hashes = [_part_hashes(keyer, part, elements, size) for part in parts]
    strata = _strata(parts, hashes, progress)

    generator = np.random.default_rng(0)
    draws = min(_MOST_DRAWS, _DRAWS_A_RECORD * size) if size > 1 else 0
    quotas = [int(draws * _RANDOM_SHARE), *[int(draws * (1 - _RANDOM_SHARE) / max(len(strata), 1))] * len(strata)]
    strata.insert(0, _Stratum(np.ones(size, np.uint64)))
    drawn = distinct(np.concatenate([one.draw(quota, generator) for one, quota in zip(strata, quotas, strict=True)]))
    left, right = drawn >> 32, drawn & 0xFFFFFFFF
    expected = sum(one.expected_draws(quota, left, right) for one, quota in zip(strata, quotas, strict=True))
    weights = 1 / -np.expm1(-expected) / kept**2

    copies = np.bincount(forms.first_copy, minlength=len(elements))[rows] - 1
    copied = np.flatnonzero(copies)
    left, right = np.append(left, copied), np.append(right, copied)
    weights = np.append(weights, np.minimum(copies[copied], _MOST_COPIES_COUNTED) / kept)
    shared, held = np.zeros(len(left), np.int64), np.zeros(size, np.int64)
    for bit, by_group in enumerate(hashes):
        shared |= _sharing(by_group, left, right).astype(np.int64) << bit
        held |= np.any(by_group, axis=0).astype(np.int64) << bit
    return Sample(rows, rows[left], rows[right], weights, shared, held, records, quotas[0])


class _Stratum:
    """The pairs of records with one hash other than 0. A draw takes any such record, then any partner of it."""

    def __init__(self, hashes: Hashes) -> None:
        order = np.flatnonzero(hashes)
        order = order[hash_order(hashes[order])]
        starts = np.flatnonzero(starts_run(hashes[order]))
        sizes = run_lengths(starts, len(order))
        self._members = order[(sizes > 1).repeat(sizes)].astype(np.int32)
        sizes = sizes[sizes > 1]
        self._starts, self._sizes = sizes.cumsum() - sizes, sizes
        self._block = np.full(len(hashes), -1, np.int32)
        self._block[self._members] = np.arange(len(sizes)).repeat(sizes)
        self.partners = float((sizes * (sizes - 1.0)).sum() / max(len(hashes), 1))

    def draw(self, quota: int, generator: np.random.Generator) -> Ints:
        if not len(self._members):
            return np.zeros(0, np.int64)
        places = generator.integers(len(self._members), size=quota)
        one = self._members[places].astype(np.int64)
        starts, sizes = self._starts[self._block[one]], self._sizes[self._block[one]]
        other = self._members[starts + (places - starts + generator.integers(1, sizes)) % sizes]
        return np.minimum(one, other) << 32 | np.maximum(one, other)

    def expected_draws(self, quota: int, left: Ints, right: Ints) -> Floats:
        blocks = self._block.take(left)
        together = np.flatnonzero((blocks == self._block.take(right)) & (blocks >= 0))
        expected = np.zeros(len(left))
        expected[together] = 2 * quota / max(len(self._members), 1) / (self._sizes.take(blocks.take(together)) - 1)
        return expected


def _strata(parts: list[KeyPart], hashes: list[list[Hashes]], progress: Progress) -> list[_Stratum]:
    strata: list[_Stratum] = []
    broad: list[tuple[KeyPart, Hashes]] = []
    for part, by_group in zip(parts, hashes, strict=True):
        own = [_Stratum(each) for each in by_group]
        strata += own
        if own[0].partners > _SELECTIVE and all(part.element is not other.element for other, _ in broad):
            broad.append((part, by_group[0]))
    for (_, one), (_, other) in combinations(broad[:8], 2):
        progress.check()
        strata.append(_Stratum(combine(one, other) * ((one != 0) & (other != 0))))
    return [stratum for stratum in strata if stratum.partners]


def _part_hashes(keyer: Keyer, part: KeyPart, elements: Elements, size: int) -> list[Hashes]:
    """For each group that the part reads, each record's hash, or 0."""
    found = []
    for groups in key_variants(Key("", (part,)), elements.supplied):
        keyed, texts = keyer.texts(Key("", (replace(part, groups=groups),)), np.arange(size))
        found.append(np.zeros(size, np.uint64))
        found[-1][keyed] = hash_texts(texts)
    return found


def _sharing(by_group: list[Hashes], left: Ints, right: Ints) -> Bools:
    mine, theirs = ([hashes.take(rows) for hashes in by_group] for rows in (left, right))
    return np.logical_or.reduce([(one == other) & (one != 0) for one in mine for other in theirs])
