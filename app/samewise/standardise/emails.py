"""Email addresses."""

from __future__ import annotations

import re

import pyarrow as pa
import pyarrow.compute as pc

from samewise.standardise.folding import fold
from samewise.standardise.texts import byte_set, bytes_of, each_distinct, marks, rewrite, rows_holding, to_bools

_LONGEST = 400
_CLUTTER = byte_set(" <>,;:\"'()[]|")
_ADDRESS = re.compile(r"""[^ <>,;:"'()\[\]|@][^ <>,;:"()\[\]|@]*@[^ <>,;:"'()\[\]|@/]+""")
_SPACED_ADDRESS = re.compile(r"[\w.'+-]+(?: [\w.'+-]+)?@[\w.-]+")


def clean_emails(texts: pa.StringArray) -> pa.StringArray:
    """The first address in each cell, without a display name or brackets. A cell that has none is kept."""
    folded = pc.ascii_rtrim(fold(texts), ".")
    offsets, data = bytes_of(folded)
    return rewrite(folded, rows_holding(offsets, marks(data, _CLUTTER)), each_distinct(_first_address))


def standard_emails(emails: pa.StringArray) -> pa.StringArray:
    """Without a +tag, and for Gmail without the dots that it ignores."""
    offsets, data = bytes_of(emails)
    tagged = rows_holding(offsets, data == ord("+"))
    emails = rewrite(emails, tagged, lambda found: pc.replace_substring_regex(found, r"^([^+@]+)\+[^@]*@", r"\1@"))
    old_gmail = to_bools(pc.ends_with(emails, "@GOOGLEMAIL.COM"))
    emails = rewrite(emails, old_gmail, lambda found: pc.replace_substring(found, "@GOOGLEMAIL.", "@GMAIL."))
    return rewrite(emails, to_bools(pc.ends_with(emails, "@GMAIL.COM")), _without_dots)


def local_parts(emails: pa.StringArray) -> pa.StringArray:
    return pc.list_element(pc.split_pattern(emails, "@", max_splits=1, reverse=True), 0)


def domains(emails: pa.StringArray) -> pa.StringArray:
    return pc.replace_substring_regex(emails, "^(?:.*@|[^@]*$)", "", max_replacements=1)


def _without_dots(gmails: pa.StringArray) -> pa.StringArray:
    return pc.binary_replace_slice(pc.replace_substring(gmails, ".", ""), -3, -3, ".")


def _first_address(text: str) -> str:
    closed = re.sub(r" ?([@.]) ?", r"\1", text[:_LONGEST])
    closed = re.sub(r"(@[\w-]+),(?=[A-Z.]{2,6}$)", r"\1.", closed)
    if _SPACED_ADDRESS.fullmatch(closed):
        return closed.replace(" ", "").lstrip("'")
    found = _ADDRESS.search(closed)
    return found[0].rstrip(".") if found else text
