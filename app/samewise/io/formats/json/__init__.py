"""JSON documents and JSON Lines."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from samewise.io.formats.file_format import FileFormat, ReadRequest

if TYPE_CHECKING:
    from samewise.io.reading import Preview

_JSON_START = re.compile(r'\s*(?:\[\s*(?:[\[{"]|\]\s*$|-?\d+\s*,)|\{\s*["}])')
_LINES_OF_OBJECTS = re.compile(r"\s*\{.*?[^\[,\s][ \t]*[\r\n]+\{", re.DOTALL)


def _starts_as_json(start: str) -> bool:
    """Return whether this is the start of JSON. A header such as [ID],[Name] is not."""
    return bool(_JSON_START.match(start))


def _read(request: ReadRequest) -> Preview:
    """Read a JSON document or JSON Lines, whichever the file holds."""
    from samewise.io.decoding import text_start
    from samewise.io.formats.json.documents import read_json_document
    from samewise.io.formats.json.lines import read_json_lines

    start = text_start(request.path, str(request.options.encoding))
    if _LINES_OF_OBJECTS.match(start) or not _starts_as_json(start):
        return read_json_lines(request.path, request.options, request.progress, request.rows)
    return read_json_document(request.path, request.options, request.progress, request.rows)


FORMAT = FileFormat(
    name="JSON",
    suffixes=(".jsonl", ".ndjson", ".json"),
    recognises_text=_starts_as_json,
    read=_read,
)
