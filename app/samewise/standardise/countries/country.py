"""The facts that a country's module gives."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from samewise.core.tags import Tag
from samewise.standardise.addresses.continental.profile import ContinentalProfile
from samewise.standardise.addresses.profile import Profile
from samewise.standardise.countries.languages import Language


@dataclass(frozen=True, eq=False, kw_only=True)
class Clues:
    """What a country's values look like, for guessing a file's tags and country.

    Each pattern is a regular expression. It must match a whole value, in capitals or small letters.
    """

    by_tag: Mapping[Tag, str]
    """The values that point to this country, in a column with each tag.

    Phones are compared without their spaces and punctuation. The pattern for ADDRESS also serves
    street and town columns, and that for COUNTRY also shows that a column holds countries.
    """
    languages: tuple[Language, ...] = ()
    """The languages of its street names, if they are not English."""
    unmistakable_postcode: str | None = None
    """The postcodes that could be nothing else, and so show that a column holds postcodes."""
    states: str | None = None
    """The states, which show that a column holds provinces."""
    counties: str | None = None
    """The counties, which show the same only under a fitting header or after a town."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Country:
    """All that Samewise knows of one country."""

    code: str
    """Its ISO 3166 alpha-3 code."""
    names: tuple[str, ...]
    """What people call it, beside its ISO name. The first is the name to show."""
    address_abbreviations: tuple[str, ...] = ()
    """Short forms that are safe to read as this country at the end of any address."""
    territories: tuple[str, ...] = ()
    """The codes of other places that write their addresses and dates as it does."""
    addresses: Profile | ContinentalProfile
    clues: Clues
    day_first: bool = True
    """Whether 03/04/1980 is the third of April."""
    calling_code: str
    """What follows the + in its phone numbers. How they are dialled comes from `phonenumbers`."""
    phone_without_zero: str | None = None
    """A regular expression for a phone number from which a spreadsheet has dropped the zero."""
    postcode_digits: int | None = None
    """The length of its postcodes, if they are digits from which a spreadsheet may drop a zero."""
    presets: str | None = None
    """The code of the country whose preset files it uses: its own, if it has them.

    With None it uses those that take a postcode as one piece.
    """
