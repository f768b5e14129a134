"""Highlighting gives each token its kind, even in half-typed text."""

import pytest

from samewise.rules.editing.highlighting import highlight_json_line, highlight_line


def coloured(line, in_comment=False):
    """Return the tokens as "text:kind", less punctuation, and whether a comment is still open."""
    tokens, ends_in_comment = highlight_line(line, in_comment)
    described = [f"{span.of(line)}:{kind}" for span, kind in tokens if kind != "punctuation"]
    return " ".join(described), ends_in_comment


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        (
            "define Sure as L0. // x",
            "define:directive Sure:level as:directive L0:level // x:comment",
        ),
        (
            "#A.T.L0={!#[B, C].U.Sure",
            "#A.:group T:rule L0:level !:operator #[B, C].:group U:rule Sure:level",
        ),
        (
            "Email.RootName.Contains.Soundex[Match,8",
            "Email:element RootName:modifier Contains:filter Soundex:comparator "
            "Match:result 8:number",
        ),
        ('@include "a//b', '@include:directive "a//b:text'),
    ],
)
def test_highlighting(line, tokens):
    assert coloured(line) == (tokens, False)


def test_highlighting_of_keys():
    tokens = highlight_json_line('{"end": 5, "name": "SOU')
    kinds = [token.kind for token in tokens if token.kind != "punctuation"]
    assert kinds == ["directive", "number", "directive", "text"]


def test_a_comment_runs_over_lines():
    assert coloured("A /*/") == ("A:rule /*/:comment", True)
    assert coloured("B", True) == ("B:comment", True)
    assert coloured("*/ C", True) == ("*/:comment C:rule", False)
