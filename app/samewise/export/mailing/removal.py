"""Who may not be written to, and why.

A wrong letter is worse than a missing one. So a flag reaches everyone who may be the flagged
person: in the same cluster at any level, at the same door, or with the same email or phone.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Hashes, Ints
from samewise.core.hashing import combine
from samewise.export.flags.bits import FlagBits, has_any
from samewise.export.flags.passing import Flags
from samewise.export.mailing.audience import Audience
from samewise.export.mailing.opt_outs import NarrowOptOuts
from samewise.export.mailing.persons import Lookalikes, Persons
from samewise.export.mailing.suppression import Suppression
from samewise.export.merging.addresses import label_addresses
from samewise.export.spec import Exclusion, Export, FlagKind
from samewise.matching.clustering.links import components
from samewise.standardise.texts import to_bools
from samewise.standardise.vocabulary import Element, Modifier

_STANDARD = Modifier.STANDARD_SPELLING
NOBODY = np.iinfo(np.int32).max
"""This stands for no row. It is above them all, so that any row is lower."""


class Step(IntEnum):
    """The steps that remove rows, in order. A row is counted at the first that removes it."""

    LEFT_OUT = 0
    DECEASED = 1
    OPTED_OUT = 2
    SCREENED = 3
    GONE_AWAY = 4
    NO_ADDRESS = 5
    DUPLICATE = 6
    KEPT = 7

    @property
    def caption(self) -> str:
        """What the step is called, in the counts and beside each removed row."""
        return _CAPTIONS[self]


_CAPTIONS = {
    Step.LEFT_OUT: "Left out by value",
    Step.DECEASED: "Deceased",
    Step.OPTED_OUT: "Opted out",
    Step.SCREENED: "Do-not-contact file",
    Step.GONE_AWAY: "Gone away",
    Step.NO_ADDRESS: "No usable address",
    Step.DUPLICATE: "Duplicate",
    Step.KEPT: "To mail",
}
STEP_OF_REGISTER = {
    FlagKind.DECEASED: Step.DECEASED,
    FlagKind.OPT_OUT: Step.SCREENED,
    FlagKind.GONE_AWAY: Step.GONE_AWAY,
}


@dataclass(frozen=True, eq=False)
class Removal:
    """For each person: the step that removes them, and the row that is the cause, or NOBODY."""

    steps: Ints
    causes: Ints


def find_removed(
    export: Export,
    audience: Audience,
    persons: Persons,
    groups: Ints,
    flags: Flags,
    narrow_opt_outs: NarrowOptOuts,
    suppression: Suppression,
) -> Removal:
    """Return who is removed by each step but the last. `groups` labels the rows that are merged."""
    rows = persons.rows
    stated = _stated(persons, flags, suppression)
    for is_stopped in narrow_opt_outs.stopping.values():
        stated[Step.OPTED_OUT] |= is_stopped[rows]
    causes = {step: np.where(marked, rows, NOBODY) for step, marked in stated.items()}
    is_flagged = np.any(list(stated.values()), axis=0)
    if is_flagged.any():
        _spread(causes, export, audience, persons, groups, is_flagged)

    # A register does not say which of a couple it lists, so their row speaks for no other.
    for kind, screened in suppression.found.items():
        is_listed = screened.removed[rows]
        causes[STEP_OF_REGISTER[kind]][is_listed] = rows[is_listed]

    causes[Step.LEFT_OUT] = np.where(_left_out(export, audience)[rows], rows, NOBODY)
    causes[Step.NO_ADDRESS] = np.where(audience.has_usable_address[rows], NOBODY, rows)

    removal = Removal(np.full(len(rows), Step.KEPT, np.int8), np.full(len(rows), NOBODY))
    for step in sorted(causes, reverse=True):
        is_removed = causes[step] != NOBODY
        removal.steps[is_removed] = step
        removal.causes[is_removed] = causes[step][is_removed]
    return removal


def has_value(audience: Audience, exclusion: Exclusion) -> Bools:
    """Mark the rows that have an exclusion's value, whatever their capitals and outer spaces."""
    cells = audience.layout.table[audience.layout.field(exclusion.column).name]
    plain = pc.utf8_lower(pc.utf8_trim_whitespace(cells))
    wanted = pc.utf8_lower(pa.scalar(exclusion.value.strip()))
    return to_bools(pc.equal(plain, wanted).combine_chunks())


def _left_out(export: Export, audience: Audience) -> Bools:
    marked = np.zeros(len(audience), bool)
    for exclusion in export.leave_out:
        marked |= has_value(audience, exclusion)
    return marked


