"""The names of organisations, in their plain, standard and shortest forms."""

from __future__ import annotations

import re
import string
from enum import StrEnum
from functools import cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core import word_lists
from samewise.standardise.names import legal_forms
from samewise.standardise.texts import (
    LAST_ASCII,
    byte_set,
    bytes_of,
    marks,
    rewrite,
    rows_holding,
    to_bools,
    without_bytes,
)
from samewise.standardise.tokens import (
    Letters,
    RoleResolver,
    Tokens,
    WordClassifier,
    replace_listed,
)

_WORD_FILE = "names/companies"
_LETTERS = byte_set(string.ascii_uppercase)
_PUNCTUATION = string.punctuation.replace("&", "").replace("+", "").encode()
_PUNCTUATION_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_LARGEST_ROMAN = 39
# What is replaced in a plain name before it is split into words. Punctuation has divided CO-OP and
# contractions such as F.LLI, and an Italian partnership's "& C." is part of its legal form.
_PHRASES = {
    r"\bCO OP": "COOP",
    r"\b(F|S|C|ST) (LLI|LLE|IE|IA)\b": r"\1\2",
    r" [&E] C (S ?N ?C|S ?A ?S|S ?R ?L|S ?P ?A)$": r" \1",
}


class _WordClass(StrEnum):
    """What a word of an organisation's name may be."""

    OTHER = "w"
    GENERIC = "g"  # SERVICES
    MEDICAL = "m"  # HOSPITAL
    EDUCATIONAL = "e"  # SCHOOL
    UNIT = "u"  # DEPARTMENT
    SUPPORTERS = "s"  # FRIENDS
    SUPPORTERS_IF_LAST = "f"  # FOUNDATION
    LEGAL_FORM = "l"  # LIMITED
    LEGAL_FORM_IF_LAST = "z"
    CONNECTIVE = "c"  # OF
    AND = "&"
    THE = "t"


class WordRole(StrEnum):
    """What a word does in the name that it is in."""

    DISTINCTIVE = "D"
    SUPPORTERS = "S"
    UNIT = "U"
    GENERIC = "G"
    MEDICAL = "M"
    EDUCATIONAL = "E"
    CONNECTIVE = "C"
    LEGAL_FORM = "L"


_LEGAL_FORMS = _WordClass.LEGAL_FORM + _WordClass.LEGAL_FORM_IF_LAST
_DROPPED_AT_END = _LEGAL_FORMS + _WordClass.AND + _WordClass.THE
_USUAL_ROLES: dict[str, WordRole] = {
    _WordClass.GENERIC: WordRole.GENERIC,
    _WordClass.MEDICAL: WordRole.MEDICAL,
    _WordClass.EDUCATIONAL: WordRole.EDUCATIONAL,
    _WordClass.UNIT: WordRole.UNIT,
    _WordClass.SUPPORTERS: WordRole.SUPPORTERS,
    _WordClass.SUPPORTERS_IF_LAST: WordRole.GENERIC,
    _WordClass.LEGAL_FORM: WordRole.GENERIC,
    _WordClass.CONNECTIVE: WordRole.CONNECTIVE,
    _WordClass.AND: WordRole.CONNECTIVE,
    _WordClass.THE: WordRole.CONNECTIVE,
}
# This finds, among a name's roles, the HEALTH of DEPARTMENT OF HEALTH or of HEALTH DEPARTMENT.
_NAMES_A_UNIT = re.compile(r"(?<=UC)[GME]|[GME](?=U$)")


def plain_companies(folded: pa.StringArray) -> pa.StringArray:
    """Return the names without apostrophes, and with one space for other punctuation."""
    offsets, data = bytes_of(folded)
    without_signs = partial(pc.replace_substring_regex, pattern=r"[^\PP'&]", replacement=" ")
    folded = rewrite(folded, rows_holding(offsets, data > LAST_ASCII), without_signs)

    spaced = pc.replace_substring(pc.replace_substring(folded, "'", ""), "&", " & ")
    offsets, data = bytes_of(spaced)
    data = np.frombuffer(data.tobytes().translate(_PUNCTUATION_TO_SPACES), np.uint8)
    is_second_space = data == ord(" ")
    is_second_space[1:] &= data[:-1] == ord(" ")
    return pc.ascii_trim_whitespace(without_bytes(offsets, data, is_second_space))


def standard_companies(plain: pa.StringArray) -> pa.StringArray:
    """Return the names with initials closed up, abbreviations written out and numerals as digits.

    The legal form and a leading THE are dropped, unless nothing else would be left.
    """
    tokens = _standard_tokens(plain)
    is_kept = _roles(tokens, _WITHOUT_LEGAL_FORM) == ord(WordRole.DISTINCTIVE)
    names = _with_last_numeral(tokens.gather(is_kept).decode())

    starts_with_saint = to_bools(pc.starts_with(names, "ST "))
    spell_saint = partial(pc.binary_replace_slice, start=0, stop=len("ST"), replacement="SAINT")
    return rewrite(names, starts_with_saint, spell_saint)


def legal_forms_of(plain: pa.StringArray) -> pa.StringArray:
    """Return the legal form of each name in its standard spelling, or "" if it has none."""
    tokens = _standard_tokens(plain)
    forms = tokens.gather(_roles(tokens, _WITHOUT_LEGAL_FORM) == ord(WordRole.LEGAL_FORM))
    return forms.map_each(legal_forms.standard_form).decode()


def distinctive_words(standard: pa.StringArray) -> pa.StringArray:
    """Return the names without words such as HOSPITAL and SERVICES, unless nothing else is left."""
    tokens = Tokens.split(standard)
    roles = word_roles(tokens)
    is_kept = (roles == ord(WordRole.DISTINCTIVE)) | (roles == ord(WordRole.SUPPORTERS))
    return tokens.gather(is_kept).decode()


