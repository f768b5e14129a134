"""Detecting a text file's encoding, and telling the user about one that is not Unicode."""

from __future__ import annotations

import codecs
import re
from contextlib import closing
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.progress import Progress
from samewise.sources.decoding import BLOCK_BYTES, raw_blocks
from samewise.sources.reading import UnreadableError

# Rarer encodings are left for the user to choose. With the few accents of a list of names, they
# would often be mistaken for Windows-1252.
_CANDIDATES = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "mac-roman", "cp1251", "koi8-r", "cp1253", "cp1255", "cp1256", "cp874"),
    *("cp932", "euc-jp", "cp949", "gb18030", "big5"),
)
_USUAL_NAMES = {"cp1252": "Windows-1252", "mac-roman": "Mac Roman"}
_SEARCH_BYTES = 1 << 16
_SAMPLE_BYTES = 1 << 14
_CONTEXT_BYTES = 200
_EXAMPLE_LETTERS = 30
_NOT_LETTERS = re.compile(rb"(?<![\x80-\xff])[\t\n -?]+")
_CAPITALS = re.compile(rb"(?<![\x80-\xff])[A-Z]+(?![\x80-\xff])")


def detect_encoding(path: Path, progress: Progress, *, whole: bool) -> str:
    """Return the name of the file's encoding. Unless `whole`, only its first megabytes count."""
    sample = _sample(path, progress, whole)
    if _is_utf8(sample):
        return "utf-8"

    import chardet

    found = chardet.detect(_as_prose(sample), include_encodings=_CANDIDATES, prefer_superset=True, compat_names=False)
    if not found["encoding"]:
        raise UnreadableError(
            "is not text in an encoding that can be detected. Choose its encoding, or save it as UTF-8."
        )
    return codecs.lookup(found["encoding"]).name


def _sample(path: Path, progress: Progress, whole: bool) -> bytes:
    """Return the text around the bytes that are not plain ASCII, however deep they lie."""
    sample = b""
    with closing(raw_blocks(path, _SEARCH_BYTES)) as blocks:
        for number, (block, _) in enumerate(blocks):
            progress.check()
            if not block.isascii() or b"\0" in block:
                sample += _around_unusual_bytes(block)
            if len(sample) > _SAMPLE_BYTES or (not whole and number * _SEARCH_BYTES > BLOCK_BYTES):
                break
    return sample


def _around_unusual_bytes(block: bytes) -> bytes:
    codes = np.frombuffer(block, np.uint8)
    unusual = (codes == 0) | (codes > 127)
    # The running count of unusual bytes rises across the window around any byte that is near one.
    counts = np.cumsum(np.pad(unusual, (_CONTEXT_BYTES + 1, _CONTEXT_BYTES)))
    near = counts[-len(codes) :] > counts[: len(codes)]
    return codes[near].tobytes()


def _as_prose(sample: bytes) -> bytes:
    """Return the sample with spaces for digits and separators, and in lower case.

    chardet's statistics are those of prose. A byte next to one that is not ASCII is left alone,
    since it may be half of a character.
    """
    words = _NOT_LETTERS.sub(b" ", sample.replace(b"\r\n", b"\n"))
    return _CAPITALS.sub(lambda capitals: capitals[0].lower(), words)


def _is_utf8(sample: bytes) -> bool:
    """Return whether the sample is marked or valid as UTF-8, which spares loading chardet."""
    if sample.startswith(codecs.BOM_UTF8):
        return True
    try:
        codecs.getincrementaldecoder("utf-8")().decode(sample, final=len(sample) <= _SAMPLE_BYTES)
    except UnicodeDecodeError:
        return False
    return b"\0" not in sample


def encoding_notes(file_name: str, encoding: str | None, table: pa.Table) -> tuple[str, ...]:
    """Return a note that names an encoding other than Unicode, with a value that it affects."""
    name = codecs.lookup(encoding or "utf-8").name
    if name.startswith("utf") or not (example := _first_beyond_ascii(table)):
        return ()
    shown = _USUAL_NAMES.get(name, name)
    return (f'{file_name} was read as {shown}, which gives "{example}". If that is wrong, choose another encoding.',)


def _first_beyond_ascii(table: pa.Table) -> str:
    """Return a value or header that is not plain ASCII, cut short if long, or "" if none is."""
    for column in (*table.columns, pa.array(table.column_names, pa.string())):
        row = pc.index(pc.string_is_ascii(column), False).as_py()
        if row >= 0:
            text = column[row].as_py()
            place = next(place for place, letter in enumerate(text) if not letter.isascii())
            return " ".join(text[max(place - _EXAMPLE_LETTERS, 0) : place + _EXAMPLE_LETTERS].split())
    return ""
