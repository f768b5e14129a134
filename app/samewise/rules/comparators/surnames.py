"""This comparator knows that a surname may have particles, two parts, or a form for each sex."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn
from samewise.rules.comparators import name_words
from samewise.rules.comparators.name_words import DIFFERENT_NAMES, SPELLING_VARIANT, UNLIKELY_SLIP
from samewise.rules.comparators.records import (
    ComparedColumns,
    RecordComparator,
    RecordPairs,
)
from samewise.rules.comparators.results import Outcome, Result
from samewise.rules.comparators.values import Values, any_by_pair, ask_only, share_part, words
from samewise.standardise.alternatives import Alternatives
from samewise.standardise.names.classifying import listed_words
from samewise.standardise.names.romanising import romanised
from samewise.standardise.names.surnames import (
    are_common,
    male_forms,
    may_be_female,
    standard_surnames,
    surname_parts,
)
from samewise.standardise.tokens import places_in
from samewise.standardise.vocabulary import Element, Modifier

PART_LEFT_OFF = Outcome(
    "PartLeftOff",
    "agree but for a part that is left off",
    "One is part of the other, or is the other's last forename or birth name: "
    "Olvera and Olvera Quintanar.",
    is_rare=True,
)
SHARED_PART = Outcome(
    "SharedPart",
    "have a part in common",
    "A part of one is a part of the other: Olvera Ruiz and Olvera Quintanar.",
    denial="have no part in common",
    is_rare=True,
)
MALE_AND_FEMALE_FORMS = Outcome(
    "MaleAndFemaleForms",
    "are the male and female forms of one name",
    "One is the woman's form of the other: Novak and Novakova.",
    is_rare=True,
)


class _Parts(NamedTuple):
    """These are the parts of each surname, less its particles, as codes of `words`."""

    words: Values
    first: Ints
    last: Ints
    counts: Ints
    # This is a code for all of the parts together, and not one of `words`.
    whole: Ints


class _Names(NamedTuple):
    """For each record, this holds codes of one list of words, or 0 where it has no such word."""

    first_part: Ints
    last_part: Ints
    # The surname without its particles, if it has only one part.
    only_part: Ints
    last_middle_name: Ints
    note: Ints
    # Whether the record has any word that could be a different record's whole surname.
    has_more: Bools


class Surnames(RecordComparator):
    """One of its outcomes reads the forenames and the note as well as the surname."""

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        """Return the outcome that is tested on whole records, then the others."""
        return (PART_LEFT_OFF, *super().outcomes)

    def holds_for_records(self, result: Result, pairs: RecordPairs) -> Bools:
        """Return whether the result holds for each pair of records."""
        if result is not PART_LEFT_OFF:
            return pairs.compare_values(result)
        names = pairs.columns.fact(_names, pairs.left.group, pairs.right.group)
        # Reading one mark for each record rules out most pairs.
        may_hold = names[0].has_more.take(pairs.left.rows) | names[-1].has_more.take(
            pairs.right.rows
        )
        holds: Bools = may_hold & (pairs.left.codes != pairs.right.codes)
        tried = np.flatnonzero(holds)
        left = (names[0], pairs.left.rows.take(tried))
        right = (names[-1], pairs.right.rows.take(tried))
        holds[tried] = _is_within(*left, *right) | _is_within(*right, *left)
        return holds

    def other_columns(
        self, results: tuple[Result, ...], modifier: Modifier
    ) -> list[tuple[Element, Modifier]]:
        """Return the plain surname, forenames and note, if a result is tested on records."""
        if PART_LEFT_OFF not in results:
            return []
        elements = (Element.SURNAME, Element.FORENAMES, Element.NAME_NOTE)
        return [(element, Modifier.DEFAULT) for element in elements]


def _standard(values: Values) -> tuple[Ints, Values]:
    """Return the code of each value's standard spelling, and those spellings."""
    column = TextColumn.encode(standard_surnames(values.texts))
    return column.codes, Values(column.values, values.lexicon)


def _parts(values: Values) -> _Parts:
    texts = surname_parts(values.texts)
    split = Alternatives.split(texts, " ")
    part_values = Values(split.texts.values, values.lexicon)
    return _Parts(
        part_values, split.nth(0), split.nth(-1), split.counts, TextColumn.encode(texts).codes
    )


def _names(columns: ComparedColumns, left_group: str, right_group: str) -> list[_Names]:
    """Return the names of the left group, and those of the right if it is another."""
    surnames = columns.of(Element.SURNAME, Modifier.DEFAULT)
    forenames = columns.of(Element.FORENAMES, Modifier.DEFAULT)
    notes = columns.of(Element.NAME_NOTE, Modifier.DEFAULT)
    parts = surnames.values.fact(_parts)

    def part_codes(texts: pa.StringArray) -> Ints:
        # A text that is no part of any surname is at -1, and counts as blank.
        return np.maximum(places_in(surname_parts(texts), parts.words.texts), 0)

    split = forenames.values.fact(words)
    last_words = part_codes(split.all.texts.values).take(split.all.nth(-1))
    is_middle_name = (split.all.counts > 1) & (split.lengths.take(split.all.nth(-1)) > 1)
    last_middle_names = np.where(is_middle_name, last_words, 0)
    only_parts = np.where(parts.counts == 1, parts.first, 0)
    note_codes = part_codes(notes.values.texts)

    # A surname has one part in two spellings if one of them has a particle or an apostrophe.
    is_spelt_otherwise = np.bincount(only_parts).take(only_parts) > 1
    has_more = (parts.counts > 1) | is_spelt_otherwise

    def names_of(group: str) -> _Names:
        codes = surnames.codes(group)
        middle_names = last_middle_names.take(forenames.codes(group))
        note_words = note_codes.take(notes.codes(group))
        return _Names(
            parts.first.take(codes),
            parts.last.take(codes),
            only_parts.take(codes),
            middle_names,
            note_words,
            has_more.take(codes) | (middle_names != 0) | (note_words != 0),
        )

    return [names_of(group) for group in dict.fromkeys([left_group, right_group])]


