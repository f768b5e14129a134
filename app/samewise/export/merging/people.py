"""Which rows of a merged group are the same person, judged from the records alone.

A group may be a household or a firm's contacts, where people share a surname, a phone and even an
email. Rows that cannot be told to be one person are taken for two, so nothing passes between them.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
from rapidfuzz.distance import OSA

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn, share_values
from samewise.export.merging.forenames import forename_comparer
from samewise.export.merging.namesakes import BIRTH_YEAR, GENERATION, Traits
from samewise.export.merging.subgroups import Agreement, Pairs, compare_words
from samewise.standardise.elements import Elements
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.vocabulary import Element, Modifier

_MOST_TYPOS_IN_A_DATE = 2
_YEAR_LENGTH = 4


class _Details:
    """This holds the standardised columns that tell one person from another."""

    def __init__(self, elements: Elements, traits: Traits) -> None:
        self._elements = elements
        self.traits = dict(traits.columns)

        self.forenames = self._main(Element.FORENAMES)
        self.written_forenames = self._main(Element.FORENAMES, Modifier.DEFAULT)
        self.surname = self._main(Element.SURNAME)
        self.written_surname = self._main(Element.SURNAME, Modifier.DEFAULT)
        self.joint_name = self._main(Element.JOINT_NAME)
        self.note = self._main(Element.NAME_NOTE)
        self.suffix = self._main(Element.SURNAME_SUFFIX)
        if GENERATION in self.traits:
            self.suffix = self.suffix.or_else(self.traits.pop(GENERATION))

        # A title states a gender, and a forename only suggests one.
        self.stated_gender = self._main(Element.GENDER, Modifier.DEFAULT)
        self.gender = self._main(Element.GENDER, Modifier.DERIVED)
        self.birth = self._main(Element.DATE, Modifier.DEFAULT).keep(traits.has_own_date)

        self.company = self._main(Element.COMPANY, Modifier.DEFAULT)
        self.emails = self._every(Element.EMAIL)
        self.phones = self._every(Element.PHONE)
        self.identifiers = self._every(Element.GENERIC_STRING, Modifier.DEFAULT)
        self.personal_numbers = self._every(Element.IDENTIFIER)

    @property
    def is_named(self) -> Bools:
        """Whether each row has any name."""
        return self.forenames.populated | self.surname.populated

    @property
    def has_only_initial(self) -> Bools:
        """Whether each row's forenames are a single letter."""
        return (self.forenames.lengths() == 1)[self.forenames.codes]

    def pairs(self, groups: Ints) -> Pairs:
        """Return the pairs of rows to compare."""
        others = [self.suffix, self.note, self.joint_name, self.stated_gender, self.birth]
        others += [*self.emails, *self.phones, *self.identifiers, *self.traits.values()]
        others += self.personal_numbers
        return Pairs(groups, [self.surname, self.forenames], others)

    def _main(
        self, element: Element, modifier: Modifier = Modifier.STANDARD_SPELLING
    ) -> TextColumn:
        """Return an element of the row's own person, where there may be a spouse's too."""
        tag_groups = self._elements.supplied.get(element, ("",))
        main_group = "" if "" in tag_groups else tag_groups[0]
        return self._elements.column(element, modifier, main_group)

    def _every(
        self, element: Element, modifier: Modifier = Modifier.STANDARD_SPELLING
    ) -> list[TextColumn]:
        """Return all the columns of an element, such as the home phone and the mobile."""
        tag_groups = self._elements.supplied.get(element, ("",))
        columns = [self._elements.column(element, modifier, group) for group in tag_groups]
        for group in tag_groups:
            columns += self._elements.further(element, modifier, group)
        return columns


