"""Detecting a text file's encoding, and telling the user about one that is not Unicode."""

from __future__ import annotations

import codecs
import re
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.io.decoding import BLOCK_BYTES, raw_blocks
from samewise.io.detect.misreadings import LIKE_WINDOWS_1252, implausible_place
from samewise.io.reading import UnreadableError

if TYPE_CHECKING:
    from chardet import DetectionDict

_UNICODE = (
    *("utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
)
_OTHER_SCRIPTS = (
    *("cp1251", "koi8-r", "cp1253", "cp1255", "cp1256", "cp874"),
    *("cp932", "euc-jp", "cp949", "gb18030", "big5"),
)
# Rarer encodings than these are left for the user to choose.
_CANDIDATES = (*_UNICODE, "cp1252", *LIKE_WINDOWS_1252, *_OTHER_SCRIPTS)
# A few Spanish or Italian names can look slightly more like Polish or Czech ones. So an encoding
# that is like Windows-1252 must be this many times as convincing as that one.
_MARGIN_OVER_WINDOWS_1252 = 1.5
# Mac Roman is a candidate only if a byte could be one of its small accented letters. 0x92 is its í,
# but far more often the apostrophe of Windows-1252.
_MAC_LETTER = re.compile(rb"[\x80-\x91\x93-\x9f]|[a-z]\x92(?!s\b)[a-z]")
_ADVICE = (
    "Choose the encoding, such as utf-8, cp1252 or mac-roman: with --encoding, "
    "in the job's reading options, or in the window's reading dialog."
)
_USUAL_NAMES = {"utf-8": "UTF-8", "mac-roman": "Mac Roman"}
_SEARCH_BYTES = 1 << 16
_SAMPLE_BYTES = 1 << 14
_CONTEXT_BYTES = 30
_EXAMPLE_LETTERS = 30
_SEPARATOR = re.compile(r'[\0-\x1f,;|"]')
_NOT_LETTERS = re.compile(rb"(?<![\x80-\xff])[\t\n -?]+")
_CAPITALS = re.compile(rb"(?<![\x80-\xff])[A-Z]+(?![\x80-\xff])")


class AmbiguousEncodingError(SamewiseError):
    """The detected encoding gives implausible text. `without_value` is the message for a log."""

    def __init__(self, file_name: str, encoding: str, value: str) -> None:
        name = _usual_name(encoding)
        cause = f"The encoding of {file_name} is unclear: read as {name}, it gives"
        super().__init__(f'{cause} "{value}", which looks wrong. {_ADVICE}')
        self.without_value = f"{cause} text that looks wrong. {_ADVICE}"


def detect_encoding(path: Path, progress: Progress, *, whole: bool) -> str:
    """Return the name of the file's encoding, or refuse a file whose text it makes implausible.

    Unless `whole`, only the file's first megabytes count.
    """
    sample = _sample(path, progress, whole)
    if sample.startswith(codecs.BOM_UTF8):
        return "utf-8"

    encoding = "utf-8" if _is_utf8(sample) else _ask_chardet(sample)
    place = implausible_place(sample, encoding)
    if place is not None:
        text = sample.decode(encoding, errors="replace")
        raise AmbiguousEncodingError(path.name, encoding, _value_at(text, place))
    return encoding


def _ask_chardet(sample: bytes) -> str:
    """Return the likeliest encoding of a sample that is not UTF-8."""
    import chardet

    candidates = list(_CANDIDATES)
    if _MAC_LETTER.search(sample):
        candidates.append("mac-roman")
    guesses = chardet.detect_all(
        _as_prose(sample),
        ignore_threshold=True,
        include_encodings=candidates,
        prefer_superset=True,
        compat_names=False,
    )

    best = max(guesses, key=_weighted_confidence)
    if not best["encoding"]:
        raise UnreadableError(f"is not text in an encoding that can be detected. {_ADVICE}")
    return codecs.lookup(best["encoding"]).name


def _weighted_confidence(guess: DetectionDict) -> float:
    if guess["encoding"] in LIKE_WINDOWS_1252:
        return guess["confidence"] / _MARGIN_OVER_WINDOWS_1252
    return guess["confidence"]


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
    """Return the bytes that are near a zero byte, or near one that is not ASCII."""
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
    """Return whether the sample is valid UTF-8, which spares loading chardet."""
    try:
        codecs.getincrementaldecoder("utf-8")().decode(sample, final=len(sample) <= _SAMPLE_BYTES)
    except UnicodeDecodeError:
        return False
    return b"\0" not in sample


def encoding_notes(file_name: str, encoding: str | None, table: pa.Table) -> tuple[str, ...]:
    """Return a note that names an encoding other than Unicode, with a value that it affects."""
    name = codecs.lookup(encoding or "utf-8").name
    if name.startswith("utf"):
        return ()
    example = _first_beyond_ascii(table)
    if not example:
        return ()
    return (
        f'{file_name} was read as {_usual_name(name)}, which gives "{example}". '
        "If that is wrong, choose another encoding.",
    )


def _usual_name(encoding: str) -> str:
    """Return the name by which users know an encoding, such as Windows-1252 for cp1252."""
    if encoding.startswith("cp125"):
        return encoding.replace("cp", "Windows-")
    return _USUAL_NAMES.get(encoding, encoding)


def _first_beyond_ascii(table: pa.Table) -> str:
    """Return a value or header that is not plain ASCII, cut short if long, or "" if none is."""
    for column in (*table.columns, pa.array(table.column_names, pa.string())):
        row = pc.index(pc.string_is_ascii(column), False).as_py()
        if row >= 0:
            text = column[row].as_py()
            place = next(place for place, letter in enumerate(text) if not letter.isascii())
            return _value_at(text, place)
    return ""


def _value_at(text: str, place: int) -> str:
    """Return the text around a place, as far as the nearest separators, cut short if long."""
    before = _SEPARATOR.split(text[:place][-_EXAMPLE_LETTERS:])[-1]
    after = _SEPARATOR.split(text[place : place + _EXAMPLE_LETTERS])[0]
    return (before + after).strip()
