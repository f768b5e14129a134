"""Which rows of a merged group are the same person, judged from the records alone.

A group may be a household or a firm's contacts, where people share a surname, a phone and even an
email. Rows that cannot be told to be one person are taken for two, so nothing passes between them.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np
from rapidfuzz.distance import OSA

from samewise.core.arrays import Bools, Ints
from samewise.core.caches import personal_cache
from samewise.core.columns import TextColumn, share_values
from samewise.export.merging.subgroups import Agreement, Subgroups, compare_words, is_typo
from samewise.standardise.elements import Elements
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.names.forenames import known_forenames, root_names
from samewise.standardise.vocabulary import ALTERNATIVE_SEPARATOR, Element, Modifier

_MOST_SLIPS_IN_A_DATE = 2
_YEAR_LENGTH = 4


def label_people(elements: Elements, groups: Ints, lexicon: Lexicon) -> Ints:
    """Return a label for each row that is equal, within its group, for rows of one person.

    The surest pairs are joined first. "J Smith" joins John Smith only if there is no Jane.
    """
    details = _Details(elements)
    pairs = Subgroups(groups, [details.surname, details.forenames], details.others)
    same_birth = pairs.equal(details.birth)
    same_email = _share_any(pairs, details.emails)
    same_contact = (
        same_email | _share_any(pairs, details.phones) | _share_any(pairs, details.identifiers)
    )
    forenames, surnames = _name_agreement(pairs, details, lexicon)
    births = pairs.agreement(details.birth, _compare_births)

    conflict = (forenames == Agreement.CONFLICT) | pairs.differ(details.suffix)
    conflict |= details.joint.populated[pairs.left] != details.joint.populated[pairs.right]
    same_forename = forenames == Agreement.STRONG
    conflict |= pairs.differ(details.gender) & ~same_forename
    conflict |= pairs.differ(details.stated_gender) & ~(same_birth & same_forename)
    conflict |= (births == Agreement.CONFLICT) & ~(same_email & same_forename)
    doubtful = np.any(
        [grades == Agreement.DOUBTFUL for grades in (forenames, surnames, births)], axis=0
    )

    named = details.forenames.populated | details.surname.populated
    both_named = pairs.both(named)
    neither_named = pairs.both(~named)
    one_named = ~both_named & ~neither_named

    same_name = same_forename & (surnames == Agreement.STRONG)
    pairs.join(same_forename & same_birth & ~conflict, conflict)
    pairs.join(same_name & ~conflict, conflict)
    # An email or a birth date vouches for a changed surname.
    pairs.join(same_forename & same_email & ~conflict, conflict)

    conflict |= doubtful
    possible = ~conflict & ~pairs.in_large_group
    pairs.join(possible & (forenames >= Agreement.WEAK), conflict)
    pairs.join(possible & (surnames == Agreement.STRONG), conflict)
    pairs.join(possible & (same_email | same_birth), conflict)

    # Phones and reference numbers are often shared, so they place only a row that has no email or
    # birth date of its own to give.
    is_someone = named | details.birth.populated | details.emails[0].populated
    conflict |= one_named & pairs.both(is_someone) & ~same_email & ~same_birth
    conflict |= (
        neither_named
        & pairs.differ(details.emails[0])
        & ~same_contact
        & ~pairs.both(details.company.populated)
    )
    pairs.join(neither_named & ~conflict, conflict)
    pairs.join(one_named & same_contact & possible & ~conflict, conflict)
    return pairs.labels


class _Details:
    """The standardised columns that tell one person from another."""

    def __init__(self, elements: Elements) -> None:
        def every(
            element: Element, modifier: Modifier = Modifier.STANDARD_SPELLING
        ) -> list[TextColumn]:
            return [
                elements.column(element, modifier, group)
                for group in elements.supplied.get(element, ("",))
            ]

        def main(element: Element, modifier: Modifier = Modifier.STANDARD_SPELLING) -> TextColumn:
            supplied = elements.supplied.get(element, ("",))
            return elements.column(element, modifier, "" if "" in supplied else supplied[0])

        self.forenames = main(Element.FORENAMES)
        self.written_forenames = main(Element.FORENAMES, Modifier.DEFAULT)
        self.surname = main(Element.SURNAME)
        self.bare_surname = main(Element.SURNAME, Modifier.DEFAULT)
        self.suffix = main(Element.SURNAME_SUFFIX)
        self.joint = main(Element.JOINT_NAME)
        self.gender = main(Element.GENDER, Modifier.DERIVED)
        self.stated_gender = main(Element.GENDER, Modifier.DEFAULT)
        self.birth = main(Element.DATE, Modifier.DEFAULT)
        self.company = main(Element.COMPANY, Modifier.DEFAULT)
        self.emails = every(Element.EMAIL)
        self.phones = every(Element.PHONE)
        self.identifiers = every(Element.GENERIC_STRING, Modifier.DEFAULT)
        self.others = [self.suffix, self.joint, self.stated_gender, self.birth]
        self.others += [*self.emails, *self.phones, *self.identifiers]


class _ForenameComparer:
    """Compares forenames word by word, knowing short forms and which words are names of their own."""

    def __init__(self, lexicon: Lexicon) -> None:
        known = known_forenames(lexicon)
        roots = root_names(known, lexicon).to_pylist()
        self._roots = {
            name: set(root.split(ALTERNATIVE_SEPARATOR))
            for name, root in zip(known.to_pylist(), roots, strict=True)
        }

    def __call__(self, first: str, second: str) -> Agreement:
        first_words = first.split()
        second_words = second.split()
        if not first_words or not second_words:
            return Agreement.UNKNOWN
        if "".join(first_words) == "".join(second_words):
            return Agreement.STRONG
        if first == _initials(second_words) or second == _initials(first_words):
            return Agreement.WEAK

        leading, *middle = map(self._compare_words, first_words, second_words)
        if middle and middle[0] < Agreement.UNKNOWN:
            return min(leading, middle[0])
        return leading

    def _compare_words(self, first: str, second: str) -> Agreement:
        shorter, longer = sorted((first, second), key=len)
        longer_roots = self._roots.get(longer, {longer})
        if len(shorter) == 1:
            fits = any(root.startswith(shorter) for root in longer_roots)
            return Agreement.WEAK if fits else Agreement.CONFLICT
        if longer_roots & self._roots.get(shorter, {shorter}):
            return Agreement.STRONG

        # In many languages a final A turns a man's name into a woman's.
        feminine = longer == f"{shorter}A" or (
            shorter[:-1] == longer[:-1] and {shorter[-1], longer[-1]} == {"A", "O"}
        )
        if feminine or (shorter in self._roots and longer in self._roots):
            return Agreement.CONFLICT
        if is_typo(shorter, longer):
            return Agreement.STRONG
        if longer.startswith(shorter):
            return Agreement.WEAK
        # These may be two misspellings of a name that a third row has.
        return Agreement.DOUBTFUL


_forename_comparer = personal_cache(2)(_ForenameComparer)


def _name_agreement(pairs: Subgroups, details: _Details, lexicon: Lexicon) -> tuple[Ints, Ints]:
    """Return the agreement of each pair's forenames, and that of its surnames."""
    compare = cache(_forename_comparer(lexicon))
    forenames = pairs.agreement(details.forenames, compare)
    # A slip hides that Krisdy is Kristy, once that has become Christy.
    forenames[pairs.agreement(details.written_forenames, compare) == Agreement.STRONG] = (
        Agreement.STRONG
    )
    surnames = pairs.agreement(details.bare_surname, compare_words)
    surnames[pairs.equal(details.surname)] = Agreement.STRONG
    is_initial = (details.forenames.lengths() == 1)[details.forenames.codes]
    forenames[(forenames == Agreement.STRONG) & pairs.both(is_initial)] = Agreement.WEAK

    given, family = share_values([details.forenames, details.surname])
    swapped = pairs.both(given.populated & family.populated)
    swapped &= given.codes[pairs.left] == family.codes[pairs.right]
    swapped &= family.codes[pairs.left] == given.codes[pairs.right]
    forenames[swapped] = Agreement.STRONG
    surnames[swapped] = Agreement.STRONG
    return forenames, surnames


def _compare_births(first: str, second: str) -> Agreement:
    """Dates one slip apart, or with day and month exchanged, do not show two people."""
    same_year = first[:_YEAR_LENGTH] == second[:_YEAR_LENGTH]
    exchanged = same_year and sorted(first.split("-")) == sorted(second.split("-"))
    partial = first.startswith(second) or second.startswith(first)
    if exchanged or partial or OSA.distance(first, second) <= 1:
        return Agreement.UNKNOWN
    if OSA.distance(first, second) <= _MOST_SLIPS_IN_A_DATE:
        return Agreement.DOUBTFUL
    return Agreement.CONFLICT


def _share_any(pairs: Subgroups, columns: Sequence[TextColumn]) -> Bools:
    """Mark the pairs that have a value in common, in whichever of the columns each holds it."""
    shared = np.zeros(len(pairs.left), bool)
    comparable = share_values(columns)
    for own in comparable:
        codes = own.codes[pairs.left]
        for other in comparable:
            shared |= (codes != 0) & (codes == other.codes[pairs.right])
    return shared


def _initials(words: Sequence[str]) -> str:
    return "".join(word[0] for word in words)
