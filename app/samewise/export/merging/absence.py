"""Which members of a group have died or gone away, so that someone who is present is kept."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.export.merging.people import People

_LABEL_BITS = 32


class _Rank(IntEnum):
    """A member with a lower rank is kept before one with a higher, whatever the rule for keeping.

    "J Smith" is probably the John Smith who has died, but not so surely that his death may be
    written on that row. It therefore comes after John's own row, which does state the death.
    """

    PRESENT = 0
    GONE_AWAY = 1
    PROBABLY_GONE_AWAY = 2
    DEAD = 3
    PROBABLY_DEAD = 4


@dataclass(frozen=True, eq=False)
class Absence:
    """For each member, this says whether its person has left its address, and gives its rank."""

    gone_away: Bools
    ranks: Ints

    @staticmethod
    def of_nobody(size: int) -> Absence:
        """Return the absence of members who are all present."""
        return Absence(np.zeros(size, bool), np.zeros(size, np.int8))


def find_absence(
    people: People, groups: Ints, addresses: Ints, deceased: Bools, gone_away: Bools
) -> Absence:
    """Return who is absent, given the members whose own rows say "deceased" or "gone away"."""
    fullness = people.name_fullness
    is_dead = np.isin(people.sure, people.sure[deceased])
    is_probably_dead = _is_vaguer_than_flagged(people.probable, fullness, deceased) & ~is_dead

    # Someone has gone away only from the one address.
    sure_residents = _pack(people.sure, addresses)
    probable_residents = _pack(people.probable, addresses)
    has_left = np.isin(sure_residents, sure_residents[gone_away])
    has_probably_left = _is_vaguer_than_flagged(probable_residents, fullness, gone_away) & ~has_left

    # In a group of one person, the rule alone chooses. The kept row is given a present address.
    ranks = np.full(len(groups), _Rank.PRESENT, np.int8)
    ranks[has_left & _group_has_several(groups, people.probable)] = _Rank.GONE_AWAY
    ranks[has_probably_left] = _Rank.PROBABLY_GONE_AWAY
    ranks[is_dead & _group_has_several(groups, people.sure)] = _Rank.DEAD
    ranks[is_probably_dead] = _Rank.PROBABLY_DEAD
    return Absence(has_left | has_probably_left, ranks)


def _is_vaguer_than_flagged(labels: Ints, fullness: Ints, flagged: Bools) -> Bools:
    """Mark the members whose name says less than that of a flagged member with the same label."""
    distinct, numbers = np.unique(labels, return_inverse=True)
    fullest = np.zeros(len(distinct), fullness.dtype)
    np.maximum.at(fullest, numbers[flagged], fullness[flagged])
    return fullness < fullest[numbers]


def _group_has_several(groups: Ints, labels: Ints) -> Bools:
    """Mark the members of the groups in which there is more than one label."""
    _, firsts, group_of = np.unique(groups, return_index=True, return_inverse=True)
    differs_from_first = labels != labels[firsts][group_of]
    return np.isin(groups, groups[differs_from_first])


def _pack(first: Ints, second: Ints) -> Ints:
    """Return one label for each pair of labels."""
    return (first.astype(np.int64) << _LABEL_BITS) | second