def _is_within(short: _Names, short_rows: Ints, long: _Names, long_rows: Ints) -> Bools:
    """Return whether one side's surname has one part, which is somewhere in the other's name."""
    surname = short.only_part.take(short_rows)
    found = np.zeros(len(surname), bool)
    for column in (long.first_part, long.last_part, long.last_middle_name, long.note):
        found |= surname == column.take(long_rows)
    return found & (surname != 0)


def _spelling_variant(values: Values, left: Ints, right: Ints) -> Bools:
    """Return whether each pair is spelt alike, or is the same but for particles."""
    parts = values.fact(_parts)
    # Equal surnames have the same parts, and so need no keys.
    may_be_variant = name_words.may_share_a_key(values, left, right) & (left != right)
    is_variant = ask_only(may_be_variant, name_words.share_a_key, values, left, right)
    in_two_scripts = name_words.differ_in_script(values, left, right)
    is_variant |= ask_only(in_two_scripts, name_words.have_near_keys, values, left, right)
    is_variant &= ~ask_only(is_variant, _different_names, values, left, right)
    return is_variant | share_part(parts.whole, left, right)


def _different_names(values: Values, left: Ints, right: Ints) -> Bools:
    """Return whether two names stand in the same place, in surnames that have as many parts."""
    parts = values.fact(_parts)
    counts = parts.counts.take(left)
    # A company's name stands as its surname, and LTD is nothing like LIMITED.
    company_words = parts.words.fact(_company_words)
    is_company = company_words[parts.last.take(left)] | company_words[parts.last.take(right)]

    different = np.zeros(len(left), bool)
    for codes in (parts.first, parts.last):
        left_part = codes.take(left)
        right_part = codes.take(right)
        different |= name_words.are_known_as_two(parts.words, left_part, right_part)

        # One long part in common must not make up for another that is nothing like.
        double = np.flatnonzero((counts > 1) & ~is_company)
        different[double] |= name_words.are_unlike(
            parts.words, left_part[double], right_part[double]
        )
    return different & (counts == parts.counts.take(right))


def _company_words(words: Values) -> Bools:
    return places_in(words.texts, pa.array(sorted(listed_words("organisations")))) >= 0


def _shared_part(values: Values, left: Ints, right: Ints) -> Bools:
    parts = values.fact(_parts)
    shared = np.zeros(len(left), bool)
    for left_part in (parts.first.take(left), parts.last.take(left)):
        shared |= (left_part == parts.first.take(right)) | (left_part == parts.last.take(right))
    return shared


def _male_and_female_forms(values: Values, left: Ints, right: Ints) -> Bools:
    starts = values.fact(_starts)
    may_fit = (left != right) & (starts.take(left) == starts.take(right))
    tried = np.flatnonzero(may_fit)
    is_female = values.fact(_may_be_female)
    may_fit[tried] = is_female.take(left[tried]) | is_female.take(right[tried])
    return ask_only(may_fit, _one_is_female_form, values, left, right)


def _starts(values: Values) -> Ints:
    """Return a code for the first two letters of each surname, which both of its forms share."""
    # KAUR is the one female form that does not start as the male one, SINGH, does.
    starts = pc.utf8_slice_codeunits(romanised(values.texts), 0, 2)
    return TextColumn.encode(pc.if_else(pc.equal(values.texts, "KAUR"), "SI", starts)).codes


def _may_be_female(values: Values) -> Bools:
    return may_be_female(romanised(values.texts))


def _one_is_female_form(values: Values, left: Ints, right: Ints) -> Bools:
    codes, standard = values.fact(_standard)
    forms, form_codes = standard.fact(_male_forms)
    found = np.zeros(len(left), bool)
    for man, woman in ((left, right), (right, left)):
        pairs, texts = forms.expand(codes.take(woman))
        is_form = form_codes.take(texts) == codes.take(man).take(pairs)
        found |= any_by_pair(pairs, is_form, len(left))
    return found


def _male_forms(standard: Values) -> tuple[Alternatives, Ints]:
    """Return each surname's male forms, and the code that each form has as a surname, or -1."""
    forms = Alternatives.split(male_forms(standard.texts))
    return forms, places_in(forms.texts.values, standard.texts)


def _common(standard: Values) -> Bools:
    return are_common(standard.texts)


def _unlikely_slip(values: Values, left: Ints, right: Ints) -> Bools:
    codes, standard = values.fact(_standard)
    left = codes.take(left)
    right = codes.take(right)
    is_common = standard.fact(_common)
    unlikely = is_common.take(left) & is_common.take(right)
    unlikely &= ~name_words.share_a_first_letter(standard, left, right)
    unlikely |= name_words.differ_by_unlikely_letter(standard, left, right)
    return unlikely & ~ask_only(unlikely, name_words.share_a_key, standard, left, right)


SURNAME_COMPARE = Surnames(
    "SurnameCompare",
    "parts and forms of surnames",
    "Compares surnames, which may have particles, two parts, or a form for each sex.",
    own_outcomes={
        SHARED_PART: _shared_part,
        SPELLING_VARIANT: _spelling_variant,
        MALE_AND_FEMALE_FORMS: _male_and_female_forms,
        DIFFERENT_NAMES: _different_names,
        UNLIKELY_SLIP: _unlikely_slip,
    },
    elements=(Element.SURNAME,),
)
