"""The standard spelling and the standard abbreviation of address words."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property, partial
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.columns import TextColumn
from samewise.standardise.addresses.number_words import ORDINALS, SPELT_NUMBERS, TENS, ordinal
from samewise.standardise.addresses.word_lists import WordLists
from samewise.standardise.texts import map_marked, to_bools
from samewise.standardise.tokens import places_in
from samewise.standardise.vocabulary import Element

Respell: TypeAlias = Callable[[TextColumn], TextColumn]

_STREET_TYPE_LISTS = ("street or building types", "weak street types", "street types", "highways")
_BUILDING_TYPE_LISTS = ("street or building types", "building types", "blocks")
_NAME_LISTS = ("other words", "joining words", "name prefixes", *_BUILDING_TYPE_LISTS)
_PART_LISTS = ("positions", "named parts", "floors")

_STANDARD_PARTS = {
    **dict.fromkeys(("GFF", "GROUND", "FLOOR G", "FLOOR 0", "FLOOR GROUND"), "GROUND FLOOR"),
    **dict.fromkeys(("TFF", "TOP", "FLOOR TOP"), "TOP FLOOR"),
    "FFF": "FLOOR 1",
    "SFF": "FLOOR 2",
    **dict.fromkeys(("UP", "UPSTAIRS", "UPPER FLOOR"), "UPPER"),
    **dict.fromkeys(("DOWN", "DOWNSTAIRS", "LOWER FLOOR"), "LOWER"),
    "LOWER GROUND": "LOWER GROUND FLOOR",
    "BASEMENT FLOOR": "BASEMENT",
}
_SIDES = ("LEFT", "RIGHT", "FRONT", "REAR", "NORTH", "SOUTH", "EAST", "WEST")
_STANDARD_BOXES = {
    **dict.fromkeys(("BOX", "POB", "POBOX", "POSTOFFICEBOX", "POSTBOX"), "PO BOX"),
    **dict.fromkeys(("CP", "CASEPOSTALE", "BOITEPOSTALE"), "PO BOX"),
    "GPOBOX": "GPO BOX",
}
_ROUTE = re.compile(
    r"""
    \b(?P<kind>RR|RFD|RURAL\ DELIVERY|RURAL|R[OT]|HC|HIGHWAY|STAR|PSC|CMR|OMC)
    \D*(?P<number>\d\w*)
    """,
    re.VERBOSE,
)
# Every other kind of route is a rural one, RR.
_STANDARD_ROUTES = {
    **dict.fromkeys(("HC", "HIGHWAY", "STAR"), "HC"),
    "RURAL DELIVERY": "RD",
    "PSC": "PSC",
    "CMR": "CMR",
    "OMC": "OMC",
}
# Hundreds of American towns have this street, and no two people write it alike.
_MARTIN_LUTHER_KING = re.compile(
    r"(?:DR |DRIVE |DOCTOR |REV )*(?:M ?L ?K|(?:M ?L|MARTIN L|MARTIN LUTHER) KING)(?: JUNIOR)?"
)
# The E is that of a French ordinal.
_NUMBERED_STREET = re.compile(r"([0-9]{1,3})E?")


class Speller(NamedTuple):
    """The functions that give one kind of element its two standard forms."""

    spell_out: Respell
    abbreviate: Respell


class Spelling:
    """The spellers for one profile's words. Each is built when it is first needed."""

    def __init__(self, lists: WordLists) -> None:
        self._lists = lists

    def speller_for(self, element: Element) -> Speller | None:
        """Return the element's speller, or None if the element has no standard forms."""
        match element:
            case Element.MINORSTREET_TYPE | Element.MAJORSTREET_TYPE:
                return self._street_types
            case Element.BUILDING_TYPE:
                return self._building_types
            case Element.SUBBUILDING_TYPE:
                return self._unit_types
            case Element.SUBBUILDING_DESCRIPTION:
                return self._parts
            case Element.POBOX_DESCRIPTION:
                return Speller(_for_each_value(_spell_box), _for_each_value(_spell_box))
            case Element.PROVINCE:
                return self.provinces
        if element.endswith("directional"):
            return self._directions
        if element.endswith(("Description", "Locality")):
            return self.names
        return None

    @cached_property
    def provinces(self) -> Speller:
        """The speller for states and counties."""
        return self._whole_value_speller("provinces", key=_letters_and_digits)

    @cached_property
    def names(self) -> Speller:
        """The speller for the names of streets, buildings and places."""
        lists = (*_NAME_LISTS, *_STREET_TYPE_LISTS, "directions")
        return self._word_speller(_NameSpelling(self._lists).spell, *lists)

    @cached_property
    def _street_types(self) -> Speller:
        lists = (*_STREET_TYPE_LISTS, "highway abbreviations")
        return self._whole_value_speller(*lists, key=_last_word)

    @cached_property
    def _building_types(self) -> Speller:
        return self._whole_value_speller(*_BUILDING_TYPE_LISTS)

    @cached_property
    def _unit_types(self) -> Speller:
        return self._whole_value_speller("units", key=_last_word)

    @cached_property
    def _directions(self) -> Speller:
        return self._whole_value_speller("directions", key=_letters_and_digits)

    @cached_property
    def _parts(self) -> Speller:
        words = self._lists.long_forms(*_PART_LISTS)
        words |= {word: digits.rstrip("STNDRH") for word, digits in ORDINALS.items()}
        words |= SPELT_NUMBERS
        words |= {"AND": "&", "/": "&", "#": "", "NO": "", "BACK": "REAR"}
        return self._word_speller(partial(_spell_part, words), *_PART_LISTS)

    def _whole_value_speller(self, *list_names: str, key: Callable[[str], str] = str) -> Speller:
        """Return a speller for values that are entries of the lists, compared by their `key`."""
        listed = self._lists.long_forms(*list_names)
        long_forms = {key(form): long_form for form, long_form in listed.items()}
        short_forms = self._lists.short_forms(*list_names)

        def spell(text: str) -> str:
            return long_forms.get(key(text), text)

        def abbreviate(text: str) -> str:
            long_form = spell(text)
            return short_forms.get(long_form, long_form)

        return Speller(_for_each_value(spell), _for_each_value(abbreviate))

    def _word_speller(self, spell: Callable[[str], str], *list_names: str) -> Speller:
        """Return a speller that spells out with `spell`, and abbreviates each word by the lists."""
        short_forms = self._lists.short_forms(*list_names)
        listed = pa.array({*self._lists.words(*list_names), *ORDINALS}, pa.string())

        def abbreviate(text: str) -> str:
            return " ".join(short_forms.get(word, word) for word in spell(text).split())

        def respell(function: Callable[[str], str], texts: pa.StringArray) -> pa.StringArray:
            # Most values are one word that no list has, and stay as they are.
            not_one_word = pc.invert(pc.ascii_is_alpha(texts))
            may_change = to_bools(pc.or_(not_one_word, pc.ends_with(texts, "STR")))
            may_change |= places_in(texts, listed) >= 0
            return map_marked(texts, may_change, function)

        return Speller(
            spell_out=lambda column: column.map(partial(respell, spell)),
            abbreviate=lambda column: column.map(partial(respell, abbreviate)),
        )


