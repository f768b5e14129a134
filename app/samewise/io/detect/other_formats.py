"""Recognising the files that are not tables which can be read, so as to refuse them by name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from samewise.io.reading import UnreadableError

_EXPORT = "Export the records as CSV or Excel from the program that holds them."
_RESAVE = "Open it in a spreadsheet and save it as .xlsx or CSV."
_UNPACK = "Unpack it and choose a file from inside it."
_CONNECT = "Read one of its tables as a database source."

_BINARY_FORMATS = (
    (rb"\s*%PDF-", "a PDF document", _EXPORT),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*", "a picture", _EXPORT),
    (rb"SQLite format 3\x00", "an SQLite database", _CONNECT),
    (rb".{8}DUCK.\x00", "a DuckDB database or a store", _CONNECT),
    (rb".{4}Standard (?:Jet|ACE) DB", "an Access database", _EXPORT),
    (rb"[\x03\x30\x83].[\x01-\x0c][\x01-\x1f].{3}\x00", "a dBase table", _RESAVE),
    (rb"!BDN", "an Outlook data file", _EXPORT),
    (
        rb"7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|.{257}ustar[ \x00]",
        "an archive",
        _UNPACK,
    ),
)
_TEXT_FORMATS = (
    (r"(?:<\?xml[^>]*>\s*)?(?:<\?mso|<(?:ss:)?Workbook\b)", "an XML spreadsheet", _RESAVE),
    (
        r"(?:<[?!][^>]*>\s*)*<(?:!doctype html|html|head|body|meta|style|table|div)[\s>]",
        "a web page (HTML)",
        _RESAVE,
    ),
    (r"<\?xml|<!(?:--|doctype)|<[a-z][\w:.-]*[\s>].*(?:</|/>)", "an XML document", _EXPORT),
    (
        r"MIME-Version:|(?:Received|Return-Path|Delivered-To): ",
        "an email or a saved web page",
        _EXPORT,
    ),
    (r"BEGIN:VCALENDAR", "a calendar", _EXPORT),
    (r"\{\\rtf", "a Rich Text document", _EXPORT),
    (r"ID;P\w*(?:;[NE])*\r?\n[A-Z];", "a SYLK spreadsheet", _RESAVE),
    (r"(?:(?:#|version: )[^\n]*\n\s*)*dn::? ", "an LDIF address book", _EXPORT),
    (
        r"(?:(?:--|/\*|SET |PRAGMA |BEGIN)[^\n]*\n\s*)*(?:INSERT INTO|(?:CREATE|DROP) TABLE) ",
        "an SQL script",
        _EXPORT,
    ),
    (r"(?:---\s+)?(?:\w+:\s+)?- \w+: [^\n]*\n +\w+: ", "a YAML document", _EXPORT),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_MOST_CONTROL_SHARE = 1 / 12
_LINES_SAMPLED = 60


def refuse_binary_formats(start: bytes) -> None:
    """Raise an error that names the format, if a file that starts so is known not to be a table."""
    for pattern, name, advice in _BINARY_FORMATS:
        if re.match(pattern, start, re.DOTALL):
            raise _refusal(name, advice)


def refuse_text_formats(start: str) -> None:
    """Raise an error that names the format, if text that starts so is not delimited."""
    start = start.lstrip()
    for pattern, name, advice in _TEXT_FORMATS:
        if re.match(pattern, start, re.DOTALL | re.IGNORECASE):
            raise _refusal(name, advice)


def looks_binary(start: str) -> bool:
    """Return whether the start of a file has too many control characters to be text."""
    start = start.lstrip()
    return len(_CONTROL.findall(start)) > _MOST_CONTROL_SHARE * len(start)


def refuse_fixed_width(lines: Sequence[str], separator: str, columns: int) -> None:
    """Raise an error if spaces line up more fields than the `columns` that the separator gives.

    A field is lined up if it starts at the same place, after padding, in most of the lines.
    Padding beside a separator is only that of a delimited file.
    """
    lines = [line for line in lines if line.strip()][:_LINES_SAMPLED]
    edge = rf'[^\s"{re.escape(separator)}]'
    padding = re.compile(rf"(?<={edge}) {{2,}}(?={edge})")
    starts: Counter[int] = Counter()
    for line in lines:
        starts.update(found.end() for found in padding.finditer(line))

    lined_up = [place for place, count in starts.items() if count > 1 and 2 * count > len(lines)]
    if len(lined_up) >= columns:
        raise UnreadableError(
            "is a fixed-width file: its columns are lined up with spaces. "
            "Import it into a spreadsheet as fixed width and save it as CSV. "
            "To read it as it is, choose a separator."
        )


def _refusal(name: str, advice: str) -> UnreadableError:
    return UnreadableError(f"is not a table that can be read: it is {name}. {advice}")
