"""What a test or a theme found, said as a fact about the two records and never as a denied denial."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from samewise.matching.tracing import Step
from samewise.rules.comparisons import (
    Comparator,
    Comparison,
    Contains,
    DelimitedField,
    Filter,
    Outcome,
    Result,
    SubString,
)
from samewise.rules.plan import Check
from samewise.rules.registry import COMMON_OUTCOMES, COMPARATORS, ELEMENTS
from samewise.rules.sentences import comparison_sentence
from samewise.standardise.vocabulary import Modifier
from samewise.wording import capital, listed

_LONGEST_VALUE = 80
_SPELLING = (Comparator.DAMERAU_LEVENSHTEIN, Comparator.JARO_WINKLER)
_ORDINALS = {0: "first", 1: "second", 2: "third", -1: "last"}
_SAID_BETTER = {
    "first words of the forenames": "first names",
    "second words of the forenames": "middle names",
    "initials of the first names": "first initials",
    "initials of the middle names": "middle initials",
}
_DENIALS = (
    ("are at least", "are less than"),
    ("differ by at most", "differ by more than"),
    ("are the same and held by at most", "differ, or are held by more than"),
    ("agree but one lacks its second part", "differ"),
    ("agree as an initial and a full name", "are not a name and its initial"),
    ("are known to be different names", "could be the same name"),
    ("differ only", "do not differ merely"),
    ("have a", "have no"),
    ("are", "are not"),
    ("", "do not "),
)

# The built-in themes: those that compare something, then those that ask a question, with its yes and its no.
_AGREEING = {
    "Name": "names", "FullName": "full names", "LastName": "surnames", "Family": "surnames", "GivenNames": "forenames",
    "FirstName": "first names", "Birthday": "birth dates", "Organisation": "company names", "Mailbox": "emails",
    "Telephone": "phone numbers", "Details": "emails, phone numbers and birth dates", "Address": "addresses",
    "Door": "house, flat and building", "Numbers": "house, building and box numbers", "Flat": "flats",
    "Street": "streets", "StreetName": "street names", "Place": "town and postcode", "Town": "towns",
    "PostalArea": "postcodes", "SameDoor": "house numbers", "FrontDoor": "front doors",
    "SameStreetDoor": "house number and street", "SameArea": "towns or postcodes", "Person's name": "names",
    "Business name": "company names", "Email or phone": "emails or phone numbers",
}  # fmt: skip
_CONFLICTING = {
    "OtherMiddleName": "middle names", "OtherFirstName": "first names", "OtherBirthday": "birth dates",
    "OtherBuilding": "building names", "OtherStreet": "streets", "OtherStreetNumber": "numbers in the street names",
    "OtherDirection": "street directions", "OtherTown": "towns", "OtherPostcode": "postcodes",
    "OtherDoor": "front doors", "OtherBranch": "branch numbers or letters",
}  # fmt: skip
_QUESTIONS = {
    **{name: (f"The {what} conflict", f"No conflict in the {what}") for name, what in _CONFLICTING.items()},
    "SameKind": ("No conflict of gender, generation or joint name", "The gender, generation or joint name conflicts"),
    "Relatives": ("They look like two members of a family", "No sign of two members of a family"),
    "Reachable": ("They share an email or a phone number", "They share no email or phone number"),
    "NewSurname": ("All but the surname points to one person", "Too little agrees to allow for a change of surname"),
    "Locatable": ("There is enough address to deliver a letter", "There is too little address to deliver a letter"),
    "SamePostcode": ("One has no street, but the postcodes agree", "The postcode alone is not enough"),
    "PostcodeSlip": ("The postcodes are one slip apart at most", "The postcodes are more than a slip apart"),
    "NextDoor": ("They are two doors of one street", "No sign of two doors of one street"),
    "Elsewhere": ("They are two different addresses", "No sign of two different addresses"),
}


def theme_fact(name: str, holds: bool, level: str) -> str:
    """`level` is blank for a theme that has only one. A theme of the user's own is called by its name, in words."""
    at_level = f" at level {level}" if level else ""
    if name in _QUESTIONS:
        return _QUESTIONS[name][not holds]
    if compared := _AGREEING.get(name) or ((element := ELEMENTS.find(name)) and element.plural):
        return f"The {compared} {'agree' if holds else 'do not agree'}{at_level}"
    words = re.sub(r"(?<=[a-z0-9])[A-Z](?=[a-z])", lambda found: f" {found[0].lower()}", name).replace("_", " ")
    return f'"{words}" is {"met" if holds else "not met"}{at_level}'


