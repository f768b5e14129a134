"""Keeping a golden record's columns about one thing, such as a pet, from being blended.

A separate vote on each column could give Rex the dog's name and breed, and the species of two cats.
So where a person's rows disagree within a set of columns, one row is chosen as the set's anchor.
The golden record has its values, and fills its blanks only from rows that agree with it.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.core.tags import Tag
from samewise.core.wording import counted
from samewise.export.lining_up import Unit
from samewise.export.merging.column_sets import column_sets
from samewise.export.merging.members import Members
from samewise.export.merging.ranking import Ranking
from samewise.export.merging.voting import count_votes, value_codes

_COLUMNS_NAMED = 5


@dataclass
class Anchors:
    """For each unit in a disputed set: each group's anchor, and the members that may give it."""

    members: dict[Unit, Ints] = field(default_factory=dict)
    donors: dict[Unit, Bools] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def choose_anchors(
    members: Members,
    ranking: Ranking,
    voted: Collection[Unit],
    same_person: Bools,
    corrected: Mapping[Unit, Bools],
) -> Anchors:
    """Choose the anchors for the `voted` units. A set's other units only tell its things apart.

    `corrected` marks the members whose value for a unit a user has corrected by hand.
    """
    anchors = Anchors()
    changed: dict[str, Bools] = {}
    for units in column_sets(members.layout.units):
        # These matrices have a line for each unit, and a column for each member. Code 0 is a blank.
        codes = np.array([np.where(same_person, value_codes(members, unit), 0) for unit in units])
        votes = np.array([count_votes(ranking, line) for line in codes])
        for unit, line in zip(units, votes, strict=True):
            if unit in corrected:
                # A corrected value gets more votes than any other can have.
                line[corrected[unit] & (line > 0)] += len(line)
        winners = np.array(
            [_most_frequent(ranking, *lines) for lines in zip(codes, votes, strict=True)]
        )
        dissents = _in_any_unit(_conflicts(codes, winners[:, ranking.group_of]))
        disputed = dissents[ranking.first(dissents)]
        if not disputed.any():
            continue

        anchor = _elect_anchor(ranking, units, codes, votes)
        values = _filled_values(ranking, anchor, codes, votes)
        agrees = ~_in_any_unit(_conflicts(codes, values[:, ranking.group_of]))
        for unit, value, winner in zip(units, values, winners, strict=True):
            if unit in voted:
                # Rows that agree with the anchor still compete to give the best-written form.
                may_give = agrees & (value != 0)[ranking.group_of]
                anchors.donors[unit] = may_give | ~disputed[ranking.group_of]
                anchors.members[unit] = np.where(disputed, anchor, ranking.kept)
                changed[unit.name] = disputed & (value != winner)

    anchors.notes = _notes(changed)
    return anchors


def _most_frequent(ranking: Ranking, codes: Ints, votes: Ints) -> Ints:
    """Return the code that each group would choose for one column by itself."""
    return codes[ranking.first(ranking.highest(codes != 0, votes))]


def _conflicts(codes: Ints, others: Ints) -> Bools:
    """Mark the places where both have a value, and the values differ."""
    conflicts: Bools = (codes != others) & (codes != 0) & (others != 0)
    return conflicts


def _in_any_unit(marks: Bools) -> Bools:
    """Mark the members that are marked on any line of the matrix."""
    return np.asarray(marks.any(axis=0))


def _elect_anchor(ranking: Ranking, units: list[Unit], codes: Ints, votes: Ints) -> Ints:
    """Return each group's best row that has any of the set, unless another row outvotes it.

    That takes more votes in every column where the two disagree. An ID, such as an order number,
    cannot be outvoted, since the golden record always has the kept row's.
    """
    best = ranking.first(_in_any_unit(codes != 0))[ranking.group_of]
    conflicts = _conflicts(codes, codes[:, best])
    wins = votes > votes[:, best]
    wins[[unit.tag is Tag.UNIQUE_ID for unit in units]] = False

    outvotes = _in_any_unit(conflicts) & ~_in_any_unit(conflicts & ~wins)
    rival = ranking.first(ranking.highest(outvotes, votes.sum(axis=0)))
    return np.where(outvotes[rival], rival, best[ranking.kept])


def _filled_values(ranking: Ranking, anchor: Ints, codes: Ints, votes: Ints) -> Ints:
    """Return each anchor's codes, with blanks filled from rows that share a value and deny none.

    Rows are taken in one at a time, since two that agree with the anchor may contradict each other.
    """
    values = codes[:, anchor]
    while True:
        so_far = values[:, ranking.group_of]
        shares = _in_any_unit((codes == so_far) & (codes != 0))
        adds = _in_any_unit((so_far == 0) & (codes != 0))
        fillers = shares & adds & ~_in_any_unit(_conflicts(codes, so_far))
        if not fillers.any():
            return values
        filler = ranking.first(ranking.highest(fillers, votes.sum(axis=0)))
        values = np.where(fillers[filler] & (values == 0), codes[:, filler], values)


def _notes(changed: dict[str, Bools]) -> list[str]:
    """Return a note on the columns that differ, in some group, from what a vote would give."""
    names = [f'"{name}"' for name, groups in changed.items() if groups.any()]
    if not names:
        return []
    if len(names) > _COLUMNS_NAMED:
        names[_COLUMNS_NAMED:] = [f"and {len(names) - _COLUMNS_NAMED:,} more"]
    count = np.count_nonzero(np.any(list(changed.values()), axis=0))
    return [
        f"In {counted(int(count), 'golden record')}, columns that describe one thing, such as an "
        "order, were taken together from one row. This left out the most frequent value of "
        f"{', '.join(names)}. Give a column a rule to choose its value by itself."
    ]
