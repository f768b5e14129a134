"""The word lists in `resources/`: TOML files whose values are blocks of text."""

from __future__ import annotations

import tomllib
from functools import cache

from samewise.shipped import RESOURCES


@cache
def _blocks(file: str) -> dict[str, str]:
    return tomllib.loads((RESOURCES / f"{file}.toml").read_text(encoding="utf-8"))


def words(file: str, key: str) -> list[str]:
    """A block's words, in capitals."""
    return _blocks(file)[key].upper().split()


def entries(file: str, key: str) -> list[str]:
    """A block's entries, in capitals. Commas and line ends separate them."""
    parts = _blocks(file)[key].upper().replace("\n", ",").split(",")
    return [entry for part in parts if (entry := part.strip())]


def standard_forms(file: str, key: str) -> dict[str, str]:
    """For each word of a block, the first word of its entry."""
    return {word: forms[0] for forms in map(str.split, entries(file, key)) for word in forms}
