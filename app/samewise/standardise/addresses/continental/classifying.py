"""Gives each token of a continental address its class, for each of the two passes of rules."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Set

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.standardise.addresses.continental.classes import PlaceClass, WordClass
from samewise.standardise.addresses.continental.profile import ContinentalProfile
from samewise.standardise.addresses.continental.splitting import ORDINAL_SIGN
from samewise.standardise.addresses.postal_data import postal_data
from samewise.standardise.addresses.word_lists import WordLists
from samewise.standardise.texts import to_bools
from samewise.standardise.tokens import Letters, Tokens, places_in

# A word in several lists gets the class of the last of them.
_WORD_CLASS_OF_LIST = {
    "other words": WordClass.OTHER_WORD,
    "particles": WordClass.PARTICLE,
    "kept particles": WordClass.PARTICLE,
    "months": WordClass.MONTH,
    "building labels": WordClass.BUILDING_LABEL,
    "district labels": WordClass.DISTRICT_LABEL,
    "crossings": WordClass.CROSSING,
    "roman numerals": WordClass.ROMAN,
    "ordinals": WordClass.ORDINAL,
    "additions": WordClass.ADDITION,
    "named parts": WordClass.NAMED_PART,
    "sides": WordClass.SIDE,
    "named floors": WordClass.NAMED_FLOOR,
    "street endings": WordClass.TYPED_NAME,
    "street types": WordClass.LONG_TYPE,
    "floors": WordClass.FLOOR,
    "blocks": WordClass.BLOCK,
    "units": WordClass.UNIT,
    "lots": WordClass.LOT,
    "kilometres": WordClass.KILOMETRE,
    "number signs": WordClass.NUMBER_SIGN,
    "no number": WordClass.NO_NUMBER,
    "boxes": WordClass.BOX_LABEL,
}
# A lone letter keeps these classes. With any other, it may still be a mere letter.
_CLASSES_OF_LETTERS = (WordClass.NUMBER_SIGN, WordClass.ROMAN, WordClass.CROSSING)
_CLASS_AS_LETTER = {
    WordClass.LONG_TYPE: WordClass.LETTER_TYPE,
    WordClass.UNIT: WordClass.LETTER_UNIT,
}
_WORD_CLASS_OF_SIGN = {",": WordClass.COMMA, "-": WordClass.DASH, "/": WordClass.SLASH}
_PLACE_CLASS_OF_WORD_CLASS = {
    WordClass.COMMA: PlaceClass.COMMA,
    WordClass.DASH: PlaceClass.DASH,
    WordClass.SLASH: PlaceClass.DASH,
    WordClass.NO_NUMBER: PlaceClass.NUMBER,
    WordClass.LONG_TYPE: PlaceClass.STREET_WORD,
    WordClass.DISTRICT_LABEL: PlaceClass.DISTRICT_LABEL,
    WordClass.FLOOR: PlaceClass.DOOR_WORD,
    WordClass.NAMED_FLOOR: PlaceClass.DOOR_WORD,
    WordClass.SIDE: PlaceClass.DOOR_WORD,
    WordClass.NAMED_PART: PlaceClass.DOOR_WORD,
    WordClass.BLOCK: PlaceClass.DOOR_WORD,
    WordClass.ADDITION: PlaceClass.DOOR_WORD,
    WordClass.ROMAN: PlaceClass.DOOR_WORD,
    WordClass.MONTH: PlaceClass.MONTH,
    WordClass.BOX_LABEL: PlaceClass.LABEL,
    WordClass.NUMBER_SIGN: PlaceClass.LABEL,
    WordClass.KILOMETRE: PlaceClass.LABEL,
    WordClass.UNIT: PlaceClass.LABEL,
}
_NAME_CLASSES = (WordClass.OTHER_WORD, WordClass.PARTICLE, WordClass.LONG_TYPE, WordClass.MONTH)
_IS_IN_NAME = np.isin(np.arange(256), [ord(word_class) for word_class in _NAME_CLASSES])
_LONGEST_PROVINCE_CODE = 4
_LONGEST_HOUSE_NUMBER = 4


class Classifier:
    """Classifies tokens by one profile's words and postcodes.

    `country_names` are the folded names of all countries, and `home_names` those of its own.
    """

    def __init__(
        self,
        profile: ContinentalProfile,
        lists: WordLists,
        country_names: Iterable[str],
        home_names: Set[str],
    ) -> None:
        word_classes = _word_classes(lists)
        place_classes = _place_classes(lists, word_classes, country_names, home_names)
        self.listed = [*word_classes, *place_classes]
        self._words = _ClassTable(word_classes, _word_patterns(lists))
        self._places = _ClassTable(place_classes, _place_patterns(profile, lists))
        self._also_in_names = pa.array(set(lists.words("also in names")), pa.string())

    def classify(self, tokens: Tokens) -> tuple[Letters, Letters]:
        """Return each token's place class and its word class."""
        places = self._places.classify(tokens.words).take(tokens.codes)
        words = self._words.classify(tokens.words).take(tokens.codes)

        # PUERTA labels a door after a number, but in SANTA PUERTA 5 it ends the street's name.
        may_be_name = (places_in(tokens.words, self._also_in_names) >= 0).take(tokens.codes)
        follows_name = np.roll(_IS_IN_NAME.take(words), 1)
        follows_name[tokens.offsets[:-1][tokens.counts > 0]] = False
        words[may_be_name & follows_name] = ord(WordClass.OTHER_WORD)
        places[may_be_name & follows_name] = ord(PlaceClass.OTHER_WORD)
        return places, words


