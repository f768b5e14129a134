"""This module applies an edit from the key form to the text of a key file."""

from __future__ import annotations

import json
from typing import Any

from samewise.io.text_files import json_text
from samewise.rules.keys.files import dump_keys, keys_json, parse_keys
from samewise.rules.keys.model import Key
from samewise.rules.language.diagnostics import BYTE_ORDER_MARK
from samewise.rules.language.registry import KEY_FIELDS
from samewise.rules.located_json import loosely


def with_key(text: str, place: int, key: Key | None) -> str:
    """Return the text with the key at index `place` replaced, or removed if `key` is None.

    An index past the end adds the key. Fields that Samewise does not read, such as a comment or
    another program's ID, stay with their key.
    """
    keys = list(parse_keys(text))
    unread_fields = _unread_fields(text)

    if place >= len(keys):
        if key:
            keys.append(key)
            unread_fields.append({})
    elif key:
        keys[place] = key
    else:
        del keys[place]
        del unread_fields[place]

    if not any(unread_fields):
        return dump_keys(keys)
    merged = [unread | ours for unread, ours in zip(unread_fields, keys_json(keys), strict=True)]
    return json_text(merged)


def _unread_fields(text: str) -> list[dict[str, Any]]:
    """Return for each key of a valid file the fields that Samewise does not read."""
    document = json.loads(text.removeprefix(BYTE_ORDER_MARK))
    written_keys = document if isinstance(document, list) else [document]

    unread_fields = []
    for fields in written_keys:
        unread_names = [name for name in fields if not KEY_FIELDS.find(loosely(name))]
        unread_fields.append({name: fields[name] for name in unread_names})
    return unread_fields
