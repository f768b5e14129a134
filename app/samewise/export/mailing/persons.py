"""The people whom the rows of a list name. A row such as "Mr and Mrs Lee" names two."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, cached_property, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import OSA

from samewise.core.arrays import Bools, Hashes, Ints
from samewise.core.columns import TextColumn
from samewise.core.hashing import combine
from samewise.core.records import Records, Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.export.mailing.audience import Audience
from samewise.export.merging.forenames import forename_comparer
from samewise.export.merging.subgroups import Agreement, Pairs, compare_words
from samewise.export.tidying.parts import whole_name
from samewise.matching.prepared import Prepared
from samewise.standardise.elements import Elements
from samewise.standardise.names.deaths import DEATH_NOTE
from samewise.standardise.texts import to_bools
from samewise.standardise.vocabulary import Element, Modifier

_AND = r"(?:&|\+|\b(?i:and|und|et)\b)"
_LATE = r"(?i:\blate\b)"
_NOTE = rf"(?:{_LATE}|{DEATH_NOTE})"
_PLAIN_TITLE = r"\b(?:MR|MRS|MS|MISS)\b"
WIDOW_OF = r"(?i)\W*\bwidow(?:er)?\b.*"
_YEARS_IN_A_GENERATION = 14
_SHORTEST_WITH_A_SLIP = 6


class Persons:
    """Each row's own person, in the order of the rows, and then the second of each couple.

    `rows` gives each person's row. `is_tangled` marks the rows whose names have no clear parts.
    """

    def __init__(self, audience: Audience) -> None:
        self._audience = audience
        self._group = audience.name.fields[0].group if audience.name else ""

        joint_names = audience.elements.column(Element.JOINT_NAME, group=self._group)
        self.is_tangled = _are_tangled(audience.elements, self._group)
        self.couples = np.flatnonzero(joint_names.populated & ~self.is_tangled)
        self.rows = np.concatenate([np.arange(len(audience)), self.couples])
        self._partners = self._parsed(joint_names.take(self.couples).decode())
        self.column = cache(self._column)

    def __len__(self) -> int:
        return len(self.rows)

    def _parsed(self, names: pa.StringArray) -> Elements:
        source = Source("", pa.table({"name": names}), (TaggedColumn("name", Tag.NAME),))
        return Prepared.within(self._audience.matched.context, Records((source,))).elements

    def _column(self, element: Element, modifier: Modifier = Modifier.DEFAULT) -> TextColumn:
        """Return an element of every person's name."""
        first = self._audience.elements.column(element, modifier, self._group)
        if not len(self.couples):
            return first
        return TextColumn.concat([first, self._partners.column(element, modifier)])

    def hashes(self, column: TextColumn) -> Hashes:
        """Return a hash for each person from a column of persons or of rows. A blank gives 0."""
        by_place = np.where(column.populated, column.hashes[column.codes], 0)
        return by_place if len(column) == len(self) else by_place[self.rows]

    @cached_property
    def other_surnames(self) -> TextColumn:
        """The last forename of the first of each couple, which may be a surname.

        "Tom Garrick & Ann Garrow" has the same shape as "Mary Ann & John Smith".
        """
        if not len(self.couples):
            return TextColumn.blank(len(self))
        forenames = self.column(Element.FORENAMES).take(self.couples).decode()
        words = self._parsed(pc.replace_substring_regex(forenames, "^(?:.* )?", "MR "))
        surnames = words.column(Element.SURNAME, Modifier.STANDARD_SPELLING)
        # Everyone else takes the blank that is put after the couples.
        places = np.full(len(self), len(self.couples))
        places[self.couples] = np.arange(len(self.couples))
        return TextColumn.concat([surnames, TextColumn.blank(1)]).take(places)

    @cached_property
    def has_husbands_name(self) -> Bools:
        """Whether each is written as "Mrs Colin Voss", where Mr Colin Voss has that address."""

        def have(element: Element, pattern: str) -> Bools:
            column = self.column(element)
            return to_bools(pc.match_substring_regex(column.values, pattern))[column.codes]

        has_forename = have(Element.FORENAMES, r"^\S\S")
        is_wife = has_forename & have(Element.TITLE, "^MRS$")
        if not is_wife.any():
            return is_wife
        keys = self.hashes(self._audience.door)
        keys = combine(keys, self.hashes(self._audience.address(Element.POSTCODE)))
        for element in (Element.FORENAMES, Element.SURNAME):
            keys = combine(keys, self.hashes(self.column(element)))
        is_wife[is_wife] = np.isin(keys[is_wife], keys[have(Element.TITLE, "^MR$")])
        return is_wife

    @cached_property
    def birth_years(self) -> Ints:
        """Each person's year of birth, or 0 if it is not known."""
        dates = self._audience.elements.column(Element.DATE)
        years = pc.extract_regex(dates.values, r"^(?P<year>(?:19|20)\d\d)").flatten()[0]
        own_years = years.cast(pa.int32()).fill_null(0).to_numpy()[dates.codes]
        return np.concatenate([own_years, np.zeros(len(self.couples), np.int32)])

    def noted_as_dead(self) -> Bools:
        """Mark those of a couple whom its name says have died, as in "Ida and the late Tom Voss".

        A note at the very end, as in "Mr and Mrs Voss (deceased)", may be about either.
        """
        is_dead = np.zeros(len(self), bool)
        name = self._audience.name
        if name is None or not len(self.couples):
            return is_dead
        cells = {
            field.name: self._audience.cells(field.name, self.couples) for field in name.fields
        }
        names = whole_name(cells, name)

        def have(pattern: str) -> Bools:
            return to_bools(pc.match_substring_regex(names, pattern))

        is_dead[self.couples] = have(rf"{_NOTE}.*{_AND}|{_AND}.*(?:{DEATH_NOTE})")
        is_dead[len(self._audience) :] = have(rf"{_AND}.*{_NOTE}")
        return is_dead


