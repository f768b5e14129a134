"""The latent classes of pairs that a file may hold, besides duplicates and strangers.

The plain Fellegi-Sunter model has only those two classes. It would take relatives for duplicates,
since they agree on surname and address far more often than strangers do. So each usual reason for
such agreement is a class of its own, with the fields that its pairs have in common.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

import numpy as np

from samewise.approaches.automated.people.fields import Field, FieldRole, Trait
from samewise.core.arrays import Bools


class Sharing(NamedTuple):
    """How the pairs of a latent class have one field in common.

    `share` of the pairs have it in common, and the rest agree on it only by chance. If `learned`,
    that share is only a prior, and may rise to `most`. It is lowered where need be, so that the
    file has no more than `most_per_record` such pairs for each record.

    The pairs that have the field in common agree on it as duplicates do. If `cells` is given, they
    fall only in the cells that it chooses, in proportions that are learned.
    """

    share: float
    learned: bool = False
    cells: Callable[[Field], Bools] | None = None
    most: float = 1
    most_per_record: float = math.inf


class LatentClass(NamedTuple):
    """A class of pairs, with the prior and the greatest number of its pairs for each record.

    Its pairs agree only by chance on a field whose role is not in `sharing`.
    """

    name: str
    prior_per_record: float
    sharing: Mapping[FieldRole, Sharing]
    most_per_record: float = math.inf


def _agreeing_cells(field: Field) -> Bools:
    return field.having(Trait.AGREES)


def related_cells(field: Field) -> Bools:
    """Return a mask of the cells in which every level is blank or usual for neighbours."""
    mask = []
    for levels in field.cells:
        # Only a blank level has a prior m of 0.
        mask.append(all(Trait.RELATED in level.traits or level.m == 0 for level in levels))
    return np.array(mask)


def _same_door_cells(field: Field) -> Bools:
    """Return a mask of the cells that agree more closely than neighbours do."""
    return _agreeing_cells(field) & ~related_cells(field)


_ALWAYS_AGREES = Sharing(1, cells=_agreeing_cells)
_ALWAYS_RELATED = Sharing(1, cells=related_cells)
_SOMETIMES_AGREES = Sharing(0.2, learned=True, cells=_agreeing_cells)
_SOME_DETAILS = {FieldRole.CONTACT: _SOMETIMES_AGREES, FieldRole.OTHER: _SOMETIMES_AGREES}

_RELATIVES = LatentClass(
    "relatives",
    prior_per_record=0.2,
    most_per_record=10,
    sharing={
        FieldRole.SURNAME: _ALWAYS_AGREES,
        FieldRole.ADDRESS: _ALWAYS_AGREES,
        FieldRole.COMPANY: _SOMETIMES_AGREES,
        FieldRole.TITLE: Sharing(0.2, learned=True),
        # Namesakes and twins look just like duplicates with one wrong field, so only a few are
        # allowed for unless the file shows its households.
        FieldRole.FORENAME: Sharing(0.01, most_per_record=0.003),
        FieldRole.BIRTH_DATE: Sharing(0.015, most_per_record=0.005),
        # In many countries, children have their mother's surname as a middle name.
        FieldRole.MIDDLE_NAME: Sharing(0.01, learned=True),
        # A family can share a policy's number, or have numbers that were issued in turn.
        FieldRole.IDENTIFIER: Sharing(0.02, learned=True, cells=_agreeing_cells),
        **_SOME_DETAILS,
    },
)
_HOUSEMATES = LatentClass(
    "housemates or colleagues",
    prior_per_record=0.1,
    sharing={
        FieldRole.ADDRESS: Sharing(1, cells=_same_door_cells),
        FieldRole.COMPANY: _SOMETIMES_AGREES,
        **_SOME_DETAILS,
    },
)
_NEIGHBOURS = LatentClass(
    "neighbours",
    prior_per_record=0.1,
    sharing={FieldRole.ADDRESS: _ALWAYS_RELATED, **_SOME_DETAILS},
)

# Where birth dates tell the members of a household apart, pairs with one wrong field are taken for
# twins or namesakes for as long as the number of relatives can account for them.
_TWINS_AND_NAMESAKES = {
    FieldRole.BIRTH_DATE: Sharing(0.05, learned=True, most=0.3),
    FieldRole.FORENAME: Sharing(0.02, learned=True, most=0.2),
}
# With no home to share, relatives cannot be told from strangers who have one surname.
_MOST_UNSEEN_RELATIVES = 0.2


def other_classes(roles: Collection[FieldRole], shows_homes: bool) -> tuple[LatentClass, ...]:
    """Return the classes besides duplicates and strangers, for records with fields in these roles.

    `shows_homes` says whether they have streets, phones or emails. Relatives come first.
    """
    relatives = _RELATIVES
    if FieldRole.ADDRESS not in roles and FieldRole.CONTACT not in roles:
        relatives = relatives._replace(most_per_record=_MOST_UNSEEN_RELATIVES)
    elif shows_homes and FieldRole.BIRTH_DATE in roles:
        relatives = relatives._replace(sharing={**relatives.sharing, **_TWINS_AND_NAMESAKES})
    return (relatives, _HOUSEMATES, _NEIGHBOURS)
