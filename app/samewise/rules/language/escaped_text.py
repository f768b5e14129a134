"""Experian's requests hold a ruleset as one JSON string. This module reads files saved that way."""

from __future__ import annotations

import json
import re

from samewise.rules.language.diagnostics import BYTE_ORDER_MARK

# No rule file or key file has an escaped line break or quotation mark before its first real one.
_STARTS_ESCAPED = re.compile(r'[^"\r\n]*?\\[nr"]')


def unescaped(text: str) -> str:
    """Return the rules or keys in a JSON string, and any other text as it is.

    The string may lack its outer quotation marks, or be the "rules" field of an object.
    """
    stripped = text.removeprefix(BYTE_ORDER_MARK).strip()
    if _STARTS_ESCAPED.match(stripped) and "\n" not in stripped:
        stripped = f'"{stripped}"'
    elif not stripped.startswith(('"', "{")):
        return text

    try:
        value = json.loads(stripped, strict=False)
        if isinstance(value, dict):
            value = value.get("rules")
        # Encoding refuses half of a surrogate pair, which JSON can escape and no file can hold.
        return value.encode().decode() if isinstance(value, str) else text
    except (ValueError, RecursionError):
        return text
