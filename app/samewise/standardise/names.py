"""Personal names, from one field or from columns."""

from __future__ import annotations

import re
import string
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise import word_lists
from samewise.columns import TextColumn
from samewise.standardise import tokens as tokenising
from samewise.standardise.companies import plain_companies
from samewise.standardise.folding import fold
from samewise.standardise.forenames import forename_genders
from samewise.standardise.lexicon import Kind, Lexicon
from samewise.standardise.name_roles import Role, Word, resolve
from samewise.standardise.placeholders import Screen
from samewise.standardise.texts import (
    BLANK,
    Kernel,
    byte_set,
    bytes_of,
    joined,
    marks,
    rows_holding,
    shortened,
    without_bytes,
)
from samewise.standardise.tokens import Patterns, Tokens, map_marked
from samewise.standardise.vocabulary import Element
from samewise.tags import Tag

_LISTS = "names/words"
_LONGEST = 300
# Folding leaves no control character in the text, so this one can mark where a column ends.
_FIELD_MARK = "\x01"
_FIELD_BREAK = pa.scalar(f" {_FIELD_MARK} ")
_PUNCTUATION = byte_set(string.punctuation.replace("-", "").replace(",", ""))
_JOINERS = byte_set(" -'.")
_DOTTED_INITIALS = re.compile(r"[^\W\d](?:\.-?[^\W\d])+")
_MOST_INITIALS = 3
_CONSONANTS = "BCDFGHJKLMNPQRSTVWXZ"
# What cannot be said as a name. AN, OK and NG can.
_CLOSED_INITIALS = re.compile(rf"(?!NG$)[{_CONSONANTS}]{{2,3}}|[AEIOU][BCDFGJPQRSTVWXZ]|[AEIOU][{_CONSONANTS}]J")
_PATTERNS = Patterns(resolve)
_SURNAME_ROLES = Role.PREFIX + Role.SURNAME + Role.SHARED_PREFIX + Role.SHARED_SURNAME + Role.COMPANY
_ROLES = {
    Element.TITLE: Role.TITLE,
    Element.FORENAMES: Role.FORENAME,
    Element.SURNAME: _SURNAME_ROLES,
    Element.SURNAME_PREFIX: Role.PREFIX + Role.SHARED_PREFIX,
    Element.SURNAME_SUFFIX: Role.SUFFIX,
    Element.HONORIFICS: Role.HONOUR,
    Element.JOINT_NAME: Role.OTHER_PERSON + Role.SHARED_PREFIX + Role.SHARED_SURNAME,
    Element.COMPANY: Role.COMPANY + Role.EMPLOYER,
}
_ROLE_SETS = {element: byte_set(roles) for element, roles in _ROLES.items()}
_CLASS_OF_LIST = {
    "particles": Word.PARTICLE,
    "particles_or_forenames": Word.PARTICLE_OR_FORENAME,
    "spanish_surnames": Word.SPANISH_SURNAME,
    "after_o": Word.AFTER_O,
    "titles": Word.TITLE,
    "titles_or_names": Word.TITLE_OR_NAME,
    "honours": Word.HONOUR,
    "honours_or_names": Word.HONOUR_OR_NAME,
    "occupations": Word.OCCUPATION,
    "organisations": Word.ORGANISATION,
    "generations": Word.GENERATION,
    "generations_or_names": Word.GENERATION_OR_NAME,
    "and": Word.AND,
    "care_of": Word.CARE_OF,
    "noise": Word.NOISE,
}
_SIGNS = {",": Word.COMMA, "-": Word.HYPHEN, "(": Word.OPEN, ")": Word.CLOSE, _FIELD_MARK: Word.FIELD}
_AMBIGUOUS = {"MS": Word.TITLE_OR_HONOUR, "O": Word.LETTER_O, "V": Word.LETTER_V, "Y": Word.LETTER_Y}


def parse_names(
    fields: Mapping[Tag, Sequence[pa.StringArray]], screen: Screen, lexicon: Lexicon
) -> dict[Element, TextColumn]:
    """The plain elements that the rows' names have. `fields` holds the raw columns of each name tag."""

    def field(tag: Tag) -> pa.StringArray | pa.Scalar:
        columns = [screen.folded(fold(column), Kind.NAME) for column in fields.get(tag, ())]
        return shortened(joined(*columns), _LONGEST) if columns else BLANK

    texts = field(Tag.NAME)
    if fields.keys() != {Tag.NAME}:
        columns = map(field, (Tag.TITLE, Tag.FORENAMES, Tag.SURNAME))
        texts = pc.binary_join_element_wise(texts, *columns, _FIELD_BREAK)
    tokens = Tokens.split(pc.replace_substring(texts, ",", " , "), limit=16 * _LONGEST)
    offsets, data = bytes_of(tokens.words)
    punctuated = rows_holding(offsets, marks(data, _PUNCTUATION))
    if punctuated.any():
        tokens = tokens.rewrite(map_marked(tokens.words, punctuated, _separate), _LONGEST)
    roles = _PATTERNS.roles(tokens, _classes(lexicon.not_placeholders).classify(tokens.words).take(tokens.codes))
    present = roles.tobytes()
    parsed = {
        element: tokens.gather(marks(roles, _ROLE_SETS[element]))
        for element, wanted in _ROLES.items()
        if any(ord(role) in present for role in wanted)
    }
    for element, column in parsed.items():
        if element is Element.COMPANY:
            parsed[element] = column.map(plain_companies)
        elif element is Element.TITLE and ord(" ") in bytes_of(column.values)[1]:
            parsed[element] = column.map_each(lambda title: _reworded(title.replace(".", " "), {}))
        elif punctuated.any() and ord(".") in bytes_of(column.values)[1]:
            parsed[element] = column.map(_without_dots("" if element is Element.HONORIFICS else " "))
    if Element.FORENAMES in parsed:
        parsed[Element.FORENAMES] = _with_initials_apart(parsed[Element.FORENAMES])
    return parsed


