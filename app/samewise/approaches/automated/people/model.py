"""The learned model for people, as it is saved. It holds no record values.

It is the model of Fellegi and Sunter, "A Theory for Record Linkage" (1969), with more latent
classes than duplicates and strangers, and with weights that are adjusted for term frequency.

The attribute names of `Model` and `FieldModel` are the keys of saved settings, so they must stay.
"""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from samewise.core.arrays import Floats
from samewise.rules.keys.files import dump_keys, parse_keys
from samewise.rules.keys.model import Key


@dataclass(frozen=True)
class FieldModel:
    """What has been learned about one field.

    `outcomes` are the labels of the field's cells. `condition` names the agreement that the field
    depends on, or is "". These have an entry for each cell, and if there is a condition, a second
    run of entries for the pairs that meet it:

    - `m` and `u` are the probabilities of the cell among duplicates and among strangers.
    - `usual` is the commonness of the values for which `u` holds, or 0 if `u` is never adjusted.

    `kindred` and `by_chance` have an entry for each latent class but duplicates. In class `k`, the
    probability of a cell is `kindred[k][cell] + by_chance[k] * u[cell]`. The first term is for the
    pairs that have the field in common, and the second for those that agree on it only by chance.

    `own_records` is the number of duplicates that the average record has. `corrections` come from
    reviewers' decisions, and are added to the log of the odds in each cell. `doubts` lists the
    cells that call for agreement on one more thing.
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
    doubts: tuple[int, ...]
    condition: str = ""


@dataclass(frozen=True)
class Model:
    """All that the automated approach has learned from a file of people."""

    # The names of the latent classes, with duplicates first and strangers last.
    kinds: tuple[str, ...]
    # The number of the file's pairs in each class.
    pairs: tuple[float, ...]
    fields: tuple[FieldModel, ...]
    keys: tuple[Key, ...]
    threshold: float
    # Whether the records had only one thing to compare.
    bare: bool
    # The country whose presets the model borrows.
    country: str
    # Whether there was too little to learn from, so that the presets decide most pairs.
    follows_presets: bool = False
    # The differences that the presets forbid, but that the file's duplicates often have.
    allowed_differences: tuple[str, ...] = ()
    # Whether many of the file's duplicates agree on nothing but their names.
    name_suffices: bool = False
    # Whether many of them have nothing else to compare, so that a name suffices for such a pair.
    lone_name_suffices: bool = False
    # The estimated share of the matches that are false, or None if it could not be estimated.
    false_share: float | None = None
    # This is added to the log of every pair's odds, and comes from reviewers' decisions.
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
    return tuple(float(f"{number:.5g}") for number in numbers.ravel().tolist())
