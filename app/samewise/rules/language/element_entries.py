"""This module describes each element, such as Surname, for help, lists and sentences."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.registry import COMPARATORS
from samewise.rules.entries import Entry
from samewise.standardise.vocabulary import Element, Modifier


@dataclass(frozen=True, eq=False)
class ElementEntry(Entry[Element]):
    """This describes an element.

    Any modifier is accepted on any element. `modifiers` are those that can change its value.
    """

    theme: str
    modifiers: tuple[Modifier, ...]

    @property
    def plural(self) -> str:
        """Return the label in the plural, as a sentence about two records needs it."""
        if self.label.endswith("s"):
            return self.label
        if self.label.endswith("y"):
            return self.label.removesuffix("y") + "ies"
        if self.label.endswith(("x", "sh")):
            return self.label + "es"
        return self.label + "s"

    @property
    def comparators(self) -> list[Comparator]:
        """Return the comparators that can compare this element."""
        return [
            comparator
            for comparator in COMPARATORS
            if comparator.elements is None or self.name in comparator.elements
        ]


class _Row(NamedTuple):
    """This is one row of the table below. Its modifiers leave out Default."""

    element: Element
    label: str
    help: str
    modifiers: tuple[Modifier, ...] = ()


_SPELLING = (Modifier.STANDARD_SPELLING,)
_DERIVED = (Modifier.DERIVED,)
_FORENAME = (Modifier.STANDARD_SPELLING, Modifier.ROOT_NAME)
_LONG_OR_SHORT = (Modifier.STANDARD_SPELLING, Modifier.STANDARD_ABBREVIATION)
_PLACE = (*_LONG_OR_SHORT, Modifier.DERIVED)

_ROWS_BY_THEME = {
    "Name": [
        _Row(Element.TITLE, "title", "Mr, Mrs, Dr and the like.", _LONG_OR_SHORT),
        _Row(
            Element.FORENAMES, "forenames", "First and middle names, or their initials.", _FORENAME
        ),
        _Row(Element.SURNAME, "surname", "The family name, with its particle.", _SPELLING),
        _Row(Element.SURNAME_PREFIX, "surname particle", "The van, de or al of a surname."),
        _Row(Element.SURNAME_SUFFIX, "name suffix", "Jr, Sr, III and the like.", _LONG_OR_SHORT),
        _Row(Element.FULL_NAME, "full name", "The forenames and the surname.", _SPELLING),
        _Row(Element.GENDER, "gender", "The stated sex, or else the title's.", _DERIVED),
        _Row(Element.HONORIFICS, "honorifics", "Letters after a name, such as OBE or PhD."),
        _Row(
            Element.NAME_NOTE,
            "name note",
            "What else is said of the person: words in brackets, a number or a birth name.",
            _FORENAME,
        ),
        _Row(Element.JOINT_NAME, "joint name", "The others, where one field names several people."),
        _Row(Element.COMPANY, "company name", "The name of an organisation.", _LONG_OR_SHORT),
        _Row(Element.LEGAL_FORM, "legal form", "Ltd, GmbH, S.A. and the like."),
    ],
    "Premise": [
        _Row(
            Element.BUILDING_NUMBER,
            "building number",
            "The number of a building. Derived is an Eircode, which each door has to itself.",
            _DERIVED,
        ),
        _Row(
            Element.BUILDING_DESCRIPTION,
            "building name",
            "The Rose of Rose Cottage. Derived adds the street's name, if there is no number.",
            _PLACE,
        ),
        _Row(
            Element.BUILDING_TYPE,
            "building type",
            "House, Court, Tower and the like.",
            _LONG_OR_SHORT,
        ),
        _Row(
            Element.SUBBUILDING_NUMBER,
            "flat number",
            "The number or letter of a flat, unit or suite.",
        ),
        _Row(
            Element.SUBBUILDING_DESCRIPTION,
            "flat description",
            "Words such as Ground Floor or Rear.",
            _LONG_OR_SHORT,
        ),
        _Row(
            Element.SUBBUILDING_TYPE,
            "flat type",
            "Flat, Apartment, Unit and the like.",
            _LONG_OR_SHORT,
        ),
        _Row(Element.POBOX_NUMBER, "PO box number", "The number of a post office box."),
        _Row(
            Element.POBOX_DESCRIPTION,
            "PO box type",
            "PO Box, Locked Bag and the like.",
            _LONG_OR_SHORT,
        ),
    ],
    "Street": [
        _Row(
            Element.MINORSTREET_NUMBER,
            "house number",
            "The number on the street: 12, 12A or 12-14.",
            _SPELLING,
        ),
        _Row(
            Element.MINORSTREET_PREDIRECTIONAL,
            "leading street direction",
            "The N of N Elm St.",
            _LONG_OR_SHORT,
        ),
        _Row(
            Element.MINORSTREET_DESCRIPTION,
            "street name",
            "The name of the street, without its type.",
            _LONG_OR_SHORT,
        ),
        _Row(
            Element.MINORSTREET_TYPE,
            "street type",
            "Road, Street, Avenue and the like.",
            _LONG_OR_SHORT,
        ),
        _Row(
            Element.MINORSTREET_POSTDIRECTIONAL,
            "trailing street direction",
            "The NW of Elm St NW.",
            _LONG_OR_SHORT,
        ),
        _Row(
            Element.MAJORSTREET_NUMBER,
            "main street number",
            "The number on the larger street, where an address names two: 12, 12A or 12-14.",
        ),
        _Row(
            Element.MAJORSTREET_PREDIRECTIONAL,
            "leading main street direction",
            "The N of N Elm St.",
            _LONG_OR_SHORT,
        ),
        _Row(
            Element.MAJORSTREET_DESCRIPTION,
            "main street name",
            "The name of the larger street, where an address names two, without its type.",
            _LONG_OR_SHORT,
        ),
        _Row(
            Element.MAJORSTREET_TYPE,
            "main street type",
            "Road, Street, Avenue and the like.",
            _LONG_OR_SHORT,
        ),
        _Row(
            Element.MAJORSTREET_POSTDIRECTIONAL,
            "trailing main street direction",
            "The NW of Elm St NW.",
            _LONG_OR_SHORT,
        ),
    ],
    "Place": [
        _Row(
            Element.DOUBLEDEPENDENTLOCALITY,
            "neighbourhood",
            "A place within a district.",
            _LONG_OR_SHORT,
        ),
        _Row(
            Element.DEPENDENTLOCALITY,
            "district",
            "A village or district within a post town. Derived is the suburb, wherever it stands.",
            _PLACE,
        ),
        _Row(Element.LOCALITY, "town", "The town, city or suburb.", _PLACE),
        _Row(Element.PROVINCE, "region", "The state, county or province.", _PLACE),
        _Row(Element.POSTCODE, "postcode", "The postcode or ZIP code.", _SPELLING),
        _Row(Element.COUNTRY, "country", "The country of the address.", _DERIVED),
    ],
    "Other": [
        _Row(Element.EMAIL, "email", "A whole email address.", _SPELLING),
        _Row(
            Element.EMAIL_LOCAL,
            "email name",
            "The part of an email address before the @.",
            _SPELLING,
        ),
        _Row(
            Element.EMAIL_DOMAIN,
            "email domain",
            "The part of an email address after the @.",
            _SPELLING,
        ),
        _Row(Element.PHONE, "phone number", "A phone number, without its extension.", _SPELLING),
        _Row(Element.DATE, "date", "A date, such as a date of birth."),
        _Row(Element.SEX, "sex", "M or F, as a column of sexes gives it."),
        _Row(Element.WEBSITE, "website", "A web address, without its scheme, www or tracking."),
        _Row(
            Element.WEBSITE_HOST,
            "website host",
            "The host of a web address. On a host such as facebook.com, the owner's page.",
        ),
        _Row(
            Element.IDENTIFIER,
            "identifier",
            "A number that names a person or an organisation. Its group is its kind.",
            _SPELLING,
        ),
        _Row(Element.GENERIC_STRING, "text value", "Any other text, such as an account number."),
        _Row(Element.HASH, "record fingerprint", "A hash of all the tagged columns but the ID."),
    ],
}


def element_entries() -> Iterator[ElementEntry]:
    """Yield the entry of every element, in the order in which lists show them."""
    for theme, rows in _ROWS_BY_THEME.items():
        for row in rows:
            modifiers = (Modifier.DEFAULT, *row.modifiers)
            yield ElementEntry(row.element, row.label, row.help, theme, modifiers)
