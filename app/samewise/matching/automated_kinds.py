"""The kinds of pair that a file may hold beside duplicates and strangers, and what each kind has in common."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

from samewise.matching.automated_fields import Role
from samewise.matching.automated_ladders import Entity


class Share(NamedTuple):
    """The share of a kind's pairs that agree on a field as duplicates do. The rest agree only by chance.

    With `akin`, they are instead somewhat alike, in a way that is learned. `most` limits the pairs that so agree,
    for each record of the file.
    """

    usual: float
    learned: bool = False
    akin: bool = False
    most: float = math.inf


class Kind(NamedTuple):
    """`usual` and `most` are pairs for each record. A role that is not listed is shared by chance alone."""

    name: str
    usual: float
    most: float
    shares: Mapping[Role, Share]


_ALL, _SOME = Share(1), Share(0.2, learned=True)
_DETAILS = {Role.CONTACT: _SOME, Role.OTHER: _SOME}

KINDS: Mapping[Entity, tuple[Kind, ...]] = {
    "person": (
        Kind(
            "relatives",
            0.2,
            10,
            # Namesakes and twins look just like duplicates with one wrong field, so their shares cannot be learned.
            {Role.SURNAME: _ALL, Role.ADDRESS: _ALL, Role.FORENAME: Share(0.008, most=0.003), Role.BIRTH_DATE: Share(0.015, most=0.005)}
            | {Role.TITLE: _SOME, Role.COMPANY: _SOME, Role.MIDDLE_NAME: Share(0.01), **_DETAILS},
        ),
        Kind("housemates or colleagues", 0.1, 1000, {Role.ADDRESS: _ALL, Role.COMPANY: _SOME, **_DETAILS}),
    ),
    "business": (
        Kind(
            "organisations at one site", 0.1, 1000, {Role.ADDRESS: _ALL, Role.OTHER: _SOME, Role.CONTACT: Share(0.05)}
        ),
        Kind("branches", 0.05, 1000, {Role.COMPANY: _ALL, Role.ADDRESS: Share(0.5, learned=True, akin=True), **_DETAILS}),
        Kind(
            "neighbours with like names",
            0.1,
            1000,
            {Role.COMPANY: Share(1, akin=True), Role.ADDRESS: Share(1, akin=True), **_DETAILS},
        ),
    ),
}
