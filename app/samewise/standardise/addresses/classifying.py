"""Gives each token of an address its class, for each of the two passes of rules."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

import numpy as np

from samewise.core.caches import personal_cache
from samewise.core.columns import TextColumn
from samewise.standardise.addresses.classes import EndingClass, StreetClass
from samewise.standardise.addresses.number_words import ORDINALS, SPELT_NUMBERS
from samewise.standardise.addresses.phrases import PhraseTrie, mark_repeated_towns
from samewise.standardise.addresses.profile import Profile
from samewise.standardise.addresses.word_lists import WordLists
from samewise.standardise.folding import fold_text
from samewise.standardise.tokens import Letters, Tokens, by_shape, places_in

_SHAPES_REMEMBERED = 1 << 14
_NO_CLASS = "\0"

# A word in several lists gets the class of the last of them.
_STREET_CLASS_OF_LIST = {
    "joining words": StreetClass.JOINING_WORD,
    "name prefixes": StreetClass.NAME_PREFIX,
    "positions": StreetClass.POSITION,
    "named parts": StreetClass.NAMED_PART,
    "building types": StreetClass.BUILDING_TYPE,
    "weak street types": StreetClass.WEAK_TYPE,
    "street or building types": StreetClass.COURT,
    "street types": StreetClass.STREET_TYPE,
    "highways": StreetClass.HIGHWAY,
    "highway owners": StreetClass.HIGHWAY_OWNER,
    "rural routes": StreetClass.RURAL_ROUTE,
    "blocks": StreetClass.BLOCK,
    "units": StreetClass.UNIT,
    "number signs": StreetClass.NUMBER_SIGN,
    "floors": StreetClass.FLOOR,
    "box prefixes": StreetClass.BOX_PREFIX,
    "boxes": StreetClass.BOX,
    "directions": StreetClass.DIRECTION,
}
_STREET_CLASS_OF_WORD = {
    "ST": StreetClass.ST,
    "THE": StreetClass.THE,
    "AND": StreetClass.AND,
    "TO": StreetClass.DASH,
    ",": StreetClass.COMMA,
    "/": StreetClass.SLASH,
    "-": StreetClass.DASH,
    "&": StreetClass.AND,
}
_ENDING_CLASS_OF_STREET_CLASS = {
    StreetClass.UNIT: EndingClass.LABEL,
    StreetClass.NUMBER_SIGN: EndingClass.LABEL,
    StreetClass.FLOOR: EndingClass.LABEL,
    StreetClass.BOX: EndingClass.LABEL,
    StreetClass.HIGHWAY: EndingClass.LABEL,
    StreetClass.BLOCK: EndingClass.LABEL,
    StreetClass.STREET_TYPE: EndingClass.STREET_TYPE,
    StreetClass.ST: EndingClass.STREET_TYPE,
    StreetClass.DIRECTION: EndingClass.DIRECTION,
    StreetClass.SHORT_DIRECTION: EndingClass.SHORT_DIRECTION,
    StreetClass.NAME_PREFIX: EndingClass.NAME_PREFIX,
    StreetClass.JOINING_WORD: EndingClass.NAME_PREFIX,
    StreetClass.THE: EndingClass.NAME_PREFIX,
    StreetClass.AND: EndingClass.NAME_PREFIX,
    StreetClass.COMMA: EndingClass.COMMA,
}
_CLASSES_BEFORE_A_NUMBER = {
    StreetClass.UNIT,
    StreetClass.NUMBER_SIGN,
    StreetClass.FLOOR,
    StreetClass.BOX,
    StreetClass.BLOCK,
    StreetClass.RURAL_ROUTE,
    StreetClass.HIGHWAY,
    StreetClass.HIGHWAY_OWNER,
}
# A province that is also a word of these classes, as IN, ON and MT are, is not in doubt.
_CLASSES_THAT_END_NO_STREET = {StreetClass.JOINING_WORD, StreetClass.NAME_PREFIX}

# A word that no list has gets the class of its shape, which has 9 for a digit and A for a letter.
_STREET_CLASS_OF_SHAPE = {
    r"9+": StreetClass.NUMBER,
    r"9+AA": StreetClass.ORDINAL,
    r"9+(?:-?A|A?-9+A?)": StreetClass.COMPOUND_NUMBER,
    r".{0,11}9.{0,11}": StreetClass.CODE,
    r"A(-A)?": StreetClass.LETTER,
}
_ENDING_CLASS_OF_SHAPE = {
    r"9+A?": EndingClass.NUMBER,
    r".*9.*": EndingClass.CODE,
    r"A{1,3}": EndingClass.SHORT_WORD,
}


class Classifier:
    """Classifies tokens by one profile's words and postcode shapes."""

    def __init__(self, profile: Profile, lists: WordLists, country_names: Iterable[str]) -> None:
        street_classes = _street_classes(lists)
        self.labels = frozenset(
            word for word in street_classes if street_classes[word] in _CLASSES_BEFORE_A_NUMBER
        )
        places = _place_classes(lists, street_classes, country_names)
        self._phrases = PhraseTrie(places, list(street_classes))

        ending_classes = [
            _ENDING_CLASS_OF_STREET_CLASS.get(street_class, _NO_CLASS)
            for street_class in street_classes.values()
        ]
        self._street_class_of_word = self._word_table(street_classes.values())
        self._ending_class_of_word = self._word_table(ending_classes)
        self._ending_class_of_shape = {**profile.postcode_classes, **_ENDING_CLASS_OF_SHAPE}
        self._classes_of_shape = personal_cache(_SHAPES_REMEMBERED)(self._classify_shape)

    def classify(self, tokens: Tokens, towns: TextColumn) -> tuple[Letters, Letters]:
        """Return each token's ending class and its street class. `towns` is the town column."""
        word_indexes = places_in(tokens.words, self._phrases.words)
        listed_ending = self._ending_class_of_word.take(word_indexes)
        listed_street = self._street_class_of_word.take(word_indexes)

        both_of_shape = by_shape(tokens.words, self._classes_of_shape)
        shape_ending = (both_of_shape >> 8).astype(np.uint8)
        shape_street = (both_of_shape & 0xFF).astype(np.uint8)

        ending = np.where(listed_ending, listed_ending, shape_ending).take(tokens.codes)
        street = np.where(listed_street, listed_street, shape_street).take(tokens.codes)
        self._phrases.mark(tokens, word_indexes, ending)
        if not towns.is_blank:
            mark_repeated_towns(tokens, towns, ending, street)
        return ending, street

    def _word_table(self, classes: Iterable[str]) -> Letters:
        """Return the classes as bytes, with 0 for the trie's other words and for the index -1."""
        padded = "".join(classes).ljust(len(self._phrases.words) + 1, _NO_CLASS)
        return np.frombuffer(padded.encode(), np.uint8)

    def _classify_shape(self, shape: str) -> int:
        """Return the shape's ending class in the high byte, and its street class in the low one."""
        ending = _first_match(self._ending_class_of_shape, shape) or EndingClass.OTHER_WORD
        street = _first_match(_STREET_CLASS_OF_SHAPE, shape) or StreetClass.OTHER_WORD
        return ord(ending) << 8 | ord(street)


