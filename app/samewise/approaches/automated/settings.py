"""Settings that learn their keys, weights and threshold from the records, without labels."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from samewise.approaches.automated.entities import Entity
from samewise.approaches.automated.file_judge import judge_of
from samewise.approaches.automated.file_model import FileModel, learn_file
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.judge import Judge
from samewise.matching.settings import Settings
from samewise.standardise.elements import Supplied

if TYPE_CHECKING:
    from samewise.matching.prepared import Prepared

_DEFAULT_NAMES = {"person": "People (automated)", "business": "Organisations (automated)"}


@dataclass(frozen=True)
class Automated(Settings):
    """Matches people or businesses by a model, which is None until it has been learned.

    A `threshold` from 0 to 100 overrides the model's own. `is_default` marks the settings that a
    user gets by naming none, whose exports have the same columns as a preset's.
    """

    kind = "automated"

    entity: Entity
    model: FileModel | None = None
    threshold: float | None = None
    is_default: bool = False
    keeps_forbidden: bool = False
    """See `with_more_near_misses`. This lasts for one run, and is not saved."""

    def __post_init__(self) -> None:
        if self.entity not in _DEFAULT_NAMES:
            raise SamewiseError(
                f'The automated approach matches "person" or "business", not "{self.entity}".'
            )
        if self.threshold is not None and not 0 <= self.threshold <= 100:
            raise SamewiseError(f"The threshold is {self.threshold}. Give a score from 0 to 100.")
        name = _DEFAULT_NAMES[self.entity] if self.is_default else f"Automated ({self.entity})"
        # The class is frozen, so an ordinary assignment would fail.
        object.__setattr__(self, "name", name)

    @staticmethod
    def from_json(saved: dict[str, Any]) -> Automated:
        """Read back what `to_json` gave."""
        try:
            model = FileModel.from_json(saved["model"]) if saved.get("model") else None
            is_default = saved.get("is_default", False)
            return Automated(saved["entity"], model, saved.get("threshold"), is_default)
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise SamewiseError(
                "The automated settings are damaged. Restore a backup, or learn again."
            ) from error

    def to_json(self) -> dict[str, Any]:
        """Return the choices and the model, which holds no value from any record."""
        return {
            "kind": self.kind,
            "entity": self.entity,
            "threshold": self.threshold,
            "is_default": self.is_default,
            "model": self.model.to_json() if self.model else None,
        }

    def judge(self, supplied: Supplied) -> Judge:
        """Apply the model to the fields that the records supply."""
        if not self.model:
            raise SamewiseError(
                "The automated approach has not learned from any records yet. "
                "Run it on a file first."
            )
        threshold = self.model.threshold if self.threshold is None else self.threshold
        return judge_of(
            self.entity, self.model, supplied, threshold, keeps_forbidden=self.keeps_forbidden
        )

    def with_more_near_misses(self) -> Automated:
        """Return a copy that keeps the pairs which would match but for a forbidden difference."""
        return replace(self, keeps_forbidden=True)

    @property
    def adds_match_and_group(self) -> bool:
        """Whether the user asked for this approach by name, and so expects its columns."""
        return not self.is_default

    @property
    def learned_entity(self) -> str:
        """Either "person" or "business"."""
        return self.entity

    @property
    def false_share(self) -> float | None:
        """The model's estimate, which holds only at the model's own threshold."""
        if self.model and self.threshold in (None, self.model.threshold):
            return self.model.false_share
        return None

    def fitted(self, prepared: Prepared, progress: Progress) -> Automated:
        """Learn a model from these records, unless there is one already."""
        if self.model:
            return self
        return self.retrained(prepared, Decisions(), progress)

    def without_model(self) -> Automated:
        """Return a copy that keeps only the entity and the user's threshold."""
        return replace(self, model=None)

    def retrained(self, prepared: Prepared, decisions: Decisions, progress: Progress) -> Automated:
        """Learn a new model from these records, and move it towards the reviewers' decisions."""
        with progress.stage("Learning"):
            return replace(self, model=learn_file(self.entity, prepared, decisions, progress))

    def with_threshold(self, threshold: float) -> Automated:
        """Return a copy in which this threshold overrides the model's own."""
        return replace(self, threshold=threshold)
