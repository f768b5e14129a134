"""Settings, which say what a match is and can be saved.

This class is all that the engine and the front ends know of an approach. Each has its own subclass.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.identity import BANDS
from samewise.matching.judge import Judge
from samewise.rules.keys.model import Key
from samewise.standardise.elements import Supplied

if TYPE_CHECKING:
    from samewise.matching.clustering.procedure import Decisions
    from samewise.matching.evidence import Evidence
    from samewise.matching.prepared import Prepared
    from samewise.rules.language.ruleset import Ruleset


class Settings(ABC):
    """Says what a match is, by one approach. Settings are immutable, and equal if they agree.

    The defaults suit an approach that gives scores and works out its own keys.
    """

    # The approach's name in the registry, and in saved settings.
    kind: ClassVar[str]
    # Whether their judges give scores.
    gives_scores: ClassVar[bool] = True
    # Whether they work out their own keys, so that the user cannot choose any.
    derives_keys: ClassVar[bool] = True
    # Whether they may have to tag the records, or learn from them, before they can judge.
    needs_records: ClassVar[bool] = True

    # Whether they match on the tagged columns, so that wrongly guessed tags would spoil a run.
    reads_tags: ClassVar[bool] = True

    name: str

    @abstractmethod
    def judge(self, supplied: Supplied) -> Judge:
        """Return the judge for records that supply these elements. Fit the settings first."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """Return all that the registry needs to load these settings, including their "kind"."""

    def evidence(self, prepared: Prepared, left_row: int, right_row: int) -> Evidence | None:
        """Return how two of the records come by their score, or None if there are no scores."""
        pair = Pairs(prepared.comparer, np.array([left_row]), np.array([right_row]))
        return self.judge(prepared.elements.supplied).evidence(pair)

    @property
    def adds_match_and_group(self) -> bool:
        """Whether exports have the Match and Group columns without being asked."""
        return self.gives_scores

    # What they need of the records.

    @property
    def default_country(self) -> str | None:
        """The country of records that state none, or None if the settings leave that open."""
        return None

    def tagging(self, records: Records) -> Records:
        """Return the records with any further tags that the settings need."""
        return records

    def column_groups(self) -> list[str]:
        """Return the groups that `tagging` adds, each of which holds a column as it is written."""
        return []

    def named_groups(self) -> list[str]:
        """Return every group that the settings refer to by name."""
        return self.column_groups()

    # Learning.

    @property
    def learned_entity(self) -> str | None:
        """What the settings learn to match, such as "person", or None if the user defines it."""
        return None

    @property
    def false_share(self) -> float | None:
        """The share of their matches that the settings estimate to be wrong, if they can tell."""
        return None

    def fitted(self, prepared: Prepared, progress: Progress) -> Settings:
        """Return the settings with what they learn from these records, unless they have it."""
        return self

    def without_model(self) -> Settings:
        """Return the settings without any learned weights, so that fitting learns them again."""
        return self

    def with_more_near_misses(self) -> Settings:
        """Return the settings with the same matches, and any near misses that they usually drop."""
        return self

    def retrained(self, prepared: Prepared, decisions: Decisions, progress: Progress) -> Settings:
        """Return the settings with any weights learned afresh, from records and decisions."""
        return self

    # What the user may read and change.

    @property
    def written_rules(self) -> Ruleset | None:
        """The rules that the user wrote in the rule language, or None if there are none."""
        return None

    @property
    def written_keys(self) -> tuple[Key, ...]:
        """The keys that the user chose. Settings that derive their keys have none."""
        return ()

    def with_keys(self, keys: tuple[Key, ...]) -> Settings:
        """Return a copy with other keys. Settings that derive their keys cannot."""
        raise TypeError(f'Settings of the kind "{self.kind}" derive their own keys.')

    @property
    def loosest_level(self) -> int | None:
        """The loosest level at which rules match, or None if the settings are not such rules."""
        return None

    def up_to_level(self, level: int) -> Settings:
        """Return the settings with no matches that are less sure than this level."""
        if self.gives_scores and level < len(BANDS):
            return self.with_threshold(BANDS[level])
        return self

    def with_threshold(self, threshold: float) -> Settings:
        """Return a copy with another threshold. Only settings that give scores can."""
        raise TypeError(f'Settings of the kind "{self.kind}" have no threshold.')
