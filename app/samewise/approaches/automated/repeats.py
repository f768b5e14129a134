"""Learning how a file repeats its entities: in heaps, in pairs, or only from source to source.

It is read from the sure duplicates, which are the records that have the same name and also the same
birth date, door, email or phone. They are found by hashing, with no need to compare any pair.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from samewise.core.arrays import Bools, Hashes, Ints
from samewise.core.hash_sorting import first_occurrences
from samewise.core.hashing import combine
from samewise.matching.clustering.linkage import Linkage
from samewise.matching.tallies import company_hashes, door_hashes, row_hashes
from samewise.standardise.elements import Elements
from samewise.standardise.vocabulary import Element

if TYPE_CHECKING:
    from samewise.matching.prepared import Prepared

# A factor is a count divided by what chance would give. Adding this to both keeps it near 1 when
# they are small.
_PRIOR_COUNT = 10
_PRIOR_RECORDS = 100
_SHARE_WITH_DOORS = 0.7
_LEAST_FACTOR = 0.02
# A factor above this changes too little to be worth having.
_MOST_FACTOR = 0.7
# A record may join two or three others by matching one, since it may have too little in it to be
# compared with the rest.
_USUAL_LEAST_MEAN = 25
_LOWEST_LEAST_MEAN = 10


@dataclass(frozen=True)
class Repeats:
    """How many sure duplicates a record has, and the factors that `Linkage` describes."""

    duplicates_per_record: float = 0.0
    taken_factor: float = 1.0
    source_factors: dict[str, float] = field(default_factory=dict, hash=False)

    def linkage(self, threshold: float) -> Linkage:
        """Return what the parts of a cluster need in order to join.

        The more records an entity has, the more unlike its first and its last may be.
        """
        least_mean = max(_USUAL_LEAST_MEAN / max(self.duplicates_per_record, 1), _LOWEST_LEAST_MEAN)
        least_mean = min(least_mean, threshold)
        return Linkage(threshold, least_mean, self.taken_factor, self.source_factors)


def sure_groups(names: Hashes, details: Hashes) -> Ints:
    """Return, for each record, the first row with the same name and detail, or its own if none."""
    groups = first_occurrences(combine(names, details))
    return np.where(names == 0, np.arange(len(names)), groups)


def site_hashes(elements: Elements) -> Hashes:
    """Return a hash of each record's door or, if many records have only a town, of its town."""
    doors = door_hashes(elements)
    if np.count_nonzero(doors) >= _SHARE_WITH_DOORS * len(doors):
        return doors
    towns = row_hashes(elements, Element.LOCALITY)
    return towns if np.count_nonzero(towns) > np.count_nonzero(doors) else doors


def learn_repeats(prepared: Prepared, is_organisation: Bools) -> Repeats:
    """Learn from the records, of which the marked ones are organisations."""
    names = _name_hashes(prepared.elements, is_organisation)
    details = _best_detail(prepared.elements)
    groups = sure_groups(np.where(details == 0, 0, names) if details.any() else names, details)
    partners = np.bincount(groups, minlength=len(groups)).take(groups) - 1

    # By chance, a record with one duplicate would have a second as often as any record has one.
    with_one = np.count_nonzero(partners)
    expected = with_one**2 / max(len(partners), 1)
    taken_factor = _factor(np.count_nonzero(partners > 1), expected)
    duplicates_per_record = round(float(partners.sum() / (len(partners) + _PRIOR_RECORDS)), 3)
    return Repeats(duplicates_per_record, taken_factor, _source_factors(prepared, groups, partners))


def _name_hashes(elements: Elements, is_organisation: Bools) -> Hashes:
    """Return a hash of each record's name, or 0 if it has none."""
    surnames = row_hashes(elements, Element.SURNAME)
    names = combine(surnames, row_hashes(elements, Element.FORENAMES))
    names[surnames == 0] = 0
    if is_organisation.any():
        names[is_organisation] = company_hashes(elements)[is_organisation]
    return names


def _best_detail(elements: Elements) -> Hashes:
    """Return the hashes of the first detail that most records have, or else zeros."""
    for element in (Element.DATE, Element.POSTCODE, Element.EMAIL, Element.PHONE):
        if element in elements.supplied:
            is_address = element is Element.POSTCODE
            hashes = site_hashes(elements) if is_address else row_hashes(elements, element)
            if np.count_nonzero(hashes) > len(hashes) / 2:
                return hashes
    return np.zeros(len(elements), np.uint64)


def _source_factors(prepared: Prepared, groups: Ints, partners: Ints) -> dict[str, float]:
    """Return a factor for each source whose records have their duplicates mostly in others."""
    sources = prepared.records.sources
    if len(sources) < 2:
        return {}

    factors = {}
    source_of = prepared.records.source_of(np.arange(len(groups)))
    for index, source in enumerate(sources):
        own = source_of == index
        at_home = np.bincount(groups[own], minlength=len(groups)).take(groups[own]) > 1
        # By chance, a record's duplicate would be in its own source as often as any record is.
        factor = _factor(np.count_nonzero(at_home), np.count_nonzero(partners[own]) * own.mean())
        if factor < 1:
            factors[source.name] = factor
    return factors


def _factor(observed: int | np.integer, expected: float) -> float:
    factor = (observed + _PRIOR_COUNT) / (expected + _PRIOR_COUNT)
    if factor > _MOST_FACTOR:
        return 1.0
    return round(max(float(factor), _LEAST_FACTOR), 3)
