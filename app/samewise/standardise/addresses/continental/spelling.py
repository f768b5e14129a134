"""The usual and the standard forms of the parts of a continental address."""

from __future__ import annotations

import re

from samewise.standardise.addresses.continental.splitting import ORDINAL_SIGN
from samewise.standardise.addresses.word_lists import WordLists

NO_NUMBER = "SN"

_NAME_LISTS = ("street endings", "street types", "roman numerals", "ordinals")
_FLOOR_LISTS = ("roman numerals", "ordinals", "named floors", "named parts", "sides")
# This is the L' of L'EGLISE, and the DELL' of DELL'OLMO.
_ELIDED_PARTICLE = re.compile(r"\b(?:[DL]|DELL|DALL|ALL|SULL|DEGL)'")
_LETTER_OF_ORDINAL = re.compile(r"^(\d+) [AE]\b")
_LEADING_ZEROS = re.compile(r"\b0+(?=\d)")
_SIGN_BEFORE_LETTER = re.compile(r"[-/](?=\D)|(?<=^\D)-")
_SIGNS_IN_NAME = str.maketrans({"'": " ", "-": " ", ORDINAL_SIGN: ""})
_SHORTEST_STEM = 2
_SHORTEST_JOINED_FORM = 3


class Spelling:
    """Spells the parts of addresses by one profile's words. Each method takes one distinct text."""

    def __init__(self, lists: WordLists) -> None:
        self._words: dict[str, str] = {}
        for list_name in _NAME_LISTS:
            self._words |= _without_letters(lists.long_forms(list_name))
        self._words |= lists.long_forms("other words")
        phrases = sorted((form for form in self._words if " " in form), key=len, reverse=True)
        self._word_or_phrase = re.compile("|".join([*(rf"{form}\b" for form in phrases), r"\S+"]))
        self._particles = frozenset(lists.words("particles"))
        self._forenames = frozenset(lists.words("forenames"))
        self._letters = lists.long_forms("letters")

        self._endings = lists.long_forms("street endings")
        # An ending of one letter counts only as a word of its own.
        forms = [f" ?{form}" if len(form) > 1 else f" {form}" for form in self._endings]
        self._name_and_ending = re.compile(f"(.{{{_SHORTEST_STEM},}}?)({'|'.join(forms)})")
        self._joined_short_forms = {
            form: long_form
            for form, long_form in self._endings.items()
            if len(form) >= _SHORTEST_JOINED_FORM and form != long_form
        }
        self._towns = {
            self.name(form): self.name(usual) for form, usual in lists.long_forms("cities").items()
        }

        self._no_number = frozenset(lists.words("no number"))
        self._kilometres = frozenset(lists.words("kilometres"))
        self._additions = lists.long_forms("additions")
        self._doors = lists.long_forms("roman numerals", "ordinals", "sides")
        self._whole_doors = lists.long_forms("doors")
        self._floors = _without_letters(lists.long_forms(*_FLOOR_LISTS))

    def stem(self, street: str) -> str:
        """Return a street's name without the type at its end: HAUPT for HAUPTSTR."""
        return street.removesuffix(self.ending(street)).rstrip()

    def ending(self, street: str) -> str:
        """Return the type at the end of a street's name, or "" if there is none."""
        match = self._name_and_ending.fullmatch(street)
        return match[2].lstrip() if match and street not in self._endings else ""

    def name(self, text: str) -> str:
        """Return a name spelt out and without its particles: SAINT JEAN for DE ST JEAN."""
        text = _ELIDED_PARTICLE.sub("", text).translate(_SIGNS_IN_NAME)
        text = _LETTER_OF_ORDINAL.sub(r"\1", _LEADING_ZEROS.sub("", text))
        words = list(map(self._spell_word, self._word_or_phrase.findall(text)))

        # The last word always stays, since RUA A and RUA E are two streets.
        kept = [word for word in words[:-1] if word not in self._particles]
        name = " ".join(kept + words[-1:])
        for written, usual in self._letters.items():
            name = name.replace(written, usual)
        return name

    def _spell_word(self, word: str) -> str:
        if word in self._words:
            return self._words[word]
        # A type is joined to a word in the middle of HAUPTSTR NORD.
        for form, long_form in self._joined_short_forms.items():
            if word.endswith(form) and not word.endswith(long_form):
                return word.removesuffix(form) + long_form
        return word

    def street(self, text: str) -> str:
        """Return a street's name as `name` does, and without forenames where they are optional."""
        words = self.name(text).split()
        while self._forenames and self._starts_with_forename(words):
            del words[0]
        return " ".join(words)

    def _starts_with_forename(self, words: list[str]) -> bool:
        # In UMBERTO I, the forename is the whole name.
        if len(words) < 2 or words[1].isdigit() or (len(words[-1]) == 1 and len(words) == 2):
            return False
        return words[0] in self._forenames or (len(words[0]) == 1 and words[0].isalpha())

    def town(self, text: str) -> str:
        """Return a town's name as `name` does, and in its own language."""
        name = self.name(text)
        return self._towns.get(name, name)

    def house_number(self, text: str) -> str:
        """Return a house number closed up: 12A for 12 / A, 9B for 9 BIS, and KM 12.5."""
        if text in self._no_number:
            return NO_NUMBER
        words = _LEADING_ZEROS.sub("", text).replace(ORDINAL_SIGN, "").split()
        if words[0] in self._kilometres:
            return "KM " + "".join(words[1:]).replace(",", ".")
        closed_up = "".join(self._additions.get(word, word) for word in words)
        return _SIGN_BEFORE_LETTER.sub("", closed_up)

    def door(self, text: str) -> str:
        """Return a door or a block closed up, with a side as its initial: I for IZQUIERDA."""
        words = _LEADING_ZEROS.sub("", text).replace(ORDINAL_SIGN, "").split()
        closed_up = "".join(self._doors.get(word, word) for word in words)
        closed_up = _SIGN_BEFORE_LETTER.sub("", closed_up)
        return self._whole_doors.get(closed_up, closed_up)

    def part(self, text: str) -> str:
        """Return a floor or a named part in the words that English addresses have: FLOOR 2."""
        text = _LEADING_ZEROS.sub("", text).replace(ORDINAL_SIGN, "")
        spelt = self._floors.get(text) or " ".join(
            self._floors.get(word, word) for word in text.split()
        )
        if spelt == "0":
            return "GROUND FLOOR"
        return f"FLOOR {spelt}" if spelt[0].isdigit() else spelt


def _without_letters(long_forms: dict[str, str]) -> dict[str, str]:
    """Return the forms but for lone letters, which in a name are initials."""
    return {form: long_form for form, long_form in long_forms.items() if len(form) > 1}
