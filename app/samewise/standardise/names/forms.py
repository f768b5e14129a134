"""The standard forms of titles and suffixes, and the gender that a title implies."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from samewise.core import word_lists
from samewise.standardise.names.classifying import WORD_FILE, listed_words
from samewise.standardise.names.romanising import romanised_text

# The positions of the two forms within an entry of a list of spellings.
_LONG_FORM = 0
_SHORT_FORM = 1


def standard_suffix(suffix: str) -> str:
    """Return a suffix in full: JNR as JUNIOR."""
    return _respelt(suffix, _spellings("generation_spellings", _LONG_FORM))


def short_suffix(suffix: str) -> str:
    """Return a suffix in its usual abbreviation: JNR as JR."""
    return _respelt(suffix, _spellings("generation_spellings", _SHORT_FORM))


def plain_title(title: str) -> str:
    """Return a title without stops, and with each of its words once."""
    return _respelt(title.replace(".", " "), {})


def standard_title(title: str) -> str:
    """Return a title in full: REVD as REVEREND."""
    return _respelt(title, _spellings("title_spellings", _LONG_FORM))


def short_title(title: str) -> str:
    """Return a title in its usual abbreviation: REVD as REV."""
    return _respelt(title, _spellings("title_spellings", _SHORT_FORM))


def gender_of_title(title: str) -> str:
    """Return M or F, or "" if the title implies neither or both."""
    gender_of_word = _title_genders()
    words = romanised_text(title).split()
    genders = {gender_of_word[word] for word in words if word in gender_of_word}
    return genders.pop() if len(genders) == 1 else ""


def gender_of_child(words: str) -> str:
    """Return M for words that start with "son of", such as BIN, F for "daughter of", or ""."""
    first_word = words.partition(" ")[0]
    if first_word in listed_words("son_of"):
        return "M"
    return "F" if first_word in listed_words("daughter_of") else ""


def _respelt(text: str, spellings: Mapping[str, str]) -> str:
    """Replace each word by its listed spelling, and drop repeated words."""
    words = [spellings.get(word, word) for word in text.split()]
    return " ".join(dict.fromkeys(words))


@cache
def _spellings(list_name: str, position: int) -> dict[str, str]:
    """Return, for each word of a list, the form at one position of its entry."""
    spellings: dict[str, str] = {}
    for entry in word_lists.entries(WORD_FILE, list_name):
        forms = entry.split()
        spellings |= dict.fromkeys(forms, forms[position])
    return spellings


@cache
def _title_genders() -> dict[str, str]:
    male = dict.fromkeys(word_lists.words(WORD_FILE, "male_titles"), "M")
    female = dict.fromkeys(word_lists.words(WORD_FILE, "female_titles"), "F")
    return male | female
