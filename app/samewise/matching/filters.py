"""Filters, which narrow two values before a comparator sees them."""

from __future__ import annotations

import operator
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.arrays import Ints, distinct
from samewise.columns import TextColumn
from samewise.matching import values as facts
from samewise.matching.alternatives import Alternatives
from samewise.matching.values import Values
from samewise.rules.comparisons import Contains, DelimitedField, Filter, SubString
from samewise.standardise.vocabulary import ALTERNATIVE_SEPARATOR

_MANY_VALUES = 100_000
_VALUES_A_PAIR = 16


def apply_filters(filters: Sequence[Filter], values: Values, left: Ints, right: Ints) -> tuple[Values, Ints, Ints]:
    """A filter's result is kept for all values, unless they are many, as emails are, and few are asked about."""
    if len(values.texts) > max(_MANY_VALUES, _VALUES_A_PAIR * len(left)):
        asked = distinct(np.concatenate([[0], left, right]))
        values = Values(values.texts.take(asked), values.lexicon)
        left, right = asked.searchsorted(left), asked.searchsorted(right)
    for one in filters:
        if isinstance(one, Contains):
            left, right = _contained(values, left, right)
        else:
            codes, values = values.fact(_selected, one)
            left, right = codes.take(left), codes.take(right)
    return values, left, right


def _selected(values: Values, selection: SubString | DelimitedField) -> tuple[Ints, Values]:
    if isinstance(selection, SubString):
        selected = TextColumn.encode(_substring(values.texts, selection))
        return selected.codes, Values(selected.values, values.lexicon)
    fields, texts = values.fact(_fields, selection.pattern)
    return fields.nth(selection.index), texts


def _substring(texts: pa.StringArray, selection: SubString) -> pa.StringArray:
    rest = pc.utf8_slice_codeunits(texts, selection.offset) if selection.offset else texts
    return pc.utf8_slice_codeunits(rest, 0, selection.count) if selection.count else rest


def _fields(values: Values, pattern: str) -> tuple[Alternatives, Values]:
    if pattern == " ":
        fields = values.fact(facts.words).all
    else:
        # Values are in capitals, so the pattern ignores case. Arrow's regex split never ends on an empty match.
        fields = Alternatives.split(pc.replace_substring_regex(values.texts, f"(?i){pattern}", ALTERNATIVE_SEPARATOR))
    return fields, Values(fields.texts.values, values.lexicon)


def _contained(values: Values, left: Ints, right: Ints) -> tuple[Ints, Ints]:
    """Where the shorter value stands within the longer, both become the shorter."""
    lengths = values.fact(facts.lengths)
    left_is_shorter = lengths.take(left) < lengths.take(right)
    shorter, longer = np.where(left_is_shorter, left, right), np.where(left_is_shorter, right, left)
    tried = np.flatnonzero((shorter != 0) & (shorter != longer))
    within = map(operator.contains, values.strings(longer[tried]), values.strings(shorter[tried]))
    contained = tried[np.fromiter(within, bool, len(tried))]
    left, right = left.copy(), right.copy()
    left[contained] = right[contained] = shorter[contained]
    return left, right
