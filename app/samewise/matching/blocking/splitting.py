"""Splitting a block that is over its limit, by more and more of what the settings compare.

The block is split by company, each part that is still too large by surname, and so on. In a part
within the limit, every record is compared with every other. In a block or part over the limit,
every record is compared with a few hubs only. The hubs join one person's thousands of records,
and let a misspelt record meet them although it falls into another part.

A hub has a name that many records of the block share, so a block of strangers has none. Among
such records, those with the lowest fingerprints are chosen. So the hubs are a fair sample, do not
depend on the order of the rows, and seldom change when a store gains or loses a record.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Hashes, Ints, run_lengths, spread, starts_run
from samewise.core.hashing import combine
from samewise.matching.fields import DOOR_NUMBERS, Field, hash_fields
from samewise.standardise.elements import Elements
from samewise.standardise.vocabulary import ADDRESS_ELEMENTS, PERSON_ELEMENTS, Element

MOST_HUBS = 10
# The elements that each step splits by. An element belongs to the first step that names it.
_STEPS = (
    (Element.COMPANY,),
    (Element.SURNAME,),
    (Element.FORENAMES,),
    DOOR_NUMBERS,
    (*PERSON_ELEMENTS, *ADDRESS_ELEMENTS),
    (Element.DATE,),
    tuple(Element),
)
# The first steps split by name: company, surname and forenames.
_STEPS_BY_NAME = 3


class Parts(NamedTuple):
    """The members of blocks and of their parts, ordered by the part's label and then by member.

    Two members of a part are compared if either is a hub. In a part within the limit, all are hubs.
    """

    labels: Hashes
    members: Ints
    is_hub: Bools

    @property
    def sizes(self) -> Ints:
        """The number of members in each part."""
        return run_lengths(np.flatnonzero(starts_run(self.labels)), len(self.labels))

    def count_pairs(self) -> int:
        """Count the pairs, once for each part that proposes them."""
        sizes = self.sizes
        # The running count of hubs at the end of each part, less that at the end of the last.
        hubs = np.diff(self.is_hub.cumsum().take(sizes.cumsum() - 1), prepend=0)
        return int((hubs * (hubs - 1) // 2 + hubs * (sizes - hubs)).sum())

    def partners(self, chosen: Bools) -> tuple[Ints, Ints]:
        """Return the pairs of the members that a mask chooses, with the chosen on the left."""
        hub_places = np.flatnonzero(self.is_hub)
        lefts = []
        rights = []
        # A hub is paired with every member of its part, and any other member with the hubs.
        for places, candidates in (
            (np.flatnonzero(chosen & self.is_hub), np.arange(len(self.members))),
            (np.flatnonzero(chosen & ~self.is_hub), hub_places),
        ):
            # The labels are sorted, so two binary searches find the candidates of a part.
            labels = self.labels.take(candidates)
            starts = labels.searchsorted(self.labels.take(places))
            counts = labels.searchsorted(self.labels.take(places), "right") - starts
            lefts.append(self.members.take(places).repeat(counts))
            rights.append(self.members.take(candidates.take(spread(starts, counts))))

        left = np.concatenate(lefts)
        right = np.concatenate(rights)
        return left[left != right], right[left != right]


def split_hashes(elements: Elements, compared: Iterable[Field], rows: Ints) -> Hashes:
    """Return a table with a line for each step of splitting, and in it a hash for each row."""
    remaining = set(compared)
    lines = []
    for step in _STEPS:
        fields = {(element, group) for element, group in remaining if element in step}
        remaining -= fields
        lines.append(hash_fields(elements, fields, rows))
    return np.stack(lines)


def split(blocks: Hashes, members: Ints, fingerprints: Hashes, hashes: Hashes, limit: int) -> Parts:
    """Split whole blocks. Each array has a place for each member of each block, in any order.

    `hashes` come from `split_hashes`. A block within the limit stays as one part.
    """
    most_hubs = min(MOST_HUBS, limit)
    may_be_hub = _count_namesakes(blocks, hashes) >= most_hubs

    # `places` has the members that are still to be split, and `labels` has the part of each.
    # Step 0 takes the blocks whole, and each later step mixes one more hash into the labels.
    places = np.argsort(fingerprints)
    labels = blocks.take(places)
    earlier_sizes = np.full(len(places), len(places) + 1)
    found = []
    for step in range(len(hashes) + 1):
        if step > 0:
            labels = combine(labels, hashes[step - 1].take(places))
        # The sort is stable, so each part stays in the order of its fingerprints.
        order = np.argsort(labels, kind="stable")
        labels = labels.take(order)
        places = places.take(order)

        starts = np.flatnonzero(starts_run(labels))
        lengths = run_lengths(starts, len(labels))
        sizes = lengths.repeat(lengths)
        oversized = sizes > limit
        chosen_hubs = _first_few(may_be_hub.take(places), starts.repeat(lengths), most_hubs)
        is_hub = ~oversized | chosen_hubs

        # A step that leaves a part whole would only propose its pairs again.
        useful = (sizes > 1) & (sizes < earlier_sizes.take(order))
        found.append(Parts(labels[useful], members.take(places[useful]), is_hub[useful]))
        labels = labels[oversized]
        places = places[oversized]
        earlier_sizes = sizes[oversized]

    return _merge_parts(found)


def _count_namesakes(blocks: Hashes, hashes: Hashes) -> Ints:
    """Return, for each member, how many members of its block have its name, itself included."""
    names = reduce(combine, hashes[:_STEPS_BY_NAME], blocks)
    _, name_codes, name_counts = np.unique(names, return_inverse=True, return_counts=True)
    return name_counts.take(name_codes)


def _merge_parts(pieces: list[Parts]) -> Parts:
    """Return the parts of all the pieces, ordered by label and then by member."""
    labels = np.concatenate([piece.labels for piece in pieces])
    members = np.concatenate([piece.members for piece in pieces])
    is_hub = np.concatenate([piece.is_hub for piece in pieces])
    order = np.lexsort((members, labels))
    return Parts(labels.take(order), members.take(order), is_hub.take(order))


def _first_few(marked: Bools, run_starts: Ints, most: int) -> Bools:
    """Keep the first `most` marks of each run. `run_starts` has the start of each place's run."""
    # Count the marks before each place, and take away those before the start of its run.
    marks_before = marked.cumsum() - marked
    return marked & (marks_before - marks_before.take(run_starts) < most)


class BlockSplitter(NamedTuple):
    """Splits blocks of rows. `fingerprints` has a place for each row of `elements`."""

    elements: Elements
    compared: frozenset[Field]
    fingerprints: Hashes

    def split(self, blocks: Hashes, rows: Ints, limit: int) -> Parts:
        """Split whole blocks, in which `rows[i]` is a member of `blocks[i]`."""
        hashes = split_hashes(self.elements, self.compared, rows)
        return split(blocks, rows, self.fingerprints.take(rows), hashes, limit)
