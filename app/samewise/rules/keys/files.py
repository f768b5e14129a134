"""This module reads and writes blocking keys as JSON."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from samewise.core.caches import personal_cache
from samewise.rules.keys.model import DEFAULT_BLOCK_LIMIT, Key, KeyPart
from samewise.rules.language.escaped_text import unescaped
from samewise.rules.language.key_vocabulary import Algorithm
from samewise.rules.language.registry import ALGORITHMS
from samewise.rules.located_json import without_nones


@personal_cache(32)
def parse_keys(text: str, *, name: str = "") -> tuple[Key, ...]:
    """Return the keys in a JSON array, or the one key in a JSON object.

    Raise RuleError if the text is not valid. Its errors call the file `name`.
    """
    # pydantic is slow to import, so only a run that reads keys imports it.
    from samewise.rules.keys.schema import validate_keys

    return validate_keys(unescaped(text), name)


def keys_json(keys: Iterable[Key]) -> list[dict[str, Any]]:
    """Return the keys as JSON objects, leaving out each field that has its default value."""
    return [_key_json(key) for key in keys]


def dump_keys(keys: Iterable[Key]) -> str:
    """Return the text of a key file, with a line for each field of a key and each of its parts."""
    key_texts = [_key_text(key) for key in keys]
    return "[\n" + ",\n".join(key_texts) + "\n]\n"


def _key_text(key: Key) -> str:
    fields = _key_json(key)
    part_lines = [f"      {_one_line(part)}" for part in fields.pop("elementSpecifications")]
    field_lines = [f'    "{name}": {_one_line(value)},' for name, value in fields.items()]
    lines = [
        "  {",
        *field_lines,
        '    "elementSpecifications": [',
        ",\n".join(part_lines),
        "    ]",
        "  }",
    ]
    return "\n".join(lines)


def _one_line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _key_json(key: Key) -> dict[str, Any]:
    has_default_limit = key.max_block_size == DEFAULT_BLOCK_LIMIT
    return without_nones(
        description=key.description,
        countryCode=key.country_code or None,
        validCountries=list(key.valid_countries) or None,
        maxBlockSize=None if has_default_limit else key.max_block_size,
        splitLargeBlocks=key.split_large_blocks or None,
        elementSpecifications=[_part_json(part) for part in key.parts],
    )


def _part_json(part: KeyPart) -> dict[str, Any]:
    return without_nones(
        elementType=part.element.name,
        elementGroups=list(part.groups) or None,
        elementModifiers=[modifier.upper() for modifier in part.modifiers] or None,
        algorithm=_algorithm_json(part),
        includeFromNChars=None if part.include_from == 1 else part.include_from,
        truncateToNChars=part.truncate_to,
    )


def _algorithm_json(part: KeyPart) -> dict[str, Any] | None:
    """Return the part's algorithm with its properties, or None if it is the default one."""
    if part.algorithm is Algorithm.SIMPLIFIED_STRING:
        return None
    properties = {name: getattr(part, name) for name in ALGORITHMS[part.algorithm].properties}
    return without_nones(name=part.algorithm.value, properties=without_nones(**properties) or None)
