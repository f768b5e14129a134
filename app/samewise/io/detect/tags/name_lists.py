"""Tells whether a column of names is of people or of organisations.

One value proves little, since a pub may be called Rose Hill, but the shares over a column do.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from samewise.core.headers import plain_letters
from samewise.io.detect.tags import shapes
from samewise.io.detect.tags.shapes import share

# Many firms have no telling word, and some look like people, so these shares are low.
_LEAST_SHARE_OF_FIRMS = 0.15
_LEAST_SHARE_OF_IMPERSONAL_NAMES = 0.25
_LEAST_SHARE_OF_PEOPLE = 0.2
_LEAST_SHARE_OF_PLAIN_PEOPLE = 0.08
_LEAST_SHARE_OF_KNOWN_SURNAMES = 0.12
_MOST_SHARE_OF_SEEMING_PEOPLE = 0.4
# With fewer names than this, it means nothing that none of them is known.
_FEWEST_TO_JUDGE = 20
_SHARE_OF_A_FREQUENT_WORD = 0.05


def share_of_people(names: Sequence[str]) -> float:
    """Return the share of the names that look like people's. A surname alone counts for half."""
    return (share(shapes.is_person, names) + share(shapes.has_forename, names)) / 2


def are_organisations(names: Sequence[str]) -> bool:
    """Return whether some names are of organisations, with too few people to make them a mix."""
    firms = share(shapes.is_organisation, names)
    return firms >= _LEAST_SHARE_OF_FIRMS and _people_are_few(names, firms)


def are_unlike_people(names: Sequence[str]) -> bool:
    """Return whether names have more signs of being things' than people's, in whatever language.

    Such names have digits, or are a single word, or often have the same word that is nobody's name.
    """
    impersonal = share(shapes.is_impersonal, names)
    if len(set(names)) >= _FEWEST_TO_JUDGE:
        frequent = _frequent_words(set(names))
        impersonal = share(lambda name: _is_impersonal(name, frequent), names)
        impersonal += _share_of_brands(names)
    return impersonal >= _LEAST_SHARE_OF_IMPERSONAL_NAMES and _people_are_few(names, impersonal)


def _people_are_few(names: Sequence[str], share_of_firms: float) -> bool:
    people = share_of_people(names)
    if people >= min(share_of_firms, _MOST_SHARE_OF_SEEMING_PEOPLE):
        return False
    if people < _LEAST_SHARE_OF_PEOPLE:
        return True
    return share(shapes.is_plainly_person, names) < _LEAST_SHARE_OF_PLAIN_PEOPLE


def _is_impersonal(name: str, frequent_words: set[str]) -> bool:
    return shapes.is_impersonal(name) or not frequent_words.isdisjoint(shapes.words_of(name))


def _share_of_brands(names: Sequence[str]) -> float:
    """Return the share of the names that are one Latin word, unless those seem to be surnames."""
    single_words = [name for name in names if " " not in name and plain_letters(name).isascii()]
    known = share(shapes.is_surname, single_words) + share(shapes.is_forename, single_words)
    if known >= _LEAST_SHARE_OF_KNOWN_SURNAMES:
        return 0
    return len(single_words) / len(names)


def _frequent_words(names: set[str]) -> set[str]:
    """Return the words, such as Kita or Musée, that many of the names have and no person does."""
    counts: Counter[str] = Counter()
    for name in names:
        counts.update(set(shapes.words_of(name)))
    least = max(_SHARE_OF_A_FREQUENT_WORD * len(names), 3)
    # No names are known in other scripts, so a frequent word in one may well be a forename.
    frequent = {word for word, count in counts.items() if count >= least and word.isascii()}
    return {word for word in frequent if not shapes.may_be_in_a_persons_name(word)}
