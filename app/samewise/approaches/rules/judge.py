"""Verdicts from rules: a pair has the level of the strictest Match rule that it meets."""

from __future__ import annotations

import numpy as np

from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.judge import SCORE_BY_LEVEL, Judge, Verdicts
from samewise.rules.keys.model import Key
from samewise.rules.language.plan import Plan


class RuleJudge(Judge):
    """Judges by rules that are bound to the groups of some records. Its trace is its evidence."""

    def __init__(self, keys: tuple[Key, ...], plan: Plan) -> None:
        self.keys = keys
        self.plan = plan
        self.nodes = tuple(node for node in plan.levels if node)
        self.nevers = plan.nevers
        self.warnings = plan.warnings

    def verdicts(self, pairs: Pairs) -> Verdicts:
        """Give each pair its level, and the nominal score of that level."""
        levels = pairs.first_holding(self.plan.levels)
        return Verdicts(levels, SCORE_BY_LEVEL.take(levels), np.zeros(len(levels), np.int8))
