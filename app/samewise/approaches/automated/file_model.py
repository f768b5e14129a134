"""What the automated approach learns from a file: a model for each kind of row that it holds."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from samewise.approaches.automated.entities import Entity, are_organisations
from samewise.approaches.automated.organisations import reviews as organisation_reviews
from samewise.approaches.automated.organisations.learning import learn_organisations
from samewise.approaches.automated.organisations.model import OrganisationModel
from samewise.approaches.automated.people.learning import learn_model
from samewise.approaches.automated.people.model import Model
from samewise.approaches.automated.people.reviews import corrected
from samewise.approaches.automated.repeats import Repeats, learn_repeats
from samewise.core.arrays import Bools
from samewise.core.progress import Progress
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.fields import own_fields
from samewise.matching.prepared import Prepared
from samewise.standardise.vocabulary import Element

# Below this share, the organisations among people do not disturb what is learned of them, and are
# not worth taking out.
_SHARE_TO_TAKE_OUT = 0.05
# Fewer organisations than this among people are mostly people with surnames such as Church. They
# get no model of their own, and are matched by their whole names as surnames.
_LEAST_SHARE = 0.001


@dataclass(frozen=True)
class FileModel:
    """The models for people and for organisations, of which at least one is there.

    `mostly_organisations` says which is the main one, whose threshold holds for both.
    """

    people: Model | None
    organisations: OrganisationModel | None
    mostly_organisations: bool
    repeats: Repeats

    @property
    def main(self) -> Model | OrganisationModel:
        """The model for most of the rows."""
        model = self.organisations if self.mostly_organisations else self.people
        assert model
        return model

    @property
    def threshold(self) -> float:
        """The lowest score that matches, unless the user chooses another."""
        return self.main.threshold

    @property
    def false_share(self) -> float | None:
        """The share of the matches that are expected to be false, or None if that is not known."""
        return self.main.false_share

    @property
    def warnings(self) -> tuple[str, ...]:
        """What the user should know of the result."""
        return self.main.warnings

    def to_json(self) -> dict[str, Any]:
        """Return the models as data that can be written as JSON."""
        return {
            "people": self.people.to_json() if self.people else None,
            "organisations": self.organisations.to_json() if self.organisations else None,
            "mostly_organisations": self.mostly_organisations,
            "repeats": asdict(self.repeats),
        }

    @staticmethod
    def from_json(saved: dict[str, Any]) -> FileModel | None:
        """Return the models that `to_json` gave this data for.

        Return None for a model of Samewise 1.0 or 1.1, which has to be learned again.
        """
        if "kinds" in saved:
            return None
        people = saved["people"]
        organisations = saved["organisations"]
        return FileModel(
            Model.from_json(people) if people else None,
            OrganisationModel.from_json(organisations) if organisations else None,
            saved["mostly_organisations"],
            Repeats(**saved["repeats"]),
        )


def learn_file(
    entity: Entity, prepared: Prepared, decisions: Decisions, progress: Progress
) -> FileModel:
    """Learn from the records, and then move the models towards the reviewers' decisions."""
    elements = prepared.elements
    is_organisation = are_organisations(entity, elements, np.arange(len(elements)))
    count = int(np.count_nonzero(is_organisation))
    can_be_organisations = bool(own_fields(elements.supplied, Element.COMPANY))

    organisations = None
    if can_be_organisations and (count > _LEAST_SHARE * len(elements) or entity == "business"):
        rows = np.flatnonzero(is_organisation)
        organisations = learn_organisations(prepared, rows, progress)
        organisations = organisation_reviews.corrected(
            organisations, prepared, _among(decisions, is_organisation)
        )

    people = None
    if not organisations or count < len(elements):
        learned_from = prepared
        if organisations and count > _SHARE_TO_TAKE_OUT * len(elements):
            of_people = elements.take(np.flatnonzero(~is_organisation))
            learned_from = Prepared(prepared.records, of_people, prepared.context)
        people = learn_model(learned_from, progress)
        people = corrected(people, prepared, _among(decisions, ~is_organisation))

    mostly_organisations = organisations is not None and (not people or count > len(elements) / 2)
    repeats = learn_repeats(prepared, is_organisation)
    return FileModel(people, organisations, mostly_organisations, repeats)


def _among(decisions: Decisions, rows: Bools) -> Decisions:
    """Return the decisions whose two records are both among the marked rows."""
    return Decisions(
        decisions.same[rows[decisions.same].all(axis=1)],
        decisions.different[rows[decisions.different].all(axis=1)],
    )
