"""The elements that text is parsed into, and the modifiers that vary them."""

from __future__ import annotations

from enum import StrEnum


class Element(StrEnum):
    """A part of a record. Key files spell it as its name, and rules spell it as its value."""

    TITLE = "Title"
    FORENAMES = "Forenames"
    SURNAME = "Surname"
    SURNAME_PREFIX = "Surname_Prefix"
    SURNAME_SUFFIX = "Surname_Suffix"
    FULL_NAME = "Full_Name"
    GENDER = "Gender"
    HONORIFICS = "Honorifics"
    NAME_NOTE = "Name_Note"
    JOINT_NAME = "Joint_Name"
    COMPANY = "Company"
    LEGAL_FORM = "Legal_Form"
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
    SEX = "Sex"
    WEBSITE = "Website"
    WEBSITE_HOST = "Website_Host"
    IDENTIFIER = "Identifier"
    GENERIC_STRING = "Generic_String"
    HASH = "Hash"


class Modifier(StrEnum):
    """A form of an element. Rules spell it as its value, and key files as that in capitals."""

    DEFAULT = "Default"
    STANDARD_SPELLING = "StandardSpelling"
    STANDARD_ABBREVIATION = "StandardAbbreviation"
    DERIVED = "Derived"
    ROOT_NAME = "RootName"


def _elements_between(first: Element, last: Element) -> tuple[Element, ...]:
    """Return the elements from the first to the last, both included."""
    ordered = list(Element)
    return tuple(ordered[ordered.index(first) : ordered.index(last) + 1])


PERSON_ELEMENTS = _elements_between(Element.TITLE, Element.JOINT_NAME)
ADDRESS_ELEMENTS = _elements_between(Element.BUILDING_NUMBER, Element.COUNTRY)
EMAIL_ELEMENTS = _elements_between(Element.EMAIL, Element.EMAIL_DOMAIN)

# This stands between the alternatives of a RootName value. Folding removes it from other text.
ALTERNATIVE_SEPARATOR = "\x1f"
