"""Which pairs the scored approaches call Exact: those that are equal once standardised.

Equal records that hold enough to identify them are identical. They match whatever their score would
have been, because a part that both lack is no defect.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints
from samewise.matching.blocking.identity_keys import IdentityKey
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.fields import Field, standardised, tagged_fields, usual_fields
from samewise.rules.language.plan import NO_MATCH, AnyOf
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element

IDENTICAL = "Identical records"
TOP_SCORE = 100
# The lowest scores that are Exact, Close and Probable. A lower match is Possible.
BANDS = (99.9, 99.0, 90.0)
EXACT = 0
_CLOSE = 1


def levels_of(scores: Floats, exact: Bools, threshold: float) -> Ints:
    """Return the band of each score, except that only the pairs marked `exact` are Exact."""
    # A score's level is the number of bands that it falls short of.
    levels = (scores[:, None] < np.array(BANDS, np.float32)).sum(axis=1).astype(np.int8)
    levels[(levels == EXACT) & ~exact] = _CLOSE
    levels[scores < threshold] = NO_MATCH
    return levels


class Identity:
    """Finds the Exact pairs for one judge. `keys` bring identical records together."""

    def __init__(self, supplied: Supplied, compared: frozenset[Field] | None = None) -> None:
        """Prepare for a judge that reads the `compared` fields or, if None, all that is tagged."""
        self._supplied = supplied
        tagged = tagged_fields(supplied)
        self._compared = tagged if compared is None else compared

        # Two names that share a phone are not identical, even if the settings do not compare names.
        names = usual_fields(supplied, Element.SURNAME, Element.FORENAMES, Element.COMPANY)
        definitions = {
            IDENTICAL: tagged | self._compared,
            "Identical in what is compared": self._compared.union(names),
        }

        # Each way to be identical has the fields that must be equal, and the key that finds them.
        self._ways: list[tuple[frozenset[Field], IdentityKey]] = []
        for description, fields in definitions.items():
            key = IdentityKey.of(description, fields, supplied)
            if key:
                # Two ways share a key if theirs would have the same parts.
                same_parts = (known for _, known in self._ways if known.parts == key.parts)
                self._ways.append((fields, next(same_parts, key)))
        self.keys = tuple(dict.fromkeys(key for _, key in self._ways))

    def exact(self, pairs: Pairs, scores: Floats) -> Bools:
        """Return whether each pair is identical, or is equal and has a score in the top band."""
        equal = _equal(pairs, np.arange(len(pairs)), self._compared)
        exact = np.zeros(len(pairs), bool)
        exact[equal] = scores.take(equal) >= np.float32(BANDS[EXACT])
        exact[self._identical(pairs, equal[~exact.take(equal)])] = True
        return exact

    def identical(self, pair: Pairs) -> bool:
        """Return whether the records of one pair are identical."""
        return len(self._identical(pair, _equal(pair, np.arange(1), self._compared))) > 0

    def _identical(self, pairs: Pairs, among: Ints) -> Ints:
        """Return the indexes of the identical pairs, among those equal in what is compared."""
        if not len(among):
            return among
        elements = pairs.comparer.elements
        # The empty array leaves something to concatenate if there is no way to be identical.
        found = [among[:0]]
        for fields, key in self._ways:
            equal = _equal(pairs, among, fields - self._compared)
            equal = equal[key.identifies(elements, pairs.left.take(equal))]
            by_email = key.rests_on_email(elements, pairs.left.take(equal))
            found += [equal[~by_email], self._without_shared_mailboxes(pairs, equal[by_email])]
        return np.concatenate(found)

    def _without_shared_mailboxes(self, pairs: Pairs, among: Ints) -> Ints:
        """Drop the pairs whose email is a shared mailbox, such as info@, and so nobody's own."""
        if not len(among):
            return among
        # Imported here because reading the presets is slow, and few runs get this far.
        from samewise.rules.presets import preset_rules, themes_named

        plan = preset_rules("", "Contact").bind(self._supplied)
        is_shared = AnyOf(tuple(themes_named(plan, ["DeskMailbox"])))
        return among[~pairs.holds(is_shared, among)]


def _equal(pairs: Pairs, among: Ints, fields: Iterable[Field]) -> Ints:
    """Return the indexes of the pairs that have the same value, or both none, in each field."""
    for field in sorted(fields, key=_likeliest_to_differ):
        if not len(among):
            break
        column = standardised(pairs.comparer.elements, field)
        if not column.is_blank:
            left_codes = column.codes[pairs.left.take(among)]
            right_codes = column.codes[pairs.right.take(among)]
            among = among[left_codes == right_codes]
    return among


def _likeliest_to_differ(field: Field) -> bool:
    """Sort first the fields that rule out most pairs."""
    element, _ = field
    return element not in (Element.FORENAMES, Element.EMAIL, Element.PHONE)
