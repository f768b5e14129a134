"""The smallest change to one record that would make it match another, found by trying changes in the engine."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import combinations, product

import numpy as np

from samewise.arrays import Bools, Ints
from samewise.columns import TextColumn
from samewise.matching.comparing import Comparer, Pairs
from samewise.matching.fields import Field
from samewise.matching.keying import Keyer
from samewise.matching.prepared import Prepared
from samewise.matching.settings import Judge
from samewise.rules.plan import NO_MATCH
from samewise.standardise.elements import ColumnName, Elements
from samewise.standardise.vocabulary import Element, Modifier

MOST_EDITS = 3
_MOST_TRIALS = 2000
_FOLLOWS = {
    Element.GENDER: (Element.TITLE, Element.FORENAMES),
    Element.FULL_NAME: (Element.FORENAMES, Element.SURNAME),
    Element.SURNAME_PREFIX: (Element.SURNAME,),
    Element.EMAIL_LOCAL: (Element.EMAIL,),
    Element.EMAIL_DOMAIN: (Element.EMAIL,),
}


@dataclass(frozen=True)
class Edit:
    element: Element
    group: str
    old: str
    new: str


@dataclass(frozen=True)
class Remedy:
    """With these edits to the left record, or else to the right, the two would share a key and match at `level`."""

    edits_left: bool
    edits: tuple[Edit, ...]
    level: int


def smallest_remedy(prepared: Prepared, judge: Judge, left: int, right: int) -> Remedy | None:
    """Each edit gives one record the other's value. Filling a blank is preferred to emptying a value."""
    elements = prepared.elements
    columns = {(element, group): elements.column(element, group=group) for element, group in editable(elements)}
    values = {field: (column[left], column[right]) for field, column in columns.items()}
    differing = [field for field, (mine, theirs) in values.items() if mine != theirs]
    choices = [chosen for count in range(1, MOST_EDITS + 1) for chosen in combinations(differing, count)]
    trials = list(product(choices[: _MOST_TRIALS // 2], (False, True)))
    if not trials:
        return None

    def edits(chosen: tuple[Field, ...], edits_left: bool) -> tuple[Edit, ...]:
        return tuple(Edit(*field, *values[field][:: 1 if edits_left else -1]) for field in chosen)

    edited = np.array([left if edits_left else right for _, edits_left in trials])
    copied = {field: np.array([field in chosen for chosen, _ in trials]) for field in differing}
    levels = levels_if_copied(prepared, judge, edited, left + right - edited, copied)
    remedies = [Remedy(trials[i][1], edits(*trials[i]), int(levels[i])) for i in np.flatnonzero(levels < NO_MATCH)]
    return min(remedies, key=lambda one: (len(one.edits), sum(not e.new for e in one.edits), one.level), default=None)


def editable(elements: Elements) -> list[Field]:
    """Each element and group that has values of its own."""
    return [
        (element, group)
        for element, groups in elements.supplied.items()
        for group in groups
        if element not in _FOLLOWS and element is not Element.HASH
        if not elements.column(element, group=group).is_blank
    ]


def levels_if_copied(
    prepared: Prepared, judge: Judge, edited: Ints, other: Ints, copied: Mapping[Field, Bools]
) -> Ints:
    """The level of each pair once `edited` has the other's value in the fields that are `copied` for that pair.

    A pair that no key would propose, or that a @never would part, is no match.
    """
    elements, trials = prepared.elements, len(edited)

    def column(name: ColumnName) -> TextColumn:
        causes = [(element, name.group) for element in _FOLLOWS.get(name.element, (name.element,))]
        changed = np.any([copied[cause] for cause in causes if cause in copied], axis=0)
        return elements.own(name).take(np.concatenate([np.where(changed, other, edited), other]))

    names = [
        ColumnName(e, modifier, g) for e, groups in elements.supplied.items() for g in groups for modifier in Modifier
    ]
    countries = elements.countries.take(np.concatenate([edited, other]))
    tried = Elements(countries, elements.supplied, {name: partial(column, name) for name in names})
    comparer = Comparer(tried, prepared.context.frequencies, prepared.context.lexicon)
    pairs = Pairs(comparer, np.arange(trials), np.arange(trials, 2 * trials))
    level = judge.verdicts(pairs).level
    joined = (level < NO_MATCH) & _share_a_key(comparer.elements, judge, np.flatnonzero(level < NO_MATCH), trials)
    if judge.never:
        joined &= ~pairs.holds(judge.never)
    return np.where(joined, level, NO_MATCH)


def _share_a_key(elements: Elements, judge: Judge, asked: Ints, trials: int) -> Bools:
    shared = np.zeros(trials, bool)
    keyer = Keyer(elements)
    for key in judge.keys:
        if not len(asked := asked[~shared[asked]]):
            break
        rows, hashes = keyer.hashes(key, np.concatenate([asked, asked + trials]))
        entries = set(zip(rows.tolist(), hashes.tolist(), strict=True))
        shared[[row for row, hash_ in entries if (row + trials, hash_) in entries]] = True
    return shared
