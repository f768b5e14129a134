"""Values that stand for several texts, as the forename VAL stands for VALERIE and VALENTINE."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Ints, spread
from samewise.core.columns import TextColumn
from samewise.standardise.vocabulary import ALTERNATIVE_SEPARATOR


@dataclass(frozen=True)
class Alternatives:
    """The alternative texts of a list of values, of which each has at least one.

    The value with the code `v` has `counts[v]` alternatives, which are the rows of `texts` from
    `starts[v]` on.
    """

    texts: TextColumn
    starts: Ints
    counts: Ints

    @staticmethod
    def split(values: pa.StringArray, separator: str = ALTERNATIVE_SEPARATOR) -> Alternatives:
        """Split each value into its alternatives at the separator."""
        lists = pc.split_pattern(values, separator)
        # Arrow keeps the items of all the lists in one array, with the offset of each list.
        offsets = lists.offsets.to_numpy()
        counts = offsets[1:] - offsets[:-1]
        return Alternatives(TextColumn.encode(lists.values), offsets[:-1], counts)

    def expand(self, codes: Ints) -> tuple[Ints, Ints]:
        """List every alternative of the values with these codes.

        Return the index in `codes` that each came from, and its own code in `texts`.
        """
        counts = self.counts[codes]
        origins = np.arange(len(codes)).repeat(counts)
        return origins, self.texts.codes[spread(self.starts[codes], counts)]

    def pairings(self, left: Ints, right: Ints) -> tuple[Ints, Ints, Ints]:
        """For each pair of values, combine every left alternative with every right one.

        Return the index of the pair that each combination came from, and its two codes in `texts`.
        """
        pair_of_left, left_texts = self.expand(left)
        left_of_right, right_texts = self.expand(right[pair_of_left])
        return pair_of_left[left_of_right], left_texts[left_of_right], right_texts

    def nth(self, index: int) -> Ints:
        """Return the code of each value's alternative at this index, or 0 if it has none there.

        A negative index counts from the end.
        """
        indices = self.counts + index if index < 0 else np.full_like(self.counts, index)
        exists = (indices >= 0) & (indices < self.counts)
        # A value with too few alternatives reads its first, which is then thrown away.
        codes = self.texts.codes[self.starts + np.where(exists, indices, 0)]
        return np.where(exists, codes, 0)


def as_alternatives(columns: Sequence[TextColumn]) -> TextColumn:
    """Return one column whose values have those of all the columns as their alternatives."""
    texts = [column.decode() for column in columns]
    joined = pc.binary_join_element_wise(*texts, ALTERNATIVE_SEPARATOR)
    return TextColumn.encode(pc.ascii_trim(joined, ALTERNATIVE_SEPARATOR))
