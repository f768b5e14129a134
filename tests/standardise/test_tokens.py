"""The steps that the parsers share, held against plain Python."""

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from samewise.standardise.tokens import RoleResolver, Tokens, WordClassifier, places_in, shapes

CLASSIFIER = WordClassifier({"A": "a", "AB": "a"}, lambda shape: "n" if "9" in shape else "w")
rows_of_text = st.lists(st.text("AB1é- ", max_size=12), max_size=12)


def strings(texts):
    """Return the texts as a slice of a longer array, whose buffers do not start with them."""
    return pa.array(["cut off", *texts], pa.string())[1:]


def as_lists(tokens):
    words = tokens.words.take(tokens.codes).to_pylist()
    return [
        words[start:end] for start, end in zip(tokens.offsets, tokens.offsets[1:], strict=False)
    ]


@given(rows_of_text)
def test_split_and_rewrite_equal_python(texts):
    tokens = Tokens.split(strings(texts))
    assert as_lists(tokens) == [text.split() for text in texts]
    rewritten = tokens.rewrite(strings(word.replace("-", " ") for word in tokens.words.to_pylist()))
    assert as_lists(rewritten) == [text.replace("-", " ").split() for text in texts]


@given(rows_of_text)
def test_roles_are_gathered_by_row(texts):
    tokens = Tokens.split(strings(texts))
    classes = CLASSIFIER.classify(tokens.words).take(tokens.codes)
    roles = RoleResolver(lambda pattern: pattern[:1] + pattern[1:].upper()).roles(tokens, classes)
    column = tokens.gather(roles == ord("W"))
    for text, gathered in zip(texts, column.to_list(), strict=True):
        later_words = text.split()[1:]
        plain_words = [word for word in later_words if word not in ("A", "AB") and "1" not in word]
        assert gathered == " ".join(plain_words)
    assert len(set(column.values.to_pylist())) == len(column.values)


@given(rows_of_text, st.sets(st.text("AB", max_size=3)))
def test_places_in_a_list(texts, listed):
    listed = sorted(listed)
    expected = [listed.index(text) if text in listed else -1 for text in texts]
    assert places_in(strings(texts), strings(listed)).tolist() == expected


def test_an_overlong_row_loses_nothing():
    text = " ".join(["WORD"] * 10_000)
    tokens = Tokens.split(strings([text]), limit=5)
    assert len(tokens.codes) == 5
    assert tokens.gather(tokens.codes > 0).to_list() == [text]


def test_shapes():
    assert shapes(strings(["NG1 1AS", "", "7-11a"])).to_list() == ["AA9 9AA", "", "9-99A"]
