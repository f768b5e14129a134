"""Two names are one organisation's if some records give both of them the same identifier."""

from __future__ import annotations

import numpy as np

from samewise.core.arrays import Bools, Ints, distinct, find
from samewise.rules.comparators.records import (
    ComparedColumns,
    RecordComparator,
    RecordPairs,
    take_codes,
)
from samewise.rules.comparators.results import Outcome, Result
from samewise.standardise.vocabulary import Element, Modifier

OTHER_NAME = Outcome(
    "OtherName",
    "go with one identifier",
    "Some record has the name of one and the identifier of the other.",
)


class _OtherNames(RecordComparator):
    """It reads the records' identifiers beside their names."""

    def holds_for_records(self, result: Result, pairs: RecordPairs) -> Bools:
        """Return whether either record's name is found anywhere with the other's identifier."""
        identifiers = pairs.columns.of(Element.IDENTIFIER, Modifier.STANDARD_SPELLING)
        holds = np.zeros(len(pairs.left.rows), bool)
        for kind, codes in identifiers.by_group.items():
            known = pairs.columns.fact(_names_with_identifiers, pairs.left.group, kind)
            for named, numbered in ((pairs.left, pairs.right), (pairs.right, pairs.left)):
                wanted = _packed(named.codes, take_codes(codes, numbered.rows))
                holds |= find(known, wanted)[1]
        return holds


def _names_with_identifiers(columns: ComparedColumns, name_group: str, kind: str) -> Ints:
    """Return each name with each identifier that a record gives it, packed and in order."""
    names = columns.of(Element.COMPANY, Modifier.STANDARD_SPELLING).codes(name_group)
    identifiers = columns.of(Element.IDENTIFIER, Modifier.STANDARD_SPELLING).codes(kind)
    has_both = (names != 0) & (identifiers != 0)
    return distinct(_packed(names[has_both], identifiers[has_both]))


def _packed(names: Ints, identifiers: Ints) -> Ints:
    """Return one number for each pair of codes."""
    return (names.astype(np.int64) << 32) | identifiers


OTHER_NAMES = _OtherNames(
    "OtherNames",
    "other names of an organisation",
    "Finds the names that an identifier shows to be one organisation's.",
    elements=(Element.COMPANY,),
)