def _with_initials_apart(forenames: TextColumn) -> TextColumn:
    """PJ is P J."""
    offsets, _ = bytes_of(forenames.values)
    short = np.flatnonzero(offsets[1:] - offsets[:-1] <= _MOST_INITIALS)
    closed = np.zeros(len(forenames.values), bool)
    closed[short] = [_are_initials(name) for name in forenames.values.take(short).to_pylist()]
    return forenames.with_values(map_marked(forenames.values, closed, " ".join)) if closed.any() else forenames


@lru_cache(1 << 14)
def _are_initials(word: str) -> bool:
    return bool(_CLOSED_INITIALS.fullmatch(word)) and word not in forename_genders()


def standard_surnames(surnames: pa.StringArray) -> pa.StringArray:
    """Without spaces, hyphens and apostrophes."""
    offsets, data = bytes_of(surnames)
    return without_bytes(offsets, data, marks(data, _JOINERS))


def standard_suffix(suffix: str) -> str:
    return _reworded(suffix, _forms("generation_spellings", 0))


def short_suffix(suffix: str) -> str:
    return _reworded(suffix, _forms("generation_spellings", 1))


def standard_title(title: str) -> str:
    return _reworded(title, _forms("title_spellings", 0))


def short_title(title: str) -> str:
    return _reworded(title, _forms("title_spellings", 1))


def gender_of_title(title: str) -> str:
    """M or F; blank if the title tells neither, or both."""
    genders = {_title_genders().get(word, "") for word in title.split()} - {""}
    return genders.pop() if len(genders) == 1 else ""


def _reworded(text: str, forms: Mapping[str, str]) -> str:
    return " ".join(dict.fromkeys(forms.get(word, word) for word in text.split()))


@cache
def _forms(key: str, place: int) -> dict[str, str]:
    return {word: forms[place] for forms in map(str.split, word_lists.entries(_LISTS, key)) for word in forms}


@cache
def _title_genders() -> dict[str, str]:
    return {word: sex[0].upper() for sex in ("male", "female") for word in word_lists.words(_LISTS, f"{sex}_titles")}


def _without_dots(replacement: str) -> Kernel:
    return lambda texts: pc.replace_substring(texts, ".", replacement)


@lru_cache(1 << 16)
def _separate(word: str) -> str:
    """A word with its brackets, quotes and ampersands as words of their own, and other punctuation gone."""
    if word in _with_punctuation():
        return word
    if len(word) > 2 and word[0] == word[-1] == "'":
        word = f"({word[1:-1]})"
    word = re.sub(r'^"|[(\[{<]', " ( ", word)
    word = re.sub(r'["\]})>]', " ) ", word)
    word = re.sub(r"[&+]|(?<=\w\w)/(?=\w\w)", " & ", word).replace(";", " , ")
    return " ".join(map(_without_punctuation, word.split()))


def _without_punctuation(word: str) -> str:
    if word in _SIGNS or word in _with_punctuation():
        return word
    word = word.strip(".").lstrip("'")
    if _DOTTED_INITIALS.fullmatch(word):
        return word.replace("-", "")
    word = word.replace(".-", ".")
    if word.replace(".", "") in _honours():
        return word.replace(".", "")
    # O' Brien keeps its O, as a word of its own.
    return re.sub(r"[!#$%*./:=?@\\^_|~]+|'$", " ", word)


@cache
def _with_punctuation() -> frozenset[str]:
    listed = (word for key in ("and", "care_of", "unknown") for word in word_lists.words(_LISTS, key))
    return frozenset(word for word in listed if not word.isalpha())


@cache
def _honours() -> frozenset[str]:
    return frozenset(word_lists.words(_LISTS, "honours") + word_lists.words(_LISTS, "honours_or_names"))


@lru_cache(8)
def _classes(not_placeholders: tuple[str, ...]) -> tokenising.Lexicon:
    listed: dict[str, str] = dict.fromkeys(forename_genders(), Word.FORENAME)
    listed |= {word: Word.EITHER if word in listed else Word.SURNAME for word in word_lists.words(_LISTS, "surnames")}
    listed |= dict.fromkeys(filter(_are_initials, map("".join, product(_CONSONANTS, repeat=2))), Word.INITIAL)
    listed |= {word: kind for key, kind in _CLASS_OF_LIST.items() for word in word_lists.words(_LISTS, key)}
    listed |= {".".join(word): Word.HONOUR_OR_INITIALS for word in _honours()}
    listed |= {word: Word.UNKNOWN for word in word_lists.words(_LISTS, "unknown") if word not in not_placeholders}
    return tokenising.Lexicon(listed | _SIGNS | _AMBIGUOUS, _class_of_shape)


def _class_of_shape(shape: str) -> str:
    return Word.INITIAL if re.fullmatch(r"A(\.A)*", shape) else Word.OTHER