class People:
    """This divides each group into people. A label is the place of one of the person's rows."""

    def __init__(self, elements: Elements, traits: Traits, groups: Ints, lexicon: Lexicon) -> None:
        details = _Details(elements, traits)
        pairs = details.pairs(groups)
        self._details = details
        self._pairs = pairs

        # Each of these arrays has a value for each pair.
        self._forenames, self._surnames = _name_agreement(pairs, details, lexicon)
        self._births = pairs.agreement(details.birth, _compare_births)
        self._same_forename = self._forenames == Agreement.STRONG
        self._same_birth = pairs.equal(details.birth)
        self._same_email = _share_any(pairs, details.emails)
        self._same_identifier = _share_any(pairs, details.identifiers)
        self._namesakes, self._same_traits = _compare_traits(pairs, details)
        for numbers in details.personal_numbers:
            self._same_identifier |= pairs.equal(numbers)
            self._namesakes |= pairs.differ(numbers)

    @cached_property
    def probable(self) -> Ints:
        """A label for each row that is equal for the rows that are probably of one person.

        The surest pairs are joined first. "J Smith" joins John Smith only if there is no Jane.
        """
        pairs = self._pairs
        conflict = self._conflict()
        same_surname = self._surnames == Agreement.STRONG
        same_name = self._same_forename & same_surname

        labels = pairs.first_labels
        labels = pairs.join(labels, self._same_forename & self._same_birth, conflict)
        labels = pairs.join(labels, same_name & self._same_traits, conflict)
        labels = pairs.join(labels, same_name, conflict)
        # An email, like a birth date, vouches for a changed surname.
        labels = pairs.join(labels, self._same_forename & self._same_email, conflict)

        # Weaker evidence counts only where nothing at all is in doubt.
        for agreements in (self._forenames, self._surnames, self._births):
            conflict |= agreements == Agreement.DOUBTFUL
        forenames_fit = self._forenames >= Agreement.WEAK
        for evidence in (forenames_fit, same_surname, self._same_email | self._same_birth):
            labels = pairs.join(labels, evidence & ~pairs.in_large_group, conflict)

        return self._join_nameless(labels, conflict)

    @cached_property
    def sure(self) -> Ints:
        """A label for each row that is equal for the rows that are surely of one person.

        These divide the `probable` people further. "Mrs A Lee" is surely Mrs Alice Lee, but plain
        "A Lee" may be her husband, and "Mrs Lee" her mother-in-law.
        """
        pairs = self._pairs
        details = self._details

        doubt = (self._namesakes & ~self._same_birth) | (self._births == Agreement.CONFLICT)
        doubt |= ~pairs.alike(self.probable)

        same_gender = pairs.equal(details.gender)
        written_alike = pairs.alike(details.forenames.codes) & pairs.alike(details.gender.codes)
        same_name = self._same_forename | (written_alike & pairs.alike(details.is_named))
        same_name |= (self._forenames == Agreement.WEAK) & same_gender

        # A row with no name is placed by a reference number too.
        vouched = self._same_birth | self._same_email
        vouched |= self._same_identifier & pairs.only_one(details.is_named)

        labels = pairs.join(pairs.first_labels, same_name & self._same_traits, doubt)
        labels = pairs.join(labels, same_name, doubt)
        return pairs.join(labels, vouched, doubt)

    @cached_property
    def contradicted(self) -> Ints:
        """The places of the rows that are two people with some other, however they were typed.

        That takes a Jr on one side only, a couple beside one of them, or another forename together
        with another gender or date of birth.
        """
        pairs = self._pairs
        details = self._details
        other_details = pairs.differ(details.stated_gender) | (self._births == Agreement.CONFLICT)

        contradicts = other_details & ~self._same_forename & pairs.both(details.is_named)
        contradicts &= (self._forenames == Agreement.CONFLICT) | pairs.differ(details.stated_gender)
        contradicts |= ~pairs.alike(details.suffix.codes) & ~self._same_birth
        contradicts |= pairs.only_one(details.joint_name.populated)
        return pairs.left[contradicts]

    @property
    def name_fullness(self) -> Ints:
        """A score for each row that is higher the fewer people its name could belong to."""
        details = self._details
        has_forename = details.forenames.populated
        has_full_forename = has_forename & ~details.has_only_initial
        return np.sum([has_forename, has_full_forename, details.gender.populated], axis=0)

    def _conflict(self) -> Bools:
        """Mark the pairs that are plainly two people."""
        pairs = self._pairs
        details = self._details
        same_forename = self._same_forename

        conflict = self._forenames == Agreement.CONFLICT
        conflict |= pairs.differ(details.suffix)
        conflict |= pairs.differ(details.note) & ~self._same_email
        conflict |= pairs.only_one(details.joint_name.populated)

        # Each of these can be a mistake in one record, if enough else agrees.
        conflict |= pairs.differ(details.gender) & ~same_forename
        conflict |= pairs.differ(details.stated_gender) & ~(self._same_birth & same_forename)
        conflict |= (self._births == Agreement.CONFLICT) & ~(self._same_email & same_forename)
        conflict |= self._namesakes & ~((self._same_email | self._same_birth) & same_forename)
        return conflict

    def _join_nameless(self, labels: Ints, conflict: Bools) -> Ints:
        """Return the labels with the rows that have no name joined to others where they fit."""
        pairs = self._pairs
        details = self._details
        email = details.emails[0]
        neither_named = pairs.both(~details.is_named)
        one_named = pairs.only_one(details.is_named)
        same_contact = self._same_email | self._same_identifier | _share_any(pairs, details.phones)

        # Phones and reference numbers are often shared, so they place only a row that has no email
        # or birth date of its own to give.
        is_someone = details.is_named | details.birth.populated | email.populated
        vouched = self._same_email | self._same_birth
        conflict = conflict | (one_named & pairs.both(is_someone) & ~vouched)

        # Two emails with no names are two people, unless the rows stand for a company.
        two_emails = pairs.differ(email) & ~same_contact
        conflict |= neither_named & two_emails & ~pairs.both(details.company.populated)

        labels = pairs.join(labels, neither_named, conflict)
        return pairs.join(labels, one_named & same_contact & ~pairs.in_large_group, conflict)


