"""This comparator asks whose address it is, when two records have the same email."""

from __future__ import annotations

from functools import cache

import numpy as np
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.rules.comparators.records import RecordComparator, RecordPairs, Side, take_codes
from samewise.rules.comparators.results import Outcome, Result
from samewise.rules.comparators.values import Values
from samewise.standardise.mailboxes import Holder, Owner, may_be_shared, owner_of
from samewise.standardise.texts import to_bools
from samewise.standardise.vocabulary import Element, Modifier

PERSONAL_MAILBOX = Outcome(
    "PersonalMailbox",
    "are the same and resemble the name",
    "The emails are equal, and the part before the @ resembles the name in either record.",
    denial="differ, or do not resemble the name",
)
SHARED_MAILBOX = Outcome(
    "SharedMailbox",
    "are one desk's or family's",
    "The emails are equal, and look like a desk's, a firm's or a family's: info@, thesmiths@.",
)

_OWNERS: dict[Result, Owner] = {PERSONAL_MAILBOX: Owner.PERSON, SHARED_MAILBOX: Owner.SHARED}
_NAME_ELEMENTS = (Element.FORENAMES, Element.SURNAME, Element.COMPANY)


class MailboxComparator(RecordComparator):
    """It reads the records' names beside their emails."""

    def holds_for_records(self, result: Result, pairs: RecordPairs) -> Bools:
        """Return whether each pair's emails are equal, and belong to whom the result says."""
        if result not in _OWNERS:
            return pairs.compare_values(result)

        holds = pairs.compare_values(Outcome.EXACT_MATCH)
        equal = np.flatnonzero(holds)
        if not len(equal):
            return holds

        values = pairs.columns.of(Element.EMAIL, pairs.modifier).values
        if result is SHARED_MAILBOX:
            # Most equal emails are of one surname. Only a desk's or a family's word counts there.
            _, left_surnames = _names(pairs, pairs.left, Element.SURNAME, equal)
            _, right_surnames = _names(pairs, pairs.right, Element.SURNAME, equal)
            texts = values.texts.take(pairs.left.codes[equal])
            # Nor is a numbered address a desk's, unless it is named after the record's company.
            may_be_a_firms = ~to_bools(pc.match_substring_regex(texts, r"\d.*@"))
            for side in (pairs.left, pairs.right):
                may_be_a_firms |= _names(pairs, side, Element.COMPANY, equal)[1] != 0
            is_doubtful = (left_surnames != right_surnames) & may_be_a_firms
            is_doubtful |= may_be_shared(texts)
            holds[equal] = is_doubtful
            equal = equal[is_doubtful]

        emails = values.strings(pairs.left.codes[equal])
        left_holders = _holders(pairs, pairs.left, equal)
        holders = zip(left_holders, _holders(pairs, pairs.right, equal), strict=True)
        # The cache lasts for this batch only, and so keeps no personal data.
        owners = map(cache(owner_of), emails, holders)
        holds[equal] = [owner is _OWNERS[result] for owner in owners]
        return holds

    def other_columns(
        self, results: tuple[Result, ...], modifier: Modifier
    ) -> list[tuple[Element, Modifier]]:
        """Return the columns of the names."""
        return [(element, Modifier.DEFAULT) for element in _NAME_ELEMENTS]


def _names(pairs: RecordPairs, side: Side, element: Element, wanted: Ints) -> tuple[Values, Ints]:
    """Return a name on one side of the wanted pairs, from the email's group if that has one."""
    columns = pairs.columns.of(element, Modifier.DEFAULT)
    choices = (side.group, "", *columns.by_group)
    group = next(choice for choice in choices if choice in columns.by_group)
    return columns.values, take_codes(columns.codes(group), side.rows[wanted])


def _holders(pairs: RecordPairs, side: Side, wanted: Ints) -> list[Holder]:
    texts = []
    for element in _NAME_ELEMENTS:
        values, codes = _names(pairs, side, element, wanted)
        texts.append(values.strings(codes))
    return list(map(Holder, *texts))


def _are_equal(values: Values, left: Ints, right: Ints) -> Bools:
    """Return all that the two values alone can tell."""
    return left == right


MAILBOX_COMPARE = MailboxComparator(
    "MailboxCompare",
    "owner of an email",
    "Tells a person's own email from that of a desk or a family, by its shape and by the names.",
    own_outcomes={PERSONAL_MAILBOX: _are_equal, SHARED_MAILBOX: _are_equal},
    elements=(Element.EMAIL,),
)
