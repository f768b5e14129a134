"""Tags, which say what a column holds."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class Tag(StrEnum):
    """The kinds of value that Samewise can match on."""

    UNIQUE_ID = "UNIQUE_ID"
    COMPANY = "COMPANY"
    NAME = "NAME"
    TITLE = "TITLE"
    FORENAMES = "FORENAMES"
    SURNAME = "SURNAME"
    ADDRESS = "ADDRESS"
    PREMISE_AND_STREET = "PREMISE_AND_STREET"
    LOCALITY = "LOCALITY"
    PROVINCE = "PROVINCE"
    POSTCODE = "POSTCODE"
    COUNTRY = "COUNTRY"
    PHONE = "PHONE"
    EMAIL = "EMAIL"
    GENERIC_STRING = "GENERIC_STRING"
    DATE = "DATE"
    DATE_DAY = "DATE_DAY"
    DATE_MONTH = "DATE_MONTH"
    DATE_YEAR = "DATE_YEAR"
    SEX = "SEX"
    WEBSITE = "WEBSITE"
    IDENTIFIER = "IDENTIFIER"


class RecordKind(StrEnum):
    """What the rows of a source are."""

    PEOPLE = "people"
    ORGANISATIONS = "organisations"
    MIXED = "mixed"


NAME_TAGS = frozenset({Tag.NAME, Tag.TITLE, Tag.FORENAMES, Tag.SURNAME})
ADDRESS_TAGS = frozenset(
    {Tag.ADDRESS, Tag.PREMISE_AND_STREET, Tag.LOCALITY, Tag.PROVINCE, Tag.POSTCODE, Tag.COUNTRY}
)
# A date is in one column, or else in a column for each of its parts.
DATE_PART_TAGS = (Tag.DATE_YEAR, Tag.DATE_MONTH, Tag.DATE_DAY)
DATE_TAGS = frozenset({Tag.DATE, *DATE_PART_TAGS})
# Several columns can make up one name or address, but each of these needs a group to itself.
ONE_A_GROUP_TAGS = frozenset(
    {Tag.PHONE, Tag.EMAIL, Tag.GENERIC_STRING, Tag.SEX, Tag.WEBSITE, Tag.IDENTIFIER, *DATE_TAGS}
)


@dataclass(frozen=True)
class TaggedColumn:
    """A column with its tag. The group tells two addresses or phones of one record apart.

    An identifier's group is its kind, such as Passport.
    """

    column: str
    tag: Tag
    group: str = ""

    def __str__(self) -> str:
        """Return the tag as the option --map takes it: COLUMN=TAG, or COLUMN=TAG:GROUP."""
        if self.group:
            return f"{self.column}={self.tag}:{self.group}"
        return f"{self.column}={self.tag}"
