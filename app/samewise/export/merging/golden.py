"""One record for each group of duplicates, built from the best of its members' values."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.errors import SamewiseError
from samewise.core.tags import ADDRESS_TAGS, Tag
from samewise.core.wording import counted
from samewise.export.flags.passing import Flags
from samewise.export.lining_up import Field, Layout, Unit
from samewise.export.merged_rows import COMBINED, OVERRIDDEN, MergedRows
from samewise.export.merging.anchors import choose_anchors
from samewise.export.merging.combining import combine_values
from samewise.export.merging.corrected import Corrected
from samewise.export.merging.destination import Destination
from samewise.export.merging.members import Members
from samewise.export.merging.overrides import TypedValue
from samewise.export.merging.ranking import Ranking
from samewise.export.merging.voting import elect
from samewise.export.spec import Pick, Rule
from samewise.matching.completeness import essentials
from samewise.standardise.vocabulary import Element, Modifier

_USUAL_RULE = Rule(Pick.MOST_FREQUENT)
# These rules do not ask for a value from anywhere in the group, as the newest or a sum does.
_CAUTIOUS_PICKS = (Pick.MOST_FREQUENT, Pick.KEPT_ROW, Pick.STABLE)
_SHARED_PHONE = re.compile(r"home|house|land ?line|switchboard|main|company", re.IGNORECASE)
_NOT_SHOWN = -1


def unit_rules(layout: Layout, rules: Mapping[str, Rule]) -> dict[Unit, Rule]:
    """Return the rule for each unit but the ID, which is always the kept row's.

    A rule for any column of a name or an address is the rule for all of it, and the last holds.
    """
    rule_of = {unit: _USUAL_RULE for unit in layout.units if unit.tag is not Tag.UNIQUE_ID}
    unit_of = {field: unit for unit in rule_of for field in unit.fields}
    for name, rule in rules.items():
        unit = unit_of.get(layout.field(name))
        if unit is None:
            continue
        if (unit.is_name or unit.is_address) and rule.pick.combines:
            raise SamewiseError(
                f'"{unit.name}" is part of a name or an address, which is taken whole from one '
                f'record. Give it a rule other than "{rule.pick}".'
            )
        rule_of[unit] = rule
    return rule_of


def take_best_values(
    merged: MergedRows,
    members: Members,
    ranking: Ranking,
    rules: Mapping[str, Rule],
    flags: Flags,
    corrected: Corrected,
    destination: Destination | None = None,
) -> None:
    """Give each kept row the values that the rules choose, and note what could not be read."""
    rule_of = unit_rules(members.layout, rules)
    if not len(ranking.order):
        return
    named_fields = {members.layout.field(name) for name in rules}
    by_default = {unit for unit in rule_of if named_fields.isdisjoint(unit.fields)}
    chooser = _Chooser(members, ranking, rule_of, by_default, flags, corrected, destination)
    choices = members.map(chooser.best_members, list(rule_of))

    places = np.searchsorted(merged.kept, members.rows[ranking.kept])
    for (unit, rule), best in zip(rule_of.items(), choices, strict=True):
        changed = best != ranking.kept
        _take_unit(merged, members, unit, places[changed], best[changed])
        if rule.pick.combines:
            combined = combine_values(members, ranking, unit, rule.pick, chooser.donors(unit))
            merged.put(unit.name, places[combined.groups], combined.values, COMBINED)
            merged.notes += combined.notes

    for rule in dict.fromkeys(rule_of.values()):
        merged.notes += members.rule_notes(rule, ranking)
    merged.notes += chooser.anchors.notes


def take_present_addresses(
    merged: MergedRows, members: Members, ranking: Ranking, flags: Flags
) -> None:
    """Where a kept row's person has left its address, put in one that they have not left."""
    address = members.layout.main_address
    if address is None:
        return
    gone_away = members.gone_away(flags)
    kept_has_left = gone_away[ranking.kept][ranking.group_of]
    same_person = ranking.same_as(ranking.kept, members.people)
    voters = kept_has_left & same_person & members.has_value(address) & ~gone_away
    best = elect(members, ranking, address, voters)

    moved = best != ranking.kept
    places = np.searchsorted(merged.kept, members.rows[ranking.kept[moved]])
    _take_unit(merged, members, address, places, best[moved])
    if len(places):
        rows = counted(len(places), "kept row")
        merged.notes.append(
            f"In {rows}, the person's present address replaced one that they have left."
        )


