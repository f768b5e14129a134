"""The spellings, short forms and genders of forenames."""

import pyarrow as pa
import pytest

from samewise.core import word_lists
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.names.forenames import known_forenames, root_names, usual_gender
from samewise.standardise.vocabulary import ALTERNATIVE_SEPARATOR


def agree(names, lexicon):
    """Return whether two forenames, given with a space between them, have a root in common."""
    first, second = root_names(pa.array(names.split()), lexicon).to_pylist()
    return bool(set(first.split(ALTERNATIVE_SEPARATOR)) & set(second.split(ALTERNATIVE_SEPARATOR)))


@pytest.mark.parametrize(
    "names",
    [
        "PAT PATRICK",
        "PAT PATRICIA",
        "BILL WILL",
        "VAL VALERIE",
        "JOHNNY JOHNATHON",
        "JOHNNY JOHN",
        "STEVEN STEPHEN",
        "STEVE STEVEN",
        "KATHY KATHRYN",
        "MOHAMMED MUHAMMAD",
        "PEPE JOSE",
    ],
)
def test_names_that_agree(names):
    assert agree(names, Lexicon())


@pytest.mark.parametrize(
    "names", ["PATRICK PATRICIA", "JOHN NATHAN", "LISA BETH", "DANIEL DANIELLE", "FRANCIS FRANCES"]
)
def test_names_that_disagree(names):
    assert not agree(names, Lexicon())


def test_the_user_extends_or_replaces_the_nicknames():
    added = Lexicon(nicknames=(("Wilberforce", "Wiggy"),))
    assert agree("WIGGY WILBERFORCE", added)
    assert agree("BILL WILLIAM", added)
    assert "WIGGY" in known_forenames(added).to_pylist()
    assert not agree("BILL WILLIAM", Lexicon(added.nicknames, replace_nicknames=True))
    assert not agree("BILL WILLIAM", Lexicon(replace_nicknames=True))


def test_no_spelling_belongs_to_two_names():
    entries = word_lists.entries("names/spellings", "male") + word_lists.entries(
        "names/spellings", "female"
    )
    spellings = " ".join(entries).split()
    assert len(spellings) == len(set(spellings))


@pytest.mark.parametrize(
    ("forenames", "gender"),
    [("MARK", "M"), ("MARY-JO", "F"), ("PAT", ""), ("M", ""), ("", ""), ("ERIC A", "M")],
)
def test_usual_gender(forenames, gender):
    assert usual_gender(pa.array([forenames])).to_pylist() == [gender]
