"""One record for each group of duplicates, built from the best of its members' values."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn
from samewise.core.errors import SamewiseError
from samewise.core.tags import ADDRESS_TAGS, Tag
from samewise.core.wording import counted
from samewise.export.lining_up import Field, Layout, Unit
from samewise.export.merging.amounts import decimal_mark, sums
from samewise.export.merging.members import Members, Ranking
from samewise.export.merging.merged_rows import COMBINED, OVERRIDDEN, MergedRows
from samewise.export.merging.voting import elect
from samewise.export.spec import Pick, Rule
from samewise.matching.completeness import essentials
from samewise.standardise.texts import to_bools
from samewise.standardise.vocabulary import Element, Modifier

if TYPE_CHECKING:
    from samewise.export.flags.passing import Flags

BETWEEN_VALUES = "; "
USUAL_RULE = Rule(Pick.MOST_FREQUENT)
_SHARED_PHONE = re.compile(r"home|house|land ?line|switchboard|main|company", re.IGNORECASE)


def unit_rules(layout: Layout, rules: Mapping[str, Rule]) -> dict[Unit, Rule]:
    """Return the rule for each unit but the ID, which is always the kept row's.

    A rule for any column of a name or an address is the rule for all of it, and the last holds.
    """
    settled = {unit: USUAL_RULE for unit in layout.units if unit.fields[0].tag is not Tag.UNIQUE_ID}
    unit_of = {column: unit for unit in settled for column in unit.fields}
    for name, rule in rules.items():
        unit = unit_of.get(layout.field(name))
        if unit is None:
            continue
        if (unit.is_name or unit.is_address) and rule.pick.combines:
            raise SamewiseError(
                f'"{unit.name}" is part of a name or an address, which is taken whole from one record. '
                f'Give it a rule other than "{rule.pick}".'
            )
        settled[unit] = rule
    return settled


def take_best_values(
    merged: MergedRows, members: Members, ranking: Ranking, rules: Mapping[str, Rule], flags: Flags
) -> None:
    """Give each kept row the values that the rules choose, and note what could not be read."""
    settled = unit_rules(members.layout, rules)
    if not len(ranking.order):
        return
    same_person = ranking.like(ranking.kept, members.people)

    def choose(unit: Unit) -> tuple[Bools, Ints]:
        rule = settled[unit]
        givers = _givers(members, ranking, unit, rule, same_person, flags)
        if unit.name in flags.personal_columns and rule == USUAL_RULE:
            # A consent is a statement, which repeating in other rows does not make truer.
            rule = Rule(Pick.KEPT_ROW)
        return givers, _best(members, ranking, unit, rule, givers & members.has(unit), flags)

    places = np.searchsorted(merged.kept, members.rows[ranking.kept])
    for (unit, rule), (givers, best) in zip(
        settled.items(), members.each(choose, list(settled)), strict=True
    ):
        changed = best != ranking.kept
        _take_unit(merged, members, unit, places[changed], best[changed])
        if rule.pick.combines:
            groups, values, notes = _combined(members, ranking, unit, rule.pick, givers)
            merged.put(unit.name, places[groups], values, COMBINED)
            merged.notes += notes
    for rule in dict.fromkeys(settled.values()):
        merged.notes += members.date_notes(rule, ranking)


def take_present_addresses(
    merged: MergedRows, members: Members, ranking: Ranking, flags: Flags
) -> None:
    """Where a kept row's person has left its address, put in one of theirs that they have not left."""
    address = members.layout.main_address
    if address is None:
        return
    gone_away = members.gone_away(flags)
    present = ranking.like(ranking.kept, members.people) & members.has(address) & ~gone_away
    best = elect(members, ranking, address, present & gone_away[ranking.kept][ranking.group_of])

    moved = best != ranking.kept
    places = np.searchsorted(merged.kept, members.rows[ranking.kept[moved]])
    _take_unit(merged, members, address, places, best[moved])
    if len(places):
        rows = counted(len(places), "kept row")
        merged.notes.append(
            f"In {rows}, the person's present address replaced one that they have left."
        )


def _take_unit(
    merged: MergedRows, members: Members, unit: Unit, places: Ints, givers: Ints
) -> None:
    """At each of the places, put all the unit's fields as one member wrote them."""
    for column in unit.fields:
        merged.put(column.name, places, members.cells(column).take(givers), members.rows[givers])


def _givers(
    members: Members, ranking: Ranking, unit: Unit, rule: Rule, same_person: Bools, flags: Flags
) -> Bools:
    """Mark the members that may give the unit's value: the kept person's, and others if it is shared."""
    column = unit.fields[0]
    everyone = np.ones(len(same_person), bool)
    may_be_shared = column.tag is None or _is_households(column)
    if column.name in flags.personal_columns or not may_be_shared:
        return same_person
    if rule.pick not in (Pick.MOST_FREQUENT, Pick.KEPT_ROW, Pick.STABLE):
        return everyone

    if unit == members.layout.main_address:
        doors = members.doors(unit)
        own = same_person & members.has(unit)
        has_none = ~own[ranking.first(own)][ranking.group_of]
        return np.isin(doors, doors[own]) | has_none
    if column.tag is Tag.COMPANY:
        firms = members.elements.column(
            Element.COMPANY, Modifier.STANDARD_ABBREVIATION, column.group
        )
        return same_person | ranking.like(ranking.first(same_person & firms.populated), firms.codes)
    if column.tag is Tag.PHONE and _is_households(column):
        return same_person | ranking.like(ranking.kept, members.doors(members.layout.main_address))
    return same_person


