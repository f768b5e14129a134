"""Whom each column of a source describes: the row's own person, or a spouse, a pet or a patient."""

from __future__ import annotations

import re

from samewise.core.records import Source
from samewise.core.tags import NAME_TAGS, Tag
from samewise.export.flags import phrases
from samewise.export.flags.words import header_words
from samewise.io.detect.tags.parties import RELATIVE, ROLE, party_pattern

_ROWS_SAMPLED = 50

# These are never the row's own person, unless the header of the row's name says that they are.
OTHER_PARTY = (
    rf"(?:{RELATIVE}|relation|rel\w* indicator|co ?(?:signer|borrower|applicant|owner)"
    rf"|second|secondary|employer|referee|{party_pattern('remembered')})"
)
_OTHER_PARTY = re.compile(rf"\b({OTHER_PARTY})s?\b|^(spouse|partner)")
# These are the row's own person, unless another column holds their name.
_ROLE = rf"(?:{ROLE}|contact)"
_NAME_OF_ROLE = re.compile(
    rf"^({_ROLE})(?: s)? (?:first ?|last ?|full ?|sur|fore)?name$|^name of ({_ROLE})$"
)
_OWNER = re.compile(r"owner|client|customer|keeper|contact|holder|halter|kunde|proprietaire")

# A row may have several people in one role, as with "Tenant 1" and "Tenant 2".
_FIRST_PARTY = "1"
_NUMBERED_ROLE = rf"(?:{_ROLE}|party|vendor|director|trustee|parent|guardian|app|cust)"
_ORDINALS = "first|1st|second|secondary|2nd|third|3rd|fourth|4th|joint|co|other|additional"
_PARTY_WITH_ROLE = re.compile(
    # A "c" at the end is the suffix of a Salesforce field.
    rf"\b{_NUMBERED_ROLE} ?(?:no )?(0?[1-9]|one|two|three|four|(?<= )[abd]|(?<= )c(?!$))\b"
    rf"|\b(?!(?:third|3rd) party|first contact)({_ORDINALS}) ?{_NUMBERED_ROLE}\b"
)
_PARTY_WITHOUT_ROLE = re.compile(r"(?<!\d)([1-9])\b|\b(joint|second|2nd)\b")
_PARTY_NUMBERS = {
    word: number
    for number, words in {
        "1": "one a first 1st",
        "2": "two b second secondary 2nd joint co other additional",
        "3": "three c third 3rd",
        "4": "four d fourth 4th",
    }.items()
    for word in words.split()
}
# The number in "Address 2" or "Phone 2" is not a person's.
_NUMBERED_THING = re.compile(r"address|line|street|phone|\btel|mobile|mail|code|flag|tag")
_NAME_PART = re.compile(r"(?<!user )(?<!company )name(?:s|\d)?\b")

# These words say nothing of whose death or move a column records.
_NAMES_NOBODY = re.compile(
    rf"\b(?:{phrases.DECEASED}|{phrases.DEATH}|{phrases.AFTER_DEATH}|{phrases.GONE_AWAY})\b"
    r"|\w*(?:deceased|death|sterbe|todes|overlijden|goneaway|status|statut|datum|date)\w*"
    r"|\b(?:dead|dod|d o d|rip|dec|alive|living|life|vital|mortality|grant(?:ed)?|notified|reported"
    r"|registered|moved|lost|undeliverable|ga|rts|pnd|nixie|uaa|rpo|dlo|rucklaufer|still|this"
    r"|address|mail(?:ing)?|post(?:al)?|year|time(?:stamp)?|fecha|data|estado|stato|is|has|not|of"
    r"|on|at|or|since|de|des|du|di|d|van|am|le|op|flags?|indicator|sw|y|n|yn|c|codes?|tags?|type"
    r"|reason|notes?|comments?|remarks?|record|account|membership|registration|marital|lapsed?"
    r"|leaving|end|closure|cancell?ation|deduction|inactive|suppress\w*|solicit|exclusions?"
    r"|restrictions?|tenancy|current|main|primary|lead|first|1st|one|a|s)\b|1\b"
)
_ONLY_A_ROLE = re.compile(rf"(?:{_ROLE}|person|constituent|supporter|alumni|pt)?")

_SHOWS_ANIMALS = re.compile(
    rf"\b(?:{party_pattern('signs_of_animals')})\b"
    r"|^(?:pet|animal|horse|dog|cat)(?: s)? ?(?:name|id|type)$|^(?:pet|animal)$"
)
# A funeral director or a solicitor has the client's name beside that of the person who died.
_NAME_OF_THE_DEAD = re.compile(
    r"(?:deceased|decedent)(?: s)? (?:first ?|last ?|full ?|sur|fore)?name"
    r"|name of (?:the )?(?:deceased|decedent)|^decedent$|nom du defunt|name des verstorbenen"
)
_ABOUT_A_DEATH = re.compile(
    rf"\b(?:{phrases.DEATH}|{phrases.DECEASED}|{phrases.AFTER_DEATH}|decedent|dead|dod|euthan\w+)\b"
    r"|sterbe|todes|deceased|dateofdeath"
)


def names_another_party(words: str) -> bool:
    """Return whether some plain words name a relative, a pet or the like."""
    is_numbered = _party_number(_PARTY_WITH_ROLE, words) not in ("", _FIRST_PARTY)
    return is_numbered or bool(_OTHER_PARTY.search(words))


