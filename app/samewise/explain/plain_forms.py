"""Telling a value that is only written in another way from one that really differs."""

from __future__ import annotations

import re
from datetime import date
from functools import cache

import pyarrow as pa

from samewise.core.caches import personal_cache
from samewise.core.tags import ADDRESS_TAGS, Tag
from samewise.standardise.addresses.word_lists import WORD_FOLDER, WordLists
from samewise.standardise.dates import iso_date
from samewise.standardise.folding import fold_text
from samewise.standardise.names.companies import legal_forms_of, plain_companies, standard_companies

_ADDRESS_LISTS = (
    "street types",
    "weak street types",
    "street or building types",
    "street endings",
    "building types",
    "blocks",
    "units",
    "floors",
    "positions",
    "named parts",
    "directions",
    "name prefixes",
    "other words",
)
_WORD = re.compile(r"[^\W_]+")
# Punctuation between two digits matters: flat 1/2 is not flat 12, nor is 2.50 the same as 250.
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[./-](?=\d)")
_KEEPS_NUMBERS_APART = (None, Tag.ADDRESS, Tag.PREMISE_AND_STREET)
_CACHE_SIZE = 4096


@personal_cache(_CACHE_SIZE)
def plain_form(value: str, tag: Tag | None) -> str:
    """Return a text that is equal for the different ways of writing one value.

    It ignores case, accents, spacing and punctuation. By the tag, it also ignores abbreviations in
    addresses and company names, a phone's calling code, and the layout of a date.
    """
    text = fold_text(value)
    if tag is Tag.COMPANY:
        plain = plain_companies(pa.array([text]))
        text = f"{standard_companies(plain)[0]} {legal_forms_of(plain)[0]}"
    elif tag is Tag.PHONE:
        text = _national_number(text)
    elif tag is Tag.DATE:
        text = _certain_date(text)

    numbers_apart = [text]
    if tag in _KEEPS_NUMBERS_APART:
        numbers_apart = _BETWEEN_DIGITS.split(text)
    return "/".join(_joined_words(part, tag) for part in numbers_apart)


def _joined_words(text: str, tag: Tag | None) -> str:
    """Return the words with nothing between them, and in an address each in its short form."""
    words = _WORD.findall(text)
    if tag is Tag.PROVINCE:
        return _short_forms(("provinces",)).get(" ".join(words), "".join(words))
    if tag in ADDRESS_TAGS - {Tag.POSTCODE, Tag.COUNTRY}:
        short_forms = _short_forms(_ADDRESS_LISTS)
        # German joins the word for a street to the street's name.
        words = [short_forms.get(word, word).replace("STRASSE", "STR") for word in words]
    return "".join(words)


@cache
def _short_forms(list_names: tuple[str, ...]) -> dict[str, str]:
    """Return the short form of each spelling in these lists of every country. English wins."""
    files = [*sorted(WORD_FOLDER.glob("*.txt")), *sorted(WORD_FOLDER.glob("*/*.txt"))]
    short_forms: dict[str, str] = {}
    for file in [WORD_FOLDER / "common.txt", *files]:
        for _, forms in WordLists(file, shared_files=()).entries(*list_names):
            if len(forms) > 1:
                short_form = short_forms.get(forms[0]) or short_forms.get(forms[1], forms[1])
                for form in forms:
                    short_forms.setdefault(form, short_form)
    return short_forms


def _national_number(text: str) -> str:
    """Return a phone number without its calling code or its leading zeros."""
    number = "".join(_WORD.findall(text))
    if text.startswith(("+", "00")):
        # This is slow to import, and most lists have no international numbers.
        from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

        number = number.lstrip("0")
        # No calling code is the beginning of another, so at most one fits.
        for code in map(str, COUNTRY_CODE_TO_REGION_CODE):
            if number.startswith(code):
                return number.removeprefix(code).lstrip("0")
    return number.lstrip("0")


def _certain_date(text: str) -> str:
    """Return a date as YYYY-MM-DD, unless its day and month could be read either way round."""
    today = date.today().isoformat()
    day_first = iso_date(text, True, today)
    return day_first if day_first == iso_date(text, False, today) else text