def _is_households(column: Field) -> bool:
    """Return whether a column holds what people can share: an address, a company or a home phone."""
    if column.tag is Tag.PHONE:
        return bool(_SHARED_PHONE.search(column.name))
    return column.tag is Tag.COMPANY or column.tag in ADDRESS_TAGS


def _best(
    members: Members, ranking: Ranking, unit: Unit, rule: Rule, candidates: Bools, flags: Flags
) -> Ints:
    """Return for each group the candidate whose value the rule prefers."""
    if unit == members.layout.main_address:
        candidates = ranking.narrowed(candidates, ~members.gone_away(flags))
    if rule.pick is Pick.MOST_FREQUENT:
        return elect(members, ranking, unit, candidates)
    if rule.pick is Pick.MOST_COMPLETE:
        lengths = pc.binary_length(members.text(unit)).to_numpy()
        return ranking.first(ranking.narrowed(candidates, essentials(members.parts(unit)), lengths))
    return ranking.first(ranking.narrowed(candidates, members.record_score(rule)))


def _combined(
    members: Members, ranking: Ranking, unit: Unit, pick: Pick, givers: Bools
) -> tuple[Ints, pa.StringArray, list[str]]:
    """Return the groups that have several values, the combination of each, and any notes.

    Amounts that cannot be added are listed, so that none is lost.
    """
    column = unit.fields[0]
    stated = members.has(unit)
    if pick is Pick.SUM:
        # 9999 may be a placeholder elsewhere, but here it is an amount.
        stated = stated | to_bools(pc.match_substring_regex(members.cells(column), "[1-9]"))
    entries = ranking.order[(stated & givers)[ranking.order]]
    if pick is Pick.ALL_VALUES:
        codes = TextColumn.encode(members.text(unit)).codes[entries]
        _, firsts = np.unique(ranking.group_of[entries] << 32 | codes, return_index=True)
        entries = entries[np.sort(firsts)]
    groups = ranking.group_of[entries]
    entries = entries[np.bincount(groups)[groups] > 1]

    several, starts = np.unique(ranking.group_of[entries], return_index=True)
    values = pc.utf8_trim_whitespace(members.cells(column).take(entries))
    offsets = np.append(starts, len(entries)).astype(np.int32)
    listed = pc.binary_join(pa.ListArray.from_arrays(offsets, values), BETWEEN_VALUES)
    if pick is not Pick.SUM or not len(several):
        return several, listed, []

    records = members.layout.records
    added = sums(
        values,
        starts,
        records.source_of(members.rows[entries]),
        _decimal_marks(members.layout, column),
    )
    outcome = "so the amounts are listed and not added"
    notes = [
        *members.note(
            column, entries[added.unreadable], f"could not be read as an amount, {outcome}"
        ),
        *members.note(column, entries[added.other_currency], f"had another currency, {outcome}"),
        *members.note(
            column, entries[added.ambiguous], f"could mean thousands or decimals, {outcome}"
        ),
        *members.note(
            column,
            entries[added.guessed],
            "counted as thousands, as the column shows no decimal mark",
        ),
    ]
    return several, pc.coalesce(pa.array(added.totals, pa.string()), listed), notes


def _decimal_marks(layout: Layout, column: Field) -> list[str]:
    """Return each source's decimal mark for the column. Cells that were numbers have a point."""
    marks = []
    for source in layout.records.sources:
        name = column.columns.get(source.name)
        if name is None or name in source.types:
            marks.append(".")
        else:
            marks.append(decimal_mark(source.table[name]))
    return marks


def take_overrides(
    merged: MergedRows,
    layout: Layout,
    overrides: Sequence[tuple[int, str, str]],
    groups: Ints,
    people: Ints,
) -> None:
    """Put in the typed values, each a row, a column and a value. The last for a cell wins.

    A personal value that was typed for one member of a household is never given to another.
    """
    place_of = np.full(len(groups), -1)
    place_of[groups[merged.kept]] = np.arange(len(merged.kept))
    left_out = 0
    for column in layout.fields:
        values = {}
        for row, name, value in overrides:
            place = place_of[groups[row]]
            if name != column.name or place < 0:
                continue
            if _is_households(column) or people[row] == people[merged.kept[place]]:
                values[place] = value
            else:
                left_out += 1
        merged.put(
            column.name,
            np.array(list(values), np.intp),
            pa.array(values.values(), pa.string()),
            OVERRIDDEN,
        )
    if left_out:
        merged.notes.append(
            f"Left out {counted(left_out, 'value')} typed for someone other than the person kept."
        )
