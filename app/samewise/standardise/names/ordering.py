"""Finds the names that start with the family name, and marks where it ends with a comma."""

from __future__ import annotations

import re
from functools import cache

import numpy as np
import pyarrow as pa

from samewise.core import word_lists
from samewise.standardise.folding import fold_text
from samewise.standardise.names.classifying import are_initials, listed_words
from samewise.standardise.names.forenames import PATRONYMIC_ENDINGS, forename_genders
from samewise.standardise.names.romanising import romanised_text
from samewise.standardise.names.syllables import chinese_or_korean_syllables, syllables
from samewise.standardise.texts import (
    LAST_ASCII,
    are_capitals,
    bytes_of,
    each_distinct,
    rewrite,
)

# Only a Vietnamese name has these after its first word.
_VIETNAMESE_MIDDLE_NAMES = ("THI", "VAN")
# These family names more often end a given name, as in KIM MIN HO.
_ENDS_OF_GIVEN_NAMES = ("HO", "LI", "SEO")
_MOST_SYLLABLES = 4
_VAN_BEFORE_SURNAME = re.compile(r"(?P<given>(?:[^,]+ )?VAN) (?P<surname>\w+)")

_HAN = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_KANA = "\u3041-\u30fa\u30fc"
_HANGUL = "\uac00-\ud7a3"
_CJK_NAME = re.compile(f"[{_HAN}{_KANA}{_HANGUL} ]+")
_CJK_TITLE = re.compile("(?<=..) ?(?:様|さん|さま|殿|先生|女士|小姐|님|씨)$")
_LEADING_HAN = re.compile(f"[{_HAN}]+(?=[{_KANA}]+$)")
# Family names that are longer or shorter than the length of the whole name suggests.
_CJK_FAMILY_NAMES = tuple(
    """
    佐々木 長谷川 五十嵐 久保田 大久保 小笠原 佐久間 宇佐美 小野寺
    欧阳 歐陽 司马 司馬 诸葛 諸葛 上官 남궁 황보 제갈 선우 독고
    """.split()
)
# Three characters are a Japanese family name and a short given name if the second is one of these.
_ENDS_OF_JAPANESE_SURNAMES = "藤田木村本川野井口崎橋島辺邊部谷沢澤"
_JAPANESE_SURNAMES = ("田中", "小林", "中山", "清水", "山下", "藤原", "小山", "村上")
_LONGEST_CHINESE_NAME = 3


def with_comma_after_capitals(names: pa.StringArray) -> pa.StringArray:
    """Return names as they were written, but with "DUPONT Jean" as "DUPONT, Jean"."""
    offsets, data = bytes_of(names)
    spaces = np.flatnonzero(data[2:-2] == ord(" ")) + 2
    # Few names have two capitals before a space, and a small letter two places after it. A byte
    # of a letter outside ASCII may be either.
    for distance in (-1, -2):
        before = data.take(spaces + distance)
        spaces = spaces[are_capitals(before) | (before > LAST_ASCII)]
    spaces = spaces[data.take(spaces + 2) >= ord("a")]

    candidates = np.zeros(len(names), bool)
    candidates[offsets.searchsorted(spaces, "right") - 1] = True
    return rewrite(names, candidates, each_distinct(_with_comma_after_capitals))


def family_name_first(name: str) -> str:
    """Return a folded name with a comma after its family name, if its words put that first."""
    if _CJK_NAME.fullmatch(name):
        return _divided_cjk_name(_CJK_TITLE.sub("", name))

    western = _VAN_BEFORE_SURNAME.fullmatch(name)
    is_western = western and name.partition(" ")[0] not in _vietnamese_surnames()
    if western and is_western and western["surname"] in _vietnamese_surnames():
        return f"{western['surname']} , {_with_van_first(western['given'])}"

    surname, comma, given = name.partition(",")
    if comma:
        if surname.strip() in _vietnamese_surnames():
            return f"{surname}, {_with_van_first(given.strip())}"
        return name

    words = name.split()
    start = 0
    while start < len(words) and words[start].rstrip(".") in listed_words("titles"):
        start += 1
    names = romanised_text(" ".join(words[start:])).split()
    if len(names) < 2 or len(names) != len(words) - start:
        return name

    titles = words[:start]
    first, *later = words[start:]
    if _is_in_asian_order(names):
        return " ".join([*titles, first, ",", *_with_called_name_first(first, later)])
    if _is_in_slavic_order(names) or (not name.isascii() and _ends_in_forename(names)):
        return " ".join([*titles, first, ",", *later])
    if _has_english_name_first(names):
        return " ".join([*titles, later[0], ",", first, *later[1:]])
    return name


def in_right_columns(forenames: str, surname: str) -> tuple[str, str]:
    """Return folded forenames and a surname, mended if an Asian name was wrongly divided."""
    whole = f"{forenames} {surname}".strip()
    is_undivided = len(whole) > 2 and whole in (forenames, surname) and _CJK_NAME.fullmatch(whole)

    # A system that takes the last word for the surname makes "Nguyen Van" the forenames.
    first, *later = forenames.split() or [""]
    starts_with_surname = first in _vietnamese_surnames() and surname not in _vietnamese_surnames()
    is_misdivided = starts_with_surname and bool(later) and later[0] in _VIETNAMESE_MIDDLE_NAMES

    if is_undivided or is_misdivided:
        family, comma, given = family_name_first(whole).partition(" , ")
        if comma:
            return given, family
    if surname in _vietnamese_surnames():
        return _with_van_first(forenames), surname
    return forenames, surname


def asian_surnames() -> frozenset[str]:
    """Return the family names that may come first."""
    return listed_words("asian_surnames", "asian_surnames_or_syllables")


