"""The smallest change to one record that would make it match another.

It is found by trying changes in the engine, all in one batch.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn
from samewise.matching.blocking.keying import Keyer
from samewise.matching.comparing.evaluation import Comparer, Pairs
from samewise.matching.fields import Field
from samewise.matching.judge import Judge
from samewise.matching.prepared import Prepared
from samewise.rules.language.plan import NO_MATCH
from samewise.standardise.elements import ColumnName, Elements
from samewise.standardise.vocabulary import Element, Modifier

MOST_EDITS = 3
# Each set of fields is tried twice: once in each record.
_MOST_FIELD_SETS = 1000
# These elements cannot be edited by themselves, but change along with others.
_DERIVED_FROM = {
    Element.GENDER: (Element.TITLE, Element.FORENAMES, Element.SEX),
    Element.LEGAL_FORM: (Element.COMPANY,),
    Element.WEBSITE_HOST: (Element.WEBSITE,),
    Element.FULL_NAME: (Element.FORENAMES, Element.SURNAME),
    Element.SURNAME_PREFIX: (Element.SURNAME,),
    Element.EMAIL_LOCAL: (Element.EMAIL,),
    Element.EMAIL_DOMAIN: (Element.EMAIL,),
}


@dataclass(frozen=True)
class Edit:
    """A change of one standardised value."""

    element: Element
    group: str
    old: str
    new: str


@dataclass(frozen=True)
class Remedy:
    """Edits to one of two records, after which they would share a key and match at `level`."""

    edits_left: bool
    edits: tuple[Edit, ...]
    level: int


class _Attempt(NamedTuple):
    """The fields in which the row `edited` takes the values of the row `other`."""

    fields: tuple[Field, ...]
    edited: int
    other: int


def smallest_remedy(prepared: Prepared, judge: Judge, left: int, right: int) -> Remedy | None:
    """Return the fewest edits that would join two rows, or None if a few are not enough.

    Each edit gives one record the other's value. Filling a blank is preferred to emptying a value.
    """
    differing: dict[Field, TextColumn] = {}
    for element, group in editable(prepared.elements):
        column = prepared.elements.column(element, group=group)
        if column[left] != column[right]:
            differing[element, group] = column
    if not differing:
        return None

    attempts = _attempts(list(differing), left, right)
    edited = np.array([attempt.edited for attempt in attempts])
    other = np.array([attempt.other for attempt in attempts])
    copied = {
        field: np.array([field in attempt.fields for attempt in attempts]) for field in differing
    }
    levels = levels_if_copied(prepared, judge, edited, other, copied)

    remedies = []
    for attempt, level in zip(attempts, levels.tolist(), strict=True):
        if level < NO_MATCH:
            edits = tuple(_edit(attempt, field, differing[field]) for field in attempt.fields)
            remedies.append(Remedy(attempt.edited == left, edits, level))
    return min(remedies, key=_size_of_remedy, default=None)


def _attempts(fields: list[Field], left: int, right: int) -> list[_Attempt]:
    """Return the changes worth trying, the smallest first."""
    field_sets: list[tuple[Field, ...]] = []
    for size in range(1, MOST_EDITS + 1):
        field_sets += combinations(fields, size)

    attempts = []
    for field_set in field_sets[:_MOST_FIELD_SETS]:
        attempts.append(_Attempt(field_set, edited=right, other=left))
        attempts.append(_Attempt(field_set, edited=left, other=right))
    return attempts


def _edit(attempt: _Attempt, field: Field, column: TextColumn) -> Edit:
    element, group = field
    return Edit(element, group, old=column[attempt.edited], new=column[attempt.other])


def _size_of_remedy(remedy: Remedy) -> tuple[int, int, int]:
    removals = [edit for edit in remedy.edits if not edit.new]
    return len(remedy.edits), len(removals), remedy.level


def editable(elements: Elements) -> list[Field]:
    """Return the fields that have values, other than those that are derived from others."""
    fields: list[Field] = []
    for element, groups in elements.supplied.items():
        if element in _DERIVED_FROM or element is Element.HASH:
            continue
        for group in groups:
            if not elements.column(element, group=group).is_blank:
                fields.append((element, group))
    return fields


def levels_if_copied(
    prepared: Prepared, judge: Judge, edited: Ints, other: Ints, copied: Mapping[Field, Bools]
) -> Ints:
    """Return the level of each pair once its row in `edited` takes values from its row in `other`.

    `copied` says, for each field, in which pairs it is taken. A pair that no key would propose, or
    that a @never would keep apart, is no match.
    """
    elements = _elements_after_copying(prepared.elements, edited, other, copied)
    comparer = Comparer(elements, prepared.context.frequencies, prepared.context.lexicon)
    count = len(edited)
    pairs = Pairs(comparer, np.arange(count), np.arange(count, 2 * count))

    levels = judge.verdicts(pairs).level
    joined = _share_a_key(comparer.elements, judge, np.flatnonzero(levels < NO_MATCH), count)
    if judge.never:
        joined &= ~pairs.holds(judge.never)
    return np.where(joined, levels, NO_MATCH)


def _elements_after_copying(
    elements: Elements, edited: Ints, other: Ints, copied: Mapping[Field, Bools]
) -> Elements:
    """Return all the edited records, followed by all the others. Columns are made on demand."""

    def make_column(name: ColumnName) -> TextColumn:
        is_copied = np.zeros(len(edited), bool)
        for element in _DERIVED_FROM.get(name.element, (name.element,)):
            if (element, name.group) in copied:
                is_copied |= copied[element, name.group]
        source_rows = np.where(is_copied, other, edited)
        return elements.own(name).take(np.concatenate([source_rows, other]))

    names = elements.further_names
    for element, groups in elements.supplied.items():
        for group in groups:
            names += [ColumnName(element, modifier, group) for modifier in Modifier]
    countries = elements.countries.take(np.concatenate([edited, other]))
    makers = {name: partial(make_column, name) for name in names}
    return Elements(countries, elements.supplied, makers)


def _share_a_key(elements: Elements, judge: Judge, asked: Ints, count: int) -> Bools:
    """Return which of `count` pairs are in `asked` and share a key. Pair i is rows i, i + count."""
    shared = np.zeros(count, bool)
    keyer = Keyer(elements)
    for key in judge.keys:
        asked = asked[~shared[asked]]
        if not len(asked):
            break
        rows, hashes = keyer.hashes(key, np.concatenate([asked, asked + count]))
        entries = set(zip(rows.tolist(), hashes.tolist(), strict=True))
        for row, key_hash in entries:
            if (row + count, key_hash) in entries:
                shared[row] = True
    return shared
