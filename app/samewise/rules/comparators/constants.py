"""These comparators hold each record's value against a text that the rule gives."""

from __future__ import annotations

from dataclasses import dataclass

import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.results import Constant, Result
from samewise.rules.comparators.values import Values
from samewise.standardise.folding import fold_text
from samewise.standardise.texts import to_bools
from samewise.standardise.vocabulary import Element


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ConstantComparator(Comparator):
    """This kind of comparator takes a text. The engine shows it blanks as well."""

    takes_text: bool = True
    # Whether both records must have the text, and not only one of them.
    needs_both: bool

    def implies_equal_text(self, result: Result) -> bool:
        """Return True for a text that both records must have, as well as for ExactMatch."""
        if isinstance(result, Constant):
            return self.needs_both
        return super().implies_equal_text(result)

    def holds(self, result: Result, values: Values, left: Ints, right: Ints) -> Bools:
        """Return whether the result holds for each pair of codes."""
        if not isinstance(result, Constant):
            return super().holds(result, values, left, right)
        has_text = values.fact(_is_text, result.text)
        if self.needs_both:
            return has_text[left] & has_text[right]
        return has_text[left] | has_text[right]

    def phrase(self, result: Result, element: Element) -> str:
        """Return a phrase such as 'are "GBR" in both records'."""
        if not isinstance(result, Constant):
            return super().phrase(result, element)
        where = "both records" if self.needs_both else "either record"
        return f"are {result} in {where}"


def _is_text(values: Values, text: str) -> Bools:
    """Return whether each value is the text, which is folded as the values were."""
    is_text = to_bools(pc.equal(values.texts, fold_text(text))).copy()
    is_text[0] = False  # A text of signs alone may fold to nothing, but no blank equals it.
    return is_text


BOTH_ARE = ConstantComparator(
    "BothAre",
    "a given value in both",
    "Holds if both records have the value that the rule gives.",
    needs_both=True,
)
EITHER_IS = ConstantComparator(
    "EitherIs",
    "a given value in either",
    "Holds if one record or both have the value that the rule gives. The other may be blank.",
    needs_both=False,
)
