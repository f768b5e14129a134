"""Gives each word of a personal name its class."""

from __future__ import annotations

import re
from functools import cache
from itertools import product

from samewise.core import word_lists
from samewise.core.caches import personal_cache
from samewise.standardise.names.classes import WordClass
from samewise.standardise.names.forenames import forename_genders
from samewise.standardise.tokens import WordClassifier

WORD_FILE = "names/words"
# Folding leaves no control character in the text, so this one can mark where a column ends.
COLUMN_BREAK = "\x01"
SIGNS = {
    ",": WordClass.COMMA,
    "-": WordClass.HYPHEN,
    "(": WordClass.OPEN_BRACKET,
    ")": WordClass.CLOSE_BRACKET,
    COLUMN_BREAK: WordClass.COLUMN_BREAK,
}

_AMBIGUOUS_WORDS = {
    "MS": WordClass.TITLE_OR_HONOUR,
    "SR": WordClass.TITLE_OR_GENERATION,
    "O": WordClass.LETTER_O,
    "I": WordClass.LETTER_V,
    "V": WordClass.LETTER_V,
    "Y": WordClass.LETTER_Y,
}
# A word in several lists gets the class of the last of them.
_CLASS_OF_LIST = {
    "particles": WordClass.PARTICLE,
    "particles_or_forenames": WordClass.PARTICLE_OR_FORENAME,
    "son_of": WordClass.CHILD_OF,
    "daughter_of": WordClass.CHILD_OF,
    "born": WordClass.BORN,
    "married": WordClass.MARRIED,
    "spanish_surnames": WordClass.SPANISH_SURNAME,
    "after_o": WordClass.O_SURNAME,
    "titles": WordClass.TITLE,
    "titles_or_names": WordClass.TITLE_OR_NAME,
    "titles_before_full_names": WordClass.TITLE_BEFORE_FULL_NAME,
    "titles_or_forenames": WordClass.TITLE_OR_FORENAME,
    "honours": WordClass.HONOUR,
    "honours_or_names": WordClass.HONOUR_OR_NAME,
    "occupations": WordClass.OCCUPATION,
    "organisations": WordClass.ORGANISATION,
    "generations": WordClass.GENERATION,
    "generations_or_names": WordClass.GENERATION_OR_NAME,
    "and": WordClass.AND,
    "care_of": WordClass.CARE_OF,
    "noise": WordClass.NOISE,
}
_CONSONANTS = "BCDFGHJKLMNPQRSTVWXZ"
# Two or three letters that cannot be said as a name. AN, OK and NG can.
_UNSAYABLE = re.compile(
    rf"(?!NG$)[{_CONSONANTS}]{{2,3}}|[AEIOU][BCDFGJPQRSTVWXZ]|[AEIOU][{_CONSONANTS}]J"
)
_WORDS_REMEMBERED = 1 << 14


@personal_cache(8)
def name_classifier(not_placeholders: tuple[str, ...]) -> WordClassifier:
    """Return the classifier for names. It takes the user's `not_placeholders` for real names."""
    classes: dict[str, str] = dict.fromkeys(forename_genders(), WordClass.FORENAME)
    for word in set(word_lists.words(WORD_FILE, "surnames")):
        classes[word] = WordClass.FORENAME_OR_SURNAME if word in classes else WordClass.SURNAME
    for word in word_lists.words("names/common", "spanish_surnames"):
        classes.setdefault(word, WordClass.SPANISH_SURNAME)

    consonant_pairs = map("".join, product(_CONSONANTS, repeat=2))
    classes |= dict.fromkeys(filter(are_initials, consonant_pairs), WordClass.INITIAL)

    for list_name, word_class in _CLASS_OF_LIST.items():
        classes |= dict.fromkeys(word_lists.words(WORD_FILE, list_name), word_class)
    for surname in word_lists.standard_forms(WORD_FILE, "irish_surnames"):
        if surname.startswith("O_"):
            classes.setdefault(surname.removeprefix("O_"), WordClass.O_SURNAME)
    firm_words = word_lists.words("names/companies", "not_in_personal_names")
    classes |= dict.fromkeys(firm_words, WordClass.ORGANISATION)
    doubtful_words = listed_words("organisations_or_surnames")
    classes |= dict.fromkeys(doubtful_words, WordClass.ORGANISATION_OR_SURNAME)
    for honour in honours():
        classes[".".join(honour)] = WordClass.HONOUR_OR_INITIALS
    for word in word_lists.words(WORD_FILE, "unknown"):
        if word not in not_placeholders:
            classes[word] = WordClass.PLACEHOLDER
    return WordClassifier(classes | SIGNS | _AMBIGUOUS_WORDS, _class_of_shape)


@personal_cache(_WORDS_REMEMBERED)
def are_initials(word: str) -> bool:
    """Return whether a word such as PJ is initials with no space between them."""
    return bool(_UNSAYABLE.fullmatch(word)) and word not in forename_genders()


def honours() -> frozenset[str]:
    """Return every word that may be an honour or a degree."""
    return listed_words("honours", "honours_or_names")


@cache
def listed_words(*list_names: str) -> frozenset[str]:
    """Return the words that are in any of these lists of the file of name words."""
    return frozenset().union(*(word_lists.words(WORD_FILE, name) for name in list_names))


def _class_of_shape(shape: str) -> str:
    if "9" in shape and "A" not in shape:
        return WordClass.NUMBER
    return WordClass.INITIAL if re.fullmatch(r"A(\.A)*", shape) else WordClass.UNLISTED
