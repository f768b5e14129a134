"""Elements and modifiers that follow from others. Each is worked out when it is first asked for."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial, reduce
from typing import TypeAlias

import numpy as np

from samewise.core.columns import TextColumn
from samewise.standardise import emails, websites
from samewise.standardise.elements import ColumnName, Elements, LazyColumn
from samewise.standardise.learned import Learned
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.names import companies, forenames, forms, notes, surnames
from samewise.standardise.texts import Kernel, each_distinct, joined
from samewise.standardise.towns import PostcodeTowns
from samewise.standardise.vocabulary import Element, Modifier

# A function that works out one column for a group, from the parsed elements.
_Derivation: TypeAlias = Callable[[Elements, str], TextColumn]

_PLAIN = Modifier.DEFAULT
_SPELLING = Modifier.STANDARD_SPELLING
_ABBREVIATION = Modifier.STANDARD_ABBREVIATION


def with_modifiers(
    parsed: Elements, columns: Mapping[ColumnName, LazyColumn], lexicon: Lexicon, learned: Learned
) -> Elements:
    """Return `parsed`, whose columns are `columns`, together with all that follows from them."""
    root_names = partial(forenames.root_names, lexicon=lexicon)
    derivations = dict(_DERIVATIONS)
    derivations[Element.FORENAMES, Modifier.ROOT_NAME] = _mapped(Element.FORENAMES, root_names)
    derivations[Element.NAME_NOTE, Modifier.ROOT_NAME] = _mapped(
        Element.NAME_NOTE, each_distinct(notes.standard_note), root_names
    )
    derivations[Element.LOCALITY, Modifier.DERIVED] = partial(_derived_town, learned)

    groups = dict.fromkeys(name.group for name in columns)
    result: dict[ColumnName, LazyColumn] = {
        name: parsed.unencoded(name) or partial(parsed.own, name) for name in columns
    }
    for (element, modifier), derive in derivations.items():
        for group in groups:
            result[ColumnName(element, modifier, group)] = partial(derive, parsed, group)
    return Elements(parsed.countries, parsed.supplied, result)


def postcode_towns(elements: Elements, group: str) -> PostcodeTowns:
    """Return the postcode and the town of each row's address in one group."""
    return PostcodeTowns.of(
        countries=elements.column(Element.COUNTRY, Modifier.DERIVED, group),
        postcodes=elements.column(Element.POSTCODE, _SPELLING, group),
        towns=elements.column(Element.LOCALITY, _SPELLING, group),
    )


def _mapped(element: Element, *kernels: Kernel) -> _Derivation:
    """Return a derivation that applies kernels, in order, to a plain element."""

    def derive(elements: Elements, group: str) -> TextColumn:
        column = elements.column(element, group=group)
        for kernel in kernels:
            column = column.map(kernel)
        return column

    return derive


def _joined(first: _Derivation, second: _Derivation) -> _Derivation:
    """Return a derivation that joins the results of two others with a space."""

    def derive(elements: Elements, group: str) -> TextColumn:
        texts = joined(first(elements, group).decode(), second(elements, group).decode())
        return TextColumn.encode(texts)

    return derive


def _first_given(*derivations: _Derivation) -> _Derivation:
    """Return a derivation that gives each row the first result of the others that is not blank."""

    def derive(elements: Elements, group: str) -> TextColumn:
        return reduce(TextColumn.or_else, [other(elements, group) for other in derivations])

    return derive


def _stated_gender(elements: Elements, group: str) -> TextColumn:
    """Return the sex that the record gives, or else the one that its title or a BIN implies."""
    return elements.column(Element.SEX, group=group).or_else(_IMPLIED_GENDER(elements, group))


def derived_gender(elements: Elements, group: str) -> TextColumn:
    """Return the stated gender, or else the one that is usual for the forename."""
    return _stated_gender(elements, group).or_else(_GENDER_OF_FORENAME(elements, group))


def _derived_town(learned: Learned, elements: Elements, group: str) -> TextColumn:
    """Return the row's own town, or else the one that most records give for its postcode."""
    own = postcode_towns(elements, group)
    postcodes_without_town = np.where(own.towns.populated, np.uint64(0), own.postcodes)
    if not postcodes_without_town.any():
        return own.towns
    return own.towns.or_else(learned.towns.towns_at(postcodes_without_town))


_IMPLIED_GENDER = _first_given(
    _mapped(Element.TITLE, each_distinct(forms.gender_of_title)),
    _mapped(Element.SURNAME_PREFIX, each_distinct(forms.gender_of_child)),
    _mapped(Element.NAME_NOTE, each_distinct(forms.gender_of_child)),
)
_GENDER_OF_FORENAME = _mapped(Element.FORENAMES, forenames.usual_gender)
_STANDARD_FORENAMES = _mapped(Element.FORENAMES, forenames.standard_forenames)
_STANDARD_SURNAME = _mapped(Element.SURNAME, surnames.standard_surnames)
_DERIVATIONS: dict[tuple[Element, Modifier], _Derivation] = {
    (Element.TITLE, _SPELLING): _mapped(Element.TITLE, each_distinct(forms.standard_title)),
    (Element.TITLE, _ABBREVIATION): _mapped(Element.TITLE, each_distinct(forms.short_title)),
    (Element.FORENAMES, _SPELLING): _STANDARD_FORENAMES,
    (Element.SURNAME, _SPELLING): _STANDARD_SURNAME,
    (Element.SURNAME_SUFFIX, _SPELLING): _first_given(
        _mapped(Element.SURNAME_SUFFIX, each_distinct(forms.standard_suffix)),
        _mapped(Element.NAME_NOTE, each_distinct(notes.suffix_of_note)),
    ),
    (Element.NAME_NOTE, _SPELLING): _mapped(Element.NAME_NOTE, each_distinct(notes.standard_note)),
    (Element.SURNAME_SUFFIX, _ABBREVIATION): _mapped(
        Element.SURNAME_SUFFIX, each_distinct(forms.short_suffix)
    ),
    (Element.FULL_NAME, _PLAIN): _joined(_mapped(Element.FORENAMES), _mapped(Element.SURNAME)),
    (Element.FULL_NAME, _SPELLING): _joined(_STANDARD_FORENAMES, _STANDARD_SURNAME),
    (Element.GENDER, _PLAIN): _stated_gender,
    (Element.GENDER, Modifier.DERIVED): derived_gender,
    (Element.COMPANY, _SPELLING): _mapped(Element.COMPANY, companies.standard_companies),
    (Element.COMPANY, _ABBREVIATION): _mapped(
        Element.COMPANY, companies.standard_companies, companies.distinctive_words
    ),
    (Element.LEGAL_FORM, _PLAIN): _mapped(Element.COMPANY, companies.legal_forms_of),
    (Element.WEBSITE_HOST, _PLAIN): _mapped(Element.WEBSITE, websites.hosts),
    (Element.EMAIL_LOCAL, _PLAIN): _mapped(Element.EMAIL, emails.local_parts),
    (Element.EMAIL_LOCAL, _SPELLING): _mapped(
        Element.EMAIL, emails.standard_emails, emails.local_parts
    ),
    (Element.EMAIL_DOMAIN, _PLAIN): _mapped(Element.EMAIL, emails.domains),
    (Element.EMAIL_DOMAIN, _SPELLING): _mapped(
        Element.EMAIL, emails.standard_emails, emails.domains
    ),
}
