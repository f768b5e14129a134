"""Randomly damaged rule text gives located errors, and crashes none of the editing tools."""

from hypothesis import given, settings
from hypothesis import strategies as st

from rules.rule_samples import EVERYTHING
from samewise.rules.editing.completion import complete
from samewise.rules.editing.highlighting import highlight_line
from samewise.rules.editing.hover import hover
from samewise.rules.editing.navigation import definition_at
from samewise.rules.language.diagnostics import RuleError, line_and_column
from samewise.rules.language.ruleset import parse_rules

VALID_RULES = """@default.country=GBR
define Sure as L0. /* a
note */ @never={!#[*].Tel.L1}
Match.Sure={(Surname | #[""].Tel.L1) & \
Email.DelimitedField["@",0].SubString[0,-1].Levenshtein[1, 90%]} // why
Surname.L0={RootName[ExactMatch]}
Tel.L1={Phone.Contains.[NoMatch]}
"""

FRAGMENTS = [
    *'{}[]().,&|!#@="\\*%-\n\r 1',
    "/*",
    "*/",
    "//",
    "define ",
    "L1",
    "Match",
    "@include ",
    "#A.",
    "İ",
    "\ud800",
    "",
]

# A change is a position, the number of characters to remove there, and the text to put in.
changes = st.tuples(
    st.integers(0, len(VALID_RULES)),
    st.integers(0, 9),
    st.sampled_from(FRAGMENTS) | st.text(max_size=3),
)


@settings(max_examples=400)
@given(st.lists(changes, max_size=4))
def test_damaged_text_gives_only_located_errors_and_upsets_no_tool(damage):
    text = VALID_RULES
    for position, length, fragment in damage:
        text = text[:position] + fragment + text[position + length :]

    try:
        parse_rules(text).bind(EVERYTHING)
    except RuleError as error:
        assert str(error).encode()  # This fails if the message holds a lone surrogate.
        for diagnostic in error.problems:
            start, end = diagnostic.span
            assert 0 <= start <= end <= len(text)
            assert (diagnostic.line, diagnostic.column) == line_and_column(text, start)

    for position, _, fragment in damage:
        after_change = min(position + len(fragment), len(text))
        assert 0 <= complete(text, after_change, groups=["A"]).span.start <= after_change
        hover(text, after_change)
        definition_at(text, after_change)

    for line in text.splitlines():
        tokens, _ = highlight_line(line)
        for token in tokens:
            assert 0 <= token.span.start < token.span.end <= len(line)
