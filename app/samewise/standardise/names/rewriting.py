"""Rewrites the rarer forms of name into forms that the grammar reads.

Each step is Python, so a name is rewritten only if one of its words shows that it may need it.
"""

from __future__ import annotations

import re
import string
from collections import Counter
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Ints, distinct
from samewise.standardise.names.classifying import COLUMN_BREAK, listed_words
from samewise.standardise.names.deaths import death_words, without_death_note
from samewise.standardise.names.forenames import PATRONYMIC_ENDINGS, forename_genders
from samewise.standardise.names.notes import relatives
from samewise.standardise.names.ordering import asian_surnames, family_name_first, in_right_columns
from samewise.standardise.texts import each_distinct, rewrite, to_bools
from samewise.standardise.tokens import Tokens, places_in

_BETWEEN_COLUMNS = f" {COLUMN_BREAK} "

# Short forms, each with a word that is sure to be in it, and what it stands for.
_SHORT_FORMS = (
    ("ET", re.compile(r"^M\.? ET (?=MME|MADAME)"), "MONSIEUR ET "),
    ("ET", re.compile(r",? ET AL\.?$"), ""),
    ("V.D", re.compile(r"(?<=\S )V\.D\.? (?=\w)"), "VAN DER "),
    ("V/D", re.compile(r"\bV/D\b"), "VAN DER"),
    ("JUN", re.compile(r"(?<=\w )JUN\.$"), "JR"),
    ("SEN", re.compile(r"(?<=\w )SEN\.$"), "SR"),
    ("MA", re.compile(r"^MA\.? (?=DE|DOS|DA)|^MA\. (?=\w\w)"), "MARIA "),
    ("VDA", re.compile(r"\bVDA\.? DE "), "VEUVE "),
    ("DOMU", re.compile(r"\bZ DOMU "), "NEE "),
    ("SIG.RA", re.compile(r"\bSIG\.RA\b"), "SIGNORA"),
    ("DOTT.SSA", re.compile(r"\bDOTT\.SSA\b"), "DOTTORESSA"),
    ("H.C", re.compile(r"(?<=DR\. )H\.C\. "), ""),
    ("HEER", re.compile(r"^DE HEER (?=\w)"), "DHR "),
)

_BIRTH_ORDERS = ("1 A I ONE 1ST", "2 B II TWO 2ND", "3 C III THREE 3RD", "4 D IV FOUR 4TH")
_NUMBER_OF_ORDER = {word: order[0] for order in _BIRTH_ORDERS for word in order.split()}
_ORDER = "|".join(_NUMBER_OF_ORDER)
_NEWBORN = r"(?:BABY|INFANT|NEWBORN|TWIN|TRIPLET|BOY|GIRL|MALE|FEMALE)"
# BABY GIRL A, BABYBOY2, TWIN #1. The other words need a gap, since BOYD is a name.
_BEFORE_ORDER = rf"(?:BABY|\w+S)(?:BOY|GIRL)|TWIN|GIRL|BOY(?=[ABC])|{_NEWBORN}(?=[ #\d-])"
_ORDER_AFTER = re.compile(rf"\b({_BEFORE_ORDER})[ #-]*({_ORDER})\b(?!['’])")
# 1NOLASGIRL and "A BABY BOY", as maternity wards write them.
_ORDER_BEFORE = re.compile(rf"^(\d ?|[A-D] (?=BABY))(\w*{_NEWBORN})\b")
_RUN_TOGETHER = re.compile(r"\bBABY-?(?=BOY|GIRL)")
_TWIN_IN_BRACKETS = re.compile(r"\((?:TWIN|TRIPLET) \( (\d) \) ?\)")
_TWIN_BESIDE_NAME = re.compile(r"(\w\w \w\w+)[ ,-]+(?:TWIN|TRIPLET)(?= \()")

# "Ravi Kumar s/o Mohan Lal" has a surname of its own, and "Ravi s/o Mohan" has none.
_PARENT_AFTER_FULL_NAME = re.compile(r"(?<=\S )(\w{2,},?) ((?:S/O|D/O|W/O) .+)")
_LAST_WORD = re.compile(r"(\S+ \S+?)(,| -| THE|, THE| - THE|) ([A-Z]+)$")
# Without a sign or "the" before them, these are names.
_RELATIVES_OR_NAMES = frozenset(
    "SON ELDER YOUNGER HUSBAND COUSIN MAE PAI MAMA PAPA MAM SOHN ZOON VATER MUTTER VADER".split()
)

# SMITH/JOHN MR, as airlines and booking systems write a name.
_TICKET_NAME = re.compile(
    r"(?P<surname>\w\w[\w' -]*)/(?P<forenames>\w[\w' -]*?)"
    r"(?: (?P<title>MRS?|MS|MISS|MSTR|DR|PROF|REV)\.?| CHD| INF)?"
)

# What a word may signal about its name, as bits.
_RARE_WORD = 1
_FAMILY_NAME = 2
_VAN = 4
_OTHER_RARE_WORDS = ("S/O", "D/O", "W/O", "INFANT", "NEWBORN", "TRIPLET", "MALE", "FEMALE")
_HYPHEN_AND_PARTICLE = "-(VAN|VON|DE|DEN|DER|TER|TEN|DA|DU|DEL|LA|LE)"
_SHAPES_TO_REWRITE = "|".join(
    [
        _HYPHEN_AND_PARTICLE + "$",
        r"[^\x00-\x7f]|\w\w/|BABY|TWIN|GIRL|SBOY|^BOY[0-9ABC]*$",
        *(f"{ending}$" for ending in PATRONYMIC_ENDINGS),
    ]
)


