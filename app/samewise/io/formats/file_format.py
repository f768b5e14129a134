"""What a file format tells the rest of the program about itself."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pyarrow as pa

    from samewise.core.progress import Progress
    from samewise.io.reading import Preview, ReadOptions


@dataclass(frozen=True)
class ReadRequest:
    """A file to read. `rows` is how many a preview needs, or None for all of them.

    For a text format, `options.encoding` is always set.
    """

    path: Path
    options: ReadOptions
    progress: Progress
    rows: int | None


@dataclass(frozen=True)
class WriteRequest:
    """Tables to write to a draft file, which later gets a name that ends in `suffix`.

    There is one table unless the format has sheets. With `exact`, text that looks like a formula
    is written as it is.
    """

    path: Path
    suffix: str
    tables: Mapping[str, pa.Table]
    exact: bool
    progress: Progress

    @property
    def table(self) -> pa.Table:
        """Return the only table, for a format that has no sheets."""
        (table,) = self.tables.values()
        return table


@dataclass(frozen=True)
class FileFormat:
    """A format's name, its suffixes, how its content is recognised, and its reader and writer.

    A binary format has `signatures`, the bytes that its files start with. A format without them
    is text: it is chosen if `recognises_text` accepts the start of the file, or else by suffix.
    """

    name: str
    suffixes: tuple[str, ...]
    read: Callable[[ReadRequest], Preview]
    signatures: tuple[bytes, ...] = ()
    recognises_text: Callable[[str], bool] | None = None
    write: Callable[[WriteRequest], None] | None = None
    output_suffixes: tuple[str, ...] = ()
    has_sheets: bool = False
