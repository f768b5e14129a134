"""The key under which identical records meet, whichever of their values are blank."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.matching.blocking.encodings import first_words
from samewise.matching.fields import DOOR_NUMBERS, Field, holding, standardised, usual_fields
from samewise.rules.keys.model import Key, KeyPart
from samewise.rules.language.key_vocabulary import Algorithm
from samewise.standardise.elements import Elements, Supplied
from samewise.standardise.vocabulary import Element, Modifier

_NAMES = (Element.SURNAME, Element.COMPANY)
_PLACES = (
    Element.MINORSTREET_DESCRIPTION,
    Element.BUILDING_DESCRIPTION,
    Element.LOCALITY,
    Element.POSTCODE,
)
_CONTACT_DETAILS = (Element.EMAIL, Element.PHONE)
_WHOLE_DATE = len("1980-04-03")


@dataclass(frozen=True)
class IdentityKey(Key):
    """A key whose parts may be blank. A record has it if the rest are enough to identify it.

    Enough is a name with a numbered door, a full name with a whole birth date, an email or a phone.
    The scored approaches derive it, so it is never written to a key file.
    """

    @staticmethod
    def of(description: str, fields: frozenset[Field], supplied: Supplied) -> IdentityKey | None:
        """Return the key for records equal in these fields, or None if they identify nobody."""
        # Names and birth dates count in their first group only, so that a spouse identifies nobody.
        personal = usual_fields(supplied, *_NAMES, Element.FORENAMES, Element.DATE)
        others = (*DOOR_NUMBERS, *_PLACES, *_CONTACT_DETAILS)
        chosen = sorted(field for field in fields if field in personal or field[0] in others)

        present = {element for element, _ in chosen}
        with_door = not present.isdisjoint(_NAMES) and not present.isdisjoint(DOOR_NUMBERS)
        with_birth_date = present >= {Element.SURNAME, Element.FORENAMES, Element.DATE}
        if not with_door and not with_birth_date and present.isdisjoint(_CONTACT_DETAILS):
            return None
        spelling = (Modifier.STANDARD_SPELLING,)
        parts = tuple(
            KeyPart(element, (group,), spelling, Algorithm.NO_CHANGE) for element, group in chosen
        )
        return IdentityKey(description, parts, split_large_blocks=True)

    def identifies(self, elements: Elements, rows: Ints) -> Bools:
        """Return whether each row holds enough to have the key."""
        found = self._holding(elements, rows, *_CONTACT_DETAILS)
        undecided = np.flatnonzero(~found)
        rest = rows.take(undecided)
        by_door = self._has_name_and_door(elements, rest)
        by_birth_date = self._has_name_and_birth_date(elements, rest)
        found[undecided] = by_door | by_birth_date
        return found

    def rests_on_email(self, elements: Elements, rows: Ints) -> Bools:
        """Of rows that have the key, return whether each has it only by a nameless email."""
        return ~self._holding(elements, rows, *_NAMES, Element.FORENAMES, Element.PHONE)

    def _has_name_and_door(self, elements: Elements, rows: Ints) -> Bools:
        has_door = self._holding(elements, rows, *DOOR_NUMBERS)
        has_door &= self._holding(elements, rows, *_PLACES)
        has_door |= self._holding(elements, rows, Element.POBOX_NUMBER)
        return has_door & self._holding(elements, rows, *_NAMES)

    def _has_name_and_birth_date(self, elements: Elements, rows: Ints) -> Bools:
        dates = self._fields(Element.DATE)
        forenames = self._fields(Element.FORENAMES)
        if not dates or not forenames:
            return np.zeros(len(rows), bool)
        date = standardised(elements, dates[0]).take(rows)
        is_whole_date = date.lengths().take(date.codes) == _WHOLE_DATE
        first_name = standardised(elements, forenames[0]).take(rows).map(first_words)
        is_more_than_initial = first_name.lengths().take(first_name.codes) > 1
        has_surname = self._holding(elements, rows, Element.SURNAME)
        return is_whole_date & is_more_than_initial & has_surname

    def _holding(self, elements: Elements, rows: Ints, *wanted: Element) -> Bools:
        """Return whether each row has a value in any of the key's parts for these elements."""
        return holding(elements, self._fields(*wanted), rows)

    def _fields(self, *wanted: Element) -> list[Field]:
        return [(part.element, part.groups[0]) for part in self.parts if part.element in wanted]
