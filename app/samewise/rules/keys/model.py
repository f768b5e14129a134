"""A blocking key says which records to compare: those that give it the same value."""

from __future__ import annotations

from dataclasses import dataclass

from samewise.rules.language.key_vocabulary import ALL_GROUPS as ALL_GROUPS
from samewise.rules.language.key_vocabulary import Algorithm as Algorithm
from samewise.standardise.vocabulary import Element, Modifier

DEFAULT_BLOCK_LIMIT = 200


@dataclass(frozen=True)
class KeyPart:
    """A part of a key is one element, encoded by an algorithm.

    With no groups, it reads the element's first group. `start`, `end` and `length` belong to the
    substring algorithms. An encoded value that is shorter than `include_from` gives no key, and
    one that is longer than `truncate_to` is cut to that length.
    """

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
class WordPart(KeyPart):
    """A part that gives a key for each word of an organisation's name. Key files cannot hold it."""


@dataclass(frozen=True)
class Key:
    """A key joins the values of its parts. The records that share the result form a block.

    A block of more than `max_block_size` records is skipped, unless `split_large_blocks` is set.
    A derived key may be `for_rare_values`: a common value proves nothing, so its block is left out
    on purpose, and that is not reported. A derived key may also be `only_without` an element, so
    that no record with that element has it.
    """

    description: str
    parts: tuple[KeyPart, ...]
    country_code: str = ""
    valid_countries: tuple[str, ...] = ()
    max_block_size: int = DEFAULT_BLOCK_LIMIT
    split_large_blocks: bool = False
    for_rare_values: bool = False
    only_without: Element | None = None