def main_name_columns(source: Source) -> list[str]:
    """Return the columns that hold the name of each row's own person."""
    names = [tagged for tagged in source.tags if tagged.tag in NAME_TAGS]
    if not names:
        return []

    main_group = min((tagged.group for tagged in names), key=bool)
    return [tagged.column for tagged in names if tagged.group == main_group]


class Parties:
    """This works out from all of a source's headers whom each of its columns describes."""

    def __init__(self, source: Source) -> None:
        self._words = {column: header_words(column) for column in source.table.column_names}
        name_columns = main_name_columns(source)
        titles = {tagged.column for tagged in source.tags if tagged.tag is Tag.TITLE}
        own_columns = [column for column in name_columns if column not in titles]
        self._own_headers = [self._words[column] for column in own_columns]
        others = {
            column: words for column, words in self._words.items() if column not in name_columns
        }

        self.has_animals = any(map(_SHOWS_ANIMALS.search, self._words.values()))
        names_the_dead = any(map(_NAME_OF_THE_DEAD.search, others.values()))
        self._has_second_party = self.has_animals or names_the_dead

        self._other_roles: set[str] = set()
        for column, words in others.items():
            roles = self._unless_own(_NAME_OF_ROLE, words)
            if roles and not _repeats_name(source, column, own_columns):
                self._other_roles |= roles

        self._co_party_of = _co_parties(others, self._own_headers)

    def co_parties(self) -> dict[str, list[str]]:
        """Return the columns of each numbered party, such as "Tenant 2", but the row's own."""
        columns: dict[str, list[str]] = {}
        for column, number in self._co_party_of.items():
            columns.setdefault(number, []).append(column)
        return columns

    def are_one_persons(self, first: str, second: str) -> bool:
        """Return whether two columns of deaths or moves plainly describe the same person.

        "Deceased" and "Member status" do. "Deceased" and "Lodger deceased" do not.
        """
        own_words = {word for header in self._own_headers for word in header.split()}
        subjects = []
        for column in (first, second):
            words = _NAMES_NOBODY.sub(" ", self._words[column]).split()
            subjects.append(" ".join(word for word in words if word not in own_words))

        shorter, longer = sorted(subjects, key=len)
        return shorter == longer or (not shorter and bool(_ONLY_A_ROLE.fullmatch(longer)))

    def names_another(self, column: str) -> bool:
        """Return whether a column's header names someone other than the row's own person."""
        words = self._words[column]
        if column in self._co_party_of:
            return True
        if self.has_animals and _OWNER.search(words) and not names_another_party(words):
            return False
        if self._unless_own(_OTHER_PARTY, words):
            return True
        return not self._other_roles.isdisjoint(words.split())

    def may_describe_another(self, column: str) -> bool:
        """Return whether a death or a birth in this column may be someone else's.

        In a vet's file, "Date of death" and "Status" are the animal's unless they name its owner.
        """
        if self.names_another(column):
            return True
        return self._has_second_party and not _OWNER.search(self._words[column])

    def second_party_deaths(self) -> list[str]:
        """Return the columns about the death of each row's animal, or of the person it names."""
        if not self._has_second_party:
            return []
        return [
            column
            for column, words in self._words.items()
            if _ABOUT_A_DEATH.search(words) and not _OWNER.search(words)
        ]

    def _unless_own(self, pattern: re.Pattern[str], words: str) -> set[str]:
        """Return the parties that the pattern finds, less any that the row's own name is called."""
        parties = {first or second for first, second in pattern.findall(words)}
        if not self._own_headers:
            return parties
        return {party for party in parties if any(party not in own for own in self._own_headers)}


def is_name_header(column: str) -> bool:
    """Return whether a header promises someone's name, or a part of it."""
    return bool(_NAME_PART.search(header_words(column)))


def _co_parties(headers: dict[str, str], own_headers: list[str]) -> dict[str, str]:
    """Return the party's number for each column that has one other than the row's own."""
    own_numbers = {_party_number(_PARTY_WITH_ROLE, words) for words in own_headers}
    own_number = min(own_numbers, default="") or _FIRST_PARTY
    name_headers = [words for words in headers.values() if _NAME_PART.search(words)]
    named_numbers = {
        _party_number(pattern, words)
        for words in name_headers
        for pattern in (_PARTY_WITH_ROLE, _PARTY_WITHOUT_ROLE)
    }

    numbers = {}
    for column, words in headers.items():
        number = _party_number(_PARTY_WITH_ROLE, words)
        if not number:
            # "Status 2" is a second person's only beside a name such as "Surname 2".
            bare_number = _party_number(_PARTY_WITHOUT_ROLE, words)
            is_named = bare_number in named_numbers and not _NUMBERED_THING.search(words)
            if is_named or _ABOUT_A_DEATH.search(words):
                number = bare_number
        if number and number != own_number:
            numbers[column] = number
    return numbers


def _party_number(pattern: re.Pattern[str], words: str) -> str:
    """Return "2" for "tenant 2", "applicant b" or "joint holder", or "" if there is no number."""
    found = pattern.search(words)
    if not found:
        return ""
    word = found[1] or found[2]
    return _PARTY_NUMBERS.get(word, word.lstrip("0"))


def _repeats_name(source: Source, column: str, name_columns: list[str]) -> bool:
    """Return whether a column mostly holds the row's own name again, as a display name does."""
    sample = source.table.slice(0, _ROWS_SAMPLED).select([column, *name_columns]).to_pylist()
    named_rows = [row for row in sample if row[column].strip()]
    repeats = 0
    for row in named_rows:
        if all(row[part].casefold() in row[column].casefold() for part in name_columns):
            repeats += 1
    return 2 * repeats >= len(named_rows)
