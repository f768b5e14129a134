"""IDs for households and addresses, in which the clusters of a result nest.

Households and addresses are found by their presets. A cluster whose records lie in several
households, such as a person who has moved, is put in just one. Joining those households instead
would chain together everyone who has ever lived at either address.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from samewise.approaches.rules.settings import RuleSettings
from samewise.core.arrays import Bools, Floats, Ints, starts_run
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.core.tags import ADDRESS_TAGS
from samewise.matching.engine import Matched, match
from samewise.matching.fields import DOOR_NUMBERS, usual_fields
from samewise.matching.prepared import Prepared
from samewise.rules.presets import preset_keys, preset_rules
from samewise.standardise.elements import Elements
from samewise.standardise.vocabulary import Element

_ADDRESS_PARTS = (*DOOR_NUMBERS, Element.MINORSTREET_DESCRIPTION, Element.POSTCODE)


def can_nest(records: Records) -> bool:
    """Return whether the records have addresses, by which to find households."""
    return any(tagged.tag in ADDRESS_TAGS for source in records.sources for tagged in source.tags)


class NestedIds:
    """Finds each row's household and address. The ID of either is its lowest cluster ID."""

    def __init__(self, matched: Matched, elements: Elements | None) -> None:
        self._matched = matched
        self._elements = elements

    @property
    def households(self) -> Ints:
        """The ID of each row's household, which is the same for all the rows of a cluster."""
        household_ids, _ = self._households
        return household_ids

    @cached_property
    def addresses(self) -> Ints:
        """The ID of each row's address, which is the same for all the rows of a household."""
        household_ids, is_at_home = self._households
        # Only one row of each household is matched, so that a former address has no say.
        rows = np.flatnonzero(is_at_home)
        rows = np.sort(_best_of_each(household_ids, rows, self._address_parts[rows]))

        prepared = self._prepared
        at_home = Prepared(
            prepared.records.take(rows), prepared.elements.take(rows), prepared.context
        )
        found = self._match(at_home, "Location")
        return _merged_ids(household_ids, rows, found.clusters.ids)

    @cached_property
    def _households(self) -> tuple[Ints, Bools]:
        """Each row's household ID, and whether the row itself matched that household."""
        cluster_ids = self._matched.clusters.ids
        found_ids = self._match(self._prepared, "Household").clusters.ids

        # A cluster goes to the largest household that it has a row in. The fraction makes a
        # row with an address beat one without.
        sizes = np.bincount(found_ids).take(found_ids) + (self._address_parts > 0) / 2
        rows = _best_of_each(cluster_ids, np.arange(len(cluster_ids)), sizes)
        household_ids = _merged_ids(cluster_ids, rows, found_ids[rows])

        found_by_household = np.zeros(household_ids.max(initial=0) + 1, np.int64)
        found_by_household[household_ids[rows]] = found_ids[rows]
        return household_ids, found_by_household[household_ids] == found_ids

    @cached_property
    def _address_parts(self) -> Ints:
        """How many parts of an address each row has."""
        elements = self._prepared.elements
        counts = np.zeros(len(elements), np.int8)
        for element, group in usual_fields(elements.supplied, *_ADDRESS_PARTS):
            counts += elements.column(element, group=group).populated
        return counts

    @cached_property
    def _prepared(self) -> Prepared:
        matched = self._matched
        if self._elements is None:
            return Prepared.within(matched.context, matched.records)
        return Prepared(matched.records, self._elements, matched.context)

    def _match(self, prepared: Prepared, kind: str) -> Matched:
        country = prepared.context.country
        settings = RuleSettings(kind, preset_keys(country, kind), preset_rules(country, kind))
        return match(prepared, settings, Progress())


def _best_of_each(ids: Ints, rows: Ints, merits: Floats | Ints) -> Ints:
    """Return for each ID among some ascending rows the one of most merit, or the last such."""
    # lexsort is stable and sorts by its last key first, so reversed, each ID's best row leads.
    ordered = rows[np.lexsort((merits, ids[rows]))[::-1]]
    return ordered[starts_run(ids[ordered])]


def _merged_ids(ids: Ints, rows: Ints, labels: Ints) -> Ints:
    """Give the lowest of their IDs to the groups whose rows, one for each ID, share a label."""
    lowest_by_label = np.full(labels.max(initial=0) + 1, np.iinfo(np.int64).max)
    np.minimum.at(lowest_by_label, labels, ids[rows])
    new_by_old = np.zeros(ids.max(initial=0) + 1, np.int64)
    new_by_old[ids[rows]] = lowest_by_label[labels]
    return new_by_old[ids]
