"""Blocking key specifications."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from samewise.standardise.vocabulary import Element, Modifier

ALL_GROUPS = "*"
DEFAULT_BLOCK_LIMIT = 200


class Algorithm(StrEnum):
    SIMPLIFIED_STRING = "SIMPLIFIED_STRING"
    DOUBLE_METAPHONE = "DOUBLE_METAPHONE"
    DOUBLE_METAPHONE_FIRST_WORD = "DOUBLE_METAPHONE_FIRST_WORD"
    SOUNDEX = "SOUNDEX"
    NYSIIS = "NYSIIS"
    CONSONANT = "CONSONANT"
    INITIAL = "INITIAL"
    START_SUBSTRING = "START_SUBSTRING"
    MIDDLE_SUBSTRING = "MIDDLE_SUBSTRING"
    END_SUBSTRING = "END_SUBSTRING"
    NO_CHANGE = "NO_CHANGE"


@dataclass(frozen=True)
class KeyPart:
    """With no groups it reads the element's first. `start`, `end` and `length` belong to the substring algorithms."""

    element: Element
    groups: tuple[str, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    algorithm: Algorithm = Algorithm.SIMPLIFIED_STRING
    start: int | None = None
    end: int | None = None
    length: int | None = None
    include_from: int = 1
    truncate_to: int | None = None


@dataclass(frozen=True)
class Key:
    """A block over `max_block_size` is skipped, unless `split_large_blocks` is set."""

    description: str
    parts: tuple[KeyPart, ...]
    country_code: str = ""
    valid_countries: tuple[str, ...] = ()
    max_block_size: int = DEFAULT_BLOCK_LIMIT
    split_large_blocks: bool = False
