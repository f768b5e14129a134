"""Choosing blocking keys by how many duplicates each finds for the pairs that it proposes.

This is greedy weighted set cover within a budget, as in Bilenko, Kamath and Mooney, "Adaptive
Blocking: Learning to Scale Up Record Linkage" (2006). A set of key parts is written as a bit mask,
in which bit i stands for part i. Costs are measured in pairs compared.
"""

from __future__ import annotations

from itertools import combinations

import numpy as np

from samewise.approaches.automated.people.sample import Sample
from samewise.core.arrays import Floats, Ints
from samewise.rules.keys.model import Key, KeyPart
from samewise.rules.language.key_vocabulary import ALL_GROUPS, Algorithm
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element, Modifier

# Making a key costs this much for each record, however few pairs it proposes.
_KEYING_COST_PER_RECORD = 0.1
_BASE_BUDGET = 600_000
_BUDGET_PER_RECORD = 4
# Keys that the file's own duplicates do not need may serve records that come later. So more are
# added for as long as all the keys together cost less than this.
_SPARE_BUDGET = 150_000

# A key must find this share of all the duplicates, at no more than this cost for each.
_LEAST_SHARE_FOUND = 2e-4
_MOST_COST_PER_DUPLICATE = 3000

# This many damaged copies are simulated. Each element is damaged with the given probability, and
# together they stand for the given number of duplicates for each record.
_SIMULATED_COPIES = 2000
_DAMAGE_PROBABILITY = 0.2
_SIMULATED_DUPLICATES_PER_RECORD = 0.02

_MOST_KEYS = 24
_MOST_PARTS_PER_KEY = 3
_MOST_GROUPS = 6
_MAX_BLOCK_SIZE = 1000


def key_parts(supplied: Supplied) -> dict[str, KeyPart]:
    """Return the parts that keys may be made of, by their descriptions.

    Of the parts that read one element, the most selective comes first.
    """
    parts = {
        "email": _part(Element.EMAIL, ALL_GROUPS),
        "phone": _part(Element.PHONE, ALL_GROUPS),
        "surname": _part(Element.SURNAME),
        "start of surname": _part(Element.SURNAME, first=3),
        "end of surname": _part(Element.SURNAME, last=3),
        "date": _part(Element.DATE),
        "postcode": _part(Element.POSTCODE, ALL_GROUPS),
        "start of postcode": _part(Element.POSTCODE, ALL_GROUPS, first=5),
        "street": _part(Element.MINORSTREET_DESCRIPTION, ALL_GROUPS, first=5),
        "house number": _part(Element.MINORSTREET_NUMBER, ALL_GROUPS),
        "town": _part(Element.LOCALITY, ALL_GROUPS),
        "box number": _part(Element.POBOX_NUMBER, ALL_GROUPS),
        "forenames": _part(Element.FORENAMES),
        "start of forename": _part(Element.FORENAMES, first=3),
        "initial": _part(Element.FORENAMES, first=1),
    }
    for name, element in (("identifier", Element.IDENTIFIER), ("text", Element.GENERIC_STRING)):
        for group in supplied.get(element, ())[:_MOST_GROUPS]:
            description = f"{name} ({group})" if group else name
            parts[description] = _part(element, group)
    return {description: part for description, part in parts.items() if part.element in supplied}


def _part(
    element: Element, *groups: str, first: int | None = None, last: int | None = None
) -> KeyPart:
    """Return a key part that reads an element whole, or only its first or last few characters."""
    if element in (Element.EMAIL, Element.PHONE, Element.IDENTIFIER):
        algorithm = Algorithm.NO_CHANGE
    elif last:
        algorithm = Algorithm.END_SUBSTRING
    else:
        algorithm = Algorithm.SIMPLIFIED_STRING
    modifiers = (Modifier.STANDARD_SPELLING,)
    return KeyPart(element, groups, modifiers, algorithm, length=last, truncate_to=first)


def choose_keys(parts: dict[str, KeyPart], sample: Sample, duplicates: Floats) -> tuple[Key, ...]:
    """Return keys made of these parts that find nearly all the duplicates at a modest cost.

    `duplicates` has each sampled pair's probability of being a duplicate.
    """
    cover = _SetCover(list(parts.values()), sample, duplicates)
    cover.add_needed_keys(_BASE_BUDGET + _BUDGET_PER_RECORD * sample.records)
    cover.add_spare_keys()
    return tuple(_make_key(parts, mask) for mask in cover.chosen_masks)


