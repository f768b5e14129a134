"""Saving and reading the user's nicknames and placeholders."""

import pytest

from making import records
from samewise.core.errors import SamewiseError
from samewise.standardise.lexicon import Lexicon, PlaceholderKind
from samewise.standardise.pipeline import standardise
from samewise.standardise.vocabulary import Element, Modifier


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
        '{"company_words": ["ab"]}',
        '{"address_words": {"a": "b"}}',
    ],
)
def test_a_damaged_lexicon_is_refused(text):
    with pytest.raises(SamewiseError, match="cannot be read"):
        Lexicon.from_json(text)


def test_words_are_saved_only_if_there_are_any():
    lexicon = Lexicon(company_words=(("cdc", "Child Care"),), address_words=(("the", ""),))
    assert Lexicon.from_json(lexicon.to_json()) == lexicon
    assert "words" not in Lexicon().to_json()


@pytest.mark.parametrize("words", [(("-", "A"),), (("A", "B"), ("a", "C"))])
def test_a_word_needs_a_letter_and_one_reading(words):
    with pytest.raises(SamewiseError, match=r"needs a letter|two readings"):
        Lexicon(address_words=words)


@pytest.mark.parametrize(
    ("name", "standard"),
    [
        ("Thornby CDC Ltd", "THORNBY CHILD DAY CLUB"),
        ("Thornby C.D.C.", "THORNBY CHILD DAY CLUB"),
        ("Thornby CDCX", "THORNBY CDCX"),
        ("Thornby (Closed)", "THORNBY"),
        ("Closed", "CLOSED"),
        ("", ""),
    ],
)
def test_the_users_company_words_come_first(name, standard):
    words = (("cdc", "Child Day Club"), ("c.d.c.", "Child Day Club"), ("(closed)", ""))
    given = records("COMPANY SURNAME", [[name, "Voss"]])
    elements, _ = standardise(given, "GBR", Lexicon(company_words=words), None, None)
    assert elements.column(Element.COMPANY, Modifier.STANDARD_SPELLING)[0] == standard


def test_the_users_address_words_come_first():
    lexicon = Lexicon(address_words=(("mlk", "Martin Luther King"), ("Lnx", "Lane"), ("S", "X")))
    rows = [["12 MLK Lnx\nLeeds"], ["3 Mary's Road, Leeds"], ["4 Amlka Road, Leeds"]]
    elements, _ = standardise(records("ADDRESS", rows), "GBR", lexicon, None, None)
    streets = elements.column(Element.MINORSTREET_DESCRIPTION).decode().to_pylist()
    assert streets == ["MARTIN LUTHER KING", "MARY'S", "AMLKA"]
    assert elements.column(Element.MINORSTREET_TYPE)[0] == "LANE"
    assert elements.column(Element.LOCALITY)[0] == "LEEDS"
