"""Keeping the untagged columns of a golden record about one thing.

One person's rows may each describe something else: a pet, an order, an account. A separate vote
on each column could then give Rex the dog's name and breed, and the species of two cats. So where
rows disagree in several untagged columns, one of them is chosen as the anchor. The golden record
has the anchor's values, and fills its blanks only from rows that are about the same thing.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.core.tags import Tag
from samewise.core.wording import counted
from samewise.export.lining_up import Unit
from samewise.export.merging.members import Members
from samewise.export.merging.ranking import Ranking
from samewise.export.merging.voting import count_votes, value_codes

# Each column in which a group's rows disagree adds its weight. Once the weights reach this, the
# rows are taken to be about different things.
_DECISIVE = 2

# A header that names a thing, such as "Pet name", "Order no" or "Product", is decisive by itself.
_NAMES_A_THING = re.compile(
    r"(account|acct|animal|appointment|booking|card|case|child|claim|contract|course|device"
    r"|donation|event|gift|invoice|item|loan|order|payment|pet|policy|product|property|receipt"
    r"|serial|sku|subscription|ticket|transaction|vehicle)"
    r" ?(name|number|num|no|id|ref|reference|code|type)?"
)
# Even true duplicates differ in the columns that are about the row itself, so these weigh nothing.
_ABOUT_THE_ROW = re.compile(
    r"\b(creat(ed|ion)|modified|modstamp|updated|added|entered|edited|imported|timestamp"
    r"|source|owner ?id)\b"
    r"|^((record|row|customer|client|contact|legacy|crm) ?)?id$"
)
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_COLUMNS_NAMED = 5


@dataclass(frozen=True)
class Anchors:
    """The anchor of each group, and the members that may give each untagged value."""

    members: Ints
    """Each group's anchor, which is its kept member unless the others outvote that."""
    donors: dict[Unit, Bools]
    notes: list[str]


@dataclass(frozen=True)
class _Column:
    """A column in which the members of some group disagree."""

    unit: Unit
    weight: int
    codes: Ints
    """Each member's standardised value, or 0 if it has none."""
    disputed: Bools
    """For each group, whether its members have different values."""


def follows_anchor(unit: Unit) -> bool:
    """Return whether a unit may describe something other than the person, such as their order."""
    return unit.tag is None or _names_a_thing(unit)


def choose_anchors(
    members: Members, ranking: Ranking, voted: Collection[Unit], same_person: Bools
) -> Anchors:
    """Choose the anchors for the `voted` units, which follow an anchor and have no other rule."""
    columns = _disputed_columns(members, ranking, voted, same_person)
    disputes = np.zeros(len(ranking.starts), np.int64)
    weights = np.zeros(len(ranking.starts), np.int64)
    for column in columns:
        disputes += column.disputed
        weights[column.disputed] += column.weight
    different_things = weights >= _DECISIVE

    # Where just one ordinary column is in dispute, the vote on it can blend nothing.
    anchored = different_things | (disputes > 1)
    if not anchored.any():
        return Anchors(ranking.kept, {}, [])
    is_anchored = anchored[ranking.group_of]
    anchors = _elect_anchors(ranking, columns, same_person & is_anchored)
    anchor_of = anchors[ranking.group_of]

    other_thing = np.zeros(len(anchor_of), bool)
    for column in columns:
        if column.weight:
            differs = (column.codes != 0) & (column.codes != column.codes[anchor_of])
            other_thing |= differs & column.disputed[ranking.group_of]
    other_thing &= different_things[ranking.group_of]

    donors = dict.fromkeys(voted, ~other_thing)
    for column in columns:
        if column.unit in donors:
            # Rows that agree with the anchor still compete to give the best-written form.
            anchor_codes = column.codes[anchor_of]
            outvoted = is_anchored & (anchor_codes != 0) & (column.codes != anchor_codes)
            donors[column.unit] = ~other_thing & ~outvoted
    return Anchors(anchors, donors, _notes(columns, different_things))


def _disputed_columns(
    members: Members, ranking: Ranking, voted: Collection[Unit], same_person: Bools
) -> list[_Column]:
    """Return the voted columns that are in dispute, and any others that name a thing."""
    if not voted:
        return []
    units = [unit for unit in members.layout.units if unit in voted or _names_a_thing(unit)]
    if len(units) == 1:
        return []

    def read(unit: Unit) -> _Column:
        codes = np.where(same_person, value_codes(members, unit), 0)
        first_codes = codes[ranking.first(codes != 0)][ranking.group_of]
        disputed = np.zeros(len(ranking.starts), bool)
        disputed[ranking.group_of[(codes != 0) & (codes != first_codes)]] = True
        return _Column(unit, _weight(unit), codes, disputed)

    return [column for column in members.map(read, units) if column.disputed.any()]


def _elect_anchors(ranking: Ranking, columns: list[_Column], candidates: Bools) -> Ints:
    """Return each group's candidate whose disputed values have the most votes.

    The golden record has the kept row's ID, so a tie is no reason to leave that row. A candidate
    must outvote it in every column in which the two disagree. An ID that names a thing, such
    as an order number, cannot be outvoted at all.
    """
    kept_of = ranking.kept[ranking.group_of]
    total_votes = np.zeros(len(candidates), np.int64)
    tie_breaking_votes = np.zeros(len(candidates), np.int64)
    for column in columns:
        codes = np.where(column.disputed[ranking.group_of], column.codes, 0)
        votes = count_votes(ranking, codes)
        if not column.weight:
            tie_breaking_votes += votes
            continue
        total_votes += votes
        disagrees = (codes != 0) & (codes != codes[kept_of])
        if column.unit.tag is Tag.UNIQUE_ID:
            candidates = candidates & ~disagrees
        else:
            candidates = candidates & (~disagrees | (votes > votes[kept_of]))
    return ranking.first(ranking.highest(candidates, total_votes, tie_breaking_votes))


def _weight(unit: Unit) -> int:
    """Return how strongly two values in this column show that rows are about different things."""
    header = _words_of(unit.name)
    if unit.tag is Tag.UNIQUE_ID and header.startswith("acc"):
        # Many firms call their customer number an account number, and each duplicate has its own.
        return 1
    if _names_a_thing(unit):
        return _DECISIVE
    if _ABOUT_THE_ROW.search(header):
        return 0
    return 1


def _names_a_thing(unit: Unit) -> bool:
    if unit.tag not in (None, Tag.UNIQUE_ID, Tag.GENERIC_STRING):
        return False
    return bool(_NAMES_A_THING.fullmatch(_words_of(unit.name)))


def _words_of(header: str) -> str:
    """Return a header as words in lower case, so that "PetName" and "pet_name" are "pet name"."""
    return _WORD_BREAK.sub(" ", header).strip().casefold()


def _notes(columns: list[_Column], different_things: Bools) -> list[str]:
    if not different_things.any():
        return []
    names = [
        f'"{column.unit.name}"'
        for column in columns
        if column.weight and (column.disputed & different_things).any()
    ]
    if len(names) > _COLUMNS_NAMED:
        names[_COLUMNS_NAMED:] = [f"and {len(names) - _COLUMNS_NAMED:,} more"]
    records = counted(int(np.count_nonzero(different_things)), "golden record")
    return [
        f"In {records}, the rows seem to be about different things (they differ in "
        f"{', '.join(names)}), so the untagged columns were taken together from one row. "
        "To keep every row's value in a column, give it the rule for all values."
    ]
