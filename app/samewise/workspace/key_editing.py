"""Key JSON rewritten for a form's edit."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from samewise.rules.key_files import dump_keys, keys_json, parse_keys
from samewise.rules.keys import Key
from samewise.rules.located_json import loosely
from samewise.rules.registry import KEY_FIELDS
from samewise.workspace.text_files import json_text


def with_key(text: str, place: int, key: Key | None) -> str:
    """The key at `place` is replaced, or removed if `key` is None; a place past the end adds one.

    Fields that Samewise does not read, such as a comment or another program's ID, stay with their key.
    """
    keys = list(parse_keys(text))
    written = json.loads(text.removeprefix("\ufeff"))
    foreign = [_foreign(one) for one in (written if isinstance(written, list) else [written])]
    keys[place : place + 1] = [key] if key else []
    foreign[place : place + 1] = (foreign[place : place + 1] or [{}]) if key else []
    return _dumped(keys, foreign) if any(foreign) else dump_keys(keys)


def _foreign(key: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in key.items() if not KEY_FIELDS.find(loosely(name))}


def _dumped(keys: Sequence[Key], foreign: Sequence[dict[str, Any]]) -> str:
    merged = [theirs | ours for theirs, ours in zip(foreign, keys_json(keys), strict=True)]
    return json_text(merged)
