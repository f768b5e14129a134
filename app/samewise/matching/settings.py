"""Settings say what a match is. Keys and rules are one kind; scenarios and the automated approach are others."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from samewise.arrays import Floats, Ints
from samewise.matching.comparing import Pairs, columns_read
from samewise.matching.fields import Field
from samewise.progress import Progress
from samewise.rules.key_files import dump_keys, parse_keys
from samewise.rules.keys import Key
from samewise.rules.plan import AnyOf, Node, Plan
from samewise.rules.ruleset import Ruleset, parse_rules
from samewise.sources.records import Records
from samewise.standardise.elements import Supplied

if TYPE_CHECKING:
    from samewise.matching.prepared import Prepared

SCORE_BY_LEVEL = np.array([100, 90, 80, 70, 0], np.float32)


class Verdicts(NamedTuple):
    """For each pair. One that does not match but has a score above 0 is kept as a near miss."""

    level: Ints
    score: Floats
    scenario: Ints


class Judge(ABC):
    """Settings fitted to the groups of some records. A verdict depends on the pair and the learned tables alone."""

    keys: tuple[Key, ...]
    nodes: tuple[Node, ...]
    nevers: tuple[Node, ...] = ()
    scenario_names: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @abstractmethod
    def verdicts(self, pairs: Pairs) -> Verdicts: ...

    @property
    def never(self) -> Node | None:
        return AnyOf(self.nevers) if self.nevers else None

    @cached_property
    def compared(self) -> frozenset[Field]:
        """The fields that the nodes read."""
        return frozenset((name.element, name.group) for name in columns_read(*self.nodes))


class Settings(ABC):
    name: str

    @property
    def default_country(self) -> str | None:
        return None

    def tagging(self, records: Records) -> Records:
        """The records to standardise: these, with any further tags that the settings need."""
        return records

    def fitted(self, prepared: Prepared, progress: Progress) -> Settings:
        """With whatever these settings learn from the data, if they have not learned it yet."""
        return self

    @abstractmethod
    def judge(self, supplied: Supplied) -> Judge: ...

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """Whole, and with a "kind" for `settings_from_json`."""


class RuleJudge(Judge):
    def __init__(self, keys: tuple[Key, ...], plan: Plan) -> None:
        self.keys, self.plan = keys, plan
        self.nodes = tuple(node for node in plan.levels if node)
        self.nevers, self.warnings = plan.nevers, plan.warnings

    def verdicts(self, pairs: Pairs) -> Verdicts:
        level = pairs.first_holding(self.plan.levels)
        return Verdicts(level, SCORE_BY_LEVEL.take(level), np.zeros(len(level), np.int8))


@dataclass(frozen=True)
class RuleSettings(Settings):
    name: str
    keys: tuple[Key, ...]
    ruleset: Ruleset

    @property
    def default_country(self) -> str | None:
        return self.ruleset.default_country

    def judge(self, supplied: Supplied) -> RuleJudge:
        return RuleJudge(self.keys, self.ruleset.bind(supplied))

    def to_json(self) -> dict[str, Any]:
        return {"kind": "rules", "name": self.name, "keys": dump_keys(self.keys), "rules": self.ruleset.flat_text}

    @staticmethod
    def from_json(saved: dict[str, Any]) -> RuleSettings:
        return RuleSettings(saved["name"], parse_keys(saved["keys"]), parse_rules(saved["rules"], name=saved["name"]))
