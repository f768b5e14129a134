"""People whom two letters name, although their rows are in different clusters."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Bools, Hashes, Ints
from samewise.core.hashing import combine
from samewise.export.flags.passing import Flags
from samewise.export.mailing.audience import Audience
from samewise.export.mailing.persons import Lookalikes, Persons
from samewise.export.mailing.removal import NOBODY, first_alike
from samewise.export.merging.addresses import label_addresses
from samewise.export.merging.members import Members
from samewise.export.spec import Rule
from samewise.standardise.vocabulary import Element, Modifier

_STANDARD = Modifier.STANDARD_SPELLING


@dataclass(frozen=True, eq=False)
class Repeats:
    """Finds repeats among the `named` persons. `letter_of` gives the kept row of each."""

    audience: Audience
    persons: Persons
    named: Ints
    letter_of: Ints

    def better_letters(self, keep: Rule, flags: Flags) -> Ints:
        """Return for each named person the row of a letter that serves instead, or NOBODY."""
        audience = self.audience
        if audience.is_of_firms:
            return np.full(len(self.named), NOBODY)

        better = np.minimum(self._at_same_address(), self._to_firms_contact())
        if audience.is_of_people:
            return better

        better = np.minimum(better, self._at_another_address(keep, flags))
        # A household's letter names all its people, as long as it goes to any of them.
        is_needed = np.isin(self.letter_of, self.letter_of[better == NOBODY])
        return np.where(is_needed, NOBODY, better)

    def _at_same_address(self) -> Ints:
        """Find those who are also written to as one of a couple, or under a husband's forename."""
        persons = self.persons
        better = np.full(len(self.named), NOBODY)
        is_vague = np.isin(persons.rows[self.named], persons.couples)
        is_vague |= persons.has_husbands_name[self.named]
        if not is_vague.any():
            return better

        places, addresses = self._sharing_an_address(self._name(Element.SURNAME), is_vague)
        if not len(places):
            return better
        letters = self.letter_of[places]
        if self.audience.is_of_people:
            order = np.lexsort((letters, is_vague[places]))
        else:
            order = np.lexsort((letters, is_vague[places], -self._sizes()[places]))
        ranks = np.argsort(order)
        lookalikes = Lookalikes(persons, self.named[places], addresses, self.audience)
        best = order[lookalikes.lowest(ranks)]

        # Two ordinary rows that the match kept apart stay apart.
        is_repeat = (letters[best] != letters) & (is_vague[places] | is_vague[places[best]])
        better[places[is_repeat]] = letters[best[is_repeat]]
        return better

    def _to_firms_contact(self) -> Ints:
        """Find the firms with no contact, where another letter goes to a contact of theirs."""
        better = np.full(len(self.named), NOBODY)
        company = self.audience.elements.column(Element.COMPANY, _STANDARD)
        if company.is_blank:
            return better
        rows = self.persons.rows[self.named]
        has_name = self.persons.column(Element.SURNAME).populated[self.named]
        is_bare = company.populated[rows] & ~has_name
        places, addresses = self._sharing_an_address(self.persons.hashes(company)[rows], is_bare)

        contacts = np.full(addresses.max(initial=0) + 1, NOBODY)
        is_contact = has_name[places]
        np.minimum.at(contacts, addresses[is_contact], self.letter_of[places[is_contact]])
        better[places[~is_contact]] = contacts[addresses[~is_contact]]
        return np.where(better == self.letter_of, NOBODY, better)

    def _at_another_address(self, keep: Rule, flags: Flags) -> Ints:
        """Find those with the same name, email and date of birth as someone on another letter."""
        audience = self.audience
        better = np.full(len(self.named), NOBODY)
        email = audience.elements.column(Element.EMAIL, _STANDARD)
        if email.is_blank:
            return better

        rows = self.persons.rows[self.named]
        keys = combine(self._name(Element.SURNAME), self._name(Element.FORENAMES))
        keys = combine(keys, self._name(Element.SURNAME_SUFFIX))
        for column in (email, audience.elements.column(Element.DATE)):
            keys = combine(keys, self.persons.hashes(column)[rows])
        # The second of a couple has no row of their own to rank.
        is_known = email.populated[rows] & (self.named < len(audience))
        is_known &= self.persons.column(Element.FORENAMES).populated[self.named]
        places = np.flatnonzero(is_known)
        places = places[np.argsort(rows[places])]
        firsts = first_alike(keys[places])
        has_rival = np.bincount(firsts, minlength=len(places))[firsts] > 1
        if not has_rival.any():
            return better

        labels = rows[places[firsts[has_rival]]]
        places = places[has_rival]
        members = Members(
            audience.layout, audience.matched, rows[places], labels, audience.elements
        )
        ranking = members.ranking(keep, flags)
        everyone = np.ones(len(places), bool)
        best = ranking.first(ranking.highest(everyone, self._sizes()[places] > 1))
        better[places] = self.letter_of[places[best[ranking.group_of]]]
        return np.where(better == self.letter_of, NOBODY, better)

    def _sharing_an_address(self, keys: Hashes, is_wanted: Bools) -> tuple[Ints, Ints]:
        """Return the places that share a key and a door with a wanted one, and address labels."""
        audience = self.audience
        area = audience.address(Element.POSTCODE).or_else(audience.address(Element.LOCALITY))
        for column in (audience.door, area):
            keys = combine(keys, self.persons.hashes(column)[self.letter_of])
        labels = first_alike(keys)
        is_shared = np.bincount(labels, minlength=len(labels))[labels] > 1
        places = np.flatnonzero(is_shared & np.isin(labels, labels[is_wanted]))
        if not len(places):
            return places, places
        elements = audience.elements.take(self.letter_of[places])
        return places, label_addresses(elements, labels[places], audience.address_group)

    def _name(self, element: Element) -> Hashes:
        return self.persons.hashes(self.persons.column(element, _STANDARD))[self.named]

    def _sizes(self) -> Ints:
        """Return for each named person the number of names on their letter."""
        return np.bincount(self.letter_of)[self.letter_of]