def _name_agreement(pairs: Pairs, details: _Details, lexicon: Lexicon) -> tuple[Ints, Ints]:
    """Return the agreement of each pair's forenames, and that of its surnames."""
    compare = cache(forename_comparer(lexicon).compare)
    forenames = pairs.agreement(details.forenames, compare)
    # Krisdy is a typo for Kristy, which can no longer be seen once that has become Christy.
    as_written = pairs.agreement(details.written_forenames, compare)
    forenames[as_written == Agreement.STRONG] = Agreement.STRONG
    same_initial = (forenames == Agreement.STRONG) & pairs.both(details.has_only_initial)
    forenames[same_initial] = Agreement.WEAK

    surnames = pairs.agreement(details.written_surname, compare_words)
    surnames[pairs.equal(details.surname)] = Agreement.STRONG

    # One row may have the forename and the surname in each other's place.
    given, family = share_values([details.forenames, details.surname])
    swapped = pairs.both(given.populated & family.populated)
    swapped &= given.codes[pairs.left] == family.codes[pairs.right]
    swapped &= family.codes[pairs.left] == given.codes[pairs.right]
    forenames[swapped] = Agreement.STRONG
    surnames[swapped] = Agreement.STRONG
    return forenames, surnames


def _compare_traits(pairs: Pairs, details: _Details) -> tuple[Bools, Bools]:
    """Mark the pairs that look like two people of one name, and those whose traits are all alike.

    "Alan Moss" beside "Alan Moss Jr" is as likely to be the father as the son.
    """
    namesakes = pairs.only_one(details.suffix.populated)
    same_traits = np.full(len(pairs), bool(details.traits))
    for trait, column in details.traits.items():
        namesakes |= pairs.agreement(column, trait.compare) == Agreement.CONFLICT
        same_traits &= pairs.alike(column.codes)

    # One source may have a year of birth where another has a date.
    if BIRTH_YEAR in details.traits:
        stated_years = details.traits[BIRTH_YEAR]
        years = stated_years.or_else(details.birth.map_each(BIRTH_YEAR.read))
        years_conflict = pairs.agreement(years, BIRTH_YEAR.compare) == Agreement.CONFLICT
        namesakes |= years_conflict & pairs.only_one(stated_years.populated)
    return namesakes, same_traits


def _compare_births(first: str, second: str) -> Agreement:
    """Compare two ISO dates. A typo, or day and month exchanged, does not show two people."""
    same_year = first[:_YEAR_LENGTH] == second[:_YEAR_LENGTH]
    exchanged = same_year and sorted(first.split("-")) == sorted(second.split("-"))
    is_partial = first.startswith(second) or second.startswith(first)
    if exchanged or is_partial:
        return Agreement.UNKNOWN

    # With no day and month to agree on, 1950 and 1980 are not one typo apart.
    if _is_only_a_year(first) or _is_only_a_year(second):
        return BIRTH_YEAR.compare(first[:_YEAR_LENGTH], second[:_YEAR_LENGTH])

    typos = OSA.distance(first, second)
    if typos <= 1:
        return Agreement.UNKNOWN
    if typos <= _MOST_TYPOS_IN_A_DATE:
        return Agreement.DOUBTFUL
    return Agreement.CONFLICT


def _is_only_a_year(date: str) -> bool:
    """Return whether a date is a year, or the 1st of January that systems put for one."""
    return date[:_YEAR_LENGTH].isdigit() and date[_YEAR_LENGTH:] in ("", "-01-01")


def _share_any(pairs: Pairs, columns: Sequence[TextColumn]) -> Bools:
    """Mark the pairs that have a value in common, in whichever of the columns each holds it."""
    shared = np.zeros(len(pairs), bool)
    comparable = share_values(columns)
    for left_column in comparable:
        left_codes = left_column.codes[pairs.left]
        for right_column in comparable:
            shared |= (left_codes != 0) & (left_codes == right_column.codes[pairs.right])
    return shared