def _vietnamese_surnames() -> frozenset[str]:
    return listed_words("vietnamese_surnames")


def _with_van_first(given: str) -> str:
    """Return HUNG VAN as VAN HUNG, in which VAN cannot be taken for a Dutch particle."""
    if given.endswith(" VAN"):
        return f"VAN {given.removesuffix(' VAN')}"
    return given


def _with_comma_after_capitals(name: str) -> str:
    """Put a comma after the words in capitals that start a name, if they are its surname."""
    if "," in name or "&" in name:
        return name
    written = name.split()
    words = [fold_text(word).replace(".", "") for word in written]
    titles = listed_words("titles", "titles_or_names", "titles_before_full_names")

    # Before a surname in capitals, M. is Monsieur.
    if words[:1] == ["M"]:
        written[0] = words[0] = "MONSIEUR"
    start = 0
    while start < len(words) and words[start] in titles:
        start += 1
    end = start
    while end < len(words) and written[end].isupper() and "." not in written[end]:
        end += 1

    if start == end or end == len(words) or not _may_be_surname(words[start:end]):
        return name
    return " ".join([*written[:end], ",", *written[end:]])


def _may_be_surname(words: list[str]) -> bool:
    """Return whether some words in capitals are a surname, and not initials or a forename."""
    first = words[0]
    if any(len(word) == 1 for word in words) or are_initials(first):
        return False
    # Two letters are initials, as in "JO Smith", unless they are a family name such as LI.
    if len(words) == 1 and len(first) == 2:
        return first in asian_surnames()
    return first not in forename_genders() or first in _surnames_too()


@cache
def _surnames_too() -> frozenset[str]:
    common = word_lists.words("names/common", "surnames")
    return listed_words("surnames", "particles").union(common, asian_surnames())


def _is_in_asian_order(words: list[str]) -> bool:
    """Return whether the words are a Chinese, Korean or Vietnamese family name and a given name."""
    first, *given = words
    if first not in asian_surnames() or len(words) > _MOST_SYLLABLES + 1:
        return False
    pieces = "-".join(given).split("-")
    is_sure_surname = first in listed_words("asian_surnames")

    # "Kim Young" is as likely to be English, and "Wang Xiaoming" is not.
    if len(pieces) == 1:
        may_be_forename = first in forename_genders() or first in listed_words("particles")
        is_surname = given[0] in _surnames_too() and given[0] not in syllables()
        is_surname |= given[0] in asian_surnames()
        return is_sure_surname and not may_be_forename and not is_surname and given[0].isalpha()

    last = given[-1]
    if given[0] in _VIETNAMESE_MIDDLE_NAMES:
        # "Mai Thi Nguyen" ends in its family name, and "Nguyen Thi Mai" starts with it.
        ends_in_surname = last in listed_words("asian_surnames") and not is_sure_surname
        return first in _vietnamese_surnames() and not ends_in_surname
    if not syllables().issuperset(pieces):
        return False
    if is_sure_surname:
        return last not in listed_words("asian_surnames") or last in _ENDS_OF_GIVEN_NAMES
    return last not in asian_surnames()


def _with_called_name_first(family: str, given: list[str]) -> list[str]:
    """Return the Vietnamese MINH TUAN as TUAN MINH, since he is called Tuan."""
    is_vietnamese = family in _vietnamese_surnames() and family in listed_words("asian_surnames")
    if not is_vietnamese or len(given) != 2 or given[0] in _VIETNAMESE_MIDDLE_NAMES:
        return given
    if chinese_or_korean_syllables().issuperset(given):
        return given
    return given[::-1]


def _has_english_name_first(words: list[str]) -> bool:
    """Return whether the words are in the order of PETER TAN WEI MING."""
    forename, family, *given = words
    if forename not in forename_genders() or forename in syllables():
        return False
    is_family_name = family in listed_words("asian_surnames")
    return is_family_name and len(given) == 2 and _is_in_asian_order([family, *given])


def _ends_in_forename(words: list[str]) -> bool:
    """Return whether there are two words, of which only the second is a forename."""
    forenames = forename_genders()
    return (
        len(words) == 2
        and len(words[0]) > 2
        and words[0] not in forenames
        and words[1] in forenames
    )


def _is_in_slavic_order(words: list[str]) -> bool:
    """Return whether the words are a surname, a forename and a patronymic."""
    if len(words) != 3 or not all(
        len(word) > 1 and word.replace("-", "").isalpha() for word in words
    ):
        return False
    surname, forename, patronymic = words
    if not patronymic.endswith(PATRONYMIC_ENDINGS) or forename.endswith(PATRONYMIC_ENDINGS):
        return False
    return surname not in forename_genders()


def _divided_cjk_name(name: str) -> str:
    """Return a Chinese, Japanese or Korean name with a comma after its family name."""
    family, *given = name.split() or [""]
    # Some lists put a space after every character.
    if len(given) != 1:
        whole = name.replace(" ", "")
        family = whole[: _length_of_family_name(whole)]
        given = [whole.removeprefix(family)]
    return f"{family} , {given[0]}" if given[0] else family


def _length_of_family_name(name: str) -> int:
    """Return how many characters the family name is likely to have, in a name with no space."""
    for family in _CJK_FAMILY_NAMES + _JAPANESE_SURNAMES:
        if name.startswith(family):
            return len(family)

    before_kana = _LEADING_HAN.match(name)
    if before_kana:
        return min(before_kana.end(), 2)
    if re.match(f"[{_KANA}]", name) or len(name) < 2:
        return len(name)
    if re.match(f"[{_HANGUL}]", name):
        return 1
    if len(name) > _LONGEST_CHINESE_NAME or name[1] in _ENDS_OF_JAPANESE_SURNAMES:
        return 2
    return 1
