"""Every pattern of the grammar of names is run on its own example."""

import re

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grammar_examples import cells_of, marked_words
from samewise.standardise.folding import fold
from samewise.standardise.names import patterns
from samewise.standardise.names.classes import Role, WordClass
from samewise.standardise.names.classifying import COLUMN_BREAK, name_classifier
from samewise.standardise.names.roles import resolve
from samewise.standardise.names.splitting import split_names

PATTERNS = {
    name: value for name, value in vars(patterns).items() if isinstance(value, patterns.NamePattern)
}
MATCHES_NOTHING = re.compile("(?!)")


def words_with_roles(example):
    cells = fold(pa.array(cells_of(example))).to_pylist()
    tokens = split_names(pa.array([f" {COLUMN_BREAK} ".join(cells)]))
    classes = name_classifier(()).classify(tokens.words).take(tokens.codes)
    roles = resolve(classes.tobytes().decode())
    words = tokens.words.take(tokens.codes).to_pylist()
    return {(word, Role(role).name) for word, role in zip(words, roles, strict=True)}


@pytest.mark.parametrize("pattern", PATTERNS.values(), ids=PATTERNS)
def test_a_pattern_decides_its_example(pattern, monkeypatch):
    expected = set(marked_words(pattern.example))
    assert expected <= words_with_roles(pattern.example)

    monkeypatch.setattr(pattern, "regex", MATCHES_NOTHING)
    assert not expected <= words_with_roles(pattern.example)


CLASSES_IN_A_COLUMN = [word for word in WordClass if word is not WordClass.COLUMN_BREAK]


@settings(max_examples=1000)
@given(st.lists(st.text(CLASSES_IN_A_COLUMN, max_size=7), min_size=1, max_size=4))
def test_every_row_of_classes_gets_its_roles(columns):
    classes = WordClass.COLUMN_BREAK.join(columns)
    assert len(resolve(classes)) == len(classes)
