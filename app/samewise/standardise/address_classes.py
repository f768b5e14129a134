"""Address lines as tokens, and the class of each token for the two passes of rules."""

from __future__ import annotations

import re
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.arrays import Bools, Ints, find
from samewise.columns import TextColumn
from samewise.standardise.address_profiles import Profile
from samewise.standardise.address_spelling import ORDINALS, SPELT_NUMBERS
from samewise.standardise.address_words import WordLists
from samewise.standardise.countries import all_country_names
from samewise.standardise.folding import fold, fold_text
from samewise.standardise.texts import bytes_of
from samewise.standardise.tokens import MOST_TOKENS, Letters, Tokens, by_shape, map_marked, places_in, texts_from

_STREET_CLASS_OF_LIST = {
    "joining words": "i",
    "name prefixes": "y",
    "positions": "g",
    "named parts": "a",
    "building types": "b",
    "weak street types": "v",
    "street or building types": "c",
    "street types": "t",
    "highways": "h",
    "highway owners": "j",
    "rural routes": "r",
    "blocks": "k",
    "units": "u",
    "number signs": "#",
    "floors": "f",
    "box prefixes": "p",
    "boxes": "q",
    "directions": "d",
}
_FIXED_STREET_CLASSES = {"ST": "s", "THE": "!", "AND": "&", "TO": "-", **{mark: mark for mark in ",/-&"}}
_STREET_CLASS_OF_SHAPE = {r"9+": "n", r"9+AA": "o", r"9+(?:-?A|A?-9+A?)": "m", r".{0,11}9.{0,11}": "x", "A(-A)?": "l"}

_ENDING_CLASS_OF_STREET_CLASS = {
    **dict.fromkeys("u#fqhk", "u"),
    **dict.fromkeys("ts", "t"),
    "d": "d",
    "e": "j",
    **dict.fromkeys("yi!&", "y"),
    ",": ",",
}
_ENDING_CLASS_OF_SHAPE = {r"9+A?": "n", r".*9.*": "x", r"A{1,3}": "s"}

_PLAIN_SHAPE = re.compile(r"A+(?:['-]A+)*|9+A{0,3}|9+-9+|AA?9[9A]?9AA|[,/&#-]|")
_LONGEST_TIDIED = 60
_DOTTED_INITIALS = re.compile(r"\b(?:[A-Z]\.){1,3}[A-Z]\b")
_IDLE_MARK = re.compile(r"""(?<!\d)\.|\.(?!\d)|[()\[\]{}":*?!_=<>~]|(?<!\w)'|'(?!\w)""")
_MARK_APART = re.compile(r"[/#]|(?<=\d)&|&(?=\d)|(?<!\w)-+|(?<=[A-Z]{3})-(?=\d)|(?<=\d)-(?=[A-Z]{3})")
_LETTERS_BEFORE_NUMBER = re.compile(r"\b([A-Z]+)(?: - |-)?(?=\d+[A-Z]?\b)")
_NUMBER_BEFORE_WORD = re.compile(r"\b(\d+)(?=[A-Z]{4})")
# Other short labels would split postcodes, such as RM1.
_SHORT_LABELS = ("U", "L", "I", "NO", "RR", "HC", "US", "SR", "CR", "FM")
_COMMA_AT_BREAKS = bytes.maketrans(b"\r\n;|", b",,,,")
_IS_TYPE = np.isin(np.arange(256), list(b"tsvc"))
_COMMA, _MORE = ord(","), ord("+")


