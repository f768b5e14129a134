"""Turns personal names, in one column or in several, into elements."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.columns import TextColumn
from samewise.core.tags import Tag
from samewise.standardise.folding import fold
from samewise.standardise.lexicon import Lexicon, PlaceholderKind
from samewise.standardise.names.classes import Role
from samewise.standardise.names.classifying import COLUMN_BREAK, are_initials, name_classifier
from samewise.standardise.names.companies import plain_companies
from samewise.standardise.names.firms import are_firms
from samewise.standardise.names.forms import plain_title
from samewise.standardise.names.notes import plain_note
from samewise.standardise.names.ordering import with_comma_after_capitals
from samewise.standardise.names.roles import resolve
from samewise.standardise.names.romanising import romanised
from samewise.standardise.names.splitting import LONGEST_NAME, split_names
from samewise.standardise.placeholders import Screen
from samewise.standardise.texts import (
    BLANK,
    LAST_ASCII,
    blanked,
    byte_set,
    bytes_of,
    joined,
    map_marked,
    marks,
    shortened,
)
from samewise.standardise.tokens import RoleResolver
from samewise.standardise.vocabulary import Element

NameFields: TypeAlias = Mapping[Tag, Sequence[pa.StringArray]]

ROLES_OF_ELEMENT = {
    Element.TITLE: [Role.TITLE],
    Element.FORENAMES: [Role.FORENAME],
    Element.SURNAME: [
        Role.PREFIX,
        Role.SURNAME,
        Role.SHARED_PREFIX,
        Role.SHARED_SURNAME,
        Role.COMPANY,
    ],
    Element.SURNAME_PREFIX: [Role.PREFIX, Role.SHARED_PREFIX],
    Element.SURNAME_SUFFIX: [Role.SUFFIX],
    Element.HONORIFICS: [Role.HONOUR],
    Element.NAME_NOTE: [Role.NOTE],
    Element.JOINT_NAME: [Role.OTHER_PERSON, Role.SHARED_PREFIX, Role.SHARED_SURNAME],
    Element.COMPANY: [Role.COMPANY, Role.EMPLOYER],
}

_ROLE_SETS = {element: byte_set("".join(roles)) for element, roles in ROLES_OF_ELEMENT.items()}
_RESOLVER = RoleResolver(resolve)
_COLUMN_ORDER = (Tag.NAME, Tag.TITLE, Tag.FORENAMES, Tag.SURNAME)
_BETWEEN_COLUMNS = pa.scalar(f" {COLUMN_BREAK} ")
_MOST_INITIALS = 3


def parse_names(fields: NameFields, screen: Screen, lexicon: Lexicon) -> dict[Element, TextColumn]:
    """Return the plain elements that any row's name has, from the raw columns of each name tag."""
    names = _joined_columns(fields, screen)
    if fields.keys() != {Tag.NAME}:
        return _parse_words(names, lexicon)

    is_firm = are_firms(names)
    elements = _parse_words(blanked(names, is_firm), lexicon)
    if is_firm.any():
        firms = TextColumn.encode(blanked(names, ~is_firm)).map(plain_companies)
        for element in (Element.COMPANY, Element.SURNAME):
            elements[element] = firms.or_else(elements.get(element, firms))
    return elements


def _parse_words(names: pa.StringArray, lexicon: Lexicon) -> dict[Element, TextColumn]:
    tokens = split_names(names)
    classes = name_classifier(lexicon.not_placeholders).classify(romanised(tokens.words))
    roles = _RESOLVER.roles(tokens, classes.take(tokens.codes))

    roles_present = roles.tobytes()
    elements = {}
    for element, own_roles in ROLES_OF_ELEMENT.items():
        if any(ord(role) in roles_present for role in own_roles):
            elements[element] = _tidied(element, tokens.gather(marks(roles, _ROLE_SETS[element])))
    if ord(Role.LATE_PREFIX) in roles_present:
        _put_prefixes_first(elements, tokens.gather(roles == ord(Role.LATE_PREFIX)))
    if Element.FORENAMES in elements:
        elements[Element.FORENAMES] = _with_initials_apart(elements[Element.FORENAMES])
    return elements


def _joined_columns(fields: NameFields, screen: Screen) -> pa.StringArray:
    """Return one folded text for each row, with a break between its name columns."""

    def texts_of(tag: Tag) -> pa.StringArray | pa.Scalar:
        cells = fields.get(tag, ())
        if tag is Tag.NAME and len(cells) == 1:
            cells = [with_comma_after_capitals(cells[0])]
        columns = [screen.folded(_folded(column), PlaceholderKind.NAME) for column in cells]
        return shortened(joined(*columns), LONGEST_NAME) if columns else BLANK

    if fields.keys() == {Tag.NAME}:
        return texts_of(Tag.NAME)
    return pc.binary_join_element_wise(*map(texts_of, _COLUMN_ORDER), _BETWEEN_COLUMNS)


def _folded(names: pa.StringArray) -> pa.StringArray:
    """Fold the names, with Mª as MARIA. Folding alone would make it the Chinese name MA."""
    _, data = bytes_of(names)
    if data.max(initial=0) > LAST_ASCII and "ª".encode() in data.tobytes():
        names = pc.replace_substring_regex(names, r"\b[Mm]\.?ª\.?", "MARIA ")
    return fold(names)


def _put_prefixes_first(elements: dict[Element, TextColumn], prefixes: TextColumn) -> None:
    """Add the particles that were written after a name to the front of its surname."""
    for element in (Element.SURNAME, Element.SURNAME_PREFIX):
        rest = elements.get(element, TextColumn.blank(len(prefixes)))
        elements[element] = TextColumn.encode(joined(prefixes.decode(), rest.decode()))


def _tidied(element: Element, column: TextColumn) -> TextColumn:
    """Return an element without the punctuation that its words kept while they were classified."""
    if element is Element.COMPANY:
        return column.map(plain_companies)
    if element is Element.NAME_NOTE:
        column = column.map_each(plain_note)
    _, data = bytes_of(column.values)
    if element is Element.SURNAME and b" - " in data.tobytes():
        column = column.map(lambda texts: pc.replace_substring(texts, " - ", "-"))
    if element is Element.TITLE and ord(" ") in data:
        return column.map_each(plain_title)
    if ord(".") not in data:
        return column
    # M.D is MD as an honour, and M D as initials.
    replacement = "" if element is Element.HONORIFICS else " "
    return column.map(lambda texts: pc.replace_substring(texts, ".", replacement))


def _with_initials_apart(forenames: TextColumn) -> TextColumn:
    """Return the forenames with a value such as PJ written as P J."""
    offsets, _ = bytes_of(forenames.values)
    short = np.flatnonzero(offsets[1:] - offsets[:-1] <= _MOST_INITIALS)
    is_initials = np.zeros(len(forenames.values), bool)
    is_initials[short] = [are_initials(name) for name in forenames.values.take(short).to_pylist()]
    if not is_initials.any():
        return forenames
    return forenames.with_values(map_marked(forenames.values, is_initials, " ".join))
