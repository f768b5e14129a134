"""Elements and modifiers that follow from others. Each is worked out when it is first asked for."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeAlias

from samewise.columns import TextColumn
from samewise.standardise import companies, emails, forenames, names
from samewise.standardise.elements import ColumnName, Elements, LazyColumn
from samewise.standardise.learned import Learned
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.texts import Kernel, each_distinct, joined
from samewise.standardise.towns import Places
from samewise.standardise.vocabulary import Element, Modifier

_PLAIN, _DERIVED, _ROOT = Modifier.DEFAULT, Modifier.DERIVED, Modifier.ROOT_NAME
_LONG, _SHORT = Modifier.STANDARD_SPELLING, Modifier.STANDARD_ABBREVIATION
_Rule: TypeAlias = Callable[[Elements, str], TextColumn]


def with_modifiers(
    parsed: Elements, columns: Mapping[ColumnName, LazyColumn], lexicon: Lexicon, learned: Learned
) -> Elements:
    """`parsed`, whose columns are `columns`, and all that follows from them."""
    rules: dict[tuple[Element, Modifier], _Rule] = _RULES | {
        (Element.FORENAMES, _ROOT): _mapped(Element.FORENAMES, partial(forenames.root_names, lexicon=lexicon)),
        (Element.LOCALITY, _DERIVED): partial(_derived_town, learned),
    }
    groups = dict.fromkeys(name.group for name in columns)
    every: dict[ColumnName, LazyColumn] = {name: partial(parsed.own, name) for name in columns}
    every |= {
        ColumnName(element, modifier, group): partial(rule, parsed, group)
        for (element, modifier), rule in rules.items()
        for group in groups
    }
    return Elements(parsed.countries, parsed.supplied, every)


def places(elements: Elements, group: str) -> Places:
    countries = elements.column(Element.COUNTRY, _DERIVED, group)
    postcodes, towns = (elements.column(element, _LONG, group) for element in (Element.POSTCODE, Element.LOCALITY))
    return Places.of(countries, postcodes, towns)


def _mapped(element: Element, *kernels: Kernel) -> _Rule:
    def rule(elements: Elements, group: str) -> TextColumn:
        column = elements.column(element, group=group)
        for kernel in kernels:
            column = column.map(kernel)
        return column

    return rule


def _full_name(first: _Rule, last: _Rule) -> _Rule:
    def rule(elements: Elements, group: str) -> TextColumn:
        return TextColumn.encode(joined(first(elements, group).decode(), last(elements, group).decode()))

    return rule


def _derived_gender(elements: Elements, group: str) -> TextColumn:
    return _GENDER(elements, group).or_else(elements.column(Element.FORENAMES, group=group).map(forenames.usual_gender))


def _derived_town(learned: Learned, elements: Elements, group: str) -> TextColumn:
    own = places(elements, group)
    wanted = own.postcodes * ~own.towns.populated
    return own.towns.or_else(learned.towns.towns_at(wanted)) if wanted.any() else own.towns


_GENDER = _mapped(Element.TITLE, each_distinct(names.gender_of_title))
_STANDARD_FORENAMES = _mapped(Element.FORENAMES, forenames.standard_forenames)
_STANDARD_SURNAME = _mapped(Element.SURNAME, names.standard_surnames)
_RULES: dict[tuple[Element, Modifier], _Rule] = {
    (Element.TITLE, _LONG): _mapped(Element.TITLE, each_distinct(names.standard_title)),
    (Element.TITLE, _SHORT): _mapped(Element.TITLE, each_distinct(names.short_title)),
    (Element.FORENAMES, _LONG): _STANDARD_FORENAMES,
    (Element.SURNAME, _LONG): _STANDARD_SURNAME,
    (Element.SURNAME_SUFFIX, _LONG): _mapped(Element.SURNAME_SUFFIX, each_distinct(names.standard_suffix)),
    (Element.SURNAME_SUFFIX, _SHORT): _mapped(Element.SURNAME_SUFFIX, each_distinct(names.short_suffix)),
    (Element.FULL_NAME, _PLAIN): _full_name(_mapped(Element.FORENAMES), _mapped(Element.SURNAME)),
    (Element.FULL_NAME, _LONG): _full_name(_STANDARD_FORENAMES, _STANDARD_SURNAME),
    (Element.GENDER, _PLAIN): _GENDER,
    (Element.GENDER, _DERIVED): _derived_gender,
    (Element.COMPANY, _LONG): _mapped(Element.COMPANY, companies.standard_companies),
    (Element.COMPANY, _SHORT): _mapped(Element.COMPANY, companies.standard_companies, companies.distinctive_words),
    (Element.EMAIL_LOCAL, _PLAIN): _mapped(Element.EMAIL, emails.local_parts),
    (Element.EMAIL_LOCAL, _LONG): _mapped(Element.EMAIL, emails.standard_emails, emails.local_parts),
    (Element.EMAIL_DOMAIN, _PLAIN): _mapped(Element.EMAIL, emails.domains),
    (Element.EMAIL_DOMAIN, _LONG): _mapped(Element.EMAIL, emails.standard_emails, emails.domains),
}
