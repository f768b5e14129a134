"""The conditions that are tried on a column of other text suit what it holds."""

import pytest

from making import prepared
from samewise.evaluate.suggestions.conditions import conditions_for
from samewise.rules.language.printer import comparison_text
from samewise.rules.language.ruleset import parse_rules


@pytest.mark.parametrize(
    ("values", "are_codes"),
    [(["AC-0093", "ac93"], True), (["1.234,5", "77"], True), (["Unit 4 East", "Gold"], False)],
)
def test_numbers_and_codes_are_not_compared_as_words(values, are_codes):
    elements = prepared("GENERIC_STRING:Account", values).elements
    conditions = conditions_for(elements, parse_rules("Match.L0={Generic_String[ExactMatch]}"))
    tried = " ".join(comparison_text(condition.expression.comparison) for condition in conditions)
    assert ("NumberCompare" in tried) == are_codes
    assert ("NoLeadingZeros" in tried) == are_codes
    assert ("TokenSet" in tried) != are_codes
