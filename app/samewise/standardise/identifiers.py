"""Numbers that name a person or an organisation, such as a passport's or a VAT number."""

from __future__ import annotations

import re

import pyarrow as pa
import pyarrow.compute as pc

from samewise.standardise.folding import fold
from samewise.standardise.texts import each_distinct, rewrite, to_bools

# A mask such as ***-**-1234, or a number that a spreadsheet has rounded, names nobody. These keep
# their signs, so that they are listed as placeholders in the form that the user knows.
DAMAGED_PATTERN = r".*(?:[*#•]{2}|XXX).*|\d(?:[.,]\d+)?E\+\d+"
_DAMAGED = re.compile(DAMAGED_PATTERN)
# A VAT number is written with or without its country's code.
_VAT_COUNTRIES = (
    "AT|BE|BG|CY|CZ|DE|DK|EE|EL|ES|FI|FR|GB|HR|HU|IE|IT|LT|LU|LV|MT|NL|PL|PT|RO|SE|SI|SK|XI"
)
# Swiss and Norwegian ones may end in the name of the tax.
_VAT_NUMBER = (
    rf"^(?:(?:{_VAT_COUNTRIES})([A-Z]?\d{{7}}\w+)|(?:CHE|NO|)(\d{{9}})(?:HR|MWST|TVA|IVA|MVA)*)$"
)


def clean_identifiers(texts: pa.StringArray) -> pa.StringArray:
    """Return the letters and digits of each cell."""
    folded = fold(texts)
    is_unusual = to_bools(pc.match_substring_regex(folded, r"[^A-Z0-9 -]|XXX"))
    plain = pc.replace_substring(pc.replace_substring(folded, " ", ""), "-", "")

    def from_whole_cells(_plain: pa.StringArray) -> pa.StringArray:
        return each_distinct(_letters_and_digits)(folded.filter(pa.array(is_unusual)))

    return rewrite(plain, is_unusual, from_whole_cells)


def standard_identifiers(identifiers: pa.StringArray) -> pa.StringArray:
    """Return them without leading zeros, which spreadsheets lose, or a VAT number's country."""
    numbers = pc.replace_substring_regex(identifiers, _VAT_NUMBER, r"\1\2", max_replacements=1)
    return pc.replace_substring_regex(numbers, r"^0+(.)", r"\1", max_replacements=1)


def _letters_and_digits(text: str) -> str:
    if _DAMAGED.fullmatch(text):
        return text
    whole_number = re.sub(r"^(\d+)\.0$", r"\1", text)
    return re.sub(r"[\W_]", "", whole_number)
