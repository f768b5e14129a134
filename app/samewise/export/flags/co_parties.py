"""A row's second party, such as a joint tenant, whose death or move stays with their name."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints, find
from samewise.core.columns import TextColumn
from samewise.core.records import take_rows
from samewise.core.tags import NAME_TAGS, Tag
from samewise.export.flags.dates import are_dates
from samewise.export.flags.header_rules import Polarity
from samewise.export.flags.headers import Header, read_header
from samewise.export.flags.parties import Parties, is_name_header
from samewise.export.flags.values import Answer, answer_of, kind_stated_by
from samewise.export.lining_up import Field, Layout
from samewise.export.merged_rows import OPTED_OUT, OVERRIDDEN, MergedRows
from samewise.export.spec import FlagKind

_PERSONAL_KINDS = (FlagKind.DECEASED, FlagKind.GONE_AWAY)
_MOST_VALUES_OF_A_STATUS = 2_000


def keep_co_parties_apart(
    layout: Layout, merged: MergedRows, groups: Ints, may_give: Bools | None
) -> None:
    """Give each kept row's other parties their own deaths and moves, and nobody else's."""
    fields_of: dict[str, dict[Field, None]] = {}
    for source in layout.records.sources:
        for number, columns in Parties(source).co_parties().items():
            fields = [layout.field_of(source.name, column) for column in columns]
            fields_of.setdefault(number, {}).update(dict.fromkeys(fields))

    for party_fields in fields_of.values():
        names = [field for field in party_fields if _is_name(field)]
        flag_fields = [field for field in party_fields if _may_hold_flags(field)]
        if not names or not flag_fields:
            continue

        party = _CoParty(layout, merged, groups, names)
        for field in flag_fields:
            party.take_back_others_values(field)
            party.receive_flags(field, may_give)


class _CoParty:
    """This is one party of every row. Rows of a group with the same name for it share a key."""

    def __init__(
        self, layout: Layout, merged: MergedRows, groups: Ints, names: list[Field]
    ) -> None:
        self._layout = layout
        self._merged = merged

        # The rows' names and the kept rows' are encoded together, so that they are numbered alike.
        both = TextColumn.concat([_names(layout.table, names), _names(merged.table, names)])
        all_groups = np.concatenate([groups, groups[merged.kept]]).astype(np.int64)
        keys = all_groups * len(both.values) + both.codes
        self._row_keys = keys[: len(groups)]
        self._kept_keys = keys[len(groups) :]

        # A name that was typed is no row's, and corrects the kept row's own.
        for name in names:
            is_typed = merged.origins(name.name) == OVERRIDDEN
            self._kept_keys[is_typed] = self._row_keys[merged.kept[is_typed]]

    def take_back_others_values(self, field: Field) -> None:
        """Replace each value that came from a row that names someone else as this party."""
        origins = self._merged.origins(field.name)
        is_anothers = (origins >= 0) & (self._row_keys[np.maximum(origins, 0)] != self._kept_keys)
        places = np.flatnonzero(is_anothers)
        if not len(places):
            return

        self._merged.put(field.name, places, pa.repeat("", len(places)), OPTED_OUT)
        cells = TextColumn.encode(self._layout.table[field.name])
        self._copy(field, places, np.flatnonzero(cells.populated))

    def receive_flags(self, field: Field, may_give: Bools | None) -> None:
        """Copy a death or a move from the rows that give this party the same name."""
        header = read_header(field.name)
        lacks_flag = np.ones(len(self._kept_keys), bool)
        lacks_flag[_flagged_rows(header, self._merged.table[field.name])] = False
        donors = _flagged_rows(header, self._layout.table[field.name])
        if may_give is not None:
            donors = donors[may_give[donors]]
        self._copy(field, np.flatnonzero(lacks_flag), donors)

    def _copy(self, field: Field, places: Ints, donors: Ints) -> None:
        """At each place, put the cell of the first donor that has its key, if there is one."""
        if not len(donors):
            return
        donor_keys, first_donors = np.unique(self._row_keys[donors], return_index=True)
        found, has_donor = find(donor_keys, self._kept_keys[places])
        rows = donors[first_donors[found[has_donor]]]
        cells = take_rows(self._layout.table.select([field.name]), rows)[field.name]
        self._merged.put(field.name, places[has_donor], cells.combine_chunks(), rows)


def _may_hold_flags(field: Field) -> bool:
    header = read_header(field.name)
    return header.kind in _PERSONAL_KINDS or header.is_status


def _is_name(field: Field) -> bool:
    if field.tag in NAME_TAGS:
        return field.tag is not Tag.TITLE
    return is_name_header(field.name)


def _names(table: pa.Table, fields: list[Field]) -> TextColumn:
    """Return each row's name as its letters alone, in lower case."""
    joined = pc.binary_join_element_wise(*(table[field.name] for field in fields), "")
    return TextColumn.encode(pc.replace_substring_regex(pc.utf8_lower(joined), r"\PL", ""))


def _flagged_rows(header: Header, column: pa.ChunkedArray) -> Ints:
    """Return the rows whose cells state a death or a move."""
    cells = TextColumn.encode(column)
    names_a_flag = header.kind in _PERSONAL_KINDS
    raising_answer = Answer.NO if header.polarity is Polarity.POSITIVE else Answer.YES

    is_flag = np.zeros(len(cells.values), bool)
    if names_a_flag:
        is_flag |= are_dates(cells.values, expected=header.is_dated)
    for place in np.flatnonzero(~is_flag)[:_MOST_VALUES_OF_A_STATUS].tolist():
        value = cells.values[place].as_py()
        is_answer = names_a_flag and answer_of(value) is raising_answer
        is_flag[place] = is_answer or kind_stated_by(value, terse=True) in _PERSONAL_KINDS
    return np.flatnonzero(is_flag[cells.codes])
