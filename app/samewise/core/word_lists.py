"""The word lists in `resources/`: TOML files whose values are blocks of text."""

from __future__ import annotations

import re
import tomllib
from functools import cache
from itertools import product

from samewise.core.shipped import RESOURCES


@cache
def _blocks(file: str) -> dict[str, str]:
    return tomllib.loads((RESOURCES / f"{file}.toml").read_text(encoding="utf-8"))


def words(file: str, key: str) -> list[str]:
    """Return the words of a block, in capitals."""
    return _blocks(file)[key].upper().split()


def entries(file: str, key: str) -> list[str]:
    """Return the entries of a block, in capitals. Commas and line ends separate them."""
    parts = _blocks(file)[key].upper().replace("\n", ",").split(",")
    return [part.strip() for part in parts if part.strip()]


def standard_forms(file: str, key: str) -> dict[str, str]:
    """Map each word of a block to its standard form, which is the first word of its entry."""
    standard_form = {}
    for entry in entries(file, key):
        forms = entry.split()
        for form in forms:
            standard_form[form] = forms[0]
    return standard_form


def keys(file: str) -> list[str]:
    """Return the names of a file's blocks, in order."""
    return list(_blocks(file))


@cache
def expanded(file: str, key: str) -> frozenset[str]:
    """Return the words of a block as they are written, with each choice in brackets made.

    So "(zip|post)code" gives zipcode and postcode. An underscore is a space.
    """
    found: set[str] = set()
    for entry in _blocks(file)[key].split():
        choices = [piece.split("|") for piece in re.split(r"[()]", entry.replace("_", " "))]
        found.update(map("".join, product(*choices)))
    return frozenset(found)


def pattern(file: str, key: str) -> str:
    """Return a regular expression for any of a block's expanded words, the longest first."""
    return "|".join(sorted(expanded(file, key), key=lambda word: (-len(word), word)))
