"""The standard spelling and the standard abbreviation of address words."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property, partial
from itertools import zip_longest

import pyarrow as pa
import pyarrow.compute as pc

from samewise.columns import TextColumn
from samewise.standardise.address_words import WordLists
from samewise.standardise.tokens import map_marked, places_in
from samewise.standardise.vocabulary import Element


def _ordinal(number: int) -> str:
    return f"{number}{'TH' if number % 100 in (11, 12, 13) else {1: 'ST', 2: 'ND', 3: 'RD'}.get(number % 10, 'TH')}"


_FIRST_TO_TWENTIETH = """FIRST SECOND THIRD FOURTH FIFTH SIXTH SEVENTH EIGHTH NINTH TENTH ELEVENTH TWELFTH THIRTEENTH
    FOURTEENTH FIFTEENTH SIXTEENTH SEVENTEENTH EIGHTEENTH NINETEENTH TWENTIETH"""
_TENS = {"TWENTY": 2, "THIRTY": 3, "FORTY": 4, "FIFTY": 5, "SIXTY": 6, "SEVENTY": 7, "EIGHTY": 8, "NINETY": 9}
ORDINALS = {word: _ordinal(number) for number, word in enumerate(_FIRST_TO_TWENTIETH.split(), 1)}
ORDINALS |= {f"{word[:-1]}IETH": f"{tens}0TH" for word, tens in _TENS.items()}
_ONE_TO_TWELVE = "ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN ELEVEN TWELVE"
SPELT_NUMBERS = {word: str(number) for number, word in enumerate(_ONE_TO_TWELVE.split(), 1)}

_STREET_TYPES = ("street or building types", "weak street types", "street types", "highways")
_BUILDING_TYPES = ("street or building types", "building types", "blocks")
_NAME_WORDS = ("other words", "joining words", "name prefixes", *_BUILDING_TYPES)
_PART_WORDS = ("positions", "named parts", "floors")
_SAME_PARTS = {
    **dict.fromkeys(("GFF", "GROUND", "FLOOR G", "FLOOR 0", "FLOOR GROUND"), "GROUND FLOOR"),
    **dict.fromkeys(("TFF", "TOP", "FLOOR TOP"), "TOP FLOOR"),
    "FFF": "FLOOR 1",
    "SFF": "FLOOR 2",
    "LOWER GROUND": "LOWER GROUND FLOOR",
    "BASEMENT FLOOR": "BASEMENT",
}
_BOX_NAMES = {"BOX": "PO BOX", "POB": "PO BOX", "POBOX": "PO BOX", "POSTOFFICEBOX": "PO BOX", "POSTBOX": "PO BOX"}
# Hundreds of American towns have this street, and no two people write it alike.
_KING = re.compile(r"(?:DR |DRIVE |DOCTOR |REV )*(?:M ?L ?K|(?:M ?L|MARTIN L|MARTIN LUTHER) KING)(?: JUNIOR)?")

Respell = Callable[[TextColumn], TextColumn]


class Spelling:
    """Each public property is a pair of functions: one spells a column's values out, the other abbreviates them."""

    def __init__(self, lists: WordLists) -> None:
        self._lists = lists

    def forms(self, element: Element) -> tuple[Respell, Respell] | None:
        """What gives the element's standard spelling and its standard abbreviation, if it has them."""
        match element:
            case Element.MINORSTREET_TYPE | Element.MAJORSTREET_TYPE:
                return self.street_types
            case Element.BUILDING_TYPE:
                return self.building_types
            case Element.SUBBUILDING_TYPE:
                return self.unit_types
            case Element.SUBBUILDING_DESCRIPTION:
                return self.parts
            case Element.POBOX_DESCRIPTION:
                return _each(_spell_box), _each(_spell_box)
            case Element.PROVINCE:
                return self.provinces
        if element.endswith("directional"):
            return self.directions
        return self.names if element.endswith(("Description", "Locality")) else None

    def _pair(self, *names: str, key: Callable[[str], str] = str) -> tuple[Respell, Respell]:
        """For a column whose whole values are entries of the named lists."""
        long = {key(form): standard for form, standard in self._lists.long_forms(*names).items()}
        short = self._lists.short_forms(*names)

        def spell(text: str) -> str:
            return long.get(key(text), text)

        return _each(spell), _each(lambda text: short.get(spell(text), spell(text)))

    @cached_property
    def street_types(self) -> tuple[Respell, Respell]:
        return self._pair(*_STREET_TYPES, "highway abbreviations", key=_last_word)

    @cached_property
    def building_types(self) -> tuple[Respell, Respell]:
        return self._pair(*_BUILDING_TYPES)

    @cached_property
    def unit_types(self) -> tuple[Respell, Respell]:
        return self._pair("units", key=_last_word)

    @cached_property
    def directions(self) -> tuple[Respell, Respell]:
        return self._pair("directions", key=_letters_only)

    @cached_property
    def provinces(self) -> tuple[Respell, Respell]:
        return self._pair("provinces", key=_letters_only)

    @cached_property
    def names(self) -> tuple[Respell, Respell]:
        """Of streets, buildings and places."""
        return self._of_words(self._spell_name, *_NAME_WORDS, *_STREET_TYPES, "directions")

    @cached_property
    def parts(self) -> tuple[Respell, Respell]:
        """Floors and named flats."""
        return self._of_words(self._spell_part, *_PART_WORDS)

    def _of_words(self, spell: Callable[[str], str], *names: str) -> tuple[Respell, Respell]:
        short = self._lists.short_forms(*names)
        listed = pa.array({*self._lists.words(*names), *ORDINALS}, pa.string())

        def abbreviate(text: str) -> str:
            return " ".join(short.get(word, word) for word in spell(text).split())

        def respell(function: Callable[[str], str], texts: pa.StringArray) -> pa.StringArray:
            # Most values are one word that no list has, and stay as they are.
            odd = pc.or_(pc.invert(pc.ascii_is_alpha(texts)), pc.ends_with(texts, "STR")).to_numpy(zero_copy_only=False)
            odd |= places_in(texts, listed) >= 0
            return map_marked(texts, odd, function)

        return (
            lambda column: column.map(partial(respell, spell)),
            lambda column: column.map(partial(respell, abbreviate)),
        )

    @cached_property
    def _name_words(self) -> tuple[dict[str, str], dict[str, str], dict[str, str]]:
        """Long forms: of words wherever they stand, of street types and of directions."""
        long_forms = self._lists.long_forms
        anywhere = {form: long for form, long in long_forms("weak street types").items() if len(form) > 2}
        types = {form: long for form, long in long_forms(*_STREET_TYPES).items() if len(form) > 1}
        return anywhere | long_forms(*_NAME_WORDS) | ORDINALS, types, long_forms("directions")

    def _spell_name(self, text: str) -> str:
        """ST JOHN'S is SAINT JOHNS, N PARK is NORTH PARK, and 21 and TWENTY-FIRST are 21ST."""
        if text.isascii() and text.isdigit() and len(text) < 4:
            return _ordinal(int(text))
        anywhere, types, directions = self._name_words
        words = text.replace("'", "").replace("-", " ").replace("&", " AND ").replace("#", " ").split()
        last, spelt = len(words) - 1, list[str]()
        for place, (word, following) in enumerate(zip_longest(words, words[1:], fillvalue="")):
            # Before a name, ST and DR are titles.
            if word in types and (len(following) < 3 or following.isdigit()):
                word = types[word]
            elif word.endswith("STR") and len(word) > 5:
                word += "ASSE"
            elif word in directions and (len(word) > 1 or (last and place in (0, last))):
                word = directions[word]
            else:
                word = anywhere.get(word, word)
            if spelt and spelt[-1] in _TENS and len(word) == 3 and word[0].isdigit():
                word = f"{_TENS[spelt.pop()]}{word}"
            spelt.append(word)
        if last > 0 and spelt[0] == "THE" and not (last == 1 and words[1] in types):
            del spelt[0]
        name = " ".join(spelt) or text
        return "MARTIN LUTHER KING" if _KING.fullmatch(name) else name

    @cached_property
    def _part_words(self) -> dict[str, str]:
        numbers = {word: ordinal[:-2] for word, ordinal in ORDINALS.items()} | SPELT_NUMBERS
        return self._lists.long_forms(*_PART_WORDS) | numbers | {"AND": "&", "/": "&", "#": "", "NO": ""}

    def _spell_part(self, text: str) -> str:
        """1ST FLR, FIRST FLOOR and LEVEL 1 are all FLOOR 1."""
        spelt = " ".join(filter(None, (self._part_words.get(word, word) for word in text.split())))
        spelt = re.sub(r"(?<=\d)(?:ST|ND|RD|TH)\b", "", spelt.replace("LEVEL", "FLOOR"))
        spelt = re.sub(r"\b(\d+(?: [&-] \d+)?) FLOOR", r"FLOOR \1", spelt)
        return _SAME_PARTS.get(spelt, spelt)


def _last_word(text: str) -> str:
    return text.rpartition(" ")[2]


def _letters_only(text: str) -> str:
    return "".join(filter(str.isalnum, text.replace("&", "AND")))


def _spell_box(text: str) -> str:
    if route := re.match(r"(RR|RFD|RURAL|R[OT]|HC|HIGHWAY|STAR)\D*(\d\w*)(.*)", text):
        return f"{'RR' if route[1][0] == 'R' else 'HC'} {route[2]}{' BOX' if route[3] else ''}"
    compact = _letters_only(text).replace("BX", "BOX")
    return "GPO BOX" if compact == "GPOBOX" else _BOX_NAMES.get(compact, text)


def _each(function: Callable[[str], str]) -> Respell:
    return lambda column: column.map_each(function)