def take_typed_values(
    merged: MergedRows, layout: Layout, typed: Sequence[TypedValue], groups: Ints, people: Ints
) -> None:
    """Put in the values that the user typed. Of several for one cell, the last wins.

    A personal value that was typed for one member of a household is never given to another.
    """
    place_of_group = np.full(len(groups), _NOT_SHOWN)
    place_of_group[groups[merged.kept]] = np.arange(len(merged.kept))
    left_out = 0
    for field in layout.fields:
        values = {}
        for row, column, value in typed:
            place = place_of_group[groups[row]]
            if column != field.name or place == _NOT_SHOWN:
                continue
            if _is_shared(field) or people[row] == people[merged.kept[place]]:
                values[place] = value
            else:
                left_out += 1
        places = np.array(list(values), np.intp)
        merged.put(field.name, places, pa.array(values.values(), pa.string()), OVERRIDDEN)

    if left_out:
        merged.notes.append(
            f"Left out {counted(left_out, 'value')} typed for someone other than the person kept."
        )


class _Chooser:
    """Chooses, for each unit, the member of each group whose value the golden record takes.

    A member that is allowed to give a value is called a donor. The units in `by_default` are those
    for which the user has named no rule.
    """

    def __init__(
        self,
        members: Members,
        ranking: Ranking,
        rule_of: Mapping[Unit, Rule],
        by_default: set[Unit],
        flags: Flags,
        corrected: Corrected,
        destination: Destination | None,
    ) -> None:
        self._destination = destination
        self._members = members
        self._ranking = ranking
        self._rule_of = rule_of
        self._by_default = by_default
        self._flags = flags
        self._same_person = ranking.same_as(ranking.kept, members.matched_people(flags))
        # A consent passes only where the records themselves show one person, whatever the model.
        self._same_by_records = ranking.same_as(ranking.kept, members.people)

        voted = {unit for unit in by_default if unit.name not in flags.personal_columns}
        self._struck_out = corrected.struck_out
        self._corrected: dict[Unit, Bools] = {}
        for unit in voted:
            marks = corrected.in_unit(unit)
            if marks is not None:
                self._corrected[unit] = marks & self._same_person
        self.anchors = choose_anchors(members, ranking, voted, self._same_person, self._corrected)

    def best_members(self, unit: Unit) -> Ints:
        """Return each group's donor whose value the unit's rule prefers."""
        candidates = self.donors(unit) & self._members.has_value(unit)
        struck_out = self._struck_out.get(unit.fields[0])
        if struck_out is None or unit not in self._corrected or len(unit.fields) > 1:
            return self._best_in_set(unit, candidates)

        # If only the value that the user emptied is on offer, the emptied cell is taken.
        best = self._best_in_set(unit, candidates & ~struck_out)
        return np.where(struck_out[best], self._ranking.first(self._corrected[unit]), best)

    def _best_in_set(self, unit: Unit, candidates: Bools) -> Ints:
        """Choose among the candidates that agree with the anchor, if the unit's set has one."""
        if unit not in self.anchors.donors:
            return self._best_by_rule(unit, candidates)

        # If no row may give a value, the cell is the anchor's, for the kept row's may not fit.
        candidates &= self.anchors.donors[unit]
        best = self._best_by_rule(unit, candidates)
        anchors = self.anchors.members[unit]
        anchors = np.where(self._loadable(unit)[anchors], anchors, self._ranking.kept)
        return np.where(candidates[best], best, anchors)

    def donors(self, unit: Unit) -> Bools:
        """Mark the members that may give their value for the unit."""
        return self._sharers(unit) & self._loadable(unit)

    def _loadable(self, unit: Unit) -> Bools:
        """Mark the members whose value is fit for the destination, or all if there is none."""
        if self._destination is None:
            return np.ones(len(self._same_person), bool)
        if self._rule_of[unit].pick.combines:
            return self._destination.own
        return self._destination.donors(unit, has_rule=unit not in self._by_default)

    def _sharers(self, unit: Unit) -> Bools:
        """Mark the rows of the kept person, and those of others if the value can be shared."""
        field = unit.fields[0]
        is_personal = field.tag is not None and not _is_shared(field)
        if field.name in self._flags.personal_columns:
            return self._same_by_records
        if is_personal:
            return self._same_person
        if self._rule_of[unit].pick not in _CAUTIOUS_PICKS:
            return np.ones(len(self._same_person), bool)

        if unit == self._members.layout.main_address:
            return self._at_an_address_of_kept_person(unit)
        if field.tag in (Tag.COMPANY, Tag.WEBSITE):
            return self._same_person | self._at_same_company(field)
        if field.tag is Tag.PHONE:
            addresses = self._members.addresses(self._members.layout.main_address)
            return self._same_person | self._ranking.same_as(self._ranking.kept, addresses)
        return self._same_person

    def _at_an_address_of_kept_person(self, address: Unit) -> Bools:
        """Mark the members at any address of the kept person, or all if that person has none."""
        addresses = self._members.addresses(address)
        theirs = self._same_person & self._members.has_value(address)
        person_has_one = theirs[self._ranking.first(theirs)][self._ranking.group_of]
        return np.isin(addresses, addresses[theirs]) | ~person_has_one

    def _at_same_company(self, field: Field) -> Bools:
        elements = self._members.elements
        companies = elements.column(Element.COMPANY, Modifier.STANDARD_ABBREVIATION, field.group)
        first_with_company = self._ranking.first(self._same_person & companies.populated)
        return self._ranking.same_as(first_with_company, companies.codes)

    def _best_by_rule(self, unit: Unit, candidates: Bools) -> Ints:
        members = self._members
        ranking = self._ranking
        rule = self._rule_of[unit]
        if unit in self._by_default and unit.name in self._flags.personal_columns:
            # A consent is a statement, which repeating in other rows does not make truer.
            rule = Rule(Pick.KEPT_ROW)
        if unit == members.layout.main_address:
            candidates = ranking.highest(candidates, ~members.gone_away(self._flags))
        if unit in self._corrected:
            # A user's correction outranks any number of rows that still have the mistake.
            candidates = ranking.highest(candidates, self._corrected[unit])
        if self._destination and unit in self._by_default:
            # Another system fills a blank, but does not overwrite.
            candidates = ranking.highest(candidates, self._destination.own)

        if rule.pick is Pick.MOST_FREQUENT:
            return elect(members, ranking, unit, candidates)
        if rule.pick is Pick.MOST_COMPLETE:
            lengths = pc.binary_length(members.text(unit)).to_numpy()
            fullest = ranking.highest(candidates, essentials(members.parts(unit)), lengths)
            return ranking.first(fullest)
        return ranking.first(ranking.highest(candidates, members.record_score(rule)))


def _take_unit(
    merged: MergedRows, members: Members, unit: Unit, places: Ints, donors: Ints
) -> None:
    """At each of the places, put all the unit's fields as one member wrote them."""
    for field in unit.fields:
        merged.put(field.name, places, members.cells(field).take(donors), members.rows[donors])


def _is_shared(field: Field) -> bool:
    """Return whether a field holds what people can share, such as an address or a home phone."""
    if field.tag is Tag.PHONE:
        return bool(_SHARED_PHONE.search(field.name))
    return field.tag in (Tag.COMPANY, Tag.WEBSITE) or field.tag in ADDRESS_TAGS
