"""The automated approach: settings that learn their keys, weights and threshold from the records, without labels."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from samewise.errors import SamewiseError
from samewise.matching.automated_fields import Role
from samewise.matching.automated_judge import AutomatedJudge, Evidence, themes
from samewise.matching.automated_keys import choose_keys, key_parts
from samewise.matching.automated_kinds import KINDS
from samewise.matching.automated_ladders import Entity, fields_of
from samewise.matching.automated_model import Model
from samewise.matching.automated_reviews import corrected
from samewise.matching.automated_sample import draw_sample
from samewise.matching.automated_training import FEWEST_TO_LEARN_FROM, Fit, rounded
from samewise.matching.comparing import Pairs
from samewise.matching.identity import Identity
from samewise.matching.settings import Settings
from samewise.progress import Progress
from samewise.standardise.elements import Supplied

if TYPE_CHECKING:
    from samewise.matching.clustering import Decisions
    from samewise.matching.prepared import Prepared

_HIGHEST_THRESHOLD = 0.95
_TOO_SMALL = (
    f"There are fewer than {FEWEST_TO_LEARN_FROM} different records, too few to learn from, "
    "so the scores rest on general weights."
)
_TOO_BARE = (
    "The records have only one thing to compare, too little to learn from, so the scores rest on general weights. "
    "Tag more columns if you can."
)


@dataclass(frozen=True)
class Automated(Settings):
    """`threshold`, from 0 to 100, overrides the model's own."""

    entity: Entity
    model: Model | None = None
    threshold: float | None = None

    def __post_init__(self) -> None:
        if self.entity not in KINDS:
            raise SamewiseError(f'The automated approach matches "person" or "business", not "{self.entity}".')
        if self.threshold is not None and not 0 <= self.threshold <= 100:
            raise SamewiseError(f"The threshold is {self.threshold}. Give a score from 0 to 100.")
        object.__setattr__(self, "name", f"Automated ({self.entity})")

    def fitted(self, prepared: Prepared, progress: Progress) -> Automated:
        if self.model:
            return self
        with progress.stage("Learning"):
            return replace(self, model=_learn(self.entity, prepared, progress))

    def retrained(self, prepared: Prepared, decisions: Decisions, progress: Progress) -> Automated:
        """Learned afresh from these records, then moved towards what reviewers decided about them."""
        with progress.stage("Learning"):
            model = _learn(self.entity, prepared, progress)
            fields = fields_of(self.entity, prepared.elements.supplied)
            return replace(self, model=corrected(model, fields, prepared.comparer, decisions))

    def judge(self, supplied: Supplied) -> AutomatedJudge:
        if not self.model:
            raise SamewiseError("The automated approach has not learned from any records yet. Run it on a file first.")
        threshold = self.model.threshold if self.threshold is None else self.threshold
        return AutomatedJudge(self.model, fields_of(self.entity, supplied), threshold, Identity(supplied))

    def evidence(self, prepared: Prepared, left_row: int, right_row: int) -> Evidence:
        pair = Pairs(prepared.comparer, np.array([left_row]), np.array([right_row]))
        return self.judge(prepared.elements.supplied).evidence(pair)

    def to_json(self) -> dict[str, Any]:
        model = self.model.to_json() if self.model else None
        return {"kind": "automated", "entity": self.entity, "threshold": self.threshold, "model": model}

    @staticmethod
    def from_json(saved: dict[str, Any]) -> Automated:
        try:
            model = Model.from_json(saved["model"]) if saved.get("model") else None
            return Automated(saved["entity"], model, saved.get("threshold"))
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise SamewiseError("The automated settings are damaged. Restore a backup, or learn again.") from error


def _learn(entity: Entity, prepared: Prepared, progress: Progress) -> Model:
    supplied, kinds = prepared.elements.supplied, KINDS[entity]
    fields, parts = fields_of(entity, supplied), key_parts(entity, supplied)
    sample = draw_sample(prepared.elements, prepared.forms(progress=progress), list(parts.values()), progress)
    fit = Fit(fields, kinds, prepared.comparer, sample)
    given = [one.field for one in fit.fields if one.compared and one.field.role not in (Role.TITLE, Role.MIDDLE_NAME)]
    small = sample.records < FEWEST_TO_LEARN_FROM
    bare = len(set(themes(given))) < 2
    duplicates = fit.run(not small and not bare, progress)
    return Model(
        kinds=("duplicates", *(kind.name for kind in kinds), "strangers"),
        pairs=rounded(fit.pairs),
        fields=fit.field_models(),
        keys=choose_keys(parts, sample, duplicates),
        threshold=_threshold(fit.duplicates_a_record),
        bare=bare,
        warnings=(_TOO_SMALL,) * small + (_TOO_BARE,) * bare,
    )


def _threshold(duplicates_a_record: float) -> float:
    """The more records an entity has, the more pairs a wrong link spoils, and the less a right one is needed."""
    odds = 1 + duplicates_a_record**2
    return round(100 * min(odds / (1 + odds), _HIGHEST_THRESHOLD))
