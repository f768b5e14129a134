"""Giving the flags of a cluster to the row that is kept.

An opt-out passes from any member, a death only from a record of the same person, and "gone away"
only from a record of the same person at the same address.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from samewise.core.arrays import Bools, Ints
from samewise.export.flags.columns import facts_by_row, place_column
from samewise.export.flags.facts import Fact
from samewise.export.flags.headers import Certainty, read_header
from samewise.export.flags.receiving import ReceivingField
from samewise.export.flags.speakers import Speakers
from samewise.export.lining_up import Layout
from samewise.export.merging.merged_rows import MergedRows
from samewise.export.spec import Flag


class Flags:
    """What the rows of a layout state under the flags in force, each of which has its kind."""

    def __init__(self, layout: Layout, flags: Sequence[Flag]) -> None:
        self._layout = layout
        by_column: dict[tuple[str, str], list[Flag]] = {}
        for flag in flags:
            by_column.setdefault((flag.source, flag.column), []).append(flag)
        self._placed = [place_column(layout, column_flags) for column_flags in by_column.values()]

    @cached_property
    def facts(self) -> Ints:
        """All the facts that each row states, as the bits of `Fact`."""
        return facts_by_row(self._layout, self._placed)

    @property
    def deceased(self) -> Bools:
        """Whether each row says that its person has died."""
        return self.facts & Fact.DECEASED > 0

    @property
    def gone_away(self) -> Bools:
        """Whether each row says that its person has left its address."""
        return self.facts & Fact.GONE_AWAY > 0

    @property
    def columns(self) -> list[str]:
        """The fields in which someone is flagged."""
        return list(
            dict.fromkeys(placed.field.name for placed in self._placed if placed.column.facts.any())
        )

    @cached_property
    def personal_columns(self) -> frozenset[str]:
        """The fields that hold a flag or a consent, or tell more about one."""
        names = {placed.field.name for placed in self._placed}
        for field in self._layout.fields:
            header = read_header(field.name)
            names_a_flag = header.kind is not None and header.certainty is Certainty.SURE
            if field.tag is None and (names_a_flag or header.is_detail):
                names.add(field.name)
        return frozenset(names)

    def pass_on(self, merged: MergedRows, groups: Ints, people: Ints, doors: Ints) -> None:
        """Give each kept row the flags that are due to it, and take back any that are not.

        The labels are by row. Within a group, `people` are equal for the records of one person,
        and `doors` for the records at one address.
        """
        if not self._placed:
            return
        speakers = Speakers(self._layout, merged, groups, people, doors)
        for field in self._layout.fields:
            if field.name in self.personal_columns:
                target = ReceivingField(self._layout, field, self._placed, speakers)
                target.take_back_borrowed_values()
                target.receive_flags()