class Classifier:
    """One profile's words."""

    def __init__(self, profile: Profile, lists: WordLists) -> None:
        street = {
            word: _STREET_CLASS_OF_LIST[name] for name, forms in lists.entries(*_STREET_CLASS_OF_LIST) for word in forms
        }
        street |= {word: "e" for word in lists.words("directions") if len(word) <= 2}
        street |= dict.fromkeys(ORDINALS, "o") | dict.fromkeys(SPELT_NUMBERS, "z") | _FIXED_STREET_CLASSES
        self._labels = frozenset(word for word, kind in street.items() if kind in "u#fqkrhj")
        self._phrases = _Phrases(_places(profile, lists, street), list(street))

        unlisted = [0] * (len(self._phrases.words) + 1 - len(street))
        ending = [ord(_ENDING_CLASS_OF_STREET_CLASS.get(kind, "\0")) for kind in street.values()]
        self._street_of_word = np.array([*map(ord, street.values()), *unlisted], np.uint8)
        self._ending_of_word = np.array([*ending, *unlisted], np.uint8)
        self._ending_of_shape = {**profile.postcode_classes, **_ENDING_CLASS_OF_SHAPE}
        self._of_shape = lru_cache(1 << 14)(self._classes_of_shape)
        self.tidy = lru_cache(1 << 14)(self._tidy)

    def split(self, lines: pa.StringArray) -> Tokens:
        """Tokens of folded text, with one comma between segments and none at either end."""
        offsets, data = bytes_of(lines)
        lines = pc.ascii_trim(texts_from(offsets, data.tobytes().translate(_COMMA_AT_BREAKS)), ", ")
        tokens = Tokens.split(pc.replace_substring(pc.ascii_upper(lines), ",", " , "))
        words = fold(tokens.words)
        words = map_marked(words, by_shape(words, _is_untidy).astype(bool), self.tidy)
        if not words.equals(tokens.words) or tokens.counts.max() == MOST_TOKENS:
            tokens = tokens.rewrite(words)
        is_comma = pc.equal(tokens.words, ",").to_numpy(zero_copy_only=False).take(tokens.codes)
        follows_comma = np.roll(is_comma, 1)
        follows_comma[tokens.offsets[:-1][tokens.counts > 0]] = True
        return tokens.keep(~(is_comma & follows_comma))

    def _tidy(self, word: str) -> str:
        """A word without its stops and brackets, and with spaces where it is several: P.O.BOX, #14, APT2, 3/45."""
        if len(word) > _LONGEST_TIDIED or word == "C/O":
            return word
        word = _DOTTED_INITIALS.sub(lambda initials: initials[0].replace(".", ""), word)
        word = _IDLE_MARK.sub(" ", word.replace("\\", "/").replace("--", "-"))
        word = _MARK_APART.sub(r" \g<0> ", word)
        word = _LETTERS_BEFORE_NUMBER.sub(self._apart_if_label, word)
        return " ".join(_NUMBER_BEFORE_WORD.sub(r"\1 ", word).split())

    def _apart_if_label(self, letters: re.Match[str]) -> str:
        is_label = letters[1] in self._labels and (len(letters[1]) > 2 or letters[1] in _SHORT_LABELS)
        return f"{letters[1]} " if is_label else letters[0]

    def classes(self, tokens: Tokens, towns: TextColumn) -> tuple[Letters, Letters]:
        """Each token's class for the ending rules and for the street rules."""
        places = places_in(tokens.words, self._phrases.words)
        of_shape = by_shape(tokens.words, self._of_shape)
        ending, street = self._ending_of_word.take(places), self._street_of_word.take(places)
        ending = np.where(ending, ending, (of_shape >> 8).astype(np.uint8)).take(tokens.codes)
        street = np.where(street, street, (of_shape & 0xFF).astype(np.uint8)).take(tokens.codes)
        self._phrases.mark(tokens, places, ending)
        if not towns.is_blank:
            _mark_towns(tokens, towns, ending, street)
        return ending, street

    def _classes_of_shape(self, shape: str) -> int:
        ending, street = (
            next((ord(kind) for pattern, kind in table.items() if re.fullmatch(pattern, shape)), ord("w"))
            for table in (self._ending_of_shape, _STREET_CLASS_OF_SHAPE)
        )
        return ending << 8 | street


@lru_cache(1 << 14)
def _is_untidy(shape: str) -> int:
    return not _PLAIN_SHAPE.fullmatch(shape)


def _places(profile: Profile, lists: WordLists, street_classes: dict[str, str]) -> dict[str, str]:
    """The ending class of each name of a country, town or province."""
    places = {fold_text(name): "f" for names in all_country_names().values() for name in names if "," not in name}
    places |= dict.fromkeys(("UK", "USA"), "f")
    towns = set(lists.words("towns"))
    places |= dict.fromkeys(towns, "l") | dict.fromkeys(lists.words("home country"), "c")
    for name in lists.words("provinces"):
        places[name] = "b" if name in towns else "a" if name in street_classes else "p"
    for name, kind in list(places.items()):
        for variant in {name.replace("'", ""), name.replace(" UPON ", " ON "), name.replace(" ON ", " UPON "), name}:
            places.setdefault(variant, kind)
            places.setdefault(variant.replace(" ", "-"), kind)
    return places


