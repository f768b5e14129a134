"""Recognises official numbers by their layout and their check digits."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from string import ascii_uppercase

from samewise.io.detect.tags.shapes import has_share

# A random number passes a check digit one time in ten, so a few numbers prove nothing.
_FEWEST_CHECKED_NUMBERS = 4
_LEAST_SHARE = 0.8
_DNI_LETTERS = "TRWAGMYFPDXBNJZSQVHLCKE"

# Nothing else is written in these ways.
_LAYOUTS = {
    "SSN": r"\d{3}([- ])\d\d\1\d{4}",
    "National Insurance": r"[A-CEGHJ-PR-TW-Z]{2}( ?\d\d){3} ?[A-D]",
    "National ID": r"\d{3}\.\d{3}\.\d{3}-\d\d|\d{6}[-+A]\d{3}[\dA-Y]|756(\.\d{4}){2}\.\d\d",
    "Tax number": r"\d\d-\d{7}|[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]",
    "Company number": r"\d\d\.\d{3}\.\d{3}/\d{4}-\d\d|HR[AB] ?\d+",
    "UID": r"CHE[- ]?\d{3}(\.?\d{3}){2}( [A-Z/]{2,12})?",
    "VAT": (
        r"(GB|DE|PT|EE|EL)( ?\d){9}|(BE|PL)( ?\d){10}|(DK|FI|LU|HU)( ?\d){8}|IT ?\d{11}|ATU\d{8}"
        r"|NL ?\d{9}B\d\d|FR ?\w\w ?\d{9}|SE ?\d{12}|ES ?\w\d{7}\w"
        r"|(CZ|SK|SI|RO|BG|HR|LT|LV|MT) ?\d{8,12}|IE ?\d{7}[A-Z]{1,2}|(NO ?)?(\d ?){9}MVA"
    ),
    "ORCID": r"000\d(-\d{4}){2}-\d{3}[\dX]",
}


def identifier_kind(values: Sequence[str]) -> str:
    """Return the kind of official number that nearly all the values are, or "" if there is none."""
    for kind, layout in _LAYOUTS.items():
        if has_share(_layout_test(layout), values, _LEAST_SHARE):
            return kind

    numbers = list(dict.fromkeys(map(_compact, values)))
    if len(numbers) >= _FEWEST_CHECKED_NUMBERS:
        for kind, check in _CHECKS:
            if has_share(check, numbers, _LEAST_SHARE):
                return kind
    return ""


def are_card_numbers(values: Sequence[str]) -> bool:
    """Return whether the values are the numbers of payment cards, which are never matched."""
    return has_share(_is_card, values, _LEAST_SHARE)


def _layout_test(layout: str) -> Callable[[str], bool]:
    return lambda value: re.fullmatch(layout, value) is not None


def _compact(value: str) -> str:
    return re.sub(r"[ ./-]", "", value).upper()


def _has_digits(number: str, count: int) -> bool:
    return len(number) == count and number.isascii() and number.isdigit()


def _weighted_sum(number: str, weights: Sequence[int]) -> int:
    return sum(int(digit) * weight for digit, weight in zip(number, weights, strict=True))


def _passes_luhn(number: str) -> bool:
    """Return whether a number's last digit is right by the Luhn algorithm."""
    digits = [int(digit) for digit in reversed(number)]
    doubled = [sum(divmod(2 * digit, 10)) for digit in digits[1::2]]
    return (sum(digits[::2]) + sum(doubled)) % 10 == 0


def _is_card(value: str) -> bool:
    number = _compact(value)
    return (_has_digits(number, 15) or _has_digits(number, 16)) and _passes_luhn(number)


def _is_nhs(number: str) -> bool:
    return _has_digits(number, 10) and _weighted_sum(number, range(10, 0, -1)) % 11 == 0


def _is_bsn(number: str) -> bool:
    weights = (9, 8, 7, 6, 5, 4, 3, 2, -1)
    return _has_digits(number, 9) and _weighted_sum(number, weights) % 11 == 0


def _is_pesel(number: str) -> bool:
    weights = (1, 3, 7, 9, 1, 3, 7, 9, 1, 3, 1)
    return _has_digits(number, 11) and _weighted_sum(number, weights) % 10 == 0


def _ends_in_brazilian_check(number: str, weights: Sequence[int]) -> bool:
    """Return whether the last digit is the one that the weighted digits before it call for."""
    return _weighted_sum(number[:-1], weights) * 10 % 11 % 10 == int(number[-1])


def _is_cpf(number: str) -> bool:
    return _has_digits(number, 11) and _ends_in_brazilian_check(number, range(11, 1, -1))


def _is_cnpj(number: str) -> bool:
    weights = (6, 5, 4, 3, 2, 9, 8, 7, 6, 5, 4, 3, 2)
    return _has_digits(number, 14) and _ends_in_brazilian_check(number, weights)


def _is_italian_vat(number: str) -> bool:
    digits = number.removeprefix("IT")
    return _has_digits(digits, 11) and _passes_luhn(digits)


def _is_dni(number: str) -> bool:
    digits = number[:-1]
    return _has_digits(digits, 8) and _DNI_LETTERS[int(digits) % len(_DNI_LETTERS)] == number[-1]


def _is_abn(number: str) -> bool:
    # One is taken from the first digit, whose weight is ten.
    weights = (10, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19)
    return _has_digits(number, 11) and (_weighted_sum(number, weights) - 10) % 89 == 0


def _is_siren(number: str) -> bool:
    return _has_digits(number, 9) and _passes_luhn(number)


def _is_siret(number: str) -> bool:
    return _has_digits(number, 14) and _passes_luhn(number)


def _is_npi(number: str) -> bool:
    # An NPI is checked as if it followed the card prefix of United States health care.
    return _has_digits(number, 10) and _passes_luhn(f"80840{number}")


def _is_lei(number: str) -> bool:
    """Return whether a code passes ISO 7064 MOD 97-10, in which A is 10 and Z is 35."""
    if not re.fullmatch(r"[A-Z0-9]{18}[0-9]{2}", number) or not set(number) & set(ascii_uppercase):
        return False
    return int("".join(str(int(character, 36)) for character in number)) % 97 == 1


_CHECKS = (
    ("NHS", _is_nhs),
    ("National ID", _is_bsn),
    ("National ID", _is_pesel),
    ("National ID", _is_dni),
    ("National ID", _is_cpf),
    ("VAT", _is_italian_vat),
    ("Company number", _is_cnpj),
    ("Company number", _is_abn),
    ("Company number", _is_siren),
    ("SIRET", _is_siret),
    ("NPI", _is_npi),
    ("LEI", _is_lei),
)
