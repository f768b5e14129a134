"""One record for each group of duplicates, built from the best of its members' values."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.arrays import Ints
from samewise.columns import TextColumn
from samewise.errors import SamewiseError
from samewise.tags import Tag
from samewise.workspace.amounts import sums
from samewise.workspace.export_spec import Pick, Rule
from samewise.workspace.lining_up import Layout, Unit
from samewise.workspace.members import Members, Ranking
from samewise.workspace.tables import replaced

# In place of a row, as the origin of a value.
COMBINED, OVERRIDDEN, OPTED_OUT = -1, -2, -3
BETWEEN_VALUES = "; "


@dataclass(eq=False)
class Merged:
    """A lined-up row for each of the `kept` rows, which ascend, and changes to it that remember their origin."""

    kept: Ints
    table: pa.Table
    _changes: dict[str, list[tuple[Ints, Ints | int]]] = field(default_factory=dict)

    def put(self, column: str, places: Ints, values: pa.StringArray, origins: Ints | int) -> None:
        self.table = replaced(self.table, column, places, values)
        self._changes.setdefault(column, []).append((places, origins))

    def origins(self, column: str) -> Ints:
        """The row that each value came from, or COMBINED, OVERRIDDEN or OPTED_OUT."""
        origins = self.kept.copy()
        for places, changed in self._changes.get(column, []):
            origins[places] = changed
        return origins


def unit_rules(layout: Layout, rules: Mapping[str, Rule]) -> dict[Unit, Rule]:
    """A rule for any column of a name or an address is the rule for all of it. The ID is always the kept row's."""
    given = {layout.field(name): rule for name, rule in rules.items()}
    settled = {}
    for unit in (unit for unit in layout.units if unit.fields[0].tag is not Tag.UNIQUE_ID):
        whole = unit.is_name or unit.is_address
        usual = Rule(Pick.MOST_COMPLETE if whole or unit.fields[0].tag is Tag.COMPANY else Pick.KEPT_ROW)
        settled[unit] = next((given[one] for one in unit.fields if one in given), usual)
        if whole and settled[unit].pick.combines:
            raise SamewiseError(
                f'"{unit.name}" is part of a name or an address, which is taken whole from one record. '
                f'Give it a rule other than "{settled[unit].pick}".'
            )
    return settled


def take_best_values(merged: Merged, members: Members, ranking: Ranking, rules: Mapping[str, Rule]) -> None:
    settled = unit_rules(members.layout, rules)
    if not len(ranking.order):
        return
    kept = ranking.order[ranking.starts]
    places = np.searchsorted(merged.kept, members.rows[kept])
    bests = members.each(lambda unit: ranking.best(members.score(unit, settled[unit])), list(settled))
    for (unit, rule), best in zip(settled.items(), bests, strict=True):
        changed = np.flatnonzero(best != kept)
        for one in unit.fields:
            merged.put(one.name, places[changed], members.cells(one).take(best[changed]), members.rows[best[changed]])
        if rule.pick.combines:
            groups, values = _combined(members, ranking, unit, rule.pick)
            merged.put(unit.name, places[groups], values, COMBINED)


def _combined(members: Members, ranking: Ranking, unit: Unit, pick: Pick) -> tuple[Ints, pa.StringArray]:
    """For the groups that have several values. Amounts that cannot be added are listed, so that none is lost."""
    groups = np.arange(len(ranking.starts)).repeat(ranking.sizes)
    entries = np.flatnonzero(members.has(unit)[ranking.order])
    if pick is Pick.ALL_VALUES:
        codes = TextColumn.encode(members.text(unit)).codes[ranking.order[entries]]
        entries = entries[np.sort(np.unique(groups[entries] << 32 | codes, return_index=True)[1])]
    entries = entries[np.bincount(groups[entries], minlength=len(ranking.starts))[groups[entries]] > 1]
    several, starts = np.unique(groups[entries], return_index=True)
    values = pc.utf8_trim_whitespace(members.cells(unit.fields[0]).take(ranking.order[entries]))
    offsets = np.append(starts, len(entries)).astype(np.int32)
    listed = pc.binary_join(pa.ListArray.from_arrays(offsets, values), BETWEEN_VALUES)
    if pick is Pick.SUM and len(several):
        return several, pc.coalesce(pa.array(sums(values, starts), pa.string()), listed)
    return several, listed


def take_overrides(merged: Merged, layout: Layout, overrides: Sequence[tuple[int, str, str]]) -> None:
    """Each is a kept row, a column and a value. The last for a cell wins."""
    for one in layout.fields:
        values = {row: value for row, column, value in overrides if column == one.name}
        places = np.searchsorted(merged.kept, list(values))
        merged.put(one.name, places, pa.array(values.values(), pa.string()), OVERRIDDEN)
