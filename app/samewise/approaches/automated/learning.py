"""The steps from records to a model: draw a sample, fit weights, choose keys and a threshold."""

from __future__ import annotations

from typing import TYPE_CHECKING

from samewise.approaches.automated.field_choice import Entity, fields_of
from samewise.approaches.automated.fields import FieldRole
from samewise.approaches.automated.judge import theme_bits
from samewise.approaches.automated.keys import choose_keys, key_parts
from samewise.approaches.automated.latent_classes import KINDS
from samewise.approaches.automated.model import Model
from samewise.approaches.automated.sample import draw_sample
from samewise.approaches.automated.training import FEWEST_TO_LEARN_FROM, Fit, rounded
from samewise.core.progress import Progress

if TYPE_CHECKING:
    from samewise.matching.prepared import Prepared

_HIGHEST_THRESHOLD = 0.95
_TOO_SMALL = (
    f"There are fewer than {FEWEST_TO_LEARN_FROM} different records, too few to learn from, "
    "so the scores rest on general weights."
)
_TOO_BARE = (
    "The records have only one thing to compare, too little to learn from, "
    "so the scores rest on general weights. Tag more columns if you can."
)


def learn_model(entity: Entity, prepared: Prepared, progress: Progress) -> Model:
    """Learn a model from the records. With too little to go on, it keeps general weights."""
    supplied = prepared.elements.supplied
    kinds = KINDS[entity]
    parts = key_parts(entity, supplied)
    copy_groups = prepared.copy_groups(progress=progress)
    sample = draw_sample(prepared.elements, copy_groups, list(parts.values()), progress)
    fit = Fit(fields_of(entity, supplied), kinds, prepared.comparer, sample)

    is_small = sample.records < FEWEST_TO_LEARN_FROM
    is_bare = _count_themes(fit) < 2
    warnings = []
    if is_small:
        warnings.append(_TOO_SMALL)
    if is_bare:
        warnings.append(_TOO_BARE)

    can_learn = not is_small and not is_bare
    duplicates = fit.run(can_learn, progress)
    return Model(
        kinds=("duplicates", *(kind.name for kind in kinds), "strangers"),
        pairs=rounded(fit.pairs),
        fields=fit.field_models(),
        keys=choose_keys(parts, sample, duplicates),
        threshold=_choose_threshold(fit.duplicates_a_record),
        bare=is_bare,
        warnings=tuple(warnings),
    )


def _count_themes(fit: Fit) -> int:
    """Count the things that the sample's records can agree on, other than minor parts of names."""
    compared = [fitted.field for fitted in fit.fields if fitted.compared]
    telling = [
        field for field in compared if field.role not in (FieldRole.TITLE, FieldRole.MIDDLE_NAME)
    ]
    return len(set(theme_bits(telling)))


def _choose_threshold(duplicates_per_record: float) -> float:
    """Return a threshold that rises with the number of duplicates that a record has.

    The more records an entity has, the more pairs a wrong link spoils, and the less any one right
    link is needed.
    """
    odds = 1 + duplicates_per_record**2
    probability = odds / (1 + odds)
    return round(100 * min(probability, _HIGHEST_THRESHOLD))
