"""The blocking keys for organisations: by name, by door, by detail, and by each rare word."""

from __future__ import annotations

from dataclasses import replace

from samewise.matching.fields import own_fields
from samewise.rules.keys.model import Key, KeyPart, WordPart
from samewise.rules.language.key_vocabulary import ALL_GROUPS, Algorithm
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element, Modifier

_SPELLING = (Modifier.STANDARD_SPELLING,)
_MAX_BLOCK_SIZE = 200
# More names than this at one door, or with one phone, are an agent's clients. Those that are
# duplicates still share a rare word there.
_MOST_SHARING = 40
_LETTERS_OF_NAME = 8
# Where there are addresses, a word that more names than this hold in one place is no help.
_MOST_WITH_WORD = 10

_STREET = KeyPart(Element.MINORSTREET_DESCRIPTION, (ALL_GROUPS,), _SPELLING, truncate_to=5)
_NUMBER = KeyPart(Element.MINORSTREET_NUMBER, (ALL_GROUPS,), _SPELLING)
_BOX = KeyPart(Element.POBOX_NUMBER, (ALL_GROUPS,), _SPELLING)
_POSTCODE = KeyPart(Element.POSTCODE, (ALL_GROUPS,), _SPELLING, truncate_to=5)
_TOWN = KeyPart(Element.LOCALITY, (ALL_GROUPS,), _SPELLING)


def organisation_keys(supplied: Supplied, most_word_holders: int) -> tuple[Key, ...]:
    """Return the keys whose elements the records supply."""

    def rare(description: str, *parts: KeyPart, most: int = _MOST_SHARING) -> Key:
        return Key(description, parts, max_block_size=most, for_rare_values=True)

    def whole(element: Element) -> KeyPart:
        return KeyPart(element, (ALL_GROUPS,), _SPELLING, Algorithm.NO_CHANGE)

    groups = tuple(group for _, group in own_fields(supplied, Element.COMPANY))
    name = KeyPart(Element.COMPANY, groups, _SPELLING)
    start = replace(name, truncate_to=_LETTERS_OF_NAME)
    end = replace(name, algorithm=Algorithm.END_SUBSTRING, length=_LETTERS_OF_NAME)
    word = WordPart(Element.COMPANY, groups, _SPELLING, Algorithm.NO_CHANGE)

    keys = [
        Key("Company", (name,), max_block_size=_MAX_BLOCK_SIZE, split_large_blocks=True),
        rare("Identifier", whole(Element.IDENTIFIER)),
        rare("Company's phone", whole(Element.PHONE)),
        rare("Company's email", whole(Element.EMAIL)),
        rare("Website", whole(Element.WEBSITE)),
        rare("Company's house number + street", _NUMBER, _STREET, most=most_word_holders),
        rare("Company's house number + postcode", _NUMBER, _POSTCODE),
        rare("Company's house number + street + town", _NUMBER, _STREET, _TOWN),
        rare("Company's box number + postcode", _BOX, _POSTCODE),
        rare("Word of company + postcode", word, _POSTCODE, most=_MOST_WITH_WORD),
        rare("Word of company + town", word, _TOWN, most=_MOST_WITH_WORD),
    ]
    if Element.POSTCODE not in supplied:
        # Only the name can bring two records together, so a slip in any one place must not matter.
        keys += [
            rare("Word of company", word, most=most_word_holders),
            rare("Start of company", start, most=most_word_holders),
            rare("End of company", end, most=most_word_holders),
        ]
    else:
        keys.append(rare("Word of company", word, most=_MOST_WITH_WORD // 2))
    return tuple(
        key for key in keys if all(own_fields(supplied, part.element) for part in key.parts)
    )
