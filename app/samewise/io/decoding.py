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
_GZIP_SIGNATURE = b"\x1f\x8b"
_DOS_END_OF_FILE = b"\x1a"


def raw_blocks(path: Path, size: int) -> Generator[tuple[bytes, float]]:
    """Yield the file's bytes, unpacked if it is gzipped, each block with the share read so far."""
    total = path.stat().st_size
    with path.open("rb") as file:
        is_gzipped = file.peek(len(_GZIP_SIGNATURE)).startswith(_GZIP_SIGNATURE)
        stream = gzip.GzipFile(fileobj=file) if is_gzipped else file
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
    """Yield the file's text as UTF-8, in blocks of whole lines.

    Bytes that the encoding does not allow stay invalid, so that their rows can be rejected.
    """
    is_utf8 = _known(encoding) in ("utf-8", "utf-8-sig")
    decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")
    unfinished_line = b""
    try:
        for index, (block, share) in enumerate(raw_blocks(path, size)):
            progress.advance(share)
            if not is_utf8:
                block = decoder.decode(block).encode(errors="surrogatepass")
            if index == 0:
                block = block.removeprefix(codecs.BOM_UTF8)
            if len(unfinished_line) + len(block) > BLOCK_BYTES:
                check_row_bytes(len(unfinished_line) + _first_line_length(block))

            # A final \r may be half of a \r\n, so it does not count as the end of a line.
            end = max(block.rfind(b"\n"), block.rfind(b"\r", 0, -1)) + 1
            if end:
                yield b"".join((unfinished_line, memoryview(block)[:end]))
                unfinished_line = block[end:]
            else:
                unfinished_line += block
        unfinished_line += decoder.decode(b"", final=True).encode(errors="surrogatepass")
    except UnicodeError:
        raise _not_in(encoding) from None

    last_line = unfinished_line.removesuffix(_DOS_END_OF_FILE)
    if last_line:
        yield last_line


def _first_line_length(block: bytes) -> int:
    ends = [block.find(b"\n"), block.find(b"\r")]
    return min((end for end in ends if end >= 0), default=len(block))


def count_lines(text: bytes, start: int, end: int) -> int:
    """Return the number of line ends, of any of the three kinds, in part of a text."""
    feeds = text.count(b"\n", start, end)
    if text.find(b"\r", start, end) < 0:
        return feeds
    return feeds + text.count(b"\r", start, end) - text.count(b"\r\n", start, end)


def shown(row: bytes) -> str:
    """Return a rejected row as text that can be shown to the user."""
    return row.decode(errors="replace").rstrip("\r\n")


def invalid_text(encoding: str) -> str:
    """Return the reason for rejecting a row that is not in the file's encoding."""
    return f"It holds bytes that are not {encoding} text."