def _stated(persons: Persons, flags: Flags, suppression: Suppression) -> dict[Step, Bools]:
    """Mark, for each step, the persons whose own rows are flagged or screened out."""
    rows = persons.rows
    stated = {
        Step.DECEASED: flags.deceased[rows] | persons.noted_as_dead(),
        Step.OPTED_OUT: has_any(flags.bits, FlagBits.POST)[rows],
        Step.SCREENED: np.zeros(len(rows), bool),
        Step.GONE_AWAY: flags.gone_away[rows],
    }
    for kind, screened in suppression.found.items():
        is_listed = screened.removed[rows]
        if kind is not FlagKind.OPT_OUT:
            is_listed &= ~np.isin(rows, persons.couples)
        stated[STEP_OF_REGISTER[kind]] |= is_listed
    return stated


def _spread(
    causes: dict[Step, Ints],
    export: Export,
    audience: Audience,
    persons: Persons,
    groups: Ints,
    is_flagged: Bools,
) -> None:
    """Give each step's causes to everyone else whom they reach."""
    circles = _circles(audience, persons)[persons.rows]
    chosen = np.flatnonzero(np.isin(circles, circles[is_flagged]))
    rows = persons.rows[chosen]
    circles = circles[chosen]
    addresses = label_addresses(audience.elements.take(rows), circles, audience.address_group)
    in_circle = Lookalikes(persons, chosen, circles, audience)

    # In a cluster of people, the merged rows are one person however their names are spelt.
    # That cannot be said of a couple's row.
    is_single = ~np.isin(rows, persons.couples)
    same_person = np.where(is_single, groups[rows], len(groups) + np.arange(len(rows)))

    for step, all_causes in causes.items():
        own = all_causes[chosen]
        if (own == NOBODY).all():
            continue
        if step is Step.GONE_AWAY:
            reached = Lookalikes(persons, chosen, addresses, audience).lowest(own)
            sharing = same_person.astype(np.int64) * len(rows) + addresses
        else:
            reached = in_circle.lowest(own)
            sharing = same_person

        if audience.is_of_people:
            reached = np.minimum(reached, _lowest_of_each(sharing, reached))
        if step in (Step.OPTED_OUT, Step.SCREENED) and not export.personal_opt_outs:
            reached = np.minimum(reached, _lowest_of_each(groups[rows], reached))
        all_causes[chosen] = np.where(own == NOBODY, reached, own)


def _lowest_of_each(labels: Ints, values: Ints) -> Ints:
    """Return for each value the lowest of those that have the same label."""
    distinct, numbers = np.unique(labels, return_inverse=True)
    lowest = np.full(len(distinct), NOBODY)
    np.minimum.at(lowest, numbers, values)
    return lowest[numbers]


def _circles(audience: Audience, persons: Persons) -> Ints:
    """Label the rows that are joined by their clusters, or by details that one person may have."""
    rows = persons.rows
    left = [np.arange(len(audience))]
    right = [first_alike(audience.matched.clusters.ids)]
    for keys, key_rows in _personal_keys(audience, persons):
        left.append(rows[key_rows])
        right.append(rows[key_rows][first_alike(keys)])
    return components(len(audience), np.concatenate(left), np.concatenate(right))


def _personal_keys(audience: Audience, persons: Persons) -> Iterator[tuple[Hashes, Ints]]:
    """Yield, for each kind of key, its hashes and the persons who have them."""
    elements = audience.elements
    hashes = persons.hashes

    def every(element: Element) -> list[Hashes]:
        groups = elements.supplied.get(element, ())
        return [hashes(elements.column(element, _STANDARD, group)) for group in groups]

    surnames = [hashes(persons.column(Element.SURNAME, _STANDARD))]
    if len(persons.couples):
        surnames.append(hashes(persons.other_surnames))
    door = hashes(audience.door)
    postcode = hashes(audience.address(Element.POSTCODE))
    street = hashes(audience.address(Element.MINORSTREET_DESCRIPTION))
    town = hashes(audience.address(Element.LOCALITY))
    birth = hashes(elements.column(Element.DATE))

    # A kind of key has several lists of parts where a row has several emails or phones.
    kinds = [
        [[surname, door, postcode] for surname in surnames],
        [[surname, door, street, town] for surname in surnames],
        [[birth, door, postcode]],
        [[email] for email in every(Element.EMAIL)],
        [[surname, phone] for phone in every(Element.PHONE) for surname in surnames],
    ]
    for kind in filter(None, kinds):
        keys = np.concatenate([reduce(combine, parts) for parts in kind])
        is_whole = np.concatenate([np.all(parts, axis=0) for parts in kind])
        yield keys[is_whole], np.flatnonzero(is_whole) % len(persons)


def first_alike(keys: Ints | Hashes) -> Ints:
    """Return for each key the place of the first that equals it."""
    # Arrow numbers the distinct keys in the order in which they first come, without sorting them.
    numbers = pa.array(keys).dictionary_encode().indices.to_numpy()
    is_first = np.diff(np.maximum.accumulate(numbers), prepend=-1) > 0
    return np.flatnonzero(is_first)[numbers]
