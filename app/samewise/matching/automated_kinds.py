"""The kinds of pair that a file may hold beside duplicates and strangers, and what each kind has in common."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from samewise.arrays import Bools
from samewise.matching.automated_fields import Field, Role, Trait
from samewise.matching.automated_ladders import Entity


class Share(NamedTuple):
    """The share of a kind's pairs that have a field in common. The rest agree on it only by chance.

    They agree as duplicates do or, given `among`, in a way that is learned among those cells.
    `most` limits how many such pairs there are for each record of the file.
    """

    usual: float
    learned: bool = False
    among: Callable[[Field], Bools] | None = None
    most: float = math.inf


class Kind(NamedTuple):
    """`usual` and `most` are pairs for each record. A role that is not listed is shared by chance alone."""

    name: str
    usual: float
    shares: Mapping[Role, Share]
    most: float = math.inf


def _agreeing(field: Field) -> Bools:
    return field.having(Trait.AGREES)


def _akin(field: Field) -> Bools:
    return np.array([all(Trait.AKIN in rung.traits or not rung.m for rung in rungs) for rungs in field.cells])


_ALL, _ALIKE, _AKIN = Share(1), Share(1, among=_agreeing), Share(1, among=_akin)
_SOME = Share(0.2, learned=True, among=_agreeing)
_DETAILS = {Role.CONTACT: _SOME, Role.OTHER: _SOME}

_RELATIVES = {
    Role.SURNAME: _ALIKE,
    Role.ADDRESS: _ALIKE,
    Role.COMPANY: _SOME,
    Role.TITLE: Share(0.2, learned=True),
    # Namesakes and twins look just like duplicates with one wrong field, so their shares cannot be learned.
    Role.FORENAME: Share(0.01, most=0.003),
    Role.BIRTH_DATE: Share(0.015, most=0.005),
    Role.MIDDLE_NAME: Share(0.01),
    **_DETAILS,
}
_RELATED = {Role.COMPANY: _AKIN, Role.ADDRESS: _ALIKE, Role.CONTACT: Share(0.3), Role.OTHER: _SOME}
_NEARBY = Share(0.5, learned=True, among=_akin)
_ONE_DOOR = Share(1, among=lambda field: _agreeing(field) & ~_akin(field))
_NEIGHBOURS = Kind("neighbours", 0.1, {Role.ADDRESS: _AKIN, **_DETAILS})

KINDS: Mapping[Entity, tuple[Kind, ...]] = {
    "person": (
        Kind("relatives", 0.2, _RELATIVES, most=10),
        Kind("housemates or colleagues", 0.1, {Role.ADDRESS: _ONE_DOOR, Role.COMPANY: _SOME, **_DETAILS}),
        _NEIGHBOURS,
    ),
    "business": (
        Kind("organisations at one site", 0.1, {Role.ADDRESS: _ALL, Role.OTHER: _SOME, Role.CONTACT: Share(0.05)}),
        # These look just like duplicates with a reworded name, so only a few are allowed for.
        Kind("related organisations at one site", 0.005, _RELATED, most=0.005),
        Kind("branches", 0.05, {Role.COMPANY: _ALL, Role.ADDRESS: _NEARBY, **_DETAILS}),
        Kind("neighbours with like names", 0.1, {Role.COMPANY: _AKIN, Role.ADDRESS: _AKIN, **_DETAILS}),
        _NEIGHBOURS,
    ),
}