class _Phrases:
    """Finds the longest listed phrase that starts at each token, by walking a trie for all tokens at once."""

    def __init__(self, classes: dict[str, str], first_words: list[str]) -> None:
        """`words` starts with `first_words`, so that one look-up serves the caller too."""
        places = {word: place for place, word in enumerate(dict.fromkeys([*first_words, *" ".join(classes).split()]))}
        self.words = pa.array(list(places), pa.string())
        self._width = len(places) + 1
        steps: dict[int, int] = {}
        ends = {}
        for phrase, kind in classes.items():
            first, *rest = phrase.split()
            state = places[first]
            for word in rest:
                state = steps.setdefault(state * self._width + places[word], self._width + len(steps))
            ends[state] = ord(kind)
        self._steps = np.array(sorted(steps), np.int64)
        self._state_after = np.array([steps[step] for step in sorted(steps)], np.int64)
        self._class_of_state = np.zeros(self._width + len(steps), np.uint8)
        self._class_of_state[list(ends)] = list(ends.values())
        self._starts_phrase = self._class_of_state != 0
        self._starts_phrase[self._steps // self._width] = True

    def mark(self, tokens: Tokens, places: Ints, classes: Letters) -> None:
        """Give the first token of each phrase its class, and the others +. `places` are the words' in `words`."""
        places = places % self._width
        starts = np.flatnonzero(self._starts_phrase.take(places).take(tokens.codes))
        if not len(starts):
            return
        states = places.take(tokens.codes.take(starts)).astype(np.int64)
        room = tokens.offsets.take(tokens.rows.take(starts) + 1) - starts
        kinds, lengths = self._class_of_state.take(states), np.ones(len(starts), np.intp)
        going, length = np.arange(len(starts)), 1
        while len(going):
            going = going[room.take(going) > length]
            following = places.take(tokens.codes.take(starts.take(going) + length))
            steps, found = find(self._steps, states.take(going) * self._width + following)
            going, length = going[found], length + 1
            states[going] = self._state_after.take(steps[found])
            ended = going[self._class_of_state.take(states.take(going)) != 0]
            kinds[ended], lengths[ended] = self._class_of_state.take(states.take(ended)), length
        found = kinds != 0
        starts, kinds, lengths = starts[found], kinds[found], lengths[found]
        # Of two that overlap, the earlier wins.
        classes[starts] = kinds
        _mark_rest(classes, starts, lengths)


def _mark_rest(classes: Letters, starts: Ints, lengths: Ints) -> None:
    for step in range(1, lengths.max(initial=1)):
        classes[starts[lengths > step] + step] = _MORE


def _mark_towns(tokens: Tokens, towns: TextColumn, classes: Letters, street: Letters) -> None:
    """Mark where a row's lines repeat the town that its town column gives."""
    named = Tokens.split(towns.values)
    wanted = np.append(places_in(named.words, tokens.words).take(named.codes), -1)
    first = np.where(named.counts, wanted.take(named.offsets[:-1]), -1).astype(np.int32)
    starts = np.flatnonzero(tokens.codes == first.take(towns.codes).repeat(tokens.counts))
    if not len(starts):
        return
    rows = tokens.rows.take(starts)
    town = towns.codes.take(rows)
    lengths, room = named.counts.take(town), tokens.offsets.take(rows + 1) - starts
    same: Bools = (lengths <= room) & (classes.take(starts) != _MORE)
    for step in range(1, lengths.max()):
        mine, theirs = (
            tokens.codes.take(starts + step, mode="clip"),
            wanted.take(named.offsets.take(town) + step, mode="clip"),
        )
        same &= (lengths <= step) | (mine == theirs)
    same &= (lengths >= room) | (classes.take(starts + lengths, mode="clip") != _MORE)
    # In the town of Grove, the end of 8 ELM GROVE is still a street type.
    ends_in_type = _IS_TYPE.take(street.take(starts + lengths - 1, mode="clip"))
    before = street.take(starts - 1, mode="clip")
    same &= ~ends_in_type | _IS_TYPE.take(before) | (before == _COMMA) | (starts == tokens.offsets.take(rows))
    classes[starts[same]] = ord("e")
    _mark_rest(classes, starts[same], lengths[same])
