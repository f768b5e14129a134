"""The elements that text is parsed into, and the modifiers that vary them."""

from __future__ import annotations

from enum import StrEnum


class Element(StrEnum):
    """A member's name is its spelling in keys, and its value is its spelling in rules."""

    TITLE = "Title"
    FORENAMES = "Forenames"
    SURNAME = "Surname"
    SURNAME_PREFIX = "Surname_Prefix"
    SURNAME_SUFFIX = "Surname_Suffix"
    FULL_NAME = "Full_Name"
    GENDER = "Gender"
    HONORIFICS = "Honorifics"
    JOINT_NAME = "Joint_Name"
    COMPANY = "Company"
    BUILDING_NUMBER = "Building_Number"
    BUILDING_DESCRIPTION = "Building_Description"
    BUILDING_TYPE = "Building_Type"
    SUBBUILDING_NUMBER = "SubBuilding_Number"
    SUBBUILDING_DESCRIPTION = "SubBuilding_Description"
    SUBBUILDING_TYPE = "SubBuilding_Type"
    POBOX_NUMBER = "PoBox_Number"
    POBOX_DESCRIPTION = "PoBox_Description"
    MINORSTREET_NUMBER = "MinorStreet_Number"
    MINORSTREET_PREDIRECTIONAL = "MinorStreet_Predirectional"
    MINORSTREET_DESCRIPTION = "MinorStreet_Description"
    MINORSTREET_TYPE = "MinorStreet_Type"
    MINORSTREET_POSTDIRECTIONAL = "MinorStreet_Postdirectional"
    MAJORSTREET_NUMBER = "MajorStreet_Number"
    MAJORSTREET_PREDIRECTIONAL = "MajorStreet_Predirectional"
    MAJORSTREET_DESCRIPTION = "MajorStreet_Description"
    MAJORSTREET_TYPE = "MajorStreet_Type"
    MAJORSTREET_POSTDIRECTIONAL = "MajorStreet_Postdirectional"
    DOUBLEDEPENDENTLOCALITY = "DoubleDependentLocality"
    DEPENDENTLOCALITY = "DependentLocality"
    LOCALITY = "Locality"
    PROVINCE = "Province"
    POSTCODE = "Postcode"
    COUNTRY = "Country"
    EMAIL = "Email"
    EMAIL_LOCAL = "Email_Local"
    EMAIL_DOMAIN = "Email_Domain"
    PHONE = "Phone"
    DATE = "Date"
    GENERIC_STRING = "Generic_String"
    HASH = "Hash"


class Modifier(StrEnum):
    """Keys spell a modifier as its value in capitals."""

    DEFAULT = "Default"
    STANDARD_SPELLING = "StandardSpelling"
    STANDARD_ABBREVIATION = "StandardAbbreviation"
    DERIVED = "Derived"
    ROOT_NAME = "RootName"


def _from_to(first: Element, last: Element) -> tuple[Element, ...]:
    ordered = list(Element)
    return tuple(ordered[ordered.index(first) : ordered.index(last) + 1])


PERSON_ELEMENTS = _from_to(Element.TITLE, Element.JOINT_NAME)
ADDRESS_ELEMENTS = _from_to(Element.BUILDING_NUMBER, Element.COUNTRY)
EMAIL_ELEMENTS = _from_to(Element.EMAIL, Element.EMAIL_DOMAIN)

# A RootName value holds several alternatives with this between them. Folding removes it from all other text.
ALTERNATIVE_SEPARATOR = "\x1f"
