"""The people who might be written to: a result without its do-not-contact sources."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from functools import cached_property

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn
from samewise.core.errors import SamewiseError
from samewise.core.records import Records
from samewise.export.lining_up import Layout, Unit
from samewise.matching.clustering.clusters import Clusters
from samewise.matching.engine import Matched
from samewise.matching.prepared import Prepared
from samewise.standardise.elements import Elements
from samewise.standardise.vocabulary import Element, Modifier

_PRESET_FOR_PEOPLE = re.compile(r"(?<![a-z])(?:contact|individual)(?![a-z])", re.IGNORECASE)
_PRESET_FOR_FIRMS = re.compile(r"(?<![a-z])business(?![a-z])", re.IGNORECASE)
# An address needs one of these, and a town or a postcode.
_DELIVERY_POINTS = (
    Element.MINORSTREET_DESCRIPTION,
    Element.MINORSTREET_NUMBER,
    Element.BUILDING_DESCRIPTION,
    Element.BUILDING_NUMBER,
    Element.POBOX_NUMBER,
)


class Audience:
    """The rows of the list, numbered from 0. `rows` gives the whole result's row for each.

    `matched` has their clusters, in which no do-not-contact entry joins two rows.
    """

    def __init__(
        self,
        whole: Matched,
        do_not_contact: Collection[str],
        line_up: Mapping[str, str],
        elements: Elements | None,
    ) -> None:
        is_list = [source.name not in do_not_contact for source in whole.records.sources]
        in_list = np.repeat(is_list, np.diff(whole.records.starts))
        self.rows = np.flatnonzero(in_list)
        self.matched = _only(whole, do_not_contact, in_list) if do_not_contact else whole
        self.layout = Layout(self.matched.records, line_up)

        address = self.layout.main_address
        if address is None:
            raise SamewiseError(
                "A mailing list needs postal addresses, and no column is tagged as one. "
                "Tag the columns of the address, and find the duplicates again."
            )
        self.address_column = address.name
        self.address_group = address.fields[0].group

        if elements is None:
            self.elements = Prepared.within(whole.context, self.matched.records).elements
        elif do_not_contact:
            self.elements = elements.take(self.rows)
        else:
            self.elements = elements

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def name(self) -> Unit | None:
        """The name of each row's own person, as against a spouse's."""
        names = [unit for unit in self.layout.units if unit.is_name]
        return min(names, key=lambda unit: bool(unit.fields[0].group), default=None)

    @property
    def is_of_people(self) -> bool:
        """Whether each cluster stands for one person."""
        settings = self.matched.settings
        return settings.learned_entity == "person" or bool(_PRESET_FOR_PEOPLE.search(settings.name))

    @property
    def is_of_firms(self) -> bool:
        """Whether each cluster stands for one organisation."""
        settings = self.matched.settings
        is_learned = settings.learned_entity == "business"
        return is_learned or bool(_PRESET_FOR_FIRMS.search(settings.name))

    def address(self, element: Element) -> TextColumn:
        """Return an element of the address that the letters go to."""
        return self.elements.column(element, Modifier.STANDARD_SPELLING, self.address_group)

    @cached_property
    def door(self) -> TextColumn:
        """Each row's house number, or else its building's name or its box."""
        number = self.address(Element.MINORSTREET_NUMBER)
        number = number.or_else(self.address(Element.BUILDING_DESCRIPTION))
        return number.or_else(self.address(Element.POBOX_NUMBER))

    def cells(self, name: str, rows: Ints) -> pa.StringArray:
        """Return one lined-up column of some rows."""
        return self.layout.table[name].take(rows).combine_chunks()

    @cached_property
    def has_usable_address(self) -> Bools:
        """Whether each row has a street, a building or a box, and a town or a postcode."""

        def has_any(*elements: Element) -> Bools:
            columns = [self.elements.column(part, group=self.address_group) for part in elements]
            return np.any([column.populated for column in columns], axis=0)

        # A hamlet, or a street that the parser took for one, will do if it has a postcode.
        is_rural = has_any(Element.DEPENDENTLOCALITY) & has_any(Element.POSTCODE)
        return is_rural | (has_any(*_DELIVERY_POINTS) & has_any(Element.POSTCODE, Element.LOCALITY))


def _only(whole: Matched, left_out: Collection[str], in_list: Bools) -> Matched:
    """Return the result without some of its sources. Clusters keep their IDs."""
    sources = tuple(source for source in whole.records.sources if source.name not in left_out)
    new_rows = in_list.cumsum() - 1

    old = whole.clusters
    links = old.links.take(in_list[old.links.left] & in_list[old.links.right])
    clusters = Clusters(
        ids=old.ids[in_list],
        status=old.status[in_list],
        best_level=old.best_level[in_list],
        ambiguous=old.ambiguous[in_list],
        manual=old.manual[in_list],
        links=links.between(new_rows[links.left], new_rows[links.right]),
    )
    keyless = new_rows[whole.keyless[in_list[whole.keyless]]]
    return Matched(
        Records(sources), whole.settings, whole.context, whole.judge, clusters, (), keyless
    )
