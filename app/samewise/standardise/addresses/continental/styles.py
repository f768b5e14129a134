"""The street rules of each family of countries, in order."""

from __future__ import annotations

from samewise.standardise.addresses.continental import doors, streets
from samewise.standardise.addresses.grammar import Rule


def _with_own_rules(
    before_street: tuple[Rule, ...] = (),
    after_typed_street: tuple[Rule, ...] = (),
    after_street: tuple[Rule, ...] = (),
    before_leftovers: tuple[Rule, ...] = (),
) -> list[Rule]:
    return [
        *doors.LABELLED,
        *before_street,
        *streets.TYPED_STREETS,
        *after_typed_street,
        *streets.OTHER_STREETS,
        *after_street,
        *doors.UNLABELLED,
        *before_leftovers,
        *doors.LEFTOVERS,
    ]


# Kerkstraat 12/3 is flat 3.
FLAT_AFTER_SLASH = _with_own_rules(after_street=(doors.STAIRCASE_AND_DOOR,))
# Lindenstraße 14/1 is the house behind number 14.
SLASH_IN_NUMBER = _with_own_rules(after_street=(streets.SLASH_IN_NUMBER,))
# 9 rue des Tilleuls.
NUMBER_FIRST = _with_own_rules(before_street=(streets.NUMBER_FIRST,))
# Calle Sueca 27, 2 A is door A on the second floor.
FLOOR_AND_DOOR = _with_own_rules(after_street=(doors.BARE_FLOOR,))
# Rua Sete 12 Centro is in the district of Centro.
WITH_DISTRICTS = _with_own_rules(
    after_typed_street=(streets.CORNER_OR_UNNUMBERED,),
    before_leftovers=(doors.DISTRICT_AFTER_NUMBER,),
)
