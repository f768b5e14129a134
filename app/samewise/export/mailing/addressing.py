"""The addressee and the salutation of each letter. No title is ever guessed."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints, run_lengths, starts_run
from samewise.core.tags import Tag
from samewise.export.mailing.audience import Audience
from samewise.export.mailing.persons import WIDOW_OF, Persons
from samewise.export.tidying.casing import Style, proper_case
from samewise.export.tidying.parts import whole_name
from samewise.export.tidying.spelling import WrittenWords
from samewise.export.tidying.tidier import cased
from samewise.standardise.names.forenames import listed_forenames
from samewise.standardise.texts import BLANK, blanked, joined, rewrite, to_bools
from samewise.standardise.vocabulary import Element

_NO_NAME = "The Occupier"
_NO_NAME_BY_COUNTRY = {"USA": "Current Resident", "CAN": "Current Resident"}
_STRANGER = "Sir or Madam"
_FEWEST_IN_A_FAMILY = 3
_HER_TITLES = ("Mrs", "Ms", "Miss", "Lady")
_HIS_TITLES = ("Mr", "Sir", "Lord")


@dataclass(frozen=True)
class Names:
    """Some people's names as a letter writes them. Each array has a text for each person."""

    title: pa.StringArray
    forenames: pa.StringArray
    surname: pa.StringArray
    suffix: pa.StringArray
    known_as: pa.StringArray
    """The first forename, if it is surely one."""
    short_forenames: pa.StringArray
    """The forenames without any that is surely a middle name."""
    whole: pa.StringArray
    """A name that has no parts: that of an organisation, or one too tangled to divide."""

    def take(self, places: Ints) -> Names:
        """Return the names at some places."""
        return Names(*(getattr(self, field.name).take(places) for field in fields(self)))

    def without_middle_names(self) -> Names:
        """Return the names with only the first forename, where that is surely one."""
        return replace(self, forenames=self.short_forenames)

    @property
    def is_knight(self) -> Bools:
        """Whether each has a title that goes with the forename, and a forename for it."""
        has_title = to_bools(pc.is_in(self.title, pa.array(["Sir", "Dame"])))
        return has_title & to_bools(pc.match_substring_regex(self.forenames, r"^\pL\pL"))

    @property
    def full(self) -> pa.StringArray:
        """Each whole name, such as "Mr Michael Parker"."""
        return joined(self.title, self.forenames, self.surname, self.suffix)

    @property
    def spoken_title(self) -> pa.StringArray:
        """Each title as it stands before a surname, or "" if it cannot."""
        encoded = self.title.dictionary_encode()
        titles = pc.replace_substring_regex(encoded.dictionary, r"(?i)^the\b ?|^(sir|dame)$", "")
        return blanked(titles.take(encoded.indices), ~_filled(self.surname))

    @property
    def greeting(self) -> pa.StringArray:
        """What follows "Dear" for each: "Mr Parker", "Sir John", "Michael" or "M Parker"."""
        has_both = _filled(self.forenames) & _filled(self.surname)
        is_family = to_bools(pc.equal(self.suffix, "Family"))
        first_forenames = pc.replace_substring_regex(self.forenames, " .*", "")
        title = self.spoken_title

        # Each form takes the place of those before it.
        texts = pc.if_else(has_both, joined(self.forenames, self.surname), _STRANGER)
        texts = pc.if_else(is_family, joined(self.surname, self.suffix), texts)
        texts = pc.if_else(_filled(self.known_as), self.known_as, texts)
        texts = pc.if_else(self.is_knight, joined(self.title, first_forenames), texts)
        return pc.if_else(_filled(title), joined(title, self.surname), texts)


def written_names(audience: Audience, persons: Persons, chosen: Ints) -> Names:
    """Return some persons' names in their rows' own spelling, and in proper case."""
    rows = persons.rows[chosen]
    places = np.arange(len(rows))
    country = audience.matched.context.country

    whole = pa.repeat(BLANK, len(rows))
    if audience.name:
        cells = {
            field.name: cased(audience.cells(field.name, rows), field.tag, country)
            for field in audience.name.fields
            if field.tag
        }
        whole = whole_name(cells, audience.name)
    written = WrittenWords(whole)

    # The parser gives a firm in a column of names as both a company and a surname.
    company = persons.column(Element.COMPANY).take(chosen)
    surnames = persons.column(Element.SURNAME).take(chosen)
    is_firm = company.populated & to_bools(pc.equal(company.decode(), surnames.decode()))
    is_taken_whole = is_firm | persons.is_tangled[rows]
    whole = rewrite(
        whole, is_taken_whole, lambda texts: pc.replace_substring_regex(texts, WIDOW_OF, "")
    )

    def spelt(element: Element, style: Style) -> pa.StringArray:
        texts = written.spelt(persons.column(element).take(chosen).keep(~is_taken_whole), places)
        # "John SMITH" is in mixed case as a whole, but its surname is not.
        return proper_case(texts, style, country)

    forenames = spelt(Element.FORENAMES, Style.FORENAMES)
    surname = spelt(Element.SURNAME, Style.NAME)
    honours = persons.column(Element.HONORIFICS).take(chosen)
    is_family = to_bools(pc.match_substring(honours.values, "FAMILY"))[honours.codes]
    is_nameless = ~_filled(forenames) & ~_filled(surname)
    suffix = pc.if_else(is_family, "Family", spelt(Element.SURNAME_SUFFIX, Style.NAME))
    known_as = _known_forenames(persons, chosen, forenames)
    may_shorten = _filled(known_as) & ~persons.other_surnames.populated[chosen]
    return Names(
        title=blanked(spelt(Element.TITLE, Style.NAME), is_nameless),
        forenames=forenames,
        surname=surname,
        suffix=blanked(suffix, is_nameless),
        known_as=known_as,
        short_forenames=pc.if_else(may_shorten, known_as, forenames),
        whole=pc.if_else(is_taken_whole, whole, blanked(_companies(audience, rows), ~is_nameless)),
    )


