"""Whether two people's forenames could be one name."""

from __future__ import annotations

from collections.abc import Sequence

from samewise.core.caches import personal_cache
from samewise.export.merging.subgroups import Agreement, is_typo
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.names.forenames import known_forenames, root_names
from samewise.standardise.vocabulary import ALTERNATIVE_SEPARATOR


class ForenameComparer:
    """This compares forenames word by word, knowing short forms and which words are real names."""

    def __init__(self, lexicon: Lexicon) -> None:
        names = known_forenames(lexicon)
        roots = root_names(names, lexicon).to_pylist()
        self._roots = {
            name: set(root.split(ALTERNATIVE_SEPARATOR))
            for name, root in zip(names.to_pylist(), roots, strict=True)
        }

    def compare(self, first: str, second: str) -> Agreement:
        """Return how far two rows' forenames agree."""
        first_words = first.split()
        second_words = second.split()
        if not first_words or not second_words:
            return Agreement.UNKNOWN
        if "".join(first_words) == "".join(second_words):
            return Agreement.STRONG
        if _are_initials(first, second_words) or _are_initials(second, first_words):
            return Agreement.WEAK

        # The first name decides, unless both have a middle name and those disagree.
        first_name, *middle_names = map(self._compare_words, first_words, second_words)
        if middle_names and middle_names[0] < Agreement.UNKNOWN:
            return min(first_name, middle_names[0])
        return first_name

    def _compare_words(self, first: str, second: str) -> Agreement:
        shorter, longer = sorted((first, second), key=len)
        longer_roots = self._roots.get(longer, {longer})
        if len(shorter) == 1:
            # W is the initial of Bill, since the root of Bill is William.
            if any(root.startswith(shorter) for root in longer_roots):
                return Agreement.WEAK
            return Agreement.CONFLICT
        if longer_roots & self._roots.get(shorter, {shorter}):
            return Agreement.STRONG

        both_are_names = shorter in self._roots and longer in self._roots
        if both_are_names or _differ_in_gender(shorter, longer):
            return Agreement.CONFLICT
        if is_typo(shorter, longer):
            return Agreement.STRONG
        if longer.startswith(shorter):
            return Agreement.WEAK
        # These may be two misspellings of a name that a third row has.
        return Agreement.DOUBTFUL


@personal_cache(2)
def forename_comparer(lexicon: Lexicon) -> ForenameComparer:
    """Return the comparer for a lexicon, which is slow to build and so is kept."""
    return ForenameComparer(lexicon)


def _differ_in_gender(shorter: str, longer: str) -> bool:
    """Return whether a final A is all that differs. In many languages it makes a woman's name."""
    if longer == f"{shorter}A":
        return True
    return shorter[:-1] == longer[:-1] and {shorter[-1], longer[-1]} == {"A", "O"}


def _are_initials(letters: str, words: Sequence[str]) -> bool:
    return len(letters) == len(words) and letters == "".join(word[0] for word in words)
