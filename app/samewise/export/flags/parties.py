"""Whom each column of a source describes: the row's own person, or a spouse, a pet or a patient."""

from __future__ import annotations

import re

from samewise.core.records import Source
from samewise.core.tags import NAME_TAGS, Tag
from samewise.export.flags import phrases
from samewise.export.flags.words import header_words

_ROWS_SAMPLED = 50

# These are never the row's own person, unless the header of the row's name says that they are.
OTHER_PARTY = (
    r"(?:spouse|partner|husband|wife|father|mother|dad|mum|mom|parent|child|children|son|daughter"
    r"|brother|sister|sibling|baby|relative|relation|rel\w* indicator"
    r"|dependa?e?nt|next of kin|nok|guardian|carer|emergency"
    r"|beneficiary|guarantor|co ?(?:signer|borrower|applicant|owner)|joint|second|secondary"
    r"|employer|referee|tribute|honou?ree|memory|memorial|memoriam|loved one|testator"
    r"|pet|animal|dog|cat|horse"
    r"|ehe(?:partner|gatte|frau|mann)|lebenspartner|tier|conjointe?|epoux|epouse|conyuge|mascota)"
)
_OTHER_PARTY = re.compile(rf"\b({OTHER_PARTY})s?\b|^(spouse|partner)")
# These are the row's own person, unless another column holds their name.
_ROLE = (
    r"(?:patient|student|pupil|insured|assured|annuitant|member|tenant|landlord|resident|employee"
    r"|client|customer|owner|holder|donor|debtor|borrower|applicant|contact|keeper|halter|kunde"
    r"|proprietaire)"
)
_NAME_OF_ROLE = re.compile(
    rf"^({_ROLE})(?: s)? (?:first ?|last ?|full ?|sur|fore)?name$|^name of ({_ROLE})$"
)
_OWNER = re.compile(r"owner|client|customer|keeper|contact|holder|halter|kunde|proprietaire")

_SHOWS_ANIMALS = re.compile(
    r"\b(?:species|breed|microchip|neutered|spayed|tierart|tiername|espece|diersoort)\b"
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
    return bool(_OTHER_PARTY.search(words))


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

    def names_another(self, column: str) -> bool:
        """Return whether a column's header names someone other than the row's own person."""
        words = self._words[column]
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


def _repeats_name(source: Source, column: str, name_columns: list[str]) -> bool:
    """Return whether a column mostly holds the row's own name again, as a display name does."""
    sample = source.table.slice(0, _ROWS_SAMPLED).select([column, *name_columns]).to_pylist()
    named_rows = [row for row in sample if row[column].strip()]
    repeats = 0
    for row in named_rows:
        if all(row[part].casefold() in row[column].casefold() for part in name_columns):
            repeats += 1
    return 2 * repeats >= len(named_rows)
