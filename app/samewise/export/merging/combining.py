"""The golden rules that make one value from several: a sum, or a list of all the values."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn
from samewise.export.lining_up import Field, Unit
from samewise.export.merging.amounts import Sums, sums
from samewise.export.merging.members import Members
from samewise.export.merging.ordering import decimal_marks
from samewise.export.merging.ranking import Ranking
from samewise.export.spec import Pick
from samewise.standardise.texts import to_bools

_SEPARATOR = "; "


class Combined(NamedTuple):
    """The groups that have several values, the combined value of each, and any notes."""

    groups: Ints
    values: pa.StringArray
    notes: list[str]


def combine_values(
    members: Members, ranking: Ranking, unit: Unit, pick: Pick, donors: Bools
) -> Combined:
    """Add up or list the donors' values. Amounts that cannot be added are listed, not lost."""
    field = unit.fields[0]
    places = _members_to_combine(members, ranking, unit, pick, donors)
    groups, starts = np.unique(ranking.group_of[places], return_index=True)
    values = pc.utf8_trim_whitespace(members.cells(field).take(places))
    offsets = np.append(starts, len(places)).astype(np.int32)
    listed = pc.binary_join(pa.ListArray.from_arrays(offsets, values), _SEPARATOR)
    if pick is not Pick.SUM or not len(groups):
        return Combined(groups, listed, [])

    sources = members.layout.records.source_of(members.rows[places])
    added = sums(values, starts, sources, decimal_marks(members.layout, field))
    totals = pc.coalesce(pa.array(added.totals, pa.string()), listed)
    return Combined(groups, totals, _notes_on_sums(members, field, places, added))


def _members_to_combine(
    members: Members, ranking: Ranking, unit: Unit, pick: Pick, donors: Bools
) -> Ints:
    """Return the donors that have a value, group by group, in the groups that have several."""
    has_value = members.has_value(unit)
    if pick is Pick.SUM:
        # 9999 may be a placeholder elsewhere, but here it is an amount.
        cells = members.cells(unit.fields[0])
        has_value = has_value | to_bools(pc.match_substring_regex(cells, "[1-9]"))
    places = ranking.order[(has_value & donors)[ranking.order]]

    if pick is Pick.ALL_VALUES:
        # Pack the group and the value into one number, and keep the first member with each.
        codes = TextColumn.encode(members.text(unit)).codes[places]
        _, firsts = np.unique(ranking.group_of[places] << 32 | codes, return_index=True)
        places = places[np.sort(firsts)]

    groups = ranking.group_of[places]
    return places[np.bincount(groups)[groups] > 1]


def _notes_on_sums(members: Members, field: Field, places: Ints, added: Sums) -> list[str]:
    not_added = "so the amounts are listed and not added"
    faults = {
        f"could not be read as an amount, {not_added}": added.unreadable,
        f"had another currency, {not_added}": added.other_currency,
        f"could mean thousands or decimals, {not_added}": added.ambiguous,
        "counted as thousands, as the column shows no decimal mark": added.guessed,
    }
    notes = []
    for fault, has_fault in faults.items():
        notes += members.fault_notes(field, places[has_fault], fault)
    return notes
