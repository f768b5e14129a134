"""The odds that a model gives to pairs of people, and what each pair agrees on.

The model knows several kinds of pair that are not duplicates, such as relatives and strangers. For
each kind it keeps the odds against a match, which every field multiplies by its own odds.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import product

import numpy as np

from samewise.approaches.automated.checks import Checks, all_of, any_of
from samewise.approaches.automated.people.conditions import conditions_of
from samewise.approaches.automated.people.field_choice import fields_of
from samewise.approaches.automated.people.fields import (
    BLANK,
    PARTS_OF_A_NAME,
    Field,
    FieldRole,
    Trait,
)
from samewise.approaches.automated.people.model import Model
from samewise.approaches.automated.people.presets import Presets
from samewise.approaches.automated.people.weighing import Observed, Weigher
from samewise.core.arrays import Bools, Floats, Ints
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.fields import usual_fields
from samewise.rules.language.plan import Node, Not
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element

_NAME_ROLES = {FieldRole.FORENAME, FieldRole.SURNAME}
_HIGHEST_BIT = 62


def theme_bits(compared: Sequence[Field]) -> list[int]:
    """Return a bit for each field, which stands for its theme: a thing that records can agree on.

    A forename and a surname share a bit, because they are one theme.
    """
    themes = [FieldRole.SURNAME if field.role in _NAME_ROLES else field.label for field in compared]
    return [1 << min(themes.index(theme), _HIGHEST_BIT) for theme in themes]


@dataclass
class Weighed:
    """What the fields say about some of a batch's pairs. Each array's last axis is for those."""

    # The pairs' indices in the batch.
    among: Ints
    # This has a line for each class but duplicates, and leaves out the corrections.
    odds_against: Floats
    # The sum of what reviewers' decisions add to the log of the odds.
    corrections: Floats
    # The bits of the themes on which the pair agrees.
    agreed_bits: Ints
    # The number of outcomes that call for agreement on one more theme.
    doubts: Ints
    # Of the forename and the surname, the number that are plainly one name.
    whole_names: Ints
    # Whether the two records have anything to compare but their names.
    has_more_than_name: Bools
    # Whether an outcome keeps the two records apart in any file.
    separated: Bools

    def take(self, kept: Ints) -> Weighed:
        """Return what is known of the pairs at these positions."""
        return Weighed(*(getattr(self, field.name).take(kept, axis=-1) for field in fields(self)))


class Scorer:
    """Applies a model to the fields that some records supply."""

    def __init__(self, model: Model, supplied: Supplied) -> None:
        self.presets = Presets(model.country, supplied)
        compared = fields_of(supplied, self.presets)
        conditions = conditions_of(supplied, compared)
        learned = {field.label: field for field in model.fields}
        self.weighers = [
            Weigher(field, learned[field.label], conditions)
            for field in compared
            if field.label in learned
        ]

        duplicates, *others = model.pairs
        self.prior_odds_against = np.array(others) / duplicates
        self.equal_values = _equal_values(supplied)
        self._correction = model.correction
        self._theme_bits = theme_bits([weigher.field for weigher in self.weighers])
        self._best_odds_to_come = self._find_best_odds_to_come()
        self._whole = [weigher.field.having(Trait.WHOLE) for weigher in self.weighers]
        self._separating = [weigher.field.having(Trait.SEPARATES) for weigher in self.weighers]

    def weigh(self, pairs: Pairs, most_odds_against: float = np.inf) -> Weighed:
        """Weigh the pairs, and leave out those whose odds against exceed the limit."""
        count = len(pairs)
        weighed = Weighed(
            among=np.arange(count),
            odds_against=np.repeat(self.prior_odds_against[:, None], count, axis=1),
            corrections=np.full(count, self._correction),
            agreed_bits=np.zeros(count, np.int64),
            doubts=np.zeros(count, np.int8),
            whole_names=np.zeros(count, np.int8),
            has_more_than_name=np.zeros(count, bool),
            separated=np.zeros(count, bool),
        )
        for index, weigher in enumerate(self.weighers):
            if not len(weighed.among):
                break
            self._add_field(weighed, index, weigher.observe(pairs, weighed.among))

            # Drop a pair as soon as the later fields could not bring it within the limit.
            best_case = (weighed.odds_against * self._best_odds_to_come[index][:, None]).sum(axis=0)
            if weighed.corrections.any():
                best_case *= np.exp(-weighed.corrections)
            hopeful = np.flatnonzero(best_case <= most_odds_against)
            if len(hopeful) < len(weighed.among):
                weighed = weighed.take(hopeful)
        return weighed

    def agree_on(self, weighed: Weighed, *roles: FieldRole) -> Bools:
        """Return whether each pair agrees on a field in any of these roles."""
        bits = 0
        for weigher, bit in zip(self.weighers, self._theme_bits, strict=True):
            if weigher.field.role in roles:
                bits |= bit
        return (weighed.agreed_bits & bits) != 0

    def _add_field(self, weighed: Weighed, index: int, observed: Observed) -> None:
        weigher = self.weighers[index]
        cells = observed.outcomes.cells
        weighed.odds_against *= weigher.odds_against(observed)
        bit_by_entry = np.where(weigher.agrees, self._theme_bits[index], 0)
        weighed.agreed_bits |= bit_by_entry.take(observed.entries)

        if weigher.field.role not in PARTS_OF_A_NAME:
            weighed.has_more_than_name |= cells != BLANK

        # Most fields have nothing to add to these.
        if weigher.corrections.any():
            weighed.corrections += weigher.corrections.take(cells)
        if weigher.doubts.any():
            weighed.doubts += weigher.doubts.take(cells)
        if self._whole[index].any():
            weighed.whole_names += self._whole[index].take(cells)
        if self._separating[index].any():
            weighed.separated |= self._separating[index].take(cells)

    def _find_best_odds_to_come(self) -> list[Floats]:
        """Return, for each field, the lowest odds against that the later fields can give."""
        best: list[Floats] = [np.ones(len(self.prior_odds_against))]
        for weigher in reversed(self.weighers[1:]):
            best.insert(0, best[0] * weigher.least_odds_against)
        return best


def _equal_values(supplied: Supplied) -> Node:
    """Return a rule that two records share a name, email, phone or identifier.

    It does not hold if their names differ.
    """
    rules = []
    names_differ = []
    for element, group in usual_fields(supplied, Element.FULL_NAME):
        name = Checks((group, group), element)
        rules.append(name.same)
        names_differ.append(name.differs)
    for element in (Element.EMAIL, Element.PHONE):
        for groups in product(supplied.get(element, ()), repeat=2):
            rules.append(Checks((groups[0], groups[1]), element).same)
    for group in supplied.get(Element.IDENTIFIER, ()):
        rules.append(Checks((group, group), Element.IDENTIFIER).same)
    return all_of(any_of(*rules), Not(any_of(*names_differ)))
