"""The steps from records of people to a model.

They are: draw a sample, fit the weights, choose keys and a threshold, see which of the presets'
cautions the file overrules, and check the result against decoys.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from samewise.approaches.automated.decoys import WeightedScores, score_decoys, tighten
from samewise.approaches.automated.people.cautions import (
    LikelyDuplicates,
    certain_differences,
    overrule_presets,
)
from samewise.approaches.automated.people.conditions import conditions_of
from samewise.approaches.automated.people.field_choice import fields_of
from samewise.approaches.automated.people.field_fit import (
    DUPLICATES,
    FEWEST_TO_LEARN_FROM,
)
from samewise.approaches.automated.people.fields import FieldRole
from samewise.approaches.automated.people.judge import AutomatedJudge
from samewise.approaches.automated.people.keys import choose_keys, key_parts
from samewise.approaches.automated.people.model import Model, rounded
from samewise.approaches.automated.people.presets import (
    Presets,
)
from samewise.approaches.automated.people.sample import Sample, draw_sample
from samewise.approaches.automated.people.scoring import theme_bits
from samewise.approaches.automated.people.training import Fit
from samewise.core.progress import Progress
from samewise.standardise.vocabulary import EMAIL_ELEMENTS, Element

if TYPE_CHECKING:
    from samewise.matching.prepared import Prepared

_HIGHEST_THRESHOLD = 0.95
# With nothing else to go on, a name that is not quite the same needs this score.
_THRESHOLD_FOR_ONE_THING = 90
# A file that seems to have no duplicates may yet be given some, so it is taken to have a few.
_FEWEST_DUPLICATES = 20

# A decoy takes each of these from another record. Its address, firm and other text stay together.
_PARTS_OF_A_DECOY = (
    (
        Element.TITLE,
        Element.FORENAMES,
        Element.GENDER,
        Element.SEX,
        Element.JOINT_NAME,
        Element.NAME_NOTE,
    ),
    (Element.SURNAME, Element.SURNAME_PREFIX, Element.SURNAME_SUFFIX),
    (Element.DATE,),
    EMAIL_ELEMENTS,
    (Element.PHONE,),
    (Element.IDENTIFIER,),
)
# Among fewer records, the few duplicates that are left among the decoys sway the estimate too much.
_FEWEST_TO_TIGHTEN = 1000
_FALSE_SHARE_TO_WARN_OF = 0.1


def learn_model(prepared: Prepared, progress: Progress) -> Model:
    """Learn a model from the records. With too little to go on, it follows the presets."""
    supplied = prepared.elements.supplied
    country = prepared.context.country
    presets = Presets(country, supplied)
    fields = fields_of(supplied, presets)
    parts = key_parts(supplied)
    copy_groups = prepared.copy_groups(progress=progress)
    sample = draw_sample(prepared.elements, copy_groups, list(parts.values()), progress)
    conditions = conditions_of(supplied, fields)
    certain = certain_differences(prepared.context.frequencies)
    fit = Fit(fields, conditions, presets.any_never(certain), prepared.comparer, sample)

    is_small = sample.records < FEWEST_TO_LEARN_FROM
    is_bare = _count_themes(fit) < 2
    duplicates = fit.run(not is_small and not is_bare, progress)
    class_sizes = fit.pairs.copy()
    class_sizes[DUPLICATES] = max(class_sizes[DUPLICATES], _FEWEST_DUPLICATES)
    model = Model(
        kinds=("duplicates", *(latent.name for latent in fit.classes), "strangers"),
        pairs=rounded(class_sizes),
        fields=fit.field_models(),
        keys=choose_keys(parts, sample, duplicates),
        threshold=_choose_threshold(fit.duplicates_a_record),
        bare=is_bare,
        country=country,
    )

    if is_bare:
        threshold = _THRESHOLD_FOR_ONE_THING
        return replace(model, threshold=threshold, name_suffices=True)
    if is_small:
        keys = (*model.keys, *presets.keys)
        return replace(model, keys=keys, follows_presets=True)

    likely = LikelyDuplicates(prepared.comparer, sample, duplicates)
    model = overrule_presets(model, likely, fit)
    return _check_against_decoys(model, prepared, sample, likely, progress)


def _check_against_decoys(
    model: Model, prepared: Prepared, sample: Sample, likely: LikelyDuplicates, progress: Progress
) -> Model:
    """Estimate the share of the matches that are false, and raise the threshold if that helps."""
    judge = AutomatedJudge(model, prepared.elements.supplied, model.threshold)
    found = WeightedScores(judge.verdicts(likely.pairs).score, likely.weights)
    # Two decoys with the parts of two duplicates would be more alike than strangers are.
    rows = sample.rows[~np.isin(sample.rows, likely.repeated_rows)]
    strangers = score_decoys(prepared, judge, rows, sample.records, _PARTS_OF_A_DECOY, progress)

    # No decoy is like a relative or a neighbour, so for those the model's own odds must do.
    odds_against = judge.scorer.weigh(likely.pairs).odds_against
    lookalike_share = odds_against[:-1].sum(axis=0) / (1 + odds_against.sum(axis=0))
    false = WeightedScores(
        np.append(strangers.scores, found.scores),
        np.append(strangers.weights, found.weights * lookalike_share),
    )

    threshold = model.threshold
    if sample.records >= _FEWEST_TO_TIGHTEN:
        # The scores allow for relatives already, so only the decoys can show them to be too high.
        threshold = tighten(threshold, found, strangers)
    match_count = found.count_from(threshold)
    if not match_count:
        return model

    false_share = round(min(false.count_from(threshold) / match_count, 1), 4)
    warnings = model.warnings
    if false_share >= _FALSE_SHARE_TO_WARN_OF:
        warnings += (
            f"About {false_share:.0%} of the matches may be false, since the tagged columns do "
            "not tell everyone apart. Tag more columns if you can, or review the weakest matches.",
        )
    return replace(model, threshold=threshold, false_share=false_share, warnings=warnings)


def _count_themes(fit: Fit) -> int:
    """Count the things that can tell the records apart, other than minor parts of names."""
    minor_roles = (FieldRole.TITLE, FieldRole.MIDDLE_NAME)
    telling = [fitted.field for fitted in fit.fields if fitted.can_tell_people_apart]
    return len(set(theme_bits([field for field in telling if field.role not in minor_roles])))


def _choose_threshold(duplicates_per_record: float) -> float:
    """Return a threshold that rises with the number of duplicates that a record has.

    The more records an entity has, the more pairs a wrong link spoils, and the less any one right
    link is needed.
    """
    odds = 1 + duplicates_per_record**2
    probability = odds / (1 + odds)
    return round(100 * min(probability, _HIGHEST_THRESHOLD))
