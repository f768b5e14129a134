"""Email addresses: finding them in a cell, their standard form, and their two parts."""

from __future__ import annotations

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.standardise.folding import fold, fold_text
from samewise.standardise.texts import (
    blanked,
    byte_set,
    bytes_of,
    each_distinct,
    marks,
    rewrite,
    rows_holding,
    spread_values,
    to_bools,
)

_LONGEST_CELL = 400
_SHORTEST_ADDRESS = len("A@B.CO")
_CLUTTER = byte_set(" <>,;:\"'()[]|/")
# An apostrophe may stand inside the local part, as in O'BRIEN.
_ADDRESS = re.compile(r"""[^ <>,;:"'()\[\]|@][^ <>,;:"()\[\]|@]*@[^ <>,;:"'()\[\]|@/]+""")
_ADDRESS_WITH_A_SPACE = re.compile(r"[\w.'+-]+(?: [\w.'+-]+)?@[\w.-]+")
_SPACED_SIGN = re.compile(r" ?([@.]) ?")
_COMMA_FOR_DOT = re.compile(r"(@[\w-]+),(?=[A-Z.]{2,6}$)")


def clean_emails(texts: pa.StringArray) -> pa.StringArray:
    """Return the first address in each cell, without a display name or brackets.

    A cell that has no address is kept, folded.
    """
    folded = pc.ascii_rtrim(fold(texts), ".")
    offsets, data = bytes_of(folded)
    is_cluttered = rows_holding(offsets, marks(data, _CLUTTER))
    return rewrite(folded, is_cluttered, each_distinct(_first_address))


def every_email(texts: pa.StringArray) -> list[pa.StringArray]:
    """Return the cleaned first address of each cell, then the second if any has one, and so on."""
    firsts = clean_emails(texts)
    left_over = np.diff(bytes_of(texts)[0]) - np.diff(bytes_of(firsts)[0])
    return spread_values(firsts, texts, left_over >= _SHORTEST_ADDRESS, _addresses)


def standard_emails(emails: pa.StringArray) -> pa.StringArray:
    """Return the addresses without a +tag, and those at Gmail without the dots that it ignores."""
    offsets, data = bytes_of(emails)
    emails = rewrite(emails, rows_holding(offsets, data == ord("+")), _without_tag)
    emails = rewrite(emails, to_bools(pc.ends_with(emails, "@GOOGLEMAIL.COM")), _at_gmail)
    return rewrite(emails, to_bools(pc.ends_with(emails, "@GMAIL.COM")), _without_dots)


def local_parts(emails: pa.StringArray) -> pa.StringArray:
    """Return what comes before the last @ of each address, or all of one that has no @."""
    return pc.list_element(pc.split_pattern(emails, "@", max_splits=1, reverse=True), 0)


def domains(emails: pa.StringArray) -> pa.StringArray:
    """Return what comes after the last @ of each address, or "" for one that has no @."""
    pieces = pc.split_pattern(emails, "@", max_splits=1, reverse=True)
    offsets = pieces.offsets.to_numpy()
    last_pieces = pieces.values.take(offsets[1:] - 1)
    return blanked(last_pieces, offsets[1:] - offsets[:-1] == 1)


def _without_tag(emails: pa.StringArray) -> pa.StringArray:
    return pc.replace_substring_regex(emails, r"^([^+@]+)\+[^@]*@", r"\1@")


def _at_gmail(emails: pa.StringArray) -> pa.StringArray:
    return pc.replace_substring(emails, "@GOOGLEMAIL.", "@GMAIL.")


def _without_dots(gmails: pa.StringArray) -> pa.StringArray:
    """Drop every dot, and then put back the one before COM."""
    before_com = -len("COM")
    undotted = pc.replace_substring(gmails, ".", "")
    return pc.binary_replace_slice(undotted, before_com, before_com, ".")


def _addresses(cell: str) -> list[str]:
    text = fold_text(cell[:_LONGEST_CELL])
    addresses = [address.lstrip("/&").rstrip(".") for address in _ADDRESS.findall(text)]
    return list(dict.fromkeys(addresses))


def _first_address(cell: str) -> str:
    text = _SPACED_SIGN.sub(r"\1", cell[:_LONGEST_CELL])
    text = _COMMA_FOR_DOT.sub(r"\1.", text)
    if _ADDRESS_WITH_A_SPACE.fullmatch(text):
        return text.replace(" ", "").lstrip("'")
    address = _ADDRESS.search(text)
    return address[0].rstrip(".") if address else cell
