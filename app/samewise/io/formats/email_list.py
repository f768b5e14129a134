"""A list of email addresses as a mail program copies it: `Ann Lee <ann@example.org>; Bo Wu <…>`.

Each address becomes a row, however many stand on a line.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from samewise.io.formats import delimited
from samewise.io.formats.file_format import FileFormat, ReadRequest

if TYPE_CHECKING:
    from samewise.io.reading import Preview

_ADDRESS = r"""[^\s<>,;:"()\[\]|@]{1,200}@[^\s<>,;:"'()\[\]|@~^]{1,200}"""
# A name without quotes may be "Lee, Ann". Any other comma shows that the text has columns.
_NAME = r"""
      "[^"\r\n]{0,200}"
    | [^<>,;"|\t\r\n]{0,100}
    | [^<>,;"|@\d\t\r\n]{1,100} ,[ ] [^<>,;"|@\t\r\n]{1,100}
"""
_ITEM = re.compile(
    rf"""
    (?: (?P<name>{_NAME}) [ ]* [<\[] [ ]* (?:mailto:)? (?P<bracketed>{_ADDRESS}) [ ]* [>\]]
      | '? (?P<bare>{_ADDRESS}) '?
    ) \.? [ \t]* (?=[,;\r\n]|\Z)
    | (?P<other>[^;\r\n]+)
    """,
    re.VERBOSE,
)
_BETWEEN_ITEMS = re.compile(r"[\s,;]*(?:(?:to|b?cc|from):\s*)?", re.IGNORECASE)
_HEADING = re.compile(r"\s*e-?mails?(?: address(?:es)?)?:? *[\r\n]", re.IGNORECASE)
_SEVERAL_ON_A_LINE = re.compile(r"@[^\r\n,;]*[,;][^\r\n]*@")
# The start of a file that is this long may end in the middle of an item.
_LONG_START = 2000


class _Item(NamedTuple):
    """One item of the list. Outlook gives only a name for someone in its own directory."""

    name: str
    address: str


def _is_email_list(start: str) -> bool:
    """Return whether text starts like a list of addresses that is not simply one column of them."""
    if "@" not in start:
        return False
    items = list(_items(start))
    if len(start) > _LONG_START:
        items.pop()

    without_address = [item.name for item in items if not item.address]
    named = sum(bool(item.name and item.address) for item in items)
    if without_address:
        # A table with a column of addresses has a cell without one in every row.
        is_mostly_named = named > len(without_address) and ">;" in start
        if not is_mostly_named or any("@" in text for text in without_address):
            return False
        if not any(line.count("<") > 1 for line in start.splitlines()):
            return False

    if _SEVERAL_ON_A_LINE.search(start):
        return True
    return "<" in start and not _HEADING.match(start)


def _items(text: str) -> Iterator[_Item]:
    heading = _HEADING.match(text)
    position = heading.end() if heading else 0
    while True:
        gap = _BETWEEN_ITEMS.match(text, position)
        assert gap, "the pattern matches the empty text"
        item = _ITEM.match(text, gap.end())
        if item is None:
            return
        position = item.end()

        address = item["bracketed"] or item["bare"] or ""
        name = (item["name"] or item["other"] or "").strip(" \"'")
        if address and "@" in name:
            name = ""
        yield _Item(name, address)


def _read(request: ReadRequest) -> Preview:
    from itertools import islice

    from samewise.core.records import Source
    from samewise.io.decoding import whole_text
    from samewise.io.reading import Preview, ReadOptions

    options = request.options
    if options.separator is not None or options.header_row is not None:
        return delimited.FORMAT.read(request)

    text = whole_text(request.path, str(options.encoding), request.progress)
    rows = []
    for item in islice(_items(text), request.rows):
        # An address that is written in some other way is still for the standardiser to find.
        rows.append(_Item("", item.name) if "@" in item.name else item)

    source = Source.of_rows(request.path.stem, ["Name", "Email"], rows)
    if not any(item.name for item in rows):
        source = Source(source.name, source.table.select(["Email"]))
    return Preview(source, ReadOptions(encoding=options.encoding))


FORMAT = FileFormat(name="Email list", suffixes=(), recognises_text=_is_email_list, read=_read)
