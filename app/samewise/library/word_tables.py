"""Turning a lexicon into whole tables of nicknames and placeholders to edit, and back again."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from samewise.core.errors import SamewiseError
from samewise.core.wording import shown
from samewise.standardise.lexicon import Lexicon, PlaceholderKind


def nickname_rows(lexicon: Lexicon) -> list[tuple[str, str]]:
    """Return each formal name with its short forms, which are joined by commas."""
    table = lexicon.nickname_table()
    return [(formal, ", ".join(short_forms)) for formal, short_forms in table.items()]


def placeholder_rows(lexicon: Lexicon) -> list[str]:
    """Return the placeholders of every kind, sorted and without repeats."""
    placeholders: set[str] = set()
    for kind in PlaceholderKind:
        placeholders.update(lexicon.placeholder_table(kind))
    return sorted(placeholders)


def edited_lexicon(
    earlier: Lexicon, nicknames: Iterable[tuple[str, str]], placeholders: Iterable[str]
) -> Lexicon:
    """Return the lexicon that two edited tables describe.

    It holds only the differences from the built-in tables. If a built-in nickname was removed,
    it holds the whole table of nicknames instead.
    """
    # Making a lexicon puts the edited words in the form in which they are compared.
    edited = Lexicon(_nickname_pairs(nicknames), placeholders=tuple(placeholders))

    built_in_nicknames = _built_in_nicknames()
    replaces_built_in = not built_in_nicknames.issubset(edited.nicknames)
    if replaces_built_in:
        own_nicknames = edited.nicknames
    else:
        own_nicknames = tuple(set(edited.nicknames) - built_in_nicknames)

    # A placeholder that the user added earlier stays theirs, even if it is also built in.
    built_in_placeholders = set(placeholder_rows(Lexicon()))
    only_built_in = built_in_placeholders - set(earlier.placeholders)
    added = set(edited.placeholders) - only_built_in
    removed = (built_in_placeholders | set(earlier.not_placeholders)) - set(edited.placeholders)
    return replace(
        earlier,
        nicknames=own_nicknames,
        replace_nicknames=replaces_built_in,
        placeholders=tuple(added),
        not_placeholders=tuple(removed),
    )


def _nickname_pairs(rows: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    """Return a pair of formal name and short form for each short form in the table's rows."""
    pairs = []
    for formal, text in rows:
        short_forms = text.replace(",", " ").split()
        if formal.strip() and not short_forms:
            raise SamewiseError(
                f"{shown(formal)} has no short form. Give it one, or remove the row."
            )
        pairs += [(formal, short) for short in short_forms]
    return tuple(pairs)


def _built_in_nicknames() -> set[tuple[str, str]]:
    pairs: set[tuple[str, str]] = set()
    for formal, short_forms in Lexicon().nickname_table().items():
        pairs.update((formal, short) for short in short_forms)
    return pairs
