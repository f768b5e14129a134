"""Helpers for writing messages: plurals, lists, quotations and suggestions."""

from __future__ import annotations

from collections.abc import Iterable

_LONGEST_SHOWN = 60


def counted(count: int, noun: str, plural: str = "") -> str:
    """Return a count with its noun, such as "1 row" or "1,200 rows"."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {plural or noun + 's'}"


def capital(words: str) -> str:
    """Return the text with a capital first letter, and the rest as it is."""
    return words[:1].upper() + words[1:]


def listed(words: Iterable[str], conjunction: str = "or") -> str:
    """Return one or more words as a list in a sentence, such as "a, b or c"."""
    *others, last = words
    if not others:
        return last
    return f"{', '.join(others)} {conjunction} {last}"


def shown(written: str) -> str:
    """Return the user's text in quotes, shortened and without control characters."""
    if len(written) > _LONGEST_SHOWN:
        written = written[: _LONGEST_SHOWN - 3] + "..."
    printable = "".join(letter if letter.isprintable() else " " for letter in written)
    return f'"{printable}"'


def nearest(written: str, valid: Iterable[str]) -> str | None:
    """Return the valid name that is most like the written one, or None if none is like it."""
    if not written:
        return None
    from rapidfuzz import fuzz, process

    found = process.extractOne(
        written[:100], list(valid), scorer=fuzz.ratio, processor=str.casefold, score_cutoff=50
    )
    return found[0] if found else None


def did_you_mean(written: str, valid: Iterable[str]) -> str:
    """Return ' Did you mean "name"?' to add to a message, or "" if no valid name is near."""
    suggestion = nearest(written, valid)
    if not suggestion:
        return ""
    return f" Did you mean {shown(suggestion)}?"
