"""Filters narrow the two values of a pair before a comparator sees them."""

from __future__ import annotations

import operator
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Ints
from samewise.core.columns import TextColumn
from samewise.rules.comparators.values import (
    MAX_FUZZY_LENGTH,
    Values,
    drop_unused_values,
    lengths,
    words,
)
from samewise.rules.language.comparisons import (
    Contains,
    DelimitedField,
    Filter,
    NoLeadingZeros,
    Replace,
    SubString,
)
from samewise.rules.text_codes import simplified
from samewise.standardise.alternatives import Alternatives
from samewise.standardise.folding import fold
from samewise.standardise.vocabulary import ALTERNATIVE_SEPARATOR

# A filter is normally applied once to all of a column's values, and the result is kept. That is
# wasteful if the values are many, as emails are, and also far outnumber the pairs asked about.
_MANY_VALUES = 100_000
_MANY_VALUES_PER_PAIR = 16
# RE2 cannot look behind or ahead, so what stands on each side of the zeros is captured.
_LEADING_ZEROS = r"(^|[^0-9.,])0+([0-9])"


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
            new_codes, values = values.fact(_filtered, text_filter)
            left = new_codes.take(left)
            right = new_codes.take(right)
    return values, left, right


def _filtered(values: Values, text_filter: Filter) -> tuple[Ints, Values]:
    """Return the code of what a filter makes of each value, and those new values."""
    match text_filter:
        case DelimitedField(pattern, index):
            fields, field_values = values.fact(_split_fields, pattern)
            return fields.nth(index), field_values
        case SubString():
            texts = _substrings(values.texts, text_filter)
        case NoLeadingZeros():
            texts = pc.replace_substring_regex(values.texts, _LEADING_ZEROS, r"\1\2")
        case Replace():
            texts = _replaced(values.texts, text_filter)
        case _:
            texts = simplified(values.texts)
    column = TextColumn.encode(texts)
    return column.codes, Values(column.values, values.lexicon)


def _replaced(texts: pa.StringArray, replace: Replace) -> pa.StringArray:
    """Return the texts with each match replaced, and then folded as all values are."""
    replaced = pc.replace_substring_regex(texts, f"(?i){replace.pattern}", replace.replacement)
    # A chain of replacements could otherwise make a value grow until memory ran out.
    longest_allowed = pc.max_element_wise(pc.utf8_length(texts), MAX_FUZZY_LENGTH)
    has_overgrown = pc.greater(pc.utf8_length(replaced), longest_allowed)
    return fold(pc.if_else(has_overgrown, texts, replaced))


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