def address_letters(
    names: Names, letter_of: Ints, country: str
) -> tuple[pa.StringArray, pa.StringArray]:
    """Return each letter's addressee and salutation. `letter_of` ascends, and labels the names."""
    starts = np.flatnonzero(starts_run(letter_of))
    sizes = run_lengths(starts, len(letter_of))
    first = names.take(starts)

    addressees = joined(first.full, first.whole)
    no_name = _NO_NAME_BY_COUNTRY.get(country, _NO_NAME)
    addressees = pc.if_else(_filled(addressees), addressees, no_name)
    greetings = first.greeting

    is_shared = sizes > 1
    if is_shared.any():
        couple_addressees, couple_greetings = _couples(names, starts[is_shared])
        addressees = rewrite(addressees, is_shared, lambda _: couple_addressees)
        greetings = rewrite(greetings, is_shared, lambda _: couple_greetings)

        surnames = pc.utf8_lower(names.surname).dictionary_encode().indices.to_numpy()
        has_one_surname = np.logical_and.reduceat(
            surnames == surnames[starts].repeat(sizes), starts
        )
        is_family = (sizes >= _FEWEST_IN_A_FAMILY) & has_one_surname & _filled(first.surname)
        family = _spaced(first.surname, "Family")
        addressees = pc.if_else(is_family, _spaced("The", family), addressees)
        greetings = pc.if_else(is_family, family, greetings)
    return addressees, _spaced("Dear", greetings)


def _couples(names: Names, starts: Ints) -> tuple[pa.StringArray, pa.StringArray]:
    """Return the addressee and the greeting for the two names from each of these places."""
    # Custom has "Mr and Mrs", in whichever order their rows came.
    is_hers = to_bools(pc.is_in(names.title.take(starts), pa.array(_HER_TITLES)))
    is_swapped = is_hers & to_bools(pc.is_in(names.title.take(starts + 1), pa.array(_HIS_TITLES)))
    first = names.take(np.where(is_swapped, starts + 1, starts)).without_middle_names()
    second = names.take(np.where(is_swapped, starts, starts + 1)).without_middle_names()

    same_surname = to_bools(pc.equal(pc.utf8_lower(first.surname), pc.utf8_lower(second.surname)))
    same_surname &= ~_filled(first.suffix) & ~_filled(second.suffix)
    have_forenames = _filled(first.forenames) & _filled(second.forenames)
    have_titles = _filled(first.spoken_title) & _filled(second.spoken_title)
    # Nobody writes "Mr and Mr Lee" or "Mr and Miss Lee".
    titles_pair = have_titles & to_bools(pc.not_equal(first.title, second.title))
    for name in (first, second):
        titles_pair &= to_bools(pc.not_equal(name.title, "Miss"))
    # "Mr John and Ann Lee" would read oddly, so one title alone needs both names in full.
    titled_alike = _filled(first.title) == _filled(second.title)

    by_titles = _spaced(first.spoken_title, "and", second.spoken_title, first.surname)
    by_forenames = _spaced(joined(first.title, first.forenames), "and", second.full)
    addressees = _spaced(first.full, "and", second.full)
    addressees = pc.if_else(same_surname & titles_pair, by_titles, addressees)
    addressees = pc.if_else(same_surname & have_forenames & titled_alike, by_forenames, addressees)
    is_knights_couple = same_surname & first.is_knight & _filled(second.title)
    addressees = pc.if_else(is_knights_couple, by_forenames, addressees)

    # Each form takes the place of those before it.
    are_known = _filled(first.known_as) & _filled(second.known_as)
    are_known &= to_bools(pc.not_equal(first.known_as, second.known_as))
    are_distinct = to_bools(pc.not_equal(first.greeting, second.greeting))
    for name in (first, second):
        are_distinct &= _filled(name.spoken_title) | name.is_knight
    greetings = pc.if_else(are_known, _spaced(first.known_as, "and", second.known_as), addressees)
    greetings = pc.if_else(are_distinct, _spaced(first.greeting, "and", second.greeting), greetings)
    return addressees, pc.if_else(same_surname & titles_pair, by_titles, greetings)


def _known_forenames(persons: Persons, chosen: Ints, written: pa.StringArray) -> pa.StringArray:
    """Return each first forename that is a listed one. Any other may be a surname or a firm."""
    folded = persons.column(Element.FORENAMES).take(chosen)
    first_parts = pc.replace_substring_regex(folded.values, "[ -].*", "")
    is_listed = pc.and_(
        pc.is_in(first_parts, listed_forenames()), pc.greater(pc.utf8_length(first_parts), 1)
    )
    first_words = pc.list_element(pc.split_pattern(written, " ", max_splits=1), 0)
    return blanked(first_words, ~to_bools(is_listed)[folded.codes])


def _companies(audience: Audience, rows: Ints) -> pa.StringArray:
    """Return the first company column of some rows in proper case, without its placeholders."""
    for field in audience.layout.fields:
        if field.tag is Tag.COMPANY:
            is_real = audience.elements.column(Element.COMPANY, group=field.group).populated[rows]
            cells = blanked(audience.cells(field.name, rows), ~is_real)
            return cased(cells, Tag.COMPANY, audience.matched.context.country)
    return pa.repeat(BLANK, len(rows))


def _spaced(*texts: pa.StringArray | str) -> pa.StringArray:
    return pc.binary_join_element_wise(*texts, " ")


def _filled(texts: pa.StringArray) -> Bools:
    return to_bools(pc.not_equal(texts, ""))