def usual_forms(names: pa.StringArray, tokens: Tokens) -> tuple[Ints, pa.StringArray]:
    """Return the rows of the folded names that have a rare form, and their usual forms.

    `tokens` are the names' words. A break stands between the columns of a name that has several.
    """
    bare = pc.ascii_trim(tokens.words, string.punctuation)
    listed, signals_of_listed = _signal_table()
    # Adding one takes an unlisted word, at -1, to the zero that the signals start with.
    signals = signals_of_listed.take(places_in(bare, listed) + 1)
    signals[to_bools(pc.match_substring_regex(tokens.words, _SHAPES_TO_REWRITE))] |= _RARE_WORD

    positions = np.flatnonzero(signals.take(tokens.codes))
    found = signals.take(tokens.codes.take(positions))
    token_rows = tokens.offsets.searchsorted(positions, "right") - 1
    is_last = tokens.offsets.take(token_rows + 1) == positions + 1

    # A family name that ends its row is in the usual place, unless a VAN may be misread.
    is_family_name = (found & _FAMILY_NAME) != 0
    has_van = np.isin(token_rows, token_rows[(found & _VAN) != 0])
    has_rare_word = (found & _RARE_WORD) != 0
    rows = distinct(token_rows[has_rare_word | (is_family_name & (has_van | ~is_last))])
    if not len(rows):
        return rows, names.slice(0, 0)

    written = names.take(rows)
    usual = rewrite(written, np.isin(rows, token_rows[has_rare_word]), each_distinct(_rewritten))
    usual = each_distinct(_reordered)(usual)
    is_changed = pc.not_equal(usual, written)
    return rows[to_bools(is_changed)], usual.filter(is_changed)


def _rewritten(row: str) -> str:
    whole, *parts = [_rewritten_column(column.strip()) for column in row.split(COLUMN_BREAK)]
    whole = _with_notes_in_brackets(_from_ticket_form(whole))
    return _BETWEEN_COLUMNS.join([whole, *parts])


def _from_ticket_form(name: str) -> str:
    """Return SMITH/JOHN MR as "SMITH, MR JOHN". JOHN/MARY SMITH stays two people."""
    found = _TICKET_NAME.fullmatch(name)
    if not found:
        return name
    surname, forenames, title = found.groups("")
    known = forename_genders()
    has_forename_in_front = surname.split()[0] in known or _count_untitled(surname.split()[0]) == 0
    is_surname_first = forenames.split()[0] in known and not has_forename_in_front
    if not title and not is_surname_first:
        return name
    return " ".join([surname, ",", *title.split(), forenames])


def _reordered(row: str) -> str:
    whole, *parts = [column.strip() for column in row.split(COLUMN_BREAK)]
    name, bracket, notes = whole.partition("(")
    whole = f"{family_name_first(name.strip())} {bracket}{notes}".strip()
    if not parts:
        return whole
    title, forenames, surname = parts
    return _BETWEEN_COLUMNS.join([whole, title, *in_right_columns(forenames, surname)])


def _rewritten_column(text: str) -> str:
    if not text:
        return text
    text = " ".join(without_death_note(text).replace("・", " ").replace("·", " ").split())
    for _, short_form, meaning in _SHORT_FORMS:
        text = short_form.sub(meaning, text)
    text = re.sub(rf"(?<=\w){_HYPHEN_AND_PARTICLE}(?= \w)", r" - \1", text)
    return _with_birth_order_in_brackets(text)


def _with_birth_order_in_brackets(text: str) -> str:
    """Return the name of a newborn twin with its number or letter as a digit in brackets."""

    def bracketed(order: str) -> str:
        order = order.strip()
        return f"( {_NUMBER_OF_ORDER.get(order, order)} )"

    text = _ORDER_AFTER.sub(lambda found: f"{found[1]} {bracketed(found[2])}", text)
    text = _ORDER_BEFORE.sub(lambda found: f"{found[2]} {bracketed(found[1])}", text)
    text = _TWIN_IN_BRACKETS.sub(r"( \1 )", text)
    text = _TWIN_BESIDE_NAME.sub(r"\1", text)
    return _RUN_TOGETHER.sub("BABY ", text)


def _with_notes_in_brackets(name: str) -> str:
    """Return a whole name with brackets around a parent's name or a last word such as "father"."""
    parent = _PARENT_AFTER_FULL_NAME.search(name)
    if parent and _count_untitled(name[: parent.end(1)]) > 1:
        return f"{name[: parent.end(1)].rstrip(',')} ( {parent[2]} )"

    found = _LAST_WORD.search(name)
    if not found:
        return name
    before, sign, last_word = found.groups()
    front = name[: found.end(1)]
    if last_word not in relatives() or _count_untitled(front) < 2 or before.endswith(("&", " AND")):
        return name

    # After a comma, a word such as MAE may be the forename.
    is_set_apart = sign not in ("", ",") or (sign, last_word) == (",", "SON")
    if last_word in _RELATIVES_OR_NAMES and not is_set_apart:
        return name
    return f"{front} ( {last_word} )"


def _count_untitled(name: str) -> int:
    return sum(word.rstrip(".") not in listed_words("titles") for word in name.split())


@cache
def _signal_table() -> tuple[pa.StringArray, Ints]:
    """Return the words that call for a closer look, and after a zero, what each one signals."""
    rare_words = death_words().union(relatives(), _OTHER_RARE_WORDS)
    rare_words.update(word for word, _, _ in _SHORT_FORMS)

    signals = Counter({"VAN": _VAN})
    signals.update(dict.fromkeys(rare_words, _RARE_WORD))
    signals.update(dict.fromkeys(asian_surnames(), _FAMILY_NAME))
    return pa.array(list(signals)), np.array([0, *signals.values()], np.uint8)
