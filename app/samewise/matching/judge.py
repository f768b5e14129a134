"""The judge, which gives a verdict on any pair of records.

A judge is some settings applied to the columns of some records. Each approach has its own subclass.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from samewise.core.arrays import Floats, Ints
from samewise.matching.comparing.evaluation import Pairs, columns_read
from samewise.matching.fields import Field
from samewise.rules.keys.model import Key
from samewise.rules.language.plan import AnyOf, Node
from samewise.standardise.vocabulary import Element

if TYPE_CHECKING:
    from samewise.matching.clustering.linkage import Linkage
    from samewise.matching.evidence import Evidence

# The nominal score of each level, from Exact to no match, where a pair has only a level.
SCORE_BY_LEVEL = np.array([100, 90, 80, 70, 0], np.float32)


class Verdicts(NamedTuple):
    """The level, the score and the index of the deciding scenario, for each of some pairs.

    A pair that does not match but has a score above 0 is kept as a near miss.
    """

    level: Ints
    score: Floats
    scenario: Ints


class Judge(ABC):
    """Gives verdicts on pairs. A verdict depends only on the pair and on what was learned."""

    # Only records that share one of these keys are compared.
    keys: tuple[Key, ...]
    # These hold every test that a verdict may need.
    nodes: tuple[Node, ...]
    # Records that meet one of these are never in the same cluster.
    nevers: tuple[Node, ...] = ()
    scenario_names: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    # The lowest score that matches, or None if pairs have only levels.
    threshold: float | None = None
    # The lowest score that is kept as a near miss, or None if no near miss is kept.
    lowest_kept: float | None = None
    # What two parts of a cluster need in order to join, or None if any one match joins them.
    linkage: Linkage | None = None

    @abstractmethod
    def verdicts(self, pairs: Pairs) -> Verdicts:
        """Judge each of these pairs."""

    def evidence(self, pair: Pairs) -> Evidence | None:
        """Return how one pair came by its score, or None if the traced rules say it all."""
        return None

    @property
    def traced_nodes(self) -> tuple[Node, ...]:
        """The rules that an explanation follows down to their tests, strictest first."""
        return self.nodes

    @property
    def gives_scores(self) -> bool:
        """Whether a score is measured for each pair, and does not merely stand for its level."""
        return self.threshold is not None

    @property
    def keeps_near_misses(self) -> bool:
        """Whether a run's links include the near misses, so that nobody need search for them."""
        return self.lowest_kept is not None

    @property
    def never(self) -> Node | None:
        """The test that keeps two records out of one cluster, or None if nothing does."""
        return AnyOf(self.nevers) if self.nevers else None

    @cached_property
    def compared(self) -> frozenset[Field]:
        """The fields that the nodes read."""
        return frozenset((name.element, name.group) for name in columns_read(*self.nodes))

    @property
    def reads_hash(self) -> bool:
        """Whether any of the keys or rules reads the Hash element."""
        for key in self.keys:
            if any(part.element is Element.HASH for part in key.parts):
                return True
        columns = columns_read(*self.nodes, *self.nevers)
        return any(column.element is Element.HASH for column in columns)
