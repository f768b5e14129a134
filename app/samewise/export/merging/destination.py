"""The source that golden records are to be loaded into, and which values are fit to go there."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Bools
from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS, Tag
from samewise.export.lining_up import Unit
from samewise.export.merging.members import Members

# These mean the same in any system. Its codes, its IDs and the way it writes dates are its own.
_PORTABLE_TAGS = NAME_TAGS | ADDRESS_TAGS | {Tag.COMPANY, Tag.EMAIL, Tag.PHONE, Tag.WEBSITE}


@dataclass(frozen=True)
class Destination:
    """A source, among some members that may come from several."""

    name: str
    members: Members

    @property
    def own(self) -> Bools:
        """Whether each member is from this source."""
        return self.members.is_from_source(self.name)

    def donors(self, unit: Unit, *, has_rule: bool) -> Bools:
        """Mark the members whose value for a unit may be loaded into this source.

        Another source must have the same columns for it, or part of an address would be lost.
        Unless the user has given the unit a rule, it must also be a name or a contact detail.
        """
        if not has_rule and unit.tag not in _PORTABLE_TAGS:
            return self.own

        donors = np.zeros(len(self.members.rows), bool)
        for source in self.members.layout.records.sources:
            if _columns_in(unit, source.name) == _columns_in(unit, self.name):
                donors |= self.members.is_from_source(source.name)
        return donors


def _columns_in(unit: Unit, source: str) -> list[bool]:
    """Return whether the source has each of the unit's fields."""
    return [source in field.columns for field in unit.fields]
