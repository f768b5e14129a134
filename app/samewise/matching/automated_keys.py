"""Blocking keys, chosen by how many duplicates each finds for the pairs that it proposes."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from samewise.arrays import Floats, Ints
from samewise.matching.automated_ladders import Entity
from samewise.matching.automated_sample import Sample
from samewise.rules.keys import ALL_GROUPS, Algorithm, Key, KeyPart
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element, Modifier

# Costs are in pairs compared. Making a key costs this much for each record, however few pairs it proposes.
_COST_OF_KEYING = 0.1
_BUDGET, _BUDGET_A_RECORD = 600_000, 4
# Keys that the duplicates in hand do not need may serve records that come later, so some are added while it is cheap.
_SPARE_BUDGET, _MOST_KEYS = 150_000, 24
_MOST_COST_OF_A_DUPLICATE, _LEAST_GAIN = 3000, 2e-4
_IMAGINED, _IMAGINED_A_RECORD, _DAMAGED = 2000, 0.02, 0.2
_LARGEST_BLOCK = 1000
_MOST_TEXT_PARTS = 6


def key_parts(entity: Entity, supplied: Supplied) -> dict[str, KeyPart]:
    """What keys may be made of, by description. The most telling form of an element comes first."""

    def part(element: Element, *groups: str, start: int | None = None, end: int | None = None) -> KeyPart:
        algorithm = Algorithm.END_SUBSTRING if end else Algorithm.SIMPLIFIED_STRING
        if element in (Element.EMAIL, Element.PHONE):
            algorithm = Algorithm.NO_CHANGE
        return KeyPart(element, groups, (Modifier.STANDARD_SPELLING,), algorithm, length=end, truncate_to=start)

    parts = {
        "email": part(Element.EMAIL, ALL_GROUPS),
        "phone": part(Element.PHONE, ALL_GROUPS),
        "surname": part(Element.SURNAME),
        "start of surname": part(Element.SURNAME, start=3),
        "end of surname": part(Element.SURNAME, end=3),
        "date": part(Element.DATE),
        "postcode": part(Element.POSTCODE, ALL_GROUPS),
        "start of postcode": part(Element.POSTCODE, ALL_GROUPS, start=5),
        "street": part(Element.MINORSTREET_DESCRIPTION, ALL_GROUPS, start=5),
        "house number": part(Element.MINORSTREET_NUMBER, ALL_GROUPS),
        "town": part(Element.LOCALITY, ALL_GROUPS),
        "box number": part(Element.POBOX_NUMBER, ALL_GROUPS),
    }
    if entity == "person":
        parts |= {"start of forename": part(Element.FORENAMES, start=3), "initial": part(Element.FORENAMES, start=1)}
    else:
        parts |= {"company": part(Element.COMPANY), "start of company": part(Element.COMPANY, start=5)}
    for group in supplied.get(Element.GENERIC_STRING, ())[:_MOST_TEXT_PARTS]:
        parts[f"text ({group})" if group else "text"] = part(Element.GENERIC_STRING, group)
    return {description: part for description, part in parts.items() if part.element in supplied}


def choose_keys(parts: dict[str, KeyPart], sample: Sample, duplicates: Floats) -> tuple[Key, ...]:
    """`duplicates` is each sampled pair's chance of being one."""
    imagined = _imagined_duplicates(list(parts.values()), sample)
    patterns, pattern_of_pair = np.unique(np.append(sample.shared, imagined), return_inverse=True)
    each_imagined = np.full(len(imagined), _IMAGINED_A_RECORD * sample.records / max(len(imagined), 1))
    pairs = np.bincount(pattern_of_pair, np.append(sample.weights * (sample.left != sample.right), each_imagined))
    unfound = np.bincount(pattern_of_pair, np.append(sample.weights * duplicates, each_imagined))
    masks = _candidates(list(parts.values()))
    proposes = patterns & masks[:, None] == masks[:, None]
    costs = proposes @ pairs + _COST_OF_KEYING * sample.records + 1
    budget, least_gain = _BUDGET + _BUDGET_A_RECORD * sample.records, _LEAST_GAIN * unfound.sum()
    chosen: list[int] = []

    def choose(merits: Floats, allowance: float) -> bool:
        covered = (masks[:, None] & masks[chosen] == masks[chosen]).any(axis=1)
        merits = merits * (~covered & (costs <= allowance - costs[chosen].sum()))
        if len(chosen) >= _MOST_KEYS or not merits.any():
            return False
        best = int(merits.argmax())
        # A broader key makes the narrower ones needless.
        chosen[:] = [*(place for place in chosen if masks[place] & masks[best] != masks[best]), best]
        unfound[proposes[best]] = 0
        return True

    # Without this, many narrow keys would be taken where one broad one is affordable.
    overhead = budget / 100
    while True:
        gains = proposes @ unfound
        worthwhile = (gains > least_gain) & (gains * _MOST_COST_OF_A_DUPLICATE > costs)
        if not choose(worthwhile * gains / (costs + overhead), budget):
            break
    usable = proposes.any(axis=1) | (np.bitwise_count(masks) == 1)
    for size in (1, 2):
        while choose((usable & (np.bitwise_count(masks) == size)) / costs, _SPARE_BUDGET):
            pass
    return tuple(_key(parts, int(masks[place])) for place in chosen)


def _imagined_duplicates(parts: list[KeyPart], sample: Sample) -> Ints:
    """The parts that records would share with damaged copies. A file with no duplicates yet still needs good keys."""
    shared = sample.held[:_IMAGINED].copy()
    generator = np.random.default_rng(0)
    for element in dict.fromkeys(part.element for part in parts):
        bits = sum(1 << place for place, part in enumerate(parts) if part.element is element)
        shared[generator.random(len(shared)) < _DAMAGED] &= ~bits
    return shared


def _candidates(parts: list[KeyPart]) -> Ints:
    """Up to three parts, as bits, of which no two read the same value."""
    return np.array(
        [
            sum(1 << place for place in places)
            for size in (1, 2, 3)
            for places in combinations(range(len(parts)), size)
            if len({(parts[place].element, parts[place].groups) for place in places}) == size
        ],
        np.int64,
    )


def _key(parts: dict[str, KeyPart], mask: int) -> Key:
    used = {description: part for place, (description, part) in enumerate(parts.items()) if mask >> place & 1}
    description = " + ".join(used)
    description = description[0].upper() + description[1:]
    return Key(description, tuple(used.values()), max_block_size=_LARGEST_BLOCK, split_large_blocks=True)
