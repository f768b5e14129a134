"""The names of organisations, in their plain, standard and shortest forms."""

from __future__ import annotations

import string
from enum import StrEnum
from functools import cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core import word_lists
from samewise.standardise.texts import byte_set, bytes_of, marks, rewrite, to_bools, without_bytes
from samewise.standardise.tokens import RoleResolver, Tokens, WordClassifier, replace_listed

_WORD_FILE = "names/companies"
_LETTERS = byte_set(string.ascii_uppercase)
_PUNCTUATION = string.punctuation.replace("&", "").replace("+", "").encode()
_PUNCTUATION_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))

# The two roles that a word may get.
_KEPT = "K"
_DROPPED = "-"


class _WordClass(StrEnum):
    """What a word of an organisation's name may be."""

    DISTINCTIVE = "w"
    GENERIC = "g"  # HOSPITAL, SERVICES
    LEGAL_FORM = "l"  # LIMITED
    LEGAL_FORM_IF_LAST = "z"
    AND = "&"
    THE = "t"


_DROPPED_AT_END = (
    _WordClass.LEGAL_FORM + _WordClass.LEGAL_FORM_IF_LAST + _WordClass.AND + _WordClass.THE
)


def plain_companies(folded: pa.StringArray) -> pa.StringArray:
    """Return the names without apostrophes, and with one space for other punctuation."""
    spaced = pc.replace_substring(pc.replace_substring(folded, "'", ""), "&", " & ")
    offsets, data = bytes_of(spaced)
    data = np.frombuffer(data.tobytes().translate(_PUNCTUATION_TO_SPACES), np.uint8)
    is_second_space = data == ord(" ")
    is_second_space[1:] &= data[:-1] == ord(" ")
    return pc.ascii_trim_whitespace(without_bytes(offsets, data, is_second_space))


def standard_companies(plain: pa.StringArray) -> pa.StringArray:
    """Return the names with initials closed up and abbreviations written out.

    The legal form and a leading THE are dropped, unless nothing else would be left.
    """
    tokens = Tokens.split(_close_up_initials(_close_up_known_words(plain)))
    tokens = tokens.rewrite(replace_listed(tokens.words, *_abbreviations()))
    names = _kept_words(tokens, _WITHOUT_LEGAL_FORM)

    starts_with_saint = to_bools(pc.starts_with(names, "ST "))
    spell_saint = partial(pc.binary_replace_slice, start=0, stop=len("ST"), replacement="SAINT")
    return rewrite(names, starts_with_saint, spell_saint)


def distinctive_words(standard: pa.StringArray) -> pa.StringArray:
    """Return the names without words such as HOSPITAL and SERVICES, unless nothing else is left."""
    return _kept_words(Tokens.split(standard), _ONLY_DISTINCTIVE)


def _close_up_known_words(names: pa.StringArray) -> pa.StringArray:
    """Close up CO OP, and a last L L C or the like, which must not join initials before it."""
    has_coop = to_bools(pc.match_substring(names, "CO OP"))
    close_up = partial(pc.replace_substring_regex, pattern=r"\bCO OP", replacement="COOP")
    names = rewrite(names, has_coop, close_up)

    has_spaced_form = to_bools(pc.or_(pc.ends_with(names, " L C"), pc.ends_with(names, " L P")))
    close_up = partial(
        pc.replace_substring_regex, pattern=" ([LP]) L ([CP])$", replacement=r" \1L\2"
    )
    return rewrite(names, has_spaced_form, close_up)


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


def _kept_words(tokens: Tokens, resolver: RoleResolver) -> pa.StringArray:
    classes = _classifier().classify(tokens.words).take(tokens.codes)
    return tokens.gather(resolver.roles(tokens, classes) == ord(_KEPT)).decode()


def _roles_without_legal_form(classes: str) -> str:
    start = 1 if classes.startswith(_WordClass.THE) else 0
    end = len(classes.rstrip(_DROPPED_AT_END))
    kept = []
    for position, word_class in enumerate(classes):
        # The first word stays even if it is a legal form, as in THE COMPANY.
        is_inner_word = start < position < end and word_class != _WordClass.LEGAL_FORM
        kept.append(position == start or is_inner_word)
    return _roles(kept)


def _roles_of_distinctive_words(classes: str) -> str:
    distinctive = (_WordClass.DISTINCTIVE, _WordClass.LEGAL_FORM_IF_LAST)
    return _roles([word_class in distinctive for word_class in classes])


def _roles(kept: list[bool]) -> str:
    """Return the role of each word. If no word is marked as kept, all of them are."""
    if not any(kept):
        return _KEPT * len(kept)
    return "".join(_KEPT if is_kept else _DROPPED for is_kept in kept)


_WITHOUT_LEGAL_FORM = RoleResolver(_roles_without_legal_form)
_ONLY_DISTINCTIVE = RoleResolver(_roles_of_distinctive_words)


@cache
def _classifier() -> WordClassifier:
    class_of_list = {
        "generic": _WordClass.GENERIC,
        "legal_forms": _WordClass.LEGAL_FORM,
        "legal_forms_at_end": _WordClass.LEGAL_FORM_IF_LAST,
    }
    classes: dict[str, str] = {}
    for list_name, word_class in class_of_list.items():
        classes |= dict.fromkeys(word_lists.words(_WORD_FILE, list_name), word_class)
    classes |= {"AND": _WordClass.AND, "THE": _WordClass.THE}
    return WordClassifier(classes, lambda _shape: _WordClass.DISTINCTIVE)


@cache
def _abbreviations() -> tuple[pa.StringArray, pa.StringArray]:
    """Return the abbreviations, and what each stands for."""
    long_forms = word_lists.standard_forms(_WORD_FILE, "abbreviations")
    spaced = [long_form.replace("_", " ") for long_form in long_forms.values()]
    return pa.array(list(long_forms)), pa.array(spaced)
