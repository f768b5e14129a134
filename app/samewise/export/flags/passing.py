"""Giving the flags of a cluster to the row that is kept.

An opt-out from contact passes from any member. A death passes only from a record that is surely of
the same person, and "gone away" only if that record is also at the same address.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.export.flags.bits import FlagBits, has_any
from samewise.export.flags.co_parties import keep_co_parties_apart
from samewise.export.flags.columns import PlacedColumn, bits_by_row, place_column
from samewise.export.flags.donors import Donors, RowLabels
from samewise.export.flags.header_rules import Certainty
from samewise.export.flags.headers import read_header
from samewise.export.flags.parties import Parties
from samewise.export.flags.receiving import ReceivingField
from samewise.export.lining_up import Field, Layout, Unit
from samewise.export.merged_rows import OVERRIDDEN, MergedRows
from samewise.export.spec import Flag


class Flags:
    """This is what the rows of a layout state under the flags in force, each with its kind."""

    def __init__(self, layout: Layout, flags: Sequence[Flag]) -> None:
        self._layout = layout

        by_column: dict[tuple[str, str], list[Flag]] = {}
        for flag in flags:
            by_column.setdefault((flag.source, flag.column), []).append(flag)
        self._columns = [place_column(layout, column_flags) for column_flags in by_column.values()]

    @cached_property
    def bits(self) -> Ints:
        """The `FlagBits` that each row states in any column."""
        return bits_by_row(self._layout, self._columns)

    @cached_property
    def deceased(self) -> Bools:
        """Whether each row says that its person has died."""
        return has_any(self.bits, FlagBits.DECEASED)

    @cached_property
    def gone_away(self) -> Bools:
        """Whether each row says that its person has left its address."""
        return has_any(self.bits, FlagBits.GONE_AWAY)

    @cached_property
    def personal(self) -> Bools:
        """Whether each row has a flag that may pass only to another row of the same person."""
        return has_any(self.bits, FlagBits.PERSONAL)

    @property
    def columns(self) -> list[str]:
        """The fields in which someone is flagged."""
        names = [placed.field.name for placed in self._columns if placed.column.bits.any()]
        return list(dict.fromkeys(names))

    @cached_property
    def personal_columns(self) -> frozenset[str]:
        """The fields that hold a flag or a consent, or tell more about one."""
        names = {placed.field.name for placed in self._columns if not placed.column.is_name}
        second_party = self._second_party_fields()
        for field in self._layout.fields:
            if field.tag is not None or field in second_party:
                continue
            header = read_header(field.name)
            names_a_flag = header.kind is not None and header.certainty is Certainty.SURE
            if names_a_flag or header.is_detail:
                names.add(field.name)
        return frozenset(names)

    def pass_on(self, merged: MergedRows, labels: RowLabels, may_give: Bools | None = None) -> None:
        """Give each kept row the flags that are due to it, and take back any that are not.

        Flags pass from any row, unless `may_give` marks only some.
        """
        if self._columns:
            self._pass_on_own(merged, Donors(self._layout, merged, labels, may_give))
        keep_co_parties_apart(self._layout, merged, labels.groups, may_give)

    def _pass_on_own(self, merged: MergedRows, donors: Donors) -> None:
        """Pass on the flags of the rows' own people."""
        receiving_fields = []
        for field in self._layout.fields:
            if field.name in self.personal_columns:
                receiving = ReceivingField(self._layout, field, self._columns, merged, donors)
                receiving.take_back_borrowed_values()
                receiving.receive_flags()
                receiving_fields.append(receiving)

        name_columns = [placed for placed in self._columns if placed.column.is_name]
        if name_columns:
            states_death = np.zeros(len(merged.kept), bool)
            for receiving in receiving_fields:
                states_death |= has_any(receiving.current_bits(), FlagBits.DECEASED)
            _pass_on_names(self._layout, merged, donors, name_columns, states_death)

    def _second_party_fields(self) -> set[Field]:
        """Return the fields about a pet's death, or the like, which go with its other fields."""
        fields = set()
        for source in self._layout.records.sources:
            for column in Parties(source).second_party_deaths():
                fields.add(self._layout.field_of(source.name, column))
        return fields


def _pass_on_names(
    layout: Layout,
    merged: MergedRows,
    donors: Donors,
    name_columns: Sequence[PlacedColumn],
    states_death: Bools,
) -> None:
    """Make each kept row's name note its person's death, unless another field states it."""
    is_noted = has_any(bits_by_row(layout, name_columns), FlagBits.DECEASED)
    name = next(unit for unit in layout.units if name_columns[0].field in unit.fields)
    origins = merged.origins(name.name)
    current_rows = np.where(origins >= 0, origins, merged.kept)

    # A golden record may have taken such a name from a row that is not surely of its person.
    sure_people = donors.labels.sure_people
    is_anothers = sure_people[current_rows] != sure_people[merged.kept]
    wanted_rows = np.where(is_noted[current_rows] & is_anothers, merged.kept, current_rows)

    noted_rows = np.flatnonzero(is_noted)
    places, first_donors = donors.find(FlagBits.DECEASED, noted_rows)
    is_unstated = ~states_death[places] & ~is_noted[wanted_rows[places]]
    wanted_rows[places[is_unstated]] = noted_rows[first_donors[is_unstated]]

    changed = np.flatnonzero((wanted_rows != current_rows) & (origins != OVERRIDDEN))
    _copy_name(layout, merged, name, changed, wanted_rows[changed])


def _copy_name(layout: Layout, merged: MergedRows, name: Unit, places: Ints, rows: Ints) -> None:
    """Put the name of each row at its place, in those of the name's fields that its source has."""
    row_sources = layout.records.source_of(rows)
    for field in name.fields:
        sources_with_field = [source.name in field.columns for source in layout.records.sources]
        has_field = np.array(sources_with_field)[row_sources]
        cells = layout.table[field.name].take(rows[has_field]).combine_chunks()
        merged.put(field.name, places[has_field], cells, rows[has_field])
