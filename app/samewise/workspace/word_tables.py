"""A lexicon as two whole tables to edit, and back."""

from __future__ import annotations

from collections.abc import Iterable

from samewise.errors import SamewiseError
from samewise.standardise.lexicon import Kind, Lexicon
from samewise.wording import shown


def nickname_rows(lexicon: Lexicon) -> list[tuple[str, str]]:
    return [(formal, ", ".join(shorts)) for formal, shorts in lexicon.nickname_table().items()]


def placeholder_rows(lexicon: Lexicon) -> list[str]:
    return sorted({value for kind in Kind for value in lexicon.placeholder_table(kind)})


def edited_lexicon(earlier: Lexicon, nicknames: Iterable[tuple[str, str]], placeholders: Iterable[str]) -> Lexicon:
    """Only the differences from the built-in tables, unless a built-in nickname is gone: then it has its own table."""
    pairs = []
    for formal, shorts in nicknames:
        if formal.strip() and not shorts.replace(",", " ").strip():
            raise SamewiseError(f"{shown(formal)} has no short form. Give it one, or remove the row.")
        pairs += [(formal, short) for short in shorts.replace(",", " ").split()]
    wanted = Lexicon(tuple(pairs), placeholders=tuple(placeholders))
    built_in = {(formal, short) for formal, shorts in Lexicon().nickname_table().items() for short in shorts}
    replaces = not built_in <= set(wanted.nicknames)
    listed, values = set(placeholder_rows(Lexicon())), set(wanted.placeholders)
    return Lexicon(
        wanted.nicknames if replaces else tuple(set(wanted.nicknames) - built_in),
        replaces,
        tuple(values - (listed - set(earlier.placeholders))),
        tuple((listed | set(earlier.not_placeholders)) - values),
    )
