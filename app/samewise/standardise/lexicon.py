"""The user's changes to the built-in nicknames, placeholders and other words."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from enum import StrEnum

from samewise.core import word_lists
from samewise.core.errors import SamewiseError
from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS, Tag
from samewise.standardise.folding import fold_text


class PlaceholderKind(StrEnum):
    """What a value is, which decides the placeholders that it is checked against."""

    NAME = "name"
    COMPANY = "company"
    ADDRESS = "address"
    EMAIL = "email"
    PHONE = "phone"
    DATE = "date"
    WEBSITE = "website"
    IDENTIFIER = "identifier"
    TEXT = "text"


# A column with any other tag is checked against the placeholders for text.
PLACEHOLDER_KINDS: dict[Tag | None, PlaceholderKind] = {
    **dict.fromkeys(NAME_TAGS, PlaceholderKind.NAME),
    **dict.fromkeys(ADDRESS_TAGS, PlaceholderKind.ADDRESS),
    Tag.COMPANY: PlaceholderKind.COMPANY,
    Tag.EMAIL: PlaceholderKind.EMAIL,
    Tag.PHONE: PlaceholderKind.PHONE,
    Tag.DATE: PlaceholderKind.DATE,
    Tag.WEBSITE: PlaceholderKind.WEBSITE,
    Tag.IDENTIFIER: PlaceholderKind.IDENTIFIER,
    Tag.GENERIC_STRING: PlaceholderKind.TEXT,
}


@dataclass(frozen=True)
class Lexicon:
    """The nicknames, placeholders and words that the user has added or overruled.

    Entries are folded and sorted on the way in, so two lexicons that mean the same are equal.
    """

    nicknames: tuple[tuple[str, str], ...] = ()
    """Pairs of a formal name and a short form of it."""
    replace_nicknames: bool = False
    """Whether these nicknames take the place of the built-in ones, and do not add to them."""
    placeholders: tuple[str, ...] = ()
    """Values that count as blank in any column."""
    not_placeholders: tuple[str, ...] = ()
    """Values that count, even though they are listed or were found to be placeholders."""
    company_words: tuple[tuple[str, str], ...] = ()
    """Pairs of a word or phrase in a company's name and what it is read as, which may be blank."""
    address_words: tuple[tuple[str, str], ...] = ()
    """The same for addresses."""

    def __post_init__(self) -> None:
        pairs = {(fold_text(formal), fold_text(short)) for formal, short in self.nicknames}
        for formal, short in pairs:
            if not formal or len(short.split()) != 1:
                raise SamewiseError(
                    f'"{short}" cannot be a nickname of "{formal}". '
                    "Give a formal name and a short form of one word."
                )
        # The class is frozen, so its fields cannot be assigned in the usual way.
        object.__setattr__(self, "nicknames", tuple(sorted(pairs)))
        object.__setattr__(self, "placeholders", _folded_and_sorted(self.placeholders))
        object.__setattr__(self, "not_placeholders", _folded_and_sorted(self.not_placeholders))
        object.__setattr__(self, "company_words", _folded_readings(self.company_words))
        object.__setattr__(self, "address_words", _folded_readings(self.address_words))

    def to_json(self) -> str:
        """Return the lexicon as the text of its file."""
        fields = asdict(self)
        # Samewise 1.1 can read a lexicon that lacks these two.
        for name in ("company_words", "address_words"):
            if not fields[name]:
                del fields[name]
        return json.dumps(fields, indent=1, ensure_ascii=False)

    @staticmethod
    def from_json(text: str) -> Lexicon:
        """Read what `to_json` wrote. Raise SamewiseError if it is damaged."""
        try:
            fields = json.loads(text)
            nicknames = fields.get("nicknames", [])
            placeholders = fields.get("placeholders", [])
            not_placeholders = fields.get("not_placeholders", [])
            words = fields.get("company_words", []) + fields.get("address_words", [])
            for entries in (nicknames, placeholders, not_placeholders, *nicknames, *words):
                if not isinstance(entries, list):
                    raise TypeError("a list was expected")
            return Lexicon(**fields)
        except (ValueError, TypeError, AttributeError) as error:
            raise SamewiseError(
                f"The nicknames and placeholders cannot be read ({error}). "
                "Mend the file, or restore the defaults."
            ) from error

    def nickname_table(self) -> dict[str, tuple[str, ...]]:
        """Return each formal name with the short forms that are in effect for it."""
        table = {} if self.replace_nicknames else _built_in_nicknames()
        for formal, short in self.nicknames:
            short_forms = table.setdefault(formal, [])
            if short not in short_forms:
                short_forms.append(short)
        return {formal: tuple(table[formal]) for formal in sorted(table)}

    def placeholder_table(self, kind: PlaceholderKind) -> tuple[str, ...]:
        """Return the listed values that count as blank in a column of this kind."""
        values = set(word_lists.entries("placeholders", "any"))
        values.update(word_lists.entries("placeholders", kind), self.placeholders)
        return tuple(sorted(values.difference(self.not_placeholders)))


def _folded_and_sorted(values: Iterable[str]) -> tuple[str, ...]:
    """Return the distinct folded values in order, without the blank."""
    return tuple(sorted(set(map(fold_text, values)) - {""}))


def _folded_readings(pairs: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    """Return each word with its one reading, folded and in order."""
    readings: dict[str, str] = {}
    for written, reading in pairs:
        word = fold_text(written)
        if not any(character.isalnum() for character in word):
            raise SamewiseError(
                f'"{written}" cannot be read as "{reading}". A word needs a letter or a digit.'
            )
        if readings.setdefault(word, fold_text(reading)) != fold_text(reading):
            raise SamewiseError(f'"{written}" is listed with two readings. Remove one of them.')
    return tuple(sorted(readings.items()))


def _built_in_nicknames() -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for list_name in ("male", "female"):
        for entry in word_lists.entries("names/nicknames", list_name):
            formal, *short_forms = entry.split()
            table.setdefault(formal, []).extend(short_forms)
    return table