def word_roles(standard: Tokens) -> Letters:
    """Return the `WordRole` of each word of some names in their standard spelling."""
    return _roles(standard, _IN_STANDARD_NAME)


def _standard_tokens(plain: pa.StringArray) -> Tokens:
    has_phrase = to_bools(pc.match_substring_regex(plain, "|".join(_PHRASES)))
    names = legal_forms.with_forms_marked(rewrite(plain, has_phrase, _with_phrases_replaced))
    tokens = Tokens.split(_close_up_initials(names))
    return tokens.rewrite(replace_listed(tokens.words, *_abbreviations()))


def _with_phrases_replaced(names: pa.StringArray) -> pa.StringArray:
    for phrase, replacement in _PHRASES.items():
        names = pc.replace_substring_regex(names, phrase, replacement)
    return names


def _with_last_numeral(names: pa.StringArray) -> pa.StringArray:
    """Write a last I, V or X in digits. Anywhere else it is more likely to be an initial."""
    for letter, number in (("I", "1"), ("V", "5"), ("X", "10")):
        in_digits = partial(pc.replace_substring_regex, pattern=".$", replacement=number)
        names = rewrite(names, to_bools(pc.ends_with(names, f" {letter}")), in_digits)
    return names


def _close_up_initials(names: pa.StringArray) -> pa.StringArray:
    """Drop each space that stands between two single letters."""
    offsets, data = bytes_of(names)
    is_space = data == ord(" ")
    is_boundary = np.zeros(len(data) + 1, bool)
    is_boundary[offsets] = True

    starts_word = is_boundary[:-1].copy()
    starts_word[1:] |= is_space[:-1]
    ends_word = is_boundary[1:].copy()
    ends_word[:-1] |= is_space[1:]
    is_initial = marks(data, _LETTERS) & starts_word & ends_word

    between_initials = np.zeros(len(data), bool)
    between_initials[1:-1] = is_space[1:-1] & is_initial[:-2] & is_initial[2:]
    return without_bytes(offsets, data, between_initials)


def _roles(tokens: Tokens, resolver: RoleResolver) -> Letters:
    return resolver.roles(tokens, _classifier().classify(tokens.words).take(tokens.codes))


def _roles_without_legal_form(classes: str) -> str:
    """Tell the words that stay, which count as distinctive here, from those of the legal form."""
    start = 1 if classes.startswith(_WordClass.THE) and len(classes) > 1 else 0
    end = len(classes.rstrip(_DROPPED_AT_END))
    roles = ""
    for position, word_class in enumerate(classes):
        # The first word stays even if it is a legal form, as in THE COMPANY.
        is_inner_word = start < position < end and word_class != _WordClass.LEGAL_FORM
        if position == start or is_inner_word:
            roles += WordRole.DISTINCTIVE
        elif word_class in _LEGAL_FORMS:
            roles += WordRole.LEGAL_FORM
        else:
            roles += WordRole.CONNECTIVE
    return roles


def _roles_in_standard_name(classes: str) -> str:
    """Return the role of each word. If no word is distinctive, all of them are."""
    roles = "".join(_USUAL_ROLES.get(word_class, WordRole.DISTINCTIVE) for word_class in classes)
    if classes.endswith(_WordClass.SUPPORTERS_IF_LAST):
        roles = roles[:-1] + WordRole.SUPPORTERS
    roles = _NAMES_A_UNIT.sub(WordRole.DISTINCTIVE, roles)
    if WordRole.DISTINCTIVE not in roles:
        return WordRole.DISTINCTIVE * len(roles)
    return roles


_WITHOUT_LEGAL_FORM = RoleResolver(_roles_without_legal_form)
_IN_STANDARD_NAME = RoleResolver(_roles_in_standard_name)


@cache
def _classifier() -> WordClassifier:
    class_of_list = {
        "generic": _WordClass.GENERIC,
        "medical": _WordClass.MEDICAL,
        "educational": _WordClass.EDUCATIONAL,
        "units": _WordClass.UNIT,
        "supporters": _WordClass.SUPPORTERS,
        "supporters_at_end": _WordClass.SUPPORTERS_IF_LAST,
        "connectives": _WordClass.CONNECTIVE,
        "legal_forms": _WordClass.LEGAL_FORM,
    }
    classes: dict[str, str] = dict.fromkeys(
        legal_forms.one_word_forms(), _WordClass.LEGAL_FORM_IF_LAST
    )
    for list_name, word_class in class_of_list.items():
        classes |= dict.fromkeys(word_lists.words(_WORD_FILE, list_name), word_class)
    classes |= {"AND": _WordClass.AND, "THE": _WordClass.THE}
    return WordClassifier(classes, _class_of_shape)


def _class_of_shape(shape: str) -> str:
    return _WordClass.LEGAL_FORM if shape.endswith(legal_forms.MARK) else _WordClass.OTHER


@cache
def _abbreviations() -> tuple[pa.StringArray, pa.StringArray]:
    """Return the abbreviations and Roman numerals, and what each stands for."""
    long_forms = word_lists.standard_forms(_WORD_FILE, "abbreviations")
    for number in range(1, _LARGEST_ROMAN + 1):
        tens, units = divmod(number, 10)
        numeral = "X" * tens + _ROMAN_UNITS[units]
        if len(numeral) > 1:
            long_forms[numeral] = str(number)
    spaced = [long_form.replace("_", " ") for long_form in long_forms.values()]
    return pa.array(list(long_forms)), pa.array(spaced)
