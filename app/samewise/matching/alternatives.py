"""Values that stand for several texts, as a name's roots do."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.arrays import Ints, spread
from samewise.columns import TextColumn
from samewise.standardise.vocabulary import ALTERNATIVE_SEPARATOR


@dataclass(frozen=True)
class Alternatives:
    """Value `v` stands for the `counts[v]` rows of `texts` from `starts[v]`; always at least one."""

    texts: TextColumn
    starts: Ints
    counts: Ints

    @staticmethod
    def split(values: pa.StringArray, separator: str = ALTERNATIVE_SEPARATOR) -> Alternatives:
        lists = pc.split_pattern(values, separator)
        offsets = lists.offsets.to_numpy()
        return Alternatives(TextColumn.encode(lists.values), offsets[:-1], offsets[1:] - offsets[:-1])

    def expand(self, codes: Ints) -> tuple[Ints, Ints]:
        """For every alternative of every code: the code's place, and the alternative's code in `texts`."""
        counts = self.counts[codes]
        return np.arange(len(codes)).repeat(counts), self.texts.codes[spread(self.starts[codes], counts)]

    def pairings(self, left: Ints, right: Ints) -> tuple[Ints, Ints, Ints]:
        """Every alternative on the left against every one on the right: the pair's place, and the two codes."""
        pair, left_texts = self.expand(left)
        again, right_texts = self.expand(right[pair])
        return pair[again], left_texts[again], right_texts

    def nth(self, place: int) -> Ints:
        """For each value, the code of its alternative at that place, from the end if negative; else 0."""
        places = place + self.counts * (place < 0)
        exists = (places >= 0) & (places < self.counts)
        return self.texts.codes[self.starts + places * exists] * exists
