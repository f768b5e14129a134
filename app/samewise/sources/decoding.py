"""A text file, gzipped or not and in any encoding, as blocks of whole UTF-8 lines."""

from __future__ import annotations

import codecs
import gzip
import re
from collections.abc import Generator, Iterator
from pathlib import Path

from samewise.progress import Progress
from samewise.sources.limits import check_row_bytes
from samewise.sources.reading import UnreadableError

BLOCK_BYTES = 6 << 20
_SAMPLE_BYTES = 1 << 16
_DOS_END_OF_FILE = b"\x1a"


def _raw_blocks(path: Path, size: int) -> Iterator[tuple[bytes, float]]:
    total = path.stat().st_size
    with path.open("rb") as file:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        while block := stream.read(size):
            yield block, file.tell() / total


def detect_encoding(path: Path, progress: Progress, *, whole: bool) -> str:
    """Judged where the file stops being ASCII, which may be far from its start."""
    sample = b""
    for place, (block, _) in enumerate(_raw_blocks(path, _SAMPLE_BYTES)):
        progress.check()
        if not place and block.startswith(codecs.BOM_UTF8):
            return "utf-8"
        if not place or not block.isascii():
            sample += block
        if len(sample) > 4 * _SAMPLE_BYTES or (not whole and place * _SAMPLE_BYTES > BLOCK_BYTES):
            break
        # A line with no end may be past the limit, which is better said at once.
        if _is_wide(block) or (b"\n" not in block and b"\r" not in block):
            break
    if not _is_wide(sample):
        text = sample.decode(errors="replace")
        beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
        if 2 * text.count("\ufffd") <= beyond_ascii:
            return "utf-8"
        # Western accents stand alone among ASCII letters. Statistics mistake so few of them for other scripts.
        if 2 * sum(map(len, re.findall(rb"[\x80-\xff]{3,}", sample))) < beyond_ascii:
            return "cp1252"
    from charset_normalizer import from_bytes

    if match := from_bytes(sample[:_SAMPLE_BYTES]).best():
        return codecs.lookup(match.encoding).name
    raise UnreadableError("is not text in an encoding that can be detected. Choose its encoding, or save it as UTF-8.")


def _is_wide(sample: bytes) -> bool:
    return sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or 3 * sample[:200].count(0) > len(
        sample[:200]
    )


def line_blocks(path: Path, encoding: str, progress: Progress, size: int) -> Generator[bytes]:
    """Bytes that the encoding does not allow stay invalid, so that their rows can be rejected."""
    try:
        is_utf8 = codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")
        "".encode(encoding)
    except LookupError:
        raise UnreadableError(f'cannot be read as "{encoding}". Choose an encoding such as utf-8 or cp1252.') from None
    decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")
    rest = b""
    try:
        for place, (block, share) in enumerate(_raw_blocks(path, size)):
            progress.advance(share)
            if not is_utf8:
                block = decoder.decode(block).encode(errors="surrogatepass")
            if not place:
                block = block.removeprefix(codecs.BOM_UTF8)
            # A final \r may be half of a \r\n.
            end = max(block.rfind(b"\n"), block.rfind(b"\r", 0, -1)) + 1
            if len(rest) + len(block) > BLOCK_BYTES:
                ends = [found for mark in (b"\n", b"\r") if (found := block.find(mark)) >= 0]
                check_row_bytes(len(rest) + min(ends, default=len(block)))
            if end:
                yield b"".join((rest, memoryview(block)[:end]))
            rest = block[end:] if end else rest + block
        rest += decoder.decode(b"", final=True).encode(errors="surrogatepass")
    except UnicodeError:
        raise UnreadableError(f"is damaged or is not {encoding} text. Choose its encoding, or save it again.") from None
    if rest := rest.removesuffix(_DOS_END_OF_FILE):
        yield rest


def count_lines(text: bytes, start: int, end: int) -> int:
    feeds = text.count(b"\n", start, end)
    if text.find(b"\r", start, end) < 0:
        return feeds
    return feeds + text.count(b"\r", start, end) - text.count(b"\r\n", start, end)


def shown(row: bytes) -> str:
    return row.decode(errors="replace").rstrip("\r\n")


def invalid_text(encoding: str) -> str:
    return f"It holds bytes that are not {encoding} text."