def name_respellings(lists: WordLists) -> list[tuple[str, str]]:
    """Return each word that spelling out a name may change, with what it may become.

    Screening searches raw text by these, so they must cover all that `_NameSpelling` does to
    letters. Numbers are left out.
    """
    respellings = [
        ("&", "AND"),
        ("STR", "STRASSE"),
        ("ML", "MARTIN LUTHER KING"),
        ("MARTIN L", "MARTIN LUTHER KING"),
    ]
    for name in (*_NAME_LISTS, *_STREET_TYPE_LISTS, "directions"):
        for _, forms in lists.entries(name):
            respellings += [(form, forms[0]) for form in forms[1:]]
    return respellings


class _NameSpelling:
    """Spells out the names of streets, buildings and places."""

    def __init__(self, lists: WordLists) -> None:
        weak_types = lists.long_forms("weak street types")
        types = lists.long_forms(*_STREET_TYPE_LISTS)
        self._types = {form: long for form, long in types.items() if len(form) > 1}
        self._directions = lists.long_forms("directions")
        self._leading_articles = _leading_articles(lists.words("articles"))
        # These are spelt out wherever they stand in a name.
        self._other_words = {form: long for form, long in weak_types.items() if len(form) > 2}
        self._other_words |= lists.long_forms(*_NAME_LISTS) | ORDINALS

    def spell(self, text: str) -> str:
        """Return ST JOHN'S as SAINT JOHNS, N PARK as NORTH PARK, and TWENTY-FIRST or 21 as 21ST."""
        numbered = _NUMBERED_STREET.fullmatch(text)
        if numbered:
            return ordinal(int(numbered[1]))

        if self._leading_articles:
            text = self._leading_articles.sub("", text)
        spaced = text.replace("'", "").replace("-", " ").replace("&", " AND ").replace("#", " ")
        words = spaced.split()
        spelt = self._spell_words(words)

        # THE is dropped from THE OLD MILL, but not from THE AVENUE.
        is_only_a_type = len(words) == 2 and words[1] in self._types
        if len(words) > 1 and spelt[0] == "THE" and not is_only_a_type:
            del spelt[0]

        name = " ".join(spelt) or text
        return "MARTIN LUTHER KING" if _MARTIN_LUTHER_KING.fullmatch(name) else name

    def _spell_words(self, words: list[str]) -> list[str]:
        last = len(words) - 1
        spelt: list[str] = []
        for index, (word, following) in enumerate(zip_longest(words, words[1:], fillvalue="")):
            # Before a name, ST and DR are titles and not street types.
            if word in self._types and (len(following) < 3 or following.isdigit()):
                word = self._types[word]
            elif word.endswith("STR") and len(word) > 5:
                word += "ASSE"
            # A lone letter is a direction only at either end of a longer name.
            elif word in self._directions and (len(word) > 1 or (last and index in (0, last))):
                word = self._directions[word]
            else:
                word = self._other_words.get(word, word)

            if spelt and spelt[-1] in TENS and len(word) == len("1ST") and word[0].isdigit():
                word = f"{TENS[spelt.pop()]}{word}"
            spelt.append(word)
        return spelt


