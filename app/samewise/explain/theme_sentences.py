"""What a named rule found, as a sentence about the two records."""

from __future__ import annotations

import re

from samewise.rules.language.registry import ELEMENTS

# This finds the capital that starts each later word of a name such as "SameOffice".
_INNER_CAPITAL = re.compile(r"(?<=[a-z0-9])[A-Z](?=[a-z])")

# The built-in themes that compare something, and what they compare.
_COMPARING_THEMES = {
    "Name": "names",
    "FullName": "full names",
    "LastName": "surnames",
    "Family": "surnames",
    "GivenNames": "forenames",
    "FirstName": "first names",
    "Birthday": "birth dates",
    "Organisation": "company names",
    "Mailbox": "emails",
    "WholeBirthday": "whole birth dates",
    "SameIdentifier": "identifiers",
    "SameWebsite": "websites",
    "NoSlips": "words of the company names",
    "Misspelt": "spellings of the company names",
    "Telephone": "phone numbers",
    "Details": "emails, phone numbers and birth dates",
    "Address": "addresses",
    "Door": "house, flat and building",
    "Numbers": "house, building and box numbers",
    "Flat": "flats",
    "Street": "streets",
    "StreetName": "street names",
    "Place": "town and postcode",
    "Town": "towns",
    "PostalArea": "postcodes",
    "SameDoor": "house numbers",
    "FrontDoor": "front doors",
    "SameStreetDoor": "house number and street",
    "SameArea": "towns or postcodes",
    "Person's name": "names",
    "Business name": "company names",
    "Email or phone": "emails or phone numbers",
}
# Those that look for a conflict, and where they look.
_CONFLICT_THEMES = {
    "OtherMiddleName": "middle names",
    "OtherFirstName": "first names",
    "OtherBirthday": "birth dates",
    "OtherBuilding": "building names",
    "OtherStreet": "streets",
    "OtherStreetNumber": "numbers in the street names",
    "OtherDirection": "street directions",
    "OtherTown": "towns",
    "OtherPostcode": "postcodes",
    "OtherDoor": "front doors",
    "OtherIdentifier": "identifiers",
    "FarIdentifier": "identifiers",
    "OtherIdentity": "identifiers",
    "Conflict": "birth dates or identifiers",
    "OtherBody": "company names",
    "OtherBranch": "branch numbers or letters",
}
# Those that ask a question, with the sentences for yes and for no.
_QUESTION_THEMES = {
    "SameKind": (
        "No conflict of gender, generation or joint name",
        "The gender, generation or joint name conflicts",
    ),
    "Relatives": ("They look like two members of a family", "No sign of two members of a family"),
    "Reachable": ("They share an email or a phone number", "They share no email or phone number"),
    "OneContact": (
        "They share a phone number or a website",
        "They share no phone number or website",
    ),
    "DeskMailbox": (
        "The email is a desk's or a family's",
        "No sign of a desk's or a family's email",
    ),
    "Identified": (
        "They share an identifier, and the names allow it",
        "They share no identifier, or the names conflict",
    ),
    "NewSurname": (
        "All but the surname points to one person",
        "Too little agrees to allow for a change of surname",
    ),
    "Locatable": (
        "There is enough address to deliver a letter",
        "There is too little address to deliver a letter",
    ),
    "SamePostcode": (
        "One has no street, but the postcodes agree",
        "The postcode alone is not enough",
    ),
    "PostcodeSlip": (
        "The postcodes are one slip apart at most",
        "The postcodes are more than a slip apart",
    ),
    "NextDoor": ("They are two doors of one street", "No sign of two doors of one street"),
    "Elsewhere": ("They are two different addresses", "No sign of two different addresses"),
}


def theme_fact(name: str, holds: bool, level: str) -> str:
    """Return what it means that a theme holds, or does not. `level` is "" if it has only one."""
    if name in _CONFLICT_THEMES:
        subject = _CONFLICT_THEMES[name]
        return f"The {subject} conflict" if holds else f"No conflict in the {subject}"
    if name in _QUESTION_THEMES:
        yes, no = _QUESTION_THEMES[name]
        return yes if holds else no

    at_level = f" at level {level}" if level else ""
    subject = _what_is_compared(name)
    if subject:
        return f"The {subject} {'agree' if holds else 'do not agree'}{at_level}"

    # A theme of the user's own is called by its name, split into words.
    words = _INNER_CAPITAL.sub(lambda capital: f" {capital[0].lower()}", name).replace("_", " ")
    return f'"{words}" is {"met" if holds else "not met"}{at_level}'


def _what_is_compared(name: str) -> str:
    """Return what a built-in theme, or a theme named after an element, compares, or else ""."""
    if name in _COMPARING_THEMES:
        return _COMPARING_THEMES[name]
    element = ELEMENTS.find(name)
    return element.plural if element else ""
