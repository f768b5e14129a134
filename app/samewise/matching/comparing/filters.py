"""Filters narrow the two values of a pair before a comparator sees them."""

from __future__ import annotations

import operator
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Ints
from samewise.core.columns import TextColumn
from samewise.rules.comparators.values import Values, drop_unused_values, lengths, words
from samewise.rules.language.comparisons import Contains, DelimitedField, Filter, SubString
from samewise.standardise.alternatives import Alternatives
from samewise.standardise.vocabulary import ALTERNATIVE_SEPARATOR

# A filter is normally applied once to all of a column's values, and the result is kept. That is
# wasteful if the values are many, as emails are, and also far outnumber the pairs asked about.
_MANY_VALUES = 100_000
_MANY_VALUES_PER_PAIR = 16


def apply_filters(
    filters: Sequence[Filter], values: Values, left: Ints, right: Ints
) -> tuple[Values, Ints, Ints]:
    """Return the filtered values, and the codes that the left and right sides have among them."""
    if len(values.texts) > max(_MANY_VALUES, _MANY_VALUES_PER_PAIR * len(left)):
        values, left, right = drop_unused_values(values, left, right)

    for text_filter in filters:
        if isinstance(text_filter, Contains):
            left, right = _apply_contains(values, left, right)
        else:
            new_codes, values = values.fact(_selected_parts, text_filter)
            left = new_codes.take(left)
            right = new_codes.take(right)
    return values, left, right


def _selected_parts(values: Values, selection: SubString | DelimitedField) -> tuple[Ints, Values]:
    """Return the code of the part that a filter takes from each value, and those parts."""
    if isinstance(selection, SubString):
        parts = TextColumn.encode(_substrings(values.texts, selection))
        return parts.codes, Values(parts.values, values.lexicon)
    fields, field_values = values.fact(_split_fields, selection.pattern)
    return fields.nth(selection.index), field_values


def _substrings(texts: pa.StringArray, selection: SubString) -> pa.StringArray:
    if selection.offset:
        texts = pc.utf8_slice_codeunits(texts, selection.offset)
    if selection.count:
        texts = pc.utf8_slice_codeunits(texts, 0, selection.count)
    return texts


def _split_fields(values: Values, pattern: str) -> tuple[Alternatives, Values]:
    """Return each value split at a regular expression, and the distinct fields."""
    if pattern == " ":
        fields = values.fact(words).all
    else:
        # Values are in capitals, so the pattern ignores case. Arrow's own regex split loops for
        # ever on an empty match, so the matches are replaced by a plain separator first.
        marked = pc.replace_substring_regex(values.texts, f"(?i){pattern}", ALTERNATIVE_SEPARATOR)
        fields = Alternatives.split(marked)
    return fields, Values(fields.texts.values, values.lexicon)


def _apply_contains(values: Values, left: Ints, right: Ints) -> tuple[Ints, Ints]:
    """Return the pairs, with the shorter value on both sides wherever the longer contains it."""
    length = values.fact(lengths)
    left_is_shorter = length.take(left) < length.take(right)
    shorter = np.where(left_is_shorter, left, right)
    longer = np.where(left_is_shorter, right, left)

    tried = np.flatnonzero((shorter != 0) & (shorter != longer))
    answers = map(operator.contains, values.strings(longer[tried]), values.strings(shorter[tried]))
    contained = tried[np.fromiter(answers, bool, len(tried))]

    left = left.copy()
    right = right.copy()
    left[contained] = shorter[contained]
    right[contained] = shorter[contained]
    return left, right