def _are_tangled(elements: Elements, group: str) -> Bools:
    """Mark the names such as "Mr Al, Mrs Bea and Miss Jo Lee" and "Ida Voss, widow of Tom"."""

    def have(element: Element, pattern: str) -> Bools:
        column = elements.column(element, group=group)
        return to_bools(pc.match_substring_regex(column.values, pattern))[column.codes]

    is_tangled = have(Element.TITLE, rf"{_PLAIN_TITLE}.*{_PLAIN_TITLE}")
    return is_tangled | have(Element.FORENAMES, WIDOW_OF) | have(Element.SURNAME, WIDOW_OF)


class Lookalikes:
    """Which of some `chosen` persons may be the same as others of their group.

    Two may be the same unless their names or their ages show otherwise, so "J Lee" may be both
    John Lee and Jane Lee. Every array here has a value for each chosen person.
    """

    def __init__(self, persons: Persons, chosen: Ints, groups: Ints, audience: Audience) -> None:
        def column(element: Element, modifier: Modifier = Modifier.STANDARD_SPELLING) -> TextColumn:
            return persons.column(element, modifier).take(chosen)

        has_own_forename = ~persons.has_husbands_name[chosen]
        forenames = column(Element.FORENAMES).keep(has_own_forename)
        written_forenames = column(Element.FORENAMES, Modifier.DEFAULT).keep(has_own_forename)
        other_surnames = persons.other_surnames.take(chosen)
        surname = column(Element.SURNAME)
        suffix = column(Element.SURNAME_SUFFIX)
        stated_gender = column(Element.GENDER, Modifier.DEFAULT)
        gender = column(Element.GENDER, Modifier.DERIVED)
        years = persons.birth_years[chosen]
        year_texts = TextColumn.encode(pa.array(years).cast(pa.string()))
        details = [suffix, stated_gender, gender, year_texts, other_surnames]
        pairs = Pairs(groups, [surname, forenames], details)

        age_gap = np.abs(years[pairs.left] - years[pairs.right])
        differ = pairs.differ(stated_gender) | pairs.differ(suffix)
        differ |= pairs.both(years > 0) & (age_gap >= _YEARS_IN_A_GENERATION)
        # Most pairs are a man and a woman, whose forenames need no slow comparison.
        initials = forenames.map(lambda names: pc.utf8_slice_codeunits(names, 0, 1))
        differ |= pairs.differ(gender) & pairs.differ(initials)

        comparer = forename_comparer(audience.matched.context.lexicon)
        compare = cache(partial(_compare_forenames, comparer.compare))
        by_forename = pairs.agreement(forenames, compare, ~differ)
        as_written = pairs.agreement(written_forenames, compare, ~differ)
        same_forename = (by_forename == Agreement.STRONG) | (as_written == Agreement.STRONG)
        other_forename = (by_forename == Agreement.CONFLICT) & (as_written == Agreement.CONFLICT)
        other_surname = pairs.agreement(surname, compare_words, ~differ) == Agreement.DOUBTFUL
        may_be_misread = _is_other_surname(pairs, surname, other_surnames)
        other_surname &= ~may_be_misread
        # In "Mr Okoro & Ms Ann Jones", the word that was read as a forename may be his surname.
        is_one_word = to_bools(pc.invert(pc.match_substring(forenames.values, " ")))
        is_only_name = is_one_word[forenames.codes] & other_surnames.populated
        other_forename &= ~(may_be_misread & (is_only_name[pairs.left] | is_only_name[pairs.right]))
        differ |= (other_forename | other_surname | pairs.differ(gender)) & ~same_forename

        # Persons who are written alike share a label, and only the first of them is in the pairs.
        self._labels = pairs.first_labels
        self._left = pairs.left[~differ]
        self._right = pairs.right[~differ]

    def lowest(self, values: Ints) -> Ints:
        """Return for each person the lowest value among all whom that person may be."""
        of_label = values.copy()
        np.minimum.at(of_label, self._labels, values)
        lowest = of_label.copy()
        np.minimum.at(lowest, self._left, of_label[self._right])
        np.minimum.at(lowest, self._right, of_label[self._left])
        return lowest[self._labels]


def _is_other_surname(pairs: Pairs, surnames: TextColumn, other_surnames: TextColumn) -> Bools:
    """Mark the pairs in which one person's surname is what the other's may be."""
    usual = surnames.hashes[surnames.codes]
    other = other_surnames.hashes[other_surnames.codes]
    is_same = (usual[pairs.left] == other[pairs.right]) | (other[pairs.left] == usual[pairs.right])
    return is_same & pairs.both(surnames.populated)


def _compare_forenames(
    compare: Callable[[str, str], Agreement], first: str, second: str
) -> Agreement:
    """Compare forenames as merging does, but doubt a conflict that one slip could explain."""
    agreement = compare(first, second)
    if agreement is not Agreement.CONFLICT:
        return agreement
    words = [forenames.partition(" ")[0] for forenames in (first, second)]
    if min(map(len, words)) >= _SHORTEST_WITH_A_SLIP and OSA.distance(*words) == 1:
        return Agreement.DOUBTFUL
    return agreement
