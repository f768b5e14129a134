"""The steps from records of people to a model.

They are: draw a sample, fit the weights, choose keys and a threshold, see which of the presets'
cautions the file overrules, and check the result against decoys.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from samewise.approaches.automated.decoys import WeightedScores, score_decoys, tighten
from samewise.approaches.automated.people.conditions import conditions_of
from samewise.approaches.automated.people.field_choice import fields_of
from samewise.approaches.automated.people.field_fit import (
    DUPLICATES,
    FEWEST_PAIRS_TO_OVERRULE,
    FEWEST_TO_LEARN_FROM,
)
from samewise.approaches.automated.people.fields import FieldRole
from samewise.approaches.automated.people.judge import AutomatedJudge
from samewise.approaches.automated.people.keys import choose_keys, key_parts
from samewise.approaches.automated.people.model import Model, rounded
from samewise.approaches.automated.people.presets import (
    DELIBERATE_DIFFERENCES,
    SLIGHT_DIFFERENCES,
    Difference,
    Presets,
)
from samewise.approaches.automated.people.sample import Sample, draw_sample
from samewise.approaches.automated.people.scoring import Scorer, theme_bits
from samewise.approaches.automated.people.training import Fit
from samewise.core.arrays import Bools, Floats
from samewise.core.progress import Progress
from samewise.matching.comparing.evaluation import Pairs
from samewise.standardise.vocabulary import EMAIL_ELEMENTS, Element

if TYPE_CHECKING:
    from samewise.matching.prepared import Prepared

_HIGHEST_THRESHOLD = 0.95
# With nothing else to go on, a name that is not quite the same needs this score.
_THRESHOLD_FOR_ONE_THING = 90
# A file that seems to have no duplicates may yet be given some, so it is taken to have a few.
_FEWEST_DUPLICATES = 20

# The file overrules a caution of the presets if these shares of its duplicates are against it.
# A caution is worth more in a file of households.
_SHARE_TO_ALLOW_SLIPS = 0.005
_SHARE_TO_ALLOW_DIFFERENCE = 0.012
_SHARE_TO_ALLOW_AMONG_HOUSEHOLDS = 0.03
_SHARE_TO_ALLOW_NAME_ALONE = 0.15
_FEWEST_PAIRS = 15
# Relatives differ in these ways and share a home, so only a personal detail can show that such a
# pair is one person.
_DIFFERENCES_OF_RELATIVES = (
    Difference.FORENAMES,
    Difference.LIKE_FORENAMES,
    Difference.MIDDLE_NAMES,
    Difference.SEXES,
)
_PERSONAL_ROLES = (FieldRole.BIRTH_DATE, FieldRole.IDENTIFIER)
_HOUSEHOLD_ROLES = (FieldRole.ADDRESS, FieldRole.CONTACT)

# Only the sampled pairs with at least this probability of being duplicates are looked at again.
_LEAST_LIKELY = 0.2
_SURELY_DUPLICATES = 0.999
_MOST_PAIRS_LOOKED_AT = 20_000
_MOST_WEIGHT_FACTOR = 20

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
    fit = Fit(fields, conditions_of(supplied, fields), prepared.comparer, sample)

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

    likely = _LikelyDuplicates(prepared, sample, duplicates)
    model = _overrule_presets(model, likely, fit.has_households)
    return _check_against_decoys(model, prepared, sample, likely, progress)


class _LikelyDuplicates:
    """The sampled pairs that may well be duplicates.

    `weights` says how many of the file's pairs each stands for. `repeated_rows` are the sampled
    records that are surely duplicates of an earlier one.
    """

    def __init__(self, prepared: Prepared, sample: Sample, probabilities: Floats) -> None:
        is_sure = (probabilities >= _SURELY_DUPLICATES) & (sample.left != sample.right)
        self.repeated_rows = sample.right[is_sure]

        chosen = np.flatnonzero(probabilities >= _LEAST_LIKELY)
        step = len(chosen) // _MOST_PAIRS_LOOKED_AT + 1
        chosen = chosen[::step]
        self.pairs = Pairs(prepared.comparer, sample.left[chosen], sample.right[chosen])
        # A pair that was drawn at random stands for very many, and could outweigh all the rest.
        weights = sample.weights[chosen]
        if len(weights):
            weights = np.minimum(weights, _MOST_WEIGHT_FACTOR * np.median(weights))
        self.weights = weights * step
        self._probabilities = probabilities[chosen]

    def often(self, marked: Bools, least_share: float, fewest: int = _FEWEST_PAIRS) -> bool:
        """Return whether at least this share and this number of the duplicates are marked."""
        duplicates = self.weights * self._probabilities
        is_clear = self._probabilities[marked].sum() >= fewest
        return bool(is_clear and duplicates[marked].sum() >= least_share * duplicates.sum())


def _overrule_presets(model: Model, likely: _LikelyDuplicates, has_households: bool) -> Model:
    """Return the model with leave to join what the presets would not, where the file shows it."""
    scorer = Scorer(model, likely.pairs.comparer.elements.supplied)
    least_share = _SHARE_TO_ALLOW_AMONG_HOUSEHOLDS if has_households else _SHARE_TO_ALLOW_DIFFERENCE
    weighed = scorer.weigh(likely.pairs)
    is_personal = scorer.agree_on(weighed, *_PERSONAL_ROLES)
    allowed = []
    for difference, rule in scorer.presets.differences.items():
        if difference in DELIBERATE_DIFFERENCES:
            continue
        differs = likely.pairs.holds(rule)
        if difference in _DIFFERENCES_OF_RELATIVES:
            differs &= is_personal
        if difference in SLIGHT_DIFFERENCES:
            is_allowed = likely.often(differs, _SHARE_TO_ALLOW_SLIPS, FEWEST_PAIRS_TO_OVERRULE)
        else:
            is_allowed = likely.often(differs, least_share)
        if is_allowed:
            allowed.append(difference.value)

    rests_on_name = ~scorer.agree_on(weighed, *_PERSONAL_ROLES, *_HOUSEHOLD_ROLES)
    return replace(
        model,
        allowed_differences=tuple(allowed),
        name_suffices=likely.often(rests_on_name, _SHARE_TO_ALLOW_NAME_ALONE),
        lone_name_suffices=likely.often(~weighed.has_more_than_name, _SHARE_TO_ALLOW_DIFFERENCE),
    )


def _check_against_decoys(
    model: Model, prepared: Prepared, sample: Sample, likely: _LikelyDuplicates, progress: Progress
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

    threshold = tighten(model.threshold, found, false)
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
