"""The small turns of phrase that messages share."""

from __future__ import annotations

from collections.abc import Iterable

_LONGEST_SHOWN = 60


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def listed(words: Iterable[str], conjunction: str = "or") -> str:
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def shown(written: str) -> str:
    """The user's text as a message quotes it."""
    short = written if len(written) <= _LONGEST_SHOWN else written[: _LONGEST_SHOWN - 3] + "..."
    return '"' + "".join(letter if letter.isprintable() else " " for letter in short) + '"'


def nearest(written: str, valid: Iterable[str]) -> str | None:
    """The valid name most like the written one, unless none is like it."""
    if not written:
        return None
    from rapidfuzz import fuzz, process

    found = process.extractOne(written[:100], list(valid), scorer=fuzz.ratio, processor=str.casefold, score_cutoff=50)
    return found[0] if found else None


def did_you_mean(written: str, valid: Iterable[str]) -> str:
    """A sentence to add to a message, with its space; blank if no name is near."""
    return f" Did you mean {shown(near)}?" if (near := nearest(written, valid)) else ""
