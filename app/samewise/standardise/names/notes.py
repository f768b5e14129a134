"""The standard form of a note beside a name, such as "(father)", and what a note implies."""

from __future__ import annotations

from functools import cache

from samewise.core import word_lists
from samewise.standardise.names.classifying import WORD_FILE, listed_words
from samewise.standardise.names.romanising import romanised_text

_SUFFIX_OF_LIST = {"older_relatives": "SENIOR", "younger_relatives": "JUNIOR"}


@cache
def relatives() -> dict[str, str]:
    """Return each word for a relative with its standard form, such as FATHER for DAD."""
    forms: dict[str, str] = {}
    for list_name in (*_SUFFIX_OF_LIST, "other_relatives"):
        forms |= word_lists.standard_forms(WORD_FILE, list_name)
    return forms


def plain_note(note: str) -> str:
    """Return a note without the words, such as DUPLICATE, that say nothing of who is meant."""
    idle = listed_words("idle_notes")
    words = note.replace(" IN LAW", "-IN-LAW").split()
    return " ".join(word for word in words if word not in idle)


def standard_note(note: str) -> str:
    """Return a note in Latin letters, with the standard word for each relative."""
    words = romanised_text(note).split()
    return " ".join(relatives().get(word, word) for word in words)


def suffix_of_note(note: str) -> str:
    """Return SENIOR for a note such as FATHER, JUNIOR for one such as SON, and otherwise ""."""
    return _suffixes().get(note, "")


@cache
def _suffixes() -> dict[str, str]:
    suffixes: dict[str, str] = {}
    for list_name, suffix in _SUFFIX_OF_LIST.items():
        suffixes |= dict.fromkeys(word_lists.standard_forms(WORD_FILE, list_name), suffix)
    return suffixes
