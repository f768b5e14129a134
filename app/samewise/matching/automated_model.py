"""What the automated approach has learned, and the odds that it gives a pair. It holds no record values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from samewise.arrays import Bools, Floats
from samewise.errors import SamewiseError
from samewise.matching.automated_fields import BLANK, Field, Outcomes, Trait
from samewise.rules.key_files import dump_keys, parse_keys
from samewise.rules.keys import Key

# However common a value is, and however rare, it moves the odds by no more than this factor.
_MOST_RARITY = 150
# What this many strangers agree on, such as a sex or the only town, is not one of the things that must agree.
_COMMONPLACE = 0.15
# The rarest of several parts only roughly tells how many records share them all.
_POWER_OF_PARTS = 0.6


@dataclass(frozen=True)
class FieldModel:
    """One number for each cell of a field.

    `m` is the cell's share of duplicates. Its share of the pairs of kind `k` is `kindred[k]`, plus `by_chance[k]`
    times `u`, its share of strangers. `u` is for values of the `usual` commonness. `corrections` come from reviewers.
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
    """`pairs[k]` is how many pairs of the file are of kind `k`: duplicates first, and strangers last."""

    kinds: tuple[str, ...]
    pairs: tuple[float, ...]
    fields: tuple[FieldModel, ...]
    keys: tuple[Key, ...]
    threshold: float
    bare: bool
    correction: float = 0.0
    warnings: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"keys": dump_keys(self.keys)}

    @staticmethod
    def from_json(saved: dict[str, Any]) -> Model:
        frozen: dict[str, Any] = {name: _frozen(value) for name, value in saved.items()}
        fields = tuple(FieldModel(**{name: _frozen(each) for name, each in one.items()}) for one in saved["fields"])
        frozen.update(fields=fields, keys=parse_keys(saved["keys"]))
        return Model(**frozen)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value


def commonness(field: Field, outcomes: Outcomes, own_records: float) -> Floats:
    """In proportion to the strangers among a value's holders. Those of a rare one are mostly one person's records."""
    strangers = outcomes.holders**2 / (outcomes.holders + own_records)
    if not field.counts_several.any():
        return strangers
    return np.where(field.counts_several.take(outcomes.cells), strangers**_POWER_OF_PARTS, strangers)


def chance_factor(common: Floats, usual: Floats) -> Floats:
    """How many times more often than usual strangers would agree on a value."""
    return np.clip(common / usual, 1 / _MOST_RARITY, _MOST_RARITY)


class Weigher:
    """One field with its model."""

    def __init__(self, field: Field, model: FieldModel) -> None:
        if model.outcomes != field.cell_labels:
            raise SamewiseError("The automated model was learned by another version of Samewise. Learn it again.")
        self.field, self.model = field, model
        m = np.array(model.m)
        self.corrections, self._usual = np.array(model.corrections), np.array(model.usual, np.float32)
        self._kindred = np.array(model.kindred) / m
        self._by_chance = np.outer(model.by_chance, np.array(model.u) / m)
        self._kindred[:, BLANK], self._by_chance[:, BLANK] = 1, 0
        self.agrees: Bools = field.having(Trait.AGREES) & (np.array(model.u) < _COMMONPLACE)
        self.bars: Bools = np.isin(np.arange(len(m)), model.bars)
        self.doubts: Bools = np.isin(np.arange(len(m)), model.doubts)

    def odds_against(self, outcomes: Outcomes) -> Floats:
        """For each kind but duplicates, and each pair: how many times likelier its outcome is than in duplicates."""
        odds = self._by_chance.take(outcomes.cells, axis=1)
        odds *= self._chance_factor(outcomes)
        odds += self._kindred.take(outcomes.cells, axis=1)
        return odds * np.exp(-self.corrections).take(outcomes.cells) if self.corrections.any() else odds

    @property
    def least_odds_against(self) -> Floats:
        """For each kind, a bound below which `odds_against` never goes."""
        rarest = self._chance_factor(Outcomes(np.arange(len(self._usual)), np.ones(len(self._usual))))
        return ((self._by_chance * rarest + self._kindred) * np.exp(-self.corrections)).min(axis=1)

    def _chance_factor(self, outcomes: Outcomes) -> Floats:
        common = commonness(self.field, outcomes, self.model.own_records)
        return chance_factor(common, self._usual.take(outcomes.cells))


def weighers_of(model: Model, fields: Sequence[Field]) -> list[Weigher]:
    """For the fields that both the model and the records have."""
    learned = {field.label: field for field in model.fields}
    return [Weigher(field, learned[field.label]) for field in fields if field.label in learned]


def prior_odds_against(model: Model) -> Floats:
    return np.array(model.pairs[1:]) / model.pairs[0] * np.exp(-model.correction)
