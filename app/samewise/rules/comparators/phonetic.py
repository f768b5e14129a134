"""These comparators ask whether two values have the same phonetic code."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import pyarrow as pa

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.results import Outcome, Result
from samewise.rules.comparators.values import Values, share_an_alternative, share_part
from samewise.rules.text_codes import (
    cologne_codes,
    daitch_mokotoff_codes,
    metaphones,
    nysiis_codes,
    soundexes,
)
from samewise.standardise.alternatives import Alternatives
from samewise.standardise.vocabulary import Element

Encoding: TypeAlias = Callable[[pa.StringArray], pa.StringArray]

SOUNDS_ALIKE = Outcome(
    "Match",
    "sound alike",
    "The phonetic codes are equal. ExactMatch means the same, and NoMatch the opposite.",
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Phonetic(Comparator):
    """For this kind of comparator, ExactMatch and NoMatch are about the sound too."""

    in_scenarios: bool = True
    compares_text: bool = False
    # This is the algorithm's name as a sentence gives it.
    title: str

    def are_same(self, values: Values, left: Ints, right: Ints) -> Bools:
        """Return whether each pair sounds alike."""
        return self.holds(SOUNDS_ALIKE, values, left, right)

    def phrase(self, result: Result, element: Element) -> str:
        """Return what the result asks, such as "sound alike (Soundex)"."""
        if result in (SOUNDS_ALIKE, Outcome.EXACT_MATCH):
            return f"sound alike ({self.title})"
        if result is Outcome.NO_MATCH:
            return f"sound different ({self.title})"
        return super().phrase(result, element)


def _sound_alike(encoding: Encoding, values: Values, left: Ints, right: Ints) -> Bools:
    return (left == right) | share_part(values.fact(_sounds, encoding), left, right)


def _sounds(values: Values, encoding: Encoding) -> Ints:
    """Return for each value a number that stands for its phonetic code."""
    return TextColumn.encode(encoding(values.texts)).codes


def _share_a_sound(encoding: Encoding, values: Values, left: Ints, right: Ints) -> Bools:
    """Return whether each pair has a code in common, where a value may have several."""
    return (left == right) | share_an_alternative(values.fact(_all_sounds, encoding), left, right)


def _all_sounds(values: Values, encoding: Encoding) -> Alternatives:
    return Alternatives.split(encoding(values.texts))


def _phonetic(
    name: str, title: str, encoding: Encoding, test: Callable[..., Bools] = _sound_alike
) -> Phonetic:
    return Phonetic(
        name,
        f"sound ({title})",
        f"Compares {title} codes.",
        own_outcomes={SOUNDS_ALIKE: partial(test, encoding)},
        title=title,
    )


SOUNDEX = _phonetic("Soundex", "Soundex", soundexes)
NYSIIS = _phonetic("NYSIIS", "NYSIIS", nysiis_codes)
DOUBLE_METAPHONE = _phonetic("DoubleMetaphone", "Double Metaphone", metaphones)
COLOGNE = _phonetic("Cologne", "Cologne", cologne_codes)
DAITCH_MOKOTOFF = _phonetic(
    "DaitchMokotoff", "Daitch-Mokotoff", daitch_mokotoff_codes, _share_a_sound
)