def _first_match(class_of_shape: Mapping[str, str], shape: str) -> str | None:
    for pattern, token_class in class_of_shape.items():
        if re.fullmatch(pattern, shape):
            return token_class
    return None


def _street_classes(lists: WordLists) -> dict[str, StreetClass]:
    """Return the street class of each listed word."""
    classes = {}
    for list_name, forms in lists.entries(*_STREET_CLASS_OF_LIST):
        for word in forms:
            classes[word] = _STREET_CLASS_OF_LIST[list_name]
    for word in lists.words("directions"):
        if len(word) <= len("NW"):
            classes[word] = StreetClass.SHORT_DIRECTION
    classes |= dict.fromkeys(ORDINALS, StreetClass.ORDINAL)
    classes |= dict.fromkeys(SPELT_NUMBERS, StreetClass.SPELT_NUMBER)
    return classes | _STREET_CLASS_OF_WORD


def _place_classes(
    lists: WordLists, street_words: Mapping[str, StreetClass], country_names: Iterable[str]
) -> dict[str, EndingClass]:
    """Return the ending class of each name of a country, town or province."""
    towns = set(lists.words("towns", "cities"))
    classes = dict.fromkeys(map(fold_text, country_names), EndingClass.OTHER_COUNTRY)
    classes |= dict.fromkeys(towns, EndingClass.LISTED_TOWN)
    classes |= dict.fromkeys(lists.words("home country"), EndingClass.HOME_COUNTRY)
    for name in lists.words("provinces"):
        if name in towns:
            classes[name] = EndingClass.PROVINCE_OR_TOWN
        elif name in street_words and street_words[name] not in _CLASSES_THAT_END_NO_STREET:
            classes[name] = EndingClass.PROVINCE_OR_STREET_WORD
        else:
            classes[name] = EndingClass.PROVINCE

    for name, place_class in list(classes.items()):
        spellings = {
            name,
            name.replace("'", ""),
            name.replace(" UPON ", " ON "),
            name.replace(" ON ", " UPON "),
        }
        for spelling in spellings:
            classes.setdefault(spelling, place_class)
            classes.setdefault(spelling.replace(" ", "-"), place_class)
    return classes
