"""The learned model of the automated approach, and the odds that it gives a pair of records.

It is the model of Fellegi and Sunter, "A Theory for Record Linkage" (1969), with more latent
classes than duplicates and strangers, and with weights that are adjusted for term frequency. Within
a class, the fields are taken to be independent. The model holds no record values.

The attribute names of `Model` and `FieldModel` are the keys of saved settings, so they must stay.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from samewise.approaches.automated.fields import BLANK, Field, Outcomes, Trait
from samewise.core.arrays import Bools, Floats
from samewise.core.errors import SamewiseError
from samewise.rules.keys.files import dump_keys, parse_keys
from samewise.rules.keys.model import Key

# However common or rare a value is, it moves the odds by no more than this factor.
_MOST_FREQUENCY_FACTOR = 150
# A match must agree on several things. An agreement that this share of strangers show, such as on
# a sex or on the only town, is not one of them.
_COMMONPLACE_U = 0.15
# The rarest of several elements only roughly tells how many records share them all, so its count
# is damped by this power.
_POWER_FOR_SEVERAL_ELEMENTS = 0.6


@dataclass(frozen=True)
class FieldModel:
    """What has been learned about one field.

    These have an entry for each of the field's cells:

    - `outcomes` are the cells' labels.
    - `m` and `u` are the probabilities of the cell among duplicates and among strangers.
    - `usual` is the commonness of the values for which `u` holds without adjustment.
    - `corrections` are added to the log of the odds, and come from reviewers' decisions.

    `kindred` and `by_chance` have an entry for each latent class but duplicates. In class `k`, the
    probability of a cell is `kindred[k][cell] + by_chance[k] * u[cell]`. The first term is for the
    pairs that have the field in common, and the second for those that agree on it only by chance.

    `own_records` is the number of duplicates that the average record has. `bars` lists the cells
    that keep a pair apart, and `doubts` those that call for agreement on one more thing.
    """

    label: str
    outcomes: tuple[str, ...]
    m: tuple[float, ...]
    u: tuple[float, ...]
    usual: tuple[float, ...]
    own_records: float
    kindred: tuple[tuple[float, ...], ...]
    by_chance: tuple[float, ...]
    corrections: tuple[float, ...]
    bars: tuple[int, ...]
    doubts: tuple[int, ...]


@dataclass(frozen=True)
class Model:
    """All that the automated approach has learned from a file.

    `kinds` names the latent classes, with duplicates first and strangers last, and `pairs` has the
    number of the file's pairs in each. `bare` says that the records had only one thing to compare.
    `correction` is added to the log of every pair's odds, and comes from reviewers' decisions.
    """

    kinds: tuple[str, ...]
    pairs: tuple[float, ...]
    fields: tuple[FieldModel, ...]
    keys: tuple[Key, ...]
    threshold: float
    bare: bool
    correction: float = 0.0
    warnings: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """Return the model as data that can be written as JSON."""
        return asdict(self) | {"keys": dump_keys(self.keys)}

    @staticmethod
    def from_json(saved: dict[str, Any]) -> Model:
        """Return the model that `to_json` gave this data for."""
        attributes = _with_tuples(saved)
        attributes["fields"] = tuple(FieldModel(**_with_tuples(field)) for field in saved["fields"])
        attributes["keys"] = parse_keys(saved["keys"])
        return Model(**attributes)


def _with_tuples(saved: dict[str, Any]) -> dict[str, Any]:
    """Return the attributes with their lists, and any lists within those, turned into tuples."""

    def convert(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return tuple(map(convert, value))
        return value

    return {name: convert(value) for name, value in saved.items()}


def rounded(numbers: Floats) -> tuple[float, ...]:
    """Return the numbers to five significant figures, as a model holds them."""
    return tuple(float(f"{number:.5g}") for number in numbers.tolist())


def commonness(field: Field, outcomes: Outcomes, own_records: float) -> Floats:
    """Estimate how many strangers hold the value that each pair agrees on.

    The holders of a rare value are mostly one person's own records, and those of a common value
    mostly strangers. `own_records` is the number of duplicates that the average record has.
    """
    strangers = outcomes.holders**2 / (outcomes.holders + own_records)
    if not field.counts_several.any():
        return strangers
    counts_several = field.counts_several.take(outcomes.cells)
    return np.where(counts_several, strangers**_POWER_FOR_SEVERAL_ELEMENTS, strangers)


def frequency_factor(common: Floats, usual: Floats) -> Floats:
    """Return the term-frequency adjustment of u, for values of this commonness.

    It says how many times more often strangers agree on such a value than on a usual one.
    """
    return np.clip(common / usual, 1 / _MOST_FREQUENCY_FACTOR, _MOST_FREQUENCY_FACTOR)


class Weigher:
    """Turns the outcomes of one field into odds, by the field's model.

    `agrees`, `bars` and `doubts` are masks of the cells that count as an agreement, that keep a
    pair apart, and that call for agreement on one more thing.
    """

    def __init__(self, field: Field, model: FieldModel) -> None:
        if model.outcomes != field.cell_labels:
            raise SamewiseError(
                "The automated model was learned by another version of Samewise. Learn it again."
            )
        self.field = field
        self.model = model
        self.corrections = np.array(model.corrections)
        self._usual = np.array(model.usual, np.float32)

        # These are the two terms of each class's probabilities, divided by those of duplicates.
        # They have a line for each class and a column for each cell. A blank is no evidence.
        m = np.array(model.m)
        u = np.array(model.u)
        self._in_common = np.array(model.kindred) / m
        self._in_common[:, BLANK] = 1
        self._by_chance = np.outer(model.by_chance, u / m)
        self._by_chance[:, BLANK] = 0

        cells = np.arange(len(m))
        self.agrees: Bools = field.having(Trait.AGREES) & (u < _COMMONPLACE_U)
        self.bars: Bools = np.isin(cells, model.bars)
        self.doubts: Bools = np.isin(cells, model.doubts)

    def odds_against(self, outcomes: Outcomes) -> Floats:
        """Return how many times likelier each outcome is in each other class than in duplicates.

        These likelihood ratios have a line for each class and a column for each pair.
        """
        odds = self._by_chance.take(outcomes.cells, axis=1)
        odds *= self._frequency_factor(outcomes)
        odds += self._in_common.take(outcomes.cells, axis=1)
        if self.corrections.any():
            return odds * np.exp(-self.corrections).take(outcomes.cells)
        return odds

    @property
    def least_odds_against(self) -> Floats:
        """For each class but duplicates, a bound below which `odds_against` never goes."""
        cell_count = len(self._usual)
        rarest_in_each_cell = Outcomes(np.arange(cell_count), holders=np.ones(cell_count))
        return self.odds_against(rarest_in_each_cell).min(axis=1)

    def _frequency_factor(self, outcomes: Outcomes) -> Floats:
        common = commonness(self.field, outcomes, self.model.own_records)
        return frequency_factor(common, self._usual.take(outcomes.cells))


def weighers_of(model: Model, fields: Sequence[Field]) -> list[Weigher]:
    """Return a weigher for each of the fields that the model has learned about."""
    learned = {field.label: field for field in model.fields}
    return [Weigher(field, learned[field.label]) for field in fields if field.label in learned]


def prior_odds_against(model: Model) -> Floats:
    """Return the odds of each other class against duplicates, before any field is compared."""
    duplicates, *others = model.pairs
    return np.array(others) / duplicates * np.exp(-model.correction)
