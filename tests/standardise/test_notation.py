"""The notation of the grammars, tried on a vocabulary of three classes and one role."""

import pytest

from samewise.standardise.notation import Vocabulary

VOCABULARY = Vocabulary(
    {"number": "n", "word": "w", "dash": "-", "HOUSE": "H"},
    {"free": "[any except HOUSE]", "range": "number dash number | number"},
)


@pytest.mark.parametrize(
    ("pattern", "row", "span"),
    [
        ("number word", "wnw", (1, 3)),
        ("[number dash]+", "wn-nw", (1, 4)),
        ("[free except word]+", "Hwn-H", (2, 4)),
        ("range word", "n-nw", (0, 4)),
        ("word+?", "ww", (0, 1)),
        ("word{2,}", "wnwww", (2, 5)),
        ("start word", "nw", None),
        ("word end", "wnw", (2, 3)),
        ("after(HOUSE) word", "wHw", (2, 3)),
        ("not_after(number) word", "nww", (2, 3)),
        ("word before(number)", "wwn", (1, 2)),
        ("word not_before(word)", "wwn", (1, 2)),
        ("atomic(word+) word", "www", None),
        ("number (dash | nothing) word", "nw", (0, 2)),
        ("number  # not a dash\n word", "nw", (0, 2)),
    ],
)
def test_what_a_pattern_matches(pattern, row, span):
    match = VOCABULARY.compile(pattern).regex.search(row)
    assert (match and match.span()) == span


def test_only_roles_make_groups():
    regex, roles = VOCABULARY.compile("(word) HOUSE:(range) (word)")
    assert roles == ("H",)
    assert regex.search("wn-nw").groups() == ("n-n",)


def test_a_new_term_replaces_the_old_in_the_new_vocabulary_only():
    changed = VOCABULARY.with_terms({"range": "word"})
    assert changed.compile("range").regex.match("w")
    assert not VOCABULARY.compile("range").regex.match("w")


@pytest.mark.parametrize(
    ("pattern", "culprit"),
    [("wrod", "wrod"), ("[range]", "range"), ("TOWN:(word)", "TOWN"), ("word, word", ",")],
)
def test_a_mistake_is_named(pattern, culprit):
    with pytest.raises(ValueError, match=f'"{culprit}"'):
        VOCABULARY.compile(pattern)
