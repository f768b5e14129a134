"""The user's changes to the built-in nickname and placeholder tables."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from enum import StrEnum

from samewise import word_lists
from samewise.errors import SamewiseError
from samewise.standardise.folding import fold_text


class Kind(StrEnum):
    """What a value is, which settles the placeholders that it is checked against."""

    NAME = "name"
    COMPANY = "company"
    ADDRESS = "address"
    EMAIL = "email"
    PHONE = "phone"
    DATE = "date"
    TEXT = "text"


@dataclass(frozen=True)
class Lexicon:
    """Entries are folded and sorted on the way in, so two lexicons that mean the same are equal."""

    nicknames: tuple[tuple[str, str], ...] = ()
    """Pairs of a formal name and a short form of it."""
    replace_nicknames: bool = False
    placeholders: tuple[str, ...] = ()
    not_placeholders: tuple[str, ...] = ()
    """Values that count, even though they are listed or were found to be placeholders."""

    def __post_init__(self) -> None:
        pairs = {(fold_text(formal), fold_text(short)) for formal, short in self.nicknames}
        for formal, short in pairs:
            if not formal or len(short.split()) != 1:
                raise SamewiseError(
                    f'"{short}" cannot be a nickname of "{formal}". Give a formal name and a short form of one word.'
                )
        object.__setattr__(self, "nicknames", tuple(sorted(pairs)))
        for field in ("placeholders", "not_placeholders"):
            object.__setattr__(self, field, tuple(sorted(set(map(fold_text, getattr(self, field))) - {""})))

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1, ensure_ascii=False)

    @staticmethod
    def from_json(text: str) -> Lexicon:
        try:
            fields = json.loads(text)
            lists = [fields.get(field, []) for field in ("nicknames", "placeholders", "not_placeholders")]
            if not all(isinstance(entries, list) for entries in [*lists, *lists[0]]):
                raise TypeError("a list was expected")
            return Lexicon(**fields)
        except (ValueError, TypeError, AttributeError) as error:
            raise SamewiseError(
                f"The nicknames and placeholders cannot be read ({error}). Mend the file, or restore the defaults."
            ) from error

    def nickname_table(self) -> dict[str, tuple[str, ...]]:
        """Each formal name with its short forms, as in effect."""
        table: dict[str, tuple[str, ...]] = {}
        if not self.replace_nicknames:
            for sex in ("male", "female"):
                for formal, *shorts in map(str.split, word_lists.entries("names/nicknames", sex)):
                    table[formal] = (*table.get(formal, ()), *shorts)
        for formal, short in self.nicknames:
            if short not in table.get(formal, ()):
                table[formal] = (*table.get(formal, ()), short)
        return dict(sorted(table.items()))

    def placeholder_table(self, kind: Kind) -> tuple[str, ...]:
        """The listed values that count as blank in a column of this kind."""
        listed = {*word_lists.entries("placeholders", "any"), *word_lists.entries("placeholders", kind)}
        return tuple(sorted(listed.union(self.placeholders).difference(self.not_placeholders)))
