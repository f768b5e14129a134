"""Blocking keys that would bring missed pairs together, and which pairs a key brings together."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce
from itertools import combinations
from typing import TypeAlias

import numpy as np

from samewise.core.arrays import Bools, Hashes, Ints, find, run_lengths, spread, starts_run
from samewise.core.hash_sorting import sorted_hashes
from samewise.core.hashing import combine
from samewise.core.naming import unused_name
from samewise.core.progress import Progress
from samewise.core.wording import capital, listed
from samewise.evaluate.errors.pairs import RowPairs
from samewise.evaluate.suggestions.conditions import filled_fields, group_choices
from samewise.matching.blocking.blocks import Blocks
from samewise.matching.blocking.keying import Keyer
from samewise.matching.fields import DERIVED_ELEMENTS
from samewise.rules.editing.choices import best_modifier
from samewise.rules.keys.model import Algorithm, Key, KeyPart
from samewise.rules.language.registry import ELEMENTS
from samewise.standardise.elements import Elements
from samewise.standardise.vocabulary import Element, Modifier

MOST_NEW_KEYS = 6
_MOST_PARTS = 3
_MOST_COMBINATIONS_SIZED = 150
# A new key may propose this many pairs for each record, or the fixed number if that is more.
_PAIRS_PER_RECORD = 4
_PAIRS_ALWAYS_ALLOWED = 50_000
_PREFIX_LENGTH = 4
_NAME_ELEMENTS = (
    Element.FORENAMES,
    Element.SURNAME,
    Element.COMPANY,
    Element.MINORSTREET_DESCRIPTION,
    Element.GENERIC_STRING,
)


PartHashes: TypeAlias = dict[KeyPart, Hashes]
"""For each part that a key could have, a hash of each record's value, or 0 if it has none."""


def part_hashes(elements: Elements) -> PartHashes:
    """Return the hashes of every part that is worth trying in a key."""
    keyer = Keyer(elements)
    return {part: _first_hashes(keyer, part, len(elements)) for part in _key_parts(elements)}


def promising_keys(
    hashes: PartHashes, rows: Ints, unkeyed: RowPairs, taken: tuple[Key, ...], progress: Progress
) -> list[Key]:
    """Return a few keys that would bring together many of some pairs, without making too many more.

    `rows` are the records that blocking works on, and `taken` are the keys that there are.
    """
    if not unkeyed.size:
        return []
    agreeing = {
        part: (values[unkeyed.left] == values[unkeyed.right]) & (values[unkeyed.left] != 0)
        for part, values in hashes.items()
    }
    coverage = _coverage_of_combinations(agreeing)
    best_first = sorted(coverage, key=lambda parts: -np.count_nonzero(coverage[parts]))

    keys: list[Key] = []
    covered: list[Bools] = []
    most_pairs = max(_PAIRS_PER_RECORD * len(rows), _PAIRS_ALWAYS_ALLOWED)
    for parts in best_first[:_MOST_COMBINATIONS_SIZED]:
        progress.check()
        adds_nothing = any(not (coverage[parts] & ~earlier).any() for earlier in covered)
        if adds_nothing or _count_pairs([hashes[part][rows] for part in parts]) > most_pairs:
            continue
        keys.append(_named_key(parts, (*taken, *keys)))
        covered.append(coverage[parts])
        if len(keys) == MOST_NEW_KEYS:
            break
    return keys


def key_phrase(key: Key) -> str:
    """Return what a suggested key is made of, such as "surname and date"."""
    return listed([_part_phrase(part) for part in key.parts], "and")


def share_a_block(key: Key, blocks: Blocks, pairs: RowPairs) -> Bools:
    """Return whether each pair of rows is in one of a key's blocks, skipped blocks left out."""
    starts = np.flatnonzero(starts_run(blocks.hashes))
    sizes = run_lengths(starts, len(blocks.rows))
    is_used = (sizes > 1) & ((sizes <= key.max_block_size) | key.split_large_blocks)
    block_numbers = np.arange(len(sizes)).repeat(sizes)
    # Each entry packs a row and its block into one number, so that sorting groups a row's blocks.
    entries = np.sort(((blocks.rows << 32) | block_numbers)[is_used.repeat(sizes)])

    first = np.searchsorted(entries, pairs.left.astype(np.int64) << 32)
    counts = np.searchsorted(entries, (pairs.left.astype(np.int64) + 1) << 32) - first
    pair_indexes = np.arange(pairs.size).repeat(counts)
    left_blocks = entries[spread(first, counts)] & 0xFFFFFFFF
    _, is_shared = find(entries, (pairs.right[pair_indexes].astype(np.int64) << 32) | left_blocks)

    shared = np.zeros(pairs.size, bool)
    shared[pair_indexes[is_shared]] = True
    return shared


def _key_parts(elements: Elements) -> list[KeyPart]:
    parts = []
    for element, groups in group_choices(filled_fields(elements)):
        if element in DERIVED_ELEMENTS and element is not Element.WEBSITE_HOST:
            continue
        modifier = best_modifier(element)
        whole = KeyPart(element, groups, () if modifier is Modifier.DEFAULT else (modifier,))
        parts.append(whole)
        if element in _NAME_ELEMENTS:
            parts.append(replace(whole, truncate_to=_PREFIX_LENGTH))
        if element is Element.FORENAMES:
            parts.append(replace(whole, algorithm=Algorithm.INITIAL))
    return parts


def _first_hashes(keyer: Keyer, part: KeyPart, record_count: int) -> Hashes:
    """Return the hash of one of each record's values for a part, or 0 if it has none."""
    rows, hashes = keyer.hashes(Key("", (part,)), np.arange(record_count))
    is_first = starts_run(rows)
    first_hashes = np.zeros(record_count, np.uint64)
    first_hashes[rows[is_first]] = hashes[is_first]
    return first_hashes


def _coverage_of_combinations(agreeing: dict[KeyPart, Bools]) -> dict[tuple[KeyPart, ...], Bools]:
    """Return the pairs that agree in each combination of parts, the shortest ones first."""
    useful = [part for part in agreeing if agreeing[part].any()]
    coverage = {}
    for size in range(1, _MOST_PARTS + 1):
        for parts in combinations(useful, size):
            if len({(part.element, part.groups) for part in parts}) < size:
                continue
            covered = reduce(np.logical_and, [agreeing[part] for part in parts])
            if covered.any():
                coverage[parts] = covered
    return coverage


def _count_pairs(columns: list[Hashes]) -> int:
    """Count the pairs of records that have all of some parts, and agree in them."""
    has_all = reduce(np.logical_and, [hashes != 0 for hashes in columns])
    _, key_hashes = sorted_hashes(reduce(combine, [hashes[has_all] for hashes in columns]))
    sizes = run_lengths(np.flatnonzero(starts_run(key_hashes)), len(key_hashes)).astype(np.int64)
    return int((sizes * (sizes - 1) // 2).sum())


def _named_key(parts: tuple[KeyPart, ...], taken: tuple[Key, ...]) -> Key:
    labels = [ELEMENTS[part.element].label for part in parts]
    name = unused_name(capital(listed(labels, "and")), [key.description for key in taken], " ")
    return Key(name, parts, split_large_blocks=True)


def _part_phrase(part: KeyPart) -> str:
    label = ELEMENTS[part.element].label
    if part.algorithm is Algorithm.INITIAL:
        return f"the initial of the {label}"
    if part.truncate_to:
        return f"the first {part.truncate_to} characters of the {label}"
    return f"the {label}"