def _leading_articles(articles: list[str]) -> re.Pattern[str] | None:
    """Return a pattern for the articles that start a name, as in DE LA GARE and DE L'EGLISE."""
    if not articles:
        return None
    # An article that ends in an apostrophe needs no space after it.
    forms = [article if article.endswith("'") else f"{article}[ -]" for article in articles]
    return re.compile(rf"^(?:{'|'.join(forms)})+(?=\w)")


def _spell_part(long_forms: dict[str, str], text: str) -> str:
    """Spell out a floor or a named part, so that 1ST FLR and LEVEL 1 are both FLOOR 1."""
    words = [long_forms.get(word, word) for word in text.split()]
    spelt = " ".join(filter(None, words)).replace("LEVEL", "FLOOR")
    spelt = re.sub(r"(?<=\d)(?:ST|ND|RD|TH|E)\b", "", spelt)

    # The side goes last, wherever it was written.
    sides = [word for word in spelt.split() if word in _SIDES]
    floor = " ".join(word for word in spelt.split() if word not in _SIDES).strip("& ")
    if sides:
        floor = floor.removesuffix("SIDE").strip()
    if sides and floor.isdigit():
        floor += " FLOOR"
    floor = re.sub(r"\b(\d+(?: [&-] \d+)?) FLOOR", r"FLOOR \1", floor)
    return " ".join([_STANDARD_PARTS.get(floor, floor), *sides]).strip() or text


def _spell_box(text: str) -> str:
    """Return the standard name of a kind of box, such as PO BOX or RR 2 BOX."""
    route = _ROUTE.search(text)
    if route is None:
        return _STANDARD_BOXES.get(_letters_and_digits(text).replace("BX", "BOX"), text)
    kind = _STANDARD_ROUTES.get(route["kind"], "RR")
    name = f"{kind} {route['number'].lstrip('0') or '0'}"
    has_box = route[0] != text
    return f"{name} BOX" if has_box else name


def _last_word(text: str) -> str:
    return text.rpartition(" ")[2]


def _letters_and_digits(text: str) -> str:
    return "".join(filter(str.isalnum, text.replace("&", "AND")))


def _for_each_value(function: Callable[[str], str]) -> Respell:
    return lambda column: column.map_each(function)
