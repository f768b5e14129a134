"""This is the one list of comparators. The parser, the editors, help and scenarios all read it."""

from __future__ import annotations

from samewise.rules.comparators import (
    companies,
    constants,
    dates,
    exact,
    forenames,
    identifiers,
    mailboxes,
    numbers,
    phonetic,
    postcodes,
    premises,
    rarity,
    short_forms,
    similarity,
    surnames,
    transposed_names,
    weighted_words,
)
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.results import COMMON_OUTCOMES, Outcome
from samewise.rules.entries import Names

COMPARATORS: Names[Comparator] = Names()
OUTCOMES: Names[Outcome] = Names(COMMON_OUTCOMES)


def register(*comparators: Comparator) -> None:
    """Make comparators and their outcomes known. Lists show them in the order registered."""
    for comparator in comparators:
        COMPARATORS.add(comparator)
        for outcome in comparator.outcomes:
            OUTCOMES.add(outcome)


def scenario_comparators() -> list[Comparator]:
    """Return the comparators that a custom scenario can use as a measure."""
    return [comparator for comparator in COMPARATORS if comparator.in_scenarios]


register(
    exact.EXACT_STRING,
    similarity.LEVENSHTEIN,
    similarity.DAMERAU_LEVENSHTEIN,
    similarity.JARO_WINKLER,
    similarity.TOKEN_SET,
    weighted_words.WEIGHTED_WORDS,
    phonetic.SOUNDEX,
    phonetic.NYSIIS,
    phonetic.DOUBLE_METAPHONE,
    phonetic.COLOGNE,
    phonetic.DAITCH_MOKOTOFF,
    short_forms.NICKNAME_COMPARE,
    short_forms.ACRONYM_COMPARE,
    forenames.FORENAME_COMPARE,
    surnames.SURNAME_COMPARE,
    transposed_names.TRANSPOSED_NAME_COMPARE,
    companies.COMPANY_COMPARE,
    premises.PREMISE_COMPARE,
    postcodes.POSTCODE_COMPARE,
    dates.DATE_COMPARE,
    mailboxes.MAILBOX_COMPARE,
    identifiers.IDENTIFIER_COMPARE,
    numbers.NUMBER_COMPARE,
    rarity.RARITY,
    constants.BOTH_ARE,
    constants.EITHER_IS,
)
