"""Saving and reading the user's nicknames and placeholders."""

import pytest

from samewise.core.errors import SamewiseError
from samewise.standardise.lexicon import Lexicon, PlaceholderKind


def test_a_lexicon_survives_saving():
    lexicon = Lexicon((("Søren", "Sø"),), True, ("walk in",), ("null",))
    assert Lexicon.from_json(lexicon.to_json()) == lexicon
    assert lexicon.nickname_table() == {"SOREN": ("SO",)}
    assert {"WALK IN", "NULL"} & set(lexicon.placeholder_table(PlaceholderKind.NAME)) == {"WALK IN"}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        '{"x": 1}',
        '{"placeholders": "ab"}',
        '{"nicknames": [["A"]]}',
        '{"placeholders": [1]}',
    ],
)
def test_a_damaged_lexicon_is_refused(text):
    with pytest.raises(SamewiseError, match="cannot be read"):
        Lexicon.from_json(text)
