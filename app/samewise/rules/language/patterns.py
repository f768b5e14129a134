"""This module checks the regular expressions of filters. They run on RE2, in linear time."""

from __future__ import annotations

import re
from typing import Any

from samewise.core.caches import personal_cache
from samewise.core.wording import counted, shown
from samewise.standardise.folding import fold_text

_MAX_REGEX_BYTES = 256 * 1024
_LONGEST_REPLACEMENT = 100
_ESCAPE = re.compile(r"\\(.?)", re.DOTALL)


@personal_cache(256)
def why_pattern_is_invalid(pattern: str, noun: str) -> str | None:
    """Return what is wrong with a regular expression, which is called `noun`, or else None."""
    import re2

    try:
        matches_empty_text = _compile(pattern).search("")
    except (re2.error, UnicodeError) as error:
        reason = error.args[0]
        detail = reason.decode(errors="replace") if isinstance(reason, bytes) else "not valid text"
        return f"The {noun} is not a regular expression that RE2 accepts: {shown(detail)}."
    if "C" in _ESCAPE.findall(pattern):
        return f"The {noun} cannot use \\C, which would cut a letter in two. Use a full stop."
    if matches_empty_text:
        return (
            f"The {noun} matches empty text. "
            'Put two backslashes before a special character, as in "\\\\|".'
        )
    return None


def why_pattern_misses_folded_text(pattern: str) -> str | None:
    """Return a message if the pattern has a character that no folded value holds, or else None.

    Folding the pattern would not do: "ü" would become "U", and so replace every U.
    """
    for character in pattern:
        if character.isascii():
            continue
        folded = fold_text(character)
        if len(folded) == 1 and folded.casefold() == character.casefold():
            continue
        cause = f"No value holds {shown(character)}, because values are compared in plain capitals."
        if not folded:
            return f"{cause} Take it out."
        return f"{cause} Write {shown(folded)}, which is what it becomes."
    return None


def why_replacement_is_invalid(pattern: str, replacement: str) -> str | None:
    """Return what is wrong with the replacement for a valid pattern, or None if nothing is."""
    if len(replacement) > _LONGEST_REPLACEMENT:
        return f"A replacement has {_LONGEST_REPLACEMENT} characters at most."
    if not replacement.isprintable():
        return "A replacement cannot hold an invisible character."

    group_count = _compile(pattern).groups
    for escaped in _ESCAPE.findall(replacement):
        if escaped == "\\":
            continue
        if not re.fullmatch("[0-9]", escaped):
            return "In a replacement, a backslash goes before the number of a group."
        if int(escaped) > group_count:
            groups = counted(group_count, "group")
            return f"The replacement uses group {escaped}, but the pattern has {groups}."
    return None


def _compile(pattern: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    options.max_mem = _MAX_REGEX_BYTES
    return re2.compile(pattern, options)