def fact(test: Step, *, helps: bool) -> str:
    """Such as "Surnames are less than 75% alike in spelling". `helps` is whether its answer counts for a match."""
    assert isinstance(test.node, Check) and test.values is not None
    comparison, groups = test.node.comparison, (test.node.left_group, test.node.right_group)
    if comparison.results == (Outcome.TRANSPOSED,):
        return f"Forename and surname are {'' if test.holds else 'not '}swapped"
    if comparison.comparator is Comparator.TRANSPOSED_NAME_COMPARE and comparison.results == (Outcome.ANY_NAME_MATCH,):
        return f"{'One' if test.holds else 'Neither'} record's forename is the other's surname"
    subject = ELEMENTS[comparison.element].plural
    for one in comparison.filters:
        subject = _SAID_BETTER.get(part := _part(one) + subject, part)
    where = " against ".join(group or "the main one" for group in dict.fromkeys(groups)) if any(groups) else ""
    finding = _finding(comparison, test.holds, *test.values, helps=helps)
    return f"{capital(subject)}{f' ({where})' if where else ''} {finding}"


def telling(tests: Iterable[Step]) -> list[Step]:
    """One test for each element, those of differing values first. Equal values are left out if there are others."""
    by_element: dict[object, Step] = {}
    given = [(test, test.node, test.values) for test in tests if isinstance(test.node, Check) and test.values]
    unequal = [one for one in given if one[2][0] != one[2][1]]
    for test, check, _ in sorted(unequal or given, key=lambda one: not all(one[2])):
        by_element.setdefault((check.comparison.element, check.left_group, check.right_group), test)
    return list(by_element.values())


def quoted(value: str) -> str:
    return f'"{shortened(value)}"' if value else "blank"


def quoted_pair(values: tuple[str, str]) -> str:
    return f"both {quoted(values[0])}" if values[0] == values[1] else " and ".join(map(quoted, values))


def shortened(value: str) -> str:
    return value if len(value) <= _LONGEST_VALUE else value[:_LONGEST_VALUE] + "…"


def _finding(comparison: Comparison, holds: bool, left: str, right: str, *, helps: bool) -> str:
    results = set(comparison.results)
    if not (left and right):
        return "are blank in one record" if left or right else "are blank in both records"
    by_sound = Outcome.MATCH in COMPARATORS[comparison.comparator].outcomes
    plain = results.issubset(COMMON_OUTCOMES) and not by_sound
    if plain and (Outcome.EXACT_MATCH in results) == (Outcome.NO_MATCH in results):
        return "are given in both records"
    if left == right and (plain or helps) and comparison.comparator is not Comparator.RARITY:
        return "are the same"
    nicknames = ", allowing for nicknames" * (comparison.modifier is Modifier.ROOT_NAME)
    if Contains() in comparison.filters and plain:
        return "lie one within the other" if holds == (Outcome.EXACT_MATCH in results) else "differ"
    if plain:
        return ("are the same" if holds == (Outcome.EXACT_MATCH in results) else "differ") + nicknames
    blanks = (Outcome.ONE_POPULATED, Outcome.NONE_POPULATED)
    claims = [_claim(comparison, result) for result in comparison.results if result not in blanks]
    return (listed(claims) if holds else listed(map(_denied, claims), "and")) + nicknames


def _claim(comparison: Comparison, result: Result) -> str:
    """Which measure of spelling is used does not matter here."""
    comparator = Comparator.LEVENSHTEIN if comparison.comparator in _SPELLING else comparison.comparator
    alone = replace(comparison, results=(result,), comparator=comparator, modifier=Modifier.DEFAULT, filters=())
    return comparison_sentence(alone)[len(ELEMENTS[comparison.element].plural) + 1 :]


def _denied(claim: str) -> str:
    return next(denial + claim.removeprefix(start) for start, denial in _DENIALS if claim.startswith(start))


def _part(selection: Filter) -> str:
    match selection:
        case Contains():
            return ""
        case DelimitedField("\\D+", _):
            return "numbers in the "
        case DelimitedField(pattern, index) if index in _ORDINALS:
            return f"{_ORDINALS[index]} {'words' if pattern == ' ' else 'parts'} of the "
        case SubString(0, 1):
            return "initials of the "
        case SubString(0, count) if count > 0:
            return f"first {count} characters of the "
        case SubString(offset, 1) if offset in _ORDINALS:
            return f"{_ORDINALS[offset]} characters of the "
    return "parts of the "
