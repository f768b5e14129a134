"""A text file, gzipped or not and in any encoding, as blocks of whole UTF-8 lines."""

from __future__ import annotations

import codecs
import gzip
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from samewise.core.progress import Progress
from samewise.io.limits import check_document_bytes, check_row_bytes
from samewise.io.reading import UnreadableError

BLOCK_BYTES = 6 << 20
_START_BYTES = 1 << 14
_BYTE_ORDER_MARK = "\ufeff"
_DOS_END_OF_FILE = b"\x1a"


def raw_blocks(path: Path, size: int) -> Generator[tuple[bytes, float]]:
    """Yield the file's bytes, unpacked if it is gzipped, each block with the share read so far."""
    total = path.stat().st_size
    with path.open("rb") as file:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        while block := stream.read(size):
            yield block, file.tell() / total


def text_start(path: Path, encoding: str) -> str:
    """Return the first few thousand characters, by which the file's format can be told."""
    with closing(raw_blocks(path, _START_BYTES)) as blocks:
        block, _ = next(blocks, (b"", 0))
    return block.decode(_known(encoding), errors="replace").removeprefix(_BYTE_ORDER_MARK)


def whole_text(path: Path, encoding: str, progress: Progress) -> str:
    """Return all of the file's text."""
    content = bytearray()
    for block, share in raw_blocks(path, BLOCK_BYTES):
        progress.advance(share)
        content += block
        check_document_bytes(len(content), path.stat().st_size)
    try:
        return content.decode(_known(encoding)).removeprefix(_BYTE_ORDER_MARK)
    except UnicodeError:
        raise _not_in(encoding) from None


def _known(encoding: str) -> str:
    """Return Python's name for a text encoding, or refuse a name that it does not know."""
    try:
        "".encode(encoding)
    except (LookupError, UnicodeError):
        raise UnreadableError(
            f'cannot be read as "{encoding}". Choose an encoding such as utf-8 or cp1252.'
        ) from None
    return codecs.lookup(encoding).name


def _not_in(encoding: str) -> UnreadableError:
    return UnreadableError(
        f"is damaged or is not {encoding} text. Choose its encoding, or save it again."
    )


def line_blocks(path: Path, encoding: str, progress: Progress, size: int) -> Generator[bytes]:
    """Bytes that the encoding does not allow stay invalid, so that their rows can be rejected."""
    is_utf8 = _known(encoding) in ("utf-8", "utf-8-sig")
    decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")
    rest = b""
    try:
        for place, (block, share) in enumerate(raw_blocks(path, size)):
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
        raise _not_in(encoding) from None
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