class _ClassTable:
    """Gives a word its listed class, or else that of the last pattern that it matches."""

    def __init__(self, listed: Mapping[str, str], patterns: Mapping[str, str]) -> None:
        self._listed = pa.array(list(listed), pa.string())
        self._classes = np.frombuffer("".join(listed.values()).encode(), np.uint8)
        self._patterns = patterns

    def classify(self, words: pa.StringArray) -> Letters:
        # The class of other words has the same code in both passes.
        classes = np.full(len(words), ord(WordClass.OTHER_WORD), np.uint8)
        for pattern, token_class in self._patterns.items():
            matches = to_bools(pc.match_substring_regex(words, f"^(?:{pattern})$"))
            classes[matches] = ord(token_class)

        indexes = places_in(words, self._listed)
        return np.where(indexes >= 0, self._classes.take(indexes), classes)


def _word_classes(lists: WordLists) -> dict[str, WordClass]:
    classes = {}
    for list_name, word_class in _WORD_CLASS_OF_LIST.items():
        for word in lists.words(list_name):
            if word.isdigit():
                continue
            if len(word) > 1 or word_class in _CLASSES_OF_LETTERS:
                classes[word] = word_class
            elif word_class in _CLASS_AS_LETTER:
                classes[word] = _CLASS_AS_LETTER[word_class]
    return classes | _WORD_CLASS_OF_SIGN


def _place_classes(
    lists: WordLists,
    word_classes: Mapping[str, WordClass],
    country_names: Iterable[str],
    home_names: Set[str],
) -> dict[str, PlaceClass]:
    classes = {}
    for word, word_class in word_classes.items():
        if word_class in _PLACE_CLASS_OF_WORD_CLASS:
            classes[word] = _PLACE_CLASS_OF_WORD_CLASS[word_class]

    for name, usual_name in lists.long_forms("provinces", "regions").items():
        is_code = len(name) <= _LONGEST_PROVINCE_CODE and name != usual_name
        classes[name] = PlaceClass.PROVINCE_CODE if is_code else PlaceClass.PROVINCE_NAME
    for name in lists.words("provinces that are towns"):
        classes[name] = PlaceClass.PROVINCE_OR_TOWN
    for name in country_names:
        is_home = name in home_names
        classes.setdefault(name, PlaceClass.HOME_COUNTRY if is_home else PlaceClass.OTHER_COUNTRY)
    classes |= dict.fromkeys(lists.words("postcode labels"), PlaceClass.POSTCODE_LABEL)
    classes |= dict.fromkeys(lists.words("cedex"), PlaceClass.CEDEX)
    return classes


def _typed_name_pattern(lists: WordLists) -> str:
    endings = [ending for ending in lists.words("street endings") if len(ending) > 1]
    return f".+(?:{'|'.join(map(re.escape, endings))})" if endings else ""


def _word_patterns(lists: WordLists) -> dict[str, WordClass]:
    return {
        _typed_name_pattern(lists): WordClass.TYPED_NAME,
        r"\pL": WordClass.LETTER,
        r"\d.*": WordClass.NUMBER,
        rf"\d+{ORDINAL_SIGN}": WordClass.ORDINAL,
    }


def _place_patterns(profile: ContinentalProfile, lists: WordLists) -> dict[str, PlaceClass]:
    postcode = postal_data(profile.alpha2).postcode
    patterns = {
        r"\pL{1,2}": PlaceClass.SHORT_WORD,
        _typed_name_pattern(lists): PlaceClass.STREET_WORD,
        r"\d.*": PlaceClass.NUMBER,
    }
    if profile.postcode_digits:
        without_zero = rf"\d{{{profile.postcode_digits - 1}}}"
        may_be_house_number = profile.postcode_digits - 1 <= _LONGEST_HOUSE_NUMBER
        patterns[without_zero] = (
            PlaceClass.NEAR_POSTCODE if may_be_house_number else PlaceClass.POSTCODE_SHAPE
        )
    # Dutch and Portuguese postcodes are often written without their second parts.
    if postcode.startswith(r"\d{4}") and postcode != r"\d{4}":
        patterns[r"\d{4}"] = PlaceClass.NEAR_POSTCODE
    patterns[postcode.replace(r"}-\d", r"}-?\d")] = PlaceClass.POSTCODE_SHAPE
    for house_number in ("123", "1234"):
        if re.fullmatch(postcode, house_number):
            patterns[f"[0-9]{{{len(house_number)}}}"] = PlaceClass.SHORT_POSTCODE
    return patterns