class _SetCover:
    """The candidate keys, those chosen so far, and the duplicates that are still to be found.

    The pairs are grouped by their pattern, which is the mask of the parts that they agree on.
    """

    def __init__(self, parts: list[KeyPart], sample: Sample, duplicates: Floats) -> None:
        simulated = _simulate_duplicates(parts, sample)
        simulated_total = _SIMULATED_DUPLICATES_PER_RECORD * sample.records
        simulated_weights = np.full(len(simulated), simulated_total / max(len(simulated), 1))
        patterns, pattern_of_pair = np.unique(
            np.append(sample.shared, simulated), return_inverse=True
        )

        def total_by_pattern(weights: Floats) -> Floats:
            return np.bincount(pattern_of_pair, np.append(weights, simulated_weights)).astype(float)

        # A row that is paired with itself stands for copies, which cost nothing to compare.
        pair_counts = total_by_pattern(np.where(sample.left != sample.right, sample.weights, 0))
        self._unfound = total_by_pattern(sample.weights * duplicates)

        # A key proposes the pairs whose pattern has all of its parts. This table has a line for
        # each candidate key and a column for each pattern.
        self._masks = _candidate_masks(parts)
        self._proposes = (patterns & self._masks[:, None]) == self._masks[:, None]
        # The 1 keeps every cost above zero, even in a file without records.
        self._costs = self._proposes @ pair_counts + _KEYING_COST_PER_RECORD * sample.records + 1
        self._chosen: list[int] = []

    @property
    def chosen_masks(self) -> list[int]:
        """The parts of each chosen key, in the order of choosing."""
        return self._masks[self._chosen].tolist()

    def add_needed_keys(self, budget: float) -> None:
        """Keep adding the key that finds the most new duplicates for its cost."""
        least_gain = _LEAST_SHARE_FOUND * self._unfound.sum()
        # Without an overhead, many narrow keys would be taken where one broad key is affordable.
        overhead = budget / 100
        while True:
            gains = self._proposes @ self._unfound
            worthwhile = (gains > least_gain) & (gains * _MOST_COST_PER_DUPLICATE > self._costs)
            merits = np.where(worthwhile, gains / (self._costs + overhead), 0)
            if not self._add_best(merits, budget):
                break

    def add_spare_keys(self) -> None:
        """Add the cheapest keys of one part, and then of two, while the spare budget lasts."""
        part_counts = np.bitwise_count(self._masks)
        usable = self._proposes.any(axis=1) | (part_counts == 1)
        for part_count in (1, 2):
            merits = np.where(usable & (part_counts == part_count), 1 / self._costs, 0)
            while self._add_best(merits, _SPARE_BUDGET):
                pass

    def _add_best(self, merits: Floats, budget: float) -> bool:
        """Add the affordable key with the highest merit above 0. Return whether there was one."""
        # A key that has all the parts of a chosen key would propose no new pair.
        chosen_masks = self._masks[self._chosen]
        redundant = ((self._masks[:, None] & chosen_masks) == chosen_masks).any(axis=1)
        affordable = self._costs <= budget - self._costs[self._chosen].sum()
        merits = np.where(affordable & ~redundant, merits, 0)
        if len(self._chosen) >= _MOST_KEYS or not merits.any():
            return False

        # The new key makes redundant any chosen key that has all of its parts.
        best = int(merits.argmax())
        mask = self._masks[best]
        self._chosen = [index for index in self._chosen if (self._masks[index] & mask) != mask]
        self._chosen.append(best)
        self._unfound[self._proposes[best]] = 0
        return True


def _simulate_duplicates(parts: list[KeyPart], sample: Sample) -> Ints:
    """Return the masks of the parts that some records would share with damaged copies of them.

    These give good keys even to a file that has no duplicates yet.
    """
    shared = sample.held[:_SIMULATED_COPIES].copy()
    generator = np.random.default_rng(0)
    for element in dict.fromkeys(part.element for part in parts):
        mask = sum(1 << index for index, part in enumerate(parts) if part.element is element)
        is_damaged = generator.random(len(shared)) < _DAMAGE_PROBABILITY
        shared[is_damaged] &= ~mask
    return shared


def _candidate_masks(parts: list[KeyPart]) -> Ints:
    """Return the mask of every small set of parts in which no two read the same value."""
    masks = []
    for size in range(1, _MOST_PARTS_PER_KEY + 1):
        for indices in combinations(range(len(parts)), size):
            values_read = {(parts[index].element, parts[index].groups) for index in indices}
            if len(values_read) == size:
                masks.append(sum(1 << index for index in indices))
    return np.array(masks, np.int64)


def _make_key(parts: dict[str, KeyPart], mask: int) -> Key:
    """Return the key that has the parts in the mask, with a description such as "Date + town"."""
    names = [name for index, name in enumerate(parts) if mask & (1 << index)]
    description = " + ".join(names)
    return Key(
        description[0].upper() + description[1:],
        tuple(parts[name] for name in names),
        max_block_size=_MAX_BLOCK_SIZE,
        split_large_blocks=True,
    )
