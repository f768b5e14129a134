"""The notation in which the grammars of names and addresses are written.

A pattern describes a run of tokens by their classes. It is a regular expression that has a name
wherever an ordinary one has a character:

    number                  one token of that class, or a term that the vocabulary defines
    TOWN                    one token that an earlier rule gave that role
    [number letter]         one token of any of these classes
    [word except letter]    one token of the first classes, but not of those after "except"
    any                     any one token
    a b                     a, then b
    a | b                   a, or else b
    ( )                     grouping
    ?  *  +  {1,3}          at most one, any number, at least one, one to three
    *?  +?                  the same, but taking as few as will do
    start  end              the start and the end of the row
    nothing                 no token at all
    before(a)               a follows here; not_before(a) is the opposite
    after(a)                a has just ended here; not_after(a) is the opposite
    atomic(a)               the first way in which a matches, with no going back to try another
    TOWN:(a)                a, whose tokens get that role
    # ...                   a comment, to the end of the line

Each class and role is held as one character, so a row of tokens is a short string and a pattern
compiles to an ordinary regular expression over it.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

_PIECE = re.compile(
    r"""
      (?P<skipped> \s+ | \#.* )
    | \[ (?P<set> [^\]]+ ) \]
    | (?P<role> [A-Z_]+ ) :\(
    | (?P<keyword> (?:not_)?(?:before|after)\( | atomic\( | \( | (?:start|end|nothing)\b )
    | (?P<name> [A-Za-z_]+ )
    | (?P<operator> [)|?*+] | \{ \d+,?\d* \} )
    | (?P<unknown> . )
    """,
    re.VERBOSE,
)
_KEYWORDS = {
    "(": "(?:",
    "before(": "(?=",
    "not_before(": "(?!",
    "after(": "(?<=",
    "not_after(": "(?<!",
    "atomic(": "(?>",
    "start": "^",
    "end": r"\Z",
    "nothing": "",
}
_ONE_SET = re.compile(r"\s*\[([^\]]+)\]\s*")
# While a pattern is translated, the group of a role opens with the role's character in this form.
_ROLE_GROUP = re.compile(r"\(\?P<(.)>")


class CompiledPattern(NamedTuple):
    """A regular expression, with the role that each of its groups gives."""

    regex: re.Pattern[str]
    roles: tuple[str, ...]


class Vocabulary:
    """The names that patterns may use.

    `symbols` gives the character of each class and role. `terms` gives names to patterns, which may
    use one another. A term that is one set in square brackets may also stand inside another set.
    """

    def __init__(self, symbols: Mapping[str, str], terms: Mapping[str, str]) -> None:
        self._symbols = symbols
        self._terms = terms
        self._sets = {name: frozenset(character) for name, character in symbols.items()}
        self._sets["any"] = frozenset(symbols.values())
        self._translations: dict[str, str] = {}

    def with_terms(self, terms: Mapping[str, str]) -> Vocabulary:
        """Return a vocabulary that has these terms too. They replace any of the same name."""
        return Vocabulary(self._symbols, {**self._terms, **terms})

    def characters(self, names: str) -> frozenset[str]:
        """Return the characters of a set, which is written as it is between square brackets."""
        included, *excluded = re.split(r"\bexcept\b", names)
        characters: set[str] = set()
        for name in included.split():
            characters |= self._named_set(name)
        for name in " ".join(excluded).split():
            characters -= self._named_set(name)
        return frozenset(characters)

    def compile(self, pattern: str) -> CompiledPattern:
        """Compile a pattern. Raise ValueError if it uses an unknown name or sign."""
        translated = self._translate(pattern)
        roles = tuple(_ROLE_GROUP.findall(translated))
        return CompiledPattern(re.compile(_ROLE_GROUP.sub("(", translated)), roles)

    def _named_set(self, name: str) -> frozenset[str]:
        if name not in self._sets:
            definition = _ONE_SET.fullmatch(self._terms.get(name, ""))
            if definition is None:
                raise ValueError(f'"{name}" is not a class, a role or a set of them.')
            self._sets[name] = self.characters(definition[1])
        return self._sets[name]

    def _translate(self, pattern: str) -> str:
        return _PIECE.sub(self._translate_piece, pattern)

    def _translate_piece(self, piece: re.Match[str]) -> str:
        if piece.lastgroup == "skipped":
            return ""
        text = piece[0]
        if text not in self._translations:
            self._translations[text] = self._regex_of_piece(piece)
        return self._translations[text]

    def _regex_of_piece(self, piece: re.Match[str]) -> str:
        text = piece[0]
        match piece.lastgroup:
            case "operator":
                return text
            case "keyword":
                return _KEYWORDS[text]
            case "role":
                (role,) = self._named_set(piece["role"])
                return f"(?P<{role}>"
            case "set":
                return _character_class(self.characters(piece["set"]))
            case "name" if text in self._terms and not _ONE_SET.fullmatch(self._terms[text]):
                return f"(?:{self._translate(self._terms[text])})"
            case "name":
                return _character_class(self._named_set(text))
        raise ValueError(f'"{text}" has no meaning in a pattern.')


def _character_class(characters: frozenset[str]) -> str:
    """Return a regular expression for one of the characters. Ranges make it quicker to compile."""
    if len(characters) == 1:
        return re.escape(min(characters))

    runs: list[str] = []
    for character in sorted(characters):
        if runs and ord(character) == ord(runs[-1][-1]) + 1:
            runs[-1] += character
        else:
            runs.append(character)

    ranges = ""
    for run in runs:
        ranges += re.escape(run[0])
        if len(run) > 1:
            ranges += "-" + re.escape(run[-1])
    return f"[{ranges}]"
